"""Looks for input on which a parser raises an unexpected error, or takes more than linear time.

    python tests/benchmarks/fuzz.py OUT [--seconds N] [--seed N] [--only PARSER...] [--corpus FOLDER]

It damages and stretches the tests' samples, and the files of the repositories in a corpus. The first input of each
kind that it finds is saved in OUT. Time a "superlinear" one again, since a busy machine gives false alarms.
"""

import argparse
import gc
import random
import signal
import subprocess
import sys
import time
import traceback
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from parsers import PARSERS, mutated, samples, stretcher

LENGTHS = (8_000, 32_000, 128_000)
MOST_SECONDS = 2


class TooSlow(BaseException):
    pass


def interrupt(*_):
    raise TooSlow


def seconds(parser, path, text):
    gc.collect(0)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        parser.run(path, text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def attempt(parser, chance, path, text):
    """What went wrong with one damaged or stretched text, and that text."""
    try:
        if chance.random() < 0.7:
            seconds(parser, path, text := mutated(chance, text))
            return None
        of_length, took = stretcher(chance, text[:2000]), 0
        for length in LENGTHS:
            before, took = took, seconds(parser, path, text := of_length(length))
            if took < 0.001 or took < 7 * before:
                return None
    except (Exception, TooSlow) as error:  # noqa: BLE001
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "fuzz" not in frame.filename]
        frame = next((frame for frame in reversed(ours) if "memory_atlas" in frame.filename), ours[-1])
        return f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}", text
    return (f"superlinear on {Path(path).suffix or Path(path).name}", text) if took > 0.1 else None


def seeds(parser, files):
    """By kind of file, so that a rare kind is tried as often as a common one."""
    kinds = defaultdict(list)
    for path, text in samples():
        if parser.takes(path):
            kinds["sample", path].append((path, text))
    for root, path in files:
        kind = kinds["real", Path(path).suffix or Path(path).name]
        if len(kind) < 40 and parser.takes(path) and (root / path).is_file():
            kind.append((path, (root / path).read_text("utf-8", "replace")[:20_000]))
    return [kind for kind in kinds.values() if kind]


def main():
    arguments = argparse.ArgumentParser()
    arguments.add_argument("out", type=Path)
    arguments.add_argument("--seconds", type=float, default=60, help="of processor time, for each parser")
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--only", nargs="+", choices=PARSERS, default=PARSERS)
    arguments.add_argument("--corpus", type=Path)
    options = arguments.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGVTALRM, interrupt)
    chance, found, files = random.Random(options.seed), set(), []
    for root in sorted(options.corpus.iterdir()) if options.corpus else ():
        listed = subprocess.check_output(["git", "-C", root, "ls-files", "-z"], text=True)
        files += [(root, path) for path in listed.split("\0")[:-1]]
    chance.shuffle(files)
    gc.disable()  # Its passes would look like a parser's own time.
    for name in options.only:
        kinds, tries = seeds(PARSERS[name], files), 0
        end = time.process_time() + options.seconds
        while time.process_time() < end:
            path, text = chance.choice(chance.choice(kinds))
            tries += 1
            if (result := attempt(PARSERS[name], chance, path, text)) and (name, result[0]) not in found:
                found.add((name, result[0]))
                file = options.out / f"{name}-{len(found)}-{Path(path).name}"
                file.write_text(result[1], "utf-8")
                print(f"{file}: {result[0]}", flush=True)
        print(f"{name}: {tries:,} inputs", flush=True)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
