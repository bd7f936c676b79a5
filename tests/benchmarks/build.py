"""Times `build`, with no cache, on generated repositories of pinned notes.

python tests/benchmarks/build.py material   2,000 notes with code, against Material with pruning and highlighting
python tests/benchmarks/build.py growth     2,000 and 20,000 notes, each in 100,000 files
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from pinned_repository import BODY, write_repository

import memory_atlas
from remember import NOTES

PLAIN_MATERIAL = f"""
site_name: Shop
docs_dir: shop/{NOTES}
theme: {{name: material, features: [navigation.prune]}}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""
# Each note's code is its own, so that neither program gains by remembering a block.
EXAMPLES = """### Examples

```python
def total_of(order, rate={number}):
    lines = [item.cents * item.count for item in order.items if not item.is_free]
    if not lines:
        raise ValueError(f"Order {{order.id}} is empty")
    # A refund passes the rate of its order.
    return price_{number}(lines, rate)
```

```sh
pytest -q -k "price_{number} and not slow" --maxfail=1
```

"""
PROSE = """### Refunds

A refund is priced again from its lines, and is **never** taken from the stored total. The two differ when a coupon
has run out since the order was placed, and the customer is owed what was paid. Keep to this order:

1. Read the lines as they were when the order was *paid*, and not as they are today.
2. Pass the rate of that day to `price_{number}`, which rounds each line by itself.
3. Take off what has been refunded already, and stop if nothing is left.

Support can refund part of a line. The rest of it stays on the invoice, with a remark that names who did so and why.

"""


def with_sections(sections):
    return BODY.replace("### Invariants", f"{sections}### Invariants")


# Of 567 instruction files, skills and decisions in 35 public repositories, the median has 3.5 KB.
# In those with code blocks, the blocks are typically a fifth of the text.
BODIES = {"typical": with_sections(2 * (EXAMPLES + PROSE) + PROSE), "short": with_sections(EXAMPLES)}
RUNS = 3


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self):
        memory = f"{self.megabytes:,.0f} MB in its largest process"
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {memory}"


def cost_of(folder, *arguments):
    environment = os.environ | {"MEMORY_ATLAS_CACHE": str(folder / "cache"), "NO_MKDOCS_2_WARNING": "1"}
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", *arguments], cwd=folder, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def build(folder, notes, files=None, body=BODY):
    write_repository(folder / "shop", notes, files=files, body=body)
    time.sleep(1)  # Git hashes every file that is no older than its index.
    subprocess.run(["git", "status", "--short"], cwd=folder / "shop", check=True)
    cost = cost_of(folder, "memory_atlas", "build", "--repo", "shop", "--out", "atlas")
    print(f"{notes:,} notes in {files or notes:,} source files: {cost}")
    return cost


def ratio(slow, fast):
    return f"{slow.seconds / fast.seconds:.1f} times ({slow.cpu_seconds / fast.cpu_seconds:.1f} by CPU)"


def material(folder):
    for name, body in BODIES.items():
        print(f"With {name} notes:")
        build(folder / name, 2000, body=body)
        compare_with_material(folder / name)


def compare_with_material(folder):
    (folder / "mkdocs.yml").write_text(PLAIN_MATERIAL)
    commands = {
        "memory-atlas": ("memory_atlas", "build", "--repo", "shop", "--out", "site"),
        "Material": ("mkdocs", "build", "--quiet"),
    }
    costs = {name: [] for name in commands}
    for _ in range(RUNS):  # In turns, since a machine's speed drifts.
        for name, command in commands.items():
            for leftover in ("site", "cache"):
                shutil.rmtree(folder / leftover, ignore_errors=True)
            costs[name].append(cost_of(folder, *command))
    medians = {name: statistics.median_low(runs) for name, runs in costs.items()}
    for name, cost in medians.items():
        print(f"{name}: {cost}; {ratio(cost, medians['memory-atlas'])} as long.")


def growth(folder):
    small, large = (build(folder / str(notes), notes, 100_000) for notes in (2000, 20_000))
    print(f"Time grows {ratio(large, small)}.")


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (material, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    name = parser.parse_args().benchmark
    compileall.compile_dir(Path(memory_atlas.__file__).parent, quiet=1)  # As installing a package does.
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[name](Path(scratch))
