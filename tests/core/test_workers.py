"""Forked workers, started from a process of their own since pytest's may have threads."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="Tasks run in one process here."
)

PROGRAM = """
import os, signal, time
from memory_atlas.core.workers import running
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with running([lambda: {task}], in_parallel=True) as (result,):
        result()
except BaseException as error:
    print(repr(error))
"""


@pytest.mark.parametrize(
    ("task", "printed", "code"),
    [
        ("os.mkdir('.')", "FileExistsError(", 0),
        ("os.kill(os.getpid(), signal.SIGKILL)", "AtlasError('A worker process was killed", 0),
        ("(time.sleep(0.3), os.killpg(0, signal.SIGINT), time.sleep(600))", "KeyboardInterrupt(", 0),
        ("(os.kill(os.getppid(), signal.SIGKILL), time.sleep(600))", "", -signal.SIGKILL),
    ],
)
def test_whatever_goes_wrong_is_told_once_and_no_worker_is_left(task, printed, code):
    command = [sys.executable, "-c", PROGRAM.format(task=task)]

    # The output ends only when every worker has.
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, start_new_session=True)

    assert (done.returncode, done.stderr) == (code, "")
    assert done.stdout.startswith(printed)


def test_a_long_list_is_shared_out_and_keeps_its_order():
    program = """
import os
from memory_atlas.core.workers import map_in_workers
numbers, processes = zip(*map_in_workers(lambda number: (number, os.getpid()), range(1234)))
print(numbers == tuple(range(1234)), os.getpid() in processes)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True False\n"


def test_tasks_run_here_when_only_some_workers_can_start():
    program = """
import os
from memory_atlas.core.workers import running

def refuse():
    raise BlockingIOError("Resource temporarily unavailable")

os.register_at_fork(after_in_parent=lambda: setattr(os, "fork", refuse))
with running([os.getpid, os.getpid], in_parallel=True) as results:
    print({result() for result in results} == {os.getpid()})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60) == "True\n"
