"""The wall time of twelve earlier points, against that of a `check` with no cache.

python tests/benchmarks/history.py REPOSITORY...
"""

import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

_TREND = """
import gc, sys, time
from pathlib import Path
from memory_atlas.atlas.scan import scan
from memory_atlas.reports.trend import Trend

gc.set_threshold(1_000_000, 20, 20)  # As the command does.
atlas = scan(Path(sys.argv[1]))
start = time.perf_counter()
Trend(atlas, 12)
print(time.perf_counter() - start)
"""


def cold_check(repository):
    start = time.perf_counter()
    command = [sys.executable, "-m", "memory_atlas", "check", "--repo", repository]
    subprocess.run(command, env=os.environ | {"MEMORY_ATLAS_CACHE": "off"}, capture_output=True)
    return time.perf_counter() - start


def twelve_points(repository, cache):
    command = [sys.executable, "-c", _TREND, repository]
    return float(subprocess.check_output(command, env=os.environ | {"MEMORY_ATLAS_CACHE": cache}))


if __name__ == "__main__":
    for repository in sys.argv[1:]:
        with TemporaryDirectory() as cache:
            checks = [cold_check(repository)]
            cold = twelve_points(repository, cache)
            checks.append(cold_check(repository))
            cached = twelve_points(repository, cache)
        check = median(checks)
        print(
            f"{repository}: check {check:.1f} s, points {cold:.1f} s ({cold / check:.1f} checks), cached {cached:.1f} s"
        )
