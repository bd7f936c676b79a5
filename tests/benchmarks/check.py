"""Times `check` on real repositories against git's own listing of their history.

    python tests/benchmarks/check.py REPOSITORY...

Each figure is the median wall time of some runs. The last two have a warm cache: a line with a new name and a new
path is added to the root's instructions, `check` runs, and then `check --base HEAD`. The note is put back.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import memory_atlas

LOG = ["git", "log", "--first-parent", "--raw", "--no-renames"]
CHECK = [sys.executable, "-m", "memory_atlas", "check", "--fail-on", "never"]
NOTES = (
    "AGENTS.md",
    "CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".cursor/rules/**/*.mdc",
)


def seconds(command, root, cache="off"):
    environment = os.environ | {"MEMORY_ATLAS_CACHE": cache}
    start = time.perf_counter()
    subprocess.run(command, cwd=root, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def rounds(root, runs):
    """The four are timed in turns, since a machine's speed drifts."""
    note = next(file for pattern in NOTES for file in sorted(root.glob(pattern))).resolve()
    before = note.read_bytes()
    with tempfile.TemporaryDirectory() as cache:
        seconds(CHECK, root, cache)
        for run in range(runs):
            log, cold = seconds(LOG, root), seconds(CHECK, root)
            try:
                note.write_bytes(before + f"\nCall `brandNewName{run}` in `src/new{run}.py`.\n".encode())
                yield log, cold, seconds(CHECK, root, cache), seconds([*CHECK, "--base", "HEAD"], root, cache)
            finally:
                note.write_bytes(before)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("roots", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(memory_atlas.__file__).parent, quiet=1)  # As installing it does.
    print(
        "| Repository | `git log` | Allowed | `check` | After an edit | Then `--base` |\n" + "|---" * 6 + "|"
    )
    for root in options.roots:
        log, cold, *warm = map(statistics.median, zip(*rounds(root, options.runs), strict=True))
        figures = [f"{value:.2f} s" for value in (log, 3 * log + 2, cold)]
        figures += [f"{value:.2f} s ({value / cold:.0%})" for value in warm]
        print(f"| {root.name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
