"""The time from saving a note to `serve` giving its new page, against that of `build` with no cache.

    python tests/benchmarks/serve.py REPOSITORY...

Each repository is cloned. A sentence is added to one note after another, and its page is requested until it has it.
"""

import compileall
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from build import cost_of

import memory_atlas

SAVES = 7
PATIENCE = 300


def text_at(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read().decode()


def seconds_until_served(file, url, sentence):
    start = time.perf_counter()
    with file.open("a") as note:
        note.write(f"\n\n{sentence}\n")
    while sentence not in (html := text_at(url)):
        if time.perf_counter() - start > PATIENCE:
            sys.exit(f"{url} never showed the edit.")
        time.sleep(0.02)
    # A browser shows nothing until it has these too.
    for asset in re.findall(r'(?:stylesheet" href|<script src)="([^"]+)"', html):
        text_at(urljoin(url, asset))
    return time.perf_counter() - start


def measure(source, folder):
    repo = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", "--shared", source, repo], check=True)
    time.sleep(1)  # Git hashes every file that is no older than its index.
    subprocess.run(["git", "status", "--short"], cwd=repo, check=True)
    cold = cost_of(folder, "memory_atlas", "build", "--repo", "clone", "--out", "site")
    records = map(json.loads, (folder / "site/memory/search.jsonl").read_text().splitlines())
    notes = [each for each in records if each["passages"] and each["path"].endswith(".md")]
    chance = random.Random(1)

    command = [sys.executable, "-m", "memory_atlas", "serve", "--port", "0"]
    environment = os.environ | {"MEMORY_ATLAS_CACHE": str(folder / "cache")}
    with subprocess.Popen(command, cwd=repo, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = next(line for line in server.stderr if "Serving on" in line)
            origin = re.search(r"http://\S+", greeting)[0]
            times = []
            for number, note in enumerate(chance.choices(notes, k=SAVES)):
                url = origin + note["address"]
                text_at(url)
                time.sleep(1 + chance.random())  # A save falls anywhere between two polls.
                times.append(seconds_until_served(repo / note["path"], url, f"This is edit {number}."))
        finally:
            server.terminate()
    print(f"{source.name}: a cold build takes {cold}.")
    print(
        f"From saving to the page: {median(times):.2f} s ({min(times):.2f} to {max(times):.2f}),"
        f" or {median(times) / cold.seconds:.0%} of that."
    )


if __name__ == "__main__":
    compileall.compile_dir(Path(memory_atlas.__file__).parent, quiet=1)  # As installing a package does.
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(argument).resolve(), Path(scratch))
