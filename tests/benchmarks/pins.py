"""Times `check`, with no cache, against the drift check of Agents Remember 2.9.3, and compares their verdicts.

AGENTS_REMEMBER_PYTHON=ENV/bin/python python tests/benchmarks/pins.py 1000 10000
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from pinned_repository import write_repository

import memory_atlas
from remember import NOTES, REFERENCE, read_reference, reference_command


def timed(command):
    """The output, the seconds on the clock, and the CPU seconds of the command and its children."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"MEMORY_ATLAS_CACHE": cache}
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
        return done.stdout, time.perf_counter() - start, sum(os.times()[2:4]) - cpu


def measure(notes, runs):
    with tempfile.TemporaryDirectory() as folder:
        root = write_repository(Path(folder, "shop"), notes)
        time.sleep(1)  # Git hashes every file that is no older than its index.
        subprocess.run(["git", "status", "--short"], cwd=root, check=True)
        command = [sys.executable, "-m", "memory_atlas", "check", "--repo", str(root), "--format"]
        ours = {name: [timed([*command, name]) for _ in range(runs)] for name in ("text", "json")}
        output, their_clock, their_cpu = timed(reference_command(root))
    pinned = (note for note in json.loads(ours["json"][0][0])["notes"] if note["pin"])
    verdicts = {note["id"].removeprefix(f"{NOTES}/"): note["pin"] for note in pinned}
    if verdicts != read_reference(output):
        sys.exit(f"The verdicts on {notes:,} notes differ.")
    print(f"{notes:,} notes, {list(verdicts.values()).count('stale'):,} stale:")
    print(f"  reference: {their_clock:.1f} s ({their_cpu:.1f} s of CPU)")
    for name, results in ours.items():
        clock, cpu = (statistics.median(result[at] for result in results) for at in (1, 2))
        print(
            f"  check as {name}: {clock:.2f} s ({cpu:.2f} s of CPU), {their_clock / clock:.1f} times as fast"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000], metavar="NOTES")
    parser.add_argument("--runs", type=int, default=5, help="runs of check, of which the median counts")
    options = parser.parse_args()
    if REFERENCE not in os.environ:
        parser.error(f"set {REFERENCE} to a Python that has agents-remember-mcp 2.9.3")
    # Installing a package compiles it, and the reference was installed.
    compileall.compile_dir(Path(memory_atlas.__file__).parent, quiet=1)
    for size in options.sizes:
        measure(size, options.runs)
