"""Measures how the cost of a run grows with its input. It needs Linux.

    python tests/benchmarks/growth.py [CASE...]

Each case is generated at a size N and at 10 N. Time is CPU time, git's included, and memory is the peak. Both
leave out start-up, which would hide growth: each run has a new process, which first does the case at size 2.
It is kept to one core, so that no worker's share goes uncounted. The exit code is 1 if a ratio is over 12.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from memory_atlas.cli import main as run

MOST_GROWTH = 12
PER_NOTE = 25


def word(number):
    """A different word for each number, with no digit."""
    return "".join("bcdfghklmn"[int(digit)] + "aeiou"[at % 5] for at, digit in enumerate(f"{number:05}"))


def part(number, top="src", ending="py"):
    return f"{top}/mod{number // 30}/part_{number}.{ending}"


def parts(size, top="src", ending="py", keyword="def"):
    return {
        part(i, top, ending): f"{keyword} load_{word(i)}():\n    return {i}{ending}\n" for i in range(size)
    }


def one_note(size, line):
    return {"AGENTS.md": "# Shop\n\n" + "".join(f"{line(i)}\n\n" for i in range(size))}


def many_notes(size, line):
    return {
        f"area{first}/AGENTS.md": one_note(min(size, PER_NOTE), lambda i, at=first: line(at + i))["AGENTS.md"]
        for first in range(0, size, PER_NOTE)
    }


def names_a_part(number):
    return f"Part {number} is in `{part(number)}`."


def deleted(files):
    return dict.fromkeys(files)


def deleted_files(size):
    return [parts(size) | many_notes(size, names_a_part), deleted(parts(size))]


def deleted_files_in_one_note(size):
    return [parts(size) | one_note(size, names_a_part), deleted(parts(size))]


def moved_files(size):
    return [parts(size) | many_notes(size, names_a_part), deleted(parts(size)) | parts(size, "lib")]


def rewritten_files(size):
    rewritten = parts(size, "lib", "go", "func")
    return [parts(size) | many_notes(size, names_a_part), deleted(parts(size)) | rewritten]


def moved_namesakes(size):
    """Every file is called `index.ts`, and each is edited as it moves."""
    old = {f"src/{word(i)}/index.ts": f"export const {word(i)} = {i};\n" for i in range(size)}
    new = {path.replace("src", "lib"): f"{text}// Moved\n" for path, text in old.items()}
    return [old | many_notes(size, lambda i: f"Read `src/{word(i)}/index.ts`."), deleted(old) | new]


def deleted_folder(size):
    return [parts(size) | many_notes(size, lambda i: f"Part {i} is in `src/`."), deleted(parts(size))]


def misspelt_paths(size):
    files = {f"src/lib/{word(i)}_service.py": "x = 1\n" for i in range(size)}
    return [files | many_notes(size, lambda i: f"Read `src/lib/{word(i)}_servise.py`.")]


def dead_anchors(size):
    links = many_notes(size, lambda i: f"See [this](../guide.md#how-to-{word(i)}-an-order).")
    old, new = (
        "".join(f"## How to {word(i)} {it}\n\n" for i in range(size)) for it in ("an order", "orders")
    )
    return [links | {"guide.md": old}, {"guide.md": new}]


def quoted_headings(size):
    links = many_notes(size, lambda i: f'See "Shipping {word(i)}" in `guide.md`.')
    old, new = ("".join(f"## {verb} {word(i)}\n\n" for i in range(size)) for verb in ("Shipping", "Sending"))
    return [links | {"guide.md": old}, {"guide.md": new}]


def moved_lines(size):
    code = "".join(f"{word(i)} = {i}\n" for i in range(size))
    notes = many_notes(size, lambda i: f"It is set at `src/tax.py:{i + 2}`.")
    return [notes | {"src/tax.py": code}, {"src/tax.py": "# More\n" * 20 + code}]


def dead_commands(size):
    old, new = ("".join(f"{verb}-{word(i)}:\n\ttrue\n" for i in range(size)) for verb in ("seed", "seeds"))
    return [many_notes(size, lambda i: f"Run `make seed-{word(i)}`.") | {"Makefile": old}, {"Makefile": new}]


def dead_names(size):
    notes = many_notes(size, lambda i: f"Call `load_{word(i)}()` first.")
    return [parts(size) | notes, {path: text.replace("load_", "read_") for path, text in parts(size).items()}]


def dead_imports(size):
    def example(i):
        return f"```python\nfrom {part(i)[:-3].replace('/', '.')} import load_{word(i)}\n```"

    return [parts(size) | many_notes(size, example), deleted(parts(size))]


def dead_note_imports(size):
    pages = {f"docs/{word(i)}.md": f"# Page {i}\n" for i in range(size)}
    notes = many_notes(size, lambda i: f"@../docs/{word(i)}.md")
    return [pages | {path.replace("AGENTS", "CLAUDE"): text for path, text in notes.items()}, deleted(pages)]


def unmatched_globs(size):
    return [parts(300) | many_notes(size, lambda i: f"Tests match `src/**/*_{word(i)}.py`.")]


def globs_with_braces(size):
    return [parts(30) | many_notes(size, lambda i: f"Tests match `src/{i}{'{a,b,c}' * 6}*.py`.")]


def rule_with_braces(size):
    globs = "".join(f"  - 'src/{i}{'{a,b,c}' * 6}*.py'\n" for i in range(size))
    return [parts(30) | {".claude/rules/tests.md": f"---\npaths:\n{globs}---\nTest it.\n"}]


def ignored_paths(size):
    patterns = "".join(f"*.{word(i)}\n" for i in range(100)) + "*a" * 14 + "*b\n"
    notes = many_notes(size, lambda i: f"Read `src/mod0/{'a' * 40}{word(i)}.py`.")
    return [parts(30) | notes | {".gitignore": patterns}]


def log_entries(size):
    entry = "## ADR-{0:04}: Use queue {0}\n\nDate: 2023-01-01\n\n### Status\n\nAccepted\n\n### Decision\n\nQueue.\n\n"
    return [{"DECISIONS.md": "# Decisions\n\n" + "".join(map(entry.format, range(1, size + 1)))}]


def log_entries_with_ignore_comments(size):
    comment = "<!-- memory-atlas: ignore dead-reference -->\nQueue."
    return [{path: text.replace("Queue.", comment) for path, text in log_entries(size)[0].items()}]


def link_length(size):
    return [parts(1) | {"AGENTS.md": f"# Shop\n\n[x]({'a/' * size}b.py)\n"}]


# Each case gives its commits, as the files that each writes or deletes. With it stand the command and N.
CASES = [
    (deleted_files, "check", 500),
    (deleted_files_in_one_note, "check", 200),
    (deleted_folder, "check", 500),
    (moved_files, "check", 500),
    (rewritten_files, "check", 500),
    (moved_namesakes, "check", 500),
    (misspelt_paths, "check", 500),
    (dead_anchors, "check", 500),
    (quoted_headings, "check", 500),
    (moved_lines, "check", 500),
    (dead_commands, "check", 500),
    (dead_names, "check", 500),
    (dead_imports, "check", 500),
    (dead_note_imports, "check", 500),
    (unmatched_globs, "check", 500),
    (globs_with_braces, "check", 500),
    (rule_with_braces, "check", 150),
    (ignored_paths, "check", 500),
    (log_entries, "check", 500),
    (log_entries, "build", 200),
    (log_entries_with_ignore_comments, "check", 100),
    (link_length, "build", 100_000),
]


def generate(case, size, root):
    stream = []
    for day, files in enumerate(case(size)):
        stream.append(
            f"commit refs/heads/main\ncommitter T <t@example.com> {1_700_000_000 + day * 86_400} +0000"
        )
        stream.append("data 0")
        for path, text in files.items():
            stream.append(
                f"D {path}" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}"
            )
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=root, input="\n".join(stream) + "\n", text=True, check=True
    )
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)


def peak_megabytes():
    # `getrusage` would give the parent's peak where that is higher.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def cost(command, root):
    """The CPU seconds that a command takes, and the megabytes that it adds to this process's peak."""
    start, peak = sum(os.times()[:4]), peak_megabytes()
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        assert run([command, "--repo", root]) < 2, "the command could not run"
    return sum(os.times()[:4]) - start, peak_megabytes() - peak


def warm_cost(command, small, root):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    cost(command, small)
    return cost(command, root)


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def costs(case, command, size):
    """The cost at N and at 10 N."""
    with tempfile.TemporaryDirectory() as folder:
        roots = [f"{folder}/{count}" for count in (2, size, 10 * size)]
        for root in roots:
            generate(case, int(Path(root).name), root)
        # A machine's speed drifts, so the short run is the mean of one before the long run and one after.
        before, large, after = (in_new_process(warm_cost, command, roots[0], roots[at]) for at in (1, 2, 1))
        return list(map(fmean, zip(before, after, strict=True))), large


def main():
    os.environ["MEMORY_ATLAS_CACHE"] = "off"
    print("| Case | N | Time | Ratio | Memory | Ratio |\n|---|---|---|---|---|---|")
    worst = 0
    for case, command, size in CASES:
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            (time, memory), (more_time, more_memory) = costs(case, command, size)
            memory = max(memory, 1)  # Less is lost in what the process had freed before.
            worst = max(worst, more_time / time, more_memory / memory)
            print(
                f"| {case.__name__}, `{command}` | {size:,} | {time:.2f} s, {more_time:.2f} s | {more_time / time:.1f} "
                f"| {memory:.0f} MB, {more_memory:.0f} MB | {more_memory / memory:.1f} |",
                flush=True,
            )
    return worst > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
