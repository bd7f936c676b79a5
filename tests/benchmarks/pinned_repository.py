"""Writes a repository of pinned notes for benchmarks: `python pinned_repository.py DIR NOTES`."""

import argparse
import random
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from remember import NOTES, file_note, settings

COMMITS = 50
FILES_IN_FOLDER = 25
SHARE_EDITED = 0.01
BODY = """Prices the orders of one region with `price_{number}`, and rounds each line before it adds them up.

## Code Commentary

### Logic

- The rate comes from the caller, so that a refund uses the rate of its order.
- Amounts are whole cents throughout. See `{neighbour}` for the next step.

### Invariants And Boundaries

- It never reads the clock or the network.
- A total is never negative.

## Repo-Internal References

| Finding | Citations | Source Path |
| --- | --- | --- |
| Each line is rounded first | L1-L4 | `{source}` |

## Update History

- 2026-01-01T09:00: Written."""


def write_repository(root, notes, *, files=None, seed=1, body=BODY):
    """Write `files` sources, of which the first `notes` have a note pinned to one of 50 commits.

    Each commit edits 1% of the sources, so about a fifth of the notes end up stale.
    """
    chance = random.Random(seed)
    folders = (number // FILES_IN_FOLDER for number in range(max(files or 0, notes)))
    sources = [f"src/area{folder // 20}/part{folder}/unit{n}.py" for n, folder in enumerate(folders)]
    texts = {path: _code(number) for number, path in enumerate(sources)}
    root.mkdir(parents=True)
    _git(root, "init", "-q", "-b", "main")
    stream = [_commit(0, texts | {".gitignore": "ar-coordination/\n", "AGENTS.md": "# Shop\n"})]
    for step in range(1, COMMITS):
        edited = chance.sample(sources, max(1, round(len(sources) * SHARE_EDITED)))
        texts |= {path: f"{texts[path]}\nLIMIT_{step} = {step}\n" for path in edited}
        stream.append(_commit(step, {path: texts[path] for path in edited}))
    _git(root, "fast-import", "--quiet", stdin="".join(stream))
    commits = _git(root, "rev-list", "main").split()
    memory = {"ar-memory/system/settings.json": settings(), "ar-memory/system/settings.md": "# Settings\n"}
    for number, source in enumerate(sources[:notes]):
        text = body.format(number=number, source=source, neighbour=sources[number - 1])
        memory[f"{NOTES}/{source}.md"] = file_note(source, chance.choice(commits), text)
    _git(root, "fast-import", "--quiet", stdin=_commit(COMMITS, memory, parent=commits[0]))
    _git(root, "reset", "-q", "--hard")
    return root


def _code(number):
    helpers = "".join(f"\n\ndef step_{step}(amount):\n    return amount + {step}\n" for step in range(12))
    return (
        f"def price_{number}(lines, rate):\n    return sum(round(line * rate) for line in lines)\n{helpers}"
    )


def _commit(step, files, parent=None):
    stamp = f"committer Benchmark <benchmark@example.invalid> {1_767_268_800 + step * 86_400} +0000"
    start = f"from {parent}\n" if parent else ""
    edits = "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return f"commit refs/heads/main\n{stamp}\ndata 6\nChange\n{start}{edits}"


def _git(root, *arguments, stdin=""):
    return subprocess.run(
        ["git", *arguments], cwd=root, input=stdin.encode(), stdout=subprocess.PIPE, check=True
    ).stdout.decode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("notes", type=int)
    parser.add_argument("--files", type=int, help="the number of source files (default: one for each note)")
    options = parser.parse_args()
    write_repository(options.folder, options.notes, files=options.files)
