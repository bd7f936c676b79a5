"""Running independent tasks on several cores, in forked processes that inherit the scan."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from memory_atlas.core.errors import AtlasError

_MAX_WORKERS = 4  # Each comes to hold its own copy of much of the scan.

_tasks: Sequence[Callable[[], object]] = ()
"""In a worker: the tasks, which are inherited since they cannot be pickled."""


@contextmanager
def running(tasks: Sequence[Callable[[], object]], *, in_parallel: bool) -> Iterator[list[Callable[[], Any]]]:
    """For each task, a function to call once for its result. What else a task changes in memory may be lost."""
    if not in_parallel or (count := _usable_cores()) == 1:
        yield list(tasks)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker, (tasks,))
    try:
        yield [pool.submit(_run, number).result for number in range(len(tasks))]
    except BrokenProcessPool:
        raise AtlasError("A worker process was killed, perhaps for lack of memory. Try again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    # Forking is safe only on Linux, and only while no other thread may hold a lock.
    if sys.platform == "linux" and threading.active_count() == 1:
        return min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    return 1


def _start_worker(tasks: Sequence[Callable[[], object]]) -> None:
    global _tasks
    _tasks = tasks
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it with no traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever once their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(number: int) -> object:
    return _tasks[number]()
