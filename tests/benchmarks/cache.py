"""Looks for a sequence of edits and git commands along which the cache changes a result.

    python tests/benchmarks/cache.py [FIRST_SEED [SEEDS [STEPS]]]

Each sequence that is found is cut down, and printed with the difference.
"""

import difflib
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))
from repos import Repo
from sequences import first_difference, start, steps_of


def difference(steps):
    with TemporaryDirectory() as folder:
        start(repo := Repo(Path(folder, "shop")))
        return first_difference(repo, steps, Path(folder, "cache"))


def shortest(steps, found):
    """Drop ever smaller runs of steps, while the difference stays."""
    steps, size = steps[: found[0]], found[0]
    while size := size // 2:
        for at in reversed(range(0, len(steps) - 1, size)):
            shorter = steps[:at] + steps[min(at + size, len(steps) - 1) :]
            if len(shorter) < len(steps) and (still := difference(shorter)):
                steps, found = shorter[: still[0]], still
    return steps, found


def main(first=100, seeds=20, count=40):
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    failures = 0
    for seed in range(first, first + seeds):
        if found := difference(steps := steps_of(seed, count)):
            failures += 1
            steps, (_, cached, fresh) = shortest(steps, found)
            lines = difflib.unified_diff(
                fresh.splitlines(), cached.splitlines(), "off", "cached", lineterm=""
            )
            print(f"Seed {seed}:", *steps, *list(lines)[:40], sep="\n", flush=True)
    print(f"The cache changed a result in {failures} of {seeds} sequences of {count} steps.")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
