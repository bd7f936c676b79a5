import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2,
    reason="Claims are judged in one process here.",
)

# Prints a line for each process that the command forks.
PROGRAM = """
import os, sys
from memory_atlas.cli import run_and_exit
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv.pop())])
run_and_exit()
"""


def test_several_processes_give_the_result_of_one(repo):
    filler = "Keep each change small, and say why it is made.\n\n" * 500
    for n in range(4):
        code = f"def add_tax_{n}x():\n    pass\n"
        claims = f"See `old.py` and `kept.py`.\n\nCall `add_tax_{n}x()`.\n\n"
        repo.write({f"p{n}/old.py": code, f"p{n}/kept.py": "", f"p{n}/AGENTS.md": claims + filler})
    repo.commit()
    repo.commit({f"p{n}/old.py": None for n in range(4)})

    def check(cores):
        command = [sys.executable, "-c", PROGRAM, "check", "--format", "json", "--verbose", str(cores)]
        return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)

    one, two = check(1), check(2)

    assert (one.stderr, two.stderr) == ("", "forked\n" * 2)
    assert one.stdout == two.stdout
    rules = [
        finding["rule"] for finding in json.loads(two.stdout)["findings"] if finding["category"] == "stale"
    ]
    assert sorted(rules) == ["dead-identifier"] * 4 + ["dead-reference"] * 4
