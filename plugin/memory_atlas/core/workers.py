"""Running independent tasks on several cores, in forked processes that inherit all that this one has read."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from memory_atlas.core.errors import AtlasError

_MAX_WORKERS = 4  # Each comes to hold its own copy of much of the scan.
_ITEMS_PER_TASK = 500

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_tasks: Sequence[Callable[[], object]] = ()
"""In a worker: the tasks, which are inherited since they cannot be pickled."""


def usable_cores() -> int:
    """How many workers may run. Forking is safe only on Linux, and only while no other thread may hold a lock."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    return 1


@contextmanager
def running(tasks: Sequence[Callable[[], object]], *, in_parallel: bool) -> Iterator[list[Callable[[], Any]]]:
    """For each task, a function to call once for its result. What else a task changes in memory may be lost."""
    if not in_parallel or usable_cores() == 1:
        yield list(tasks)
        return
    import multiprocessing  # Slow to import, and small repositories never get here.
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    count, others = min(usable_cores(), len(tasks)), multiprocessing.active_children()
    with ExitStack() as stack:
        try:
            pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker, (tasks,))
            stack.callback(pool.shutdown, cancel_futures=True)
            results: list[Callable[[], Any]] = [pool.submit(_run, at).result for at in range(len(tasks))]
        except (OSError, NotImplementedError, AssertionError):
            # A sandbox may allow few processes or no semaphore, and a daemon may have no child.
            for worker in set(multiprocessing.active_children()).difference(others):
                worker.kill()
            results = list(tasks)
        try:
            yield results
        except BrokenProcessPool:
            raise AtlasError("A worker process was killed, perhaps for lack of memory. Try again.") from None


def map_in_workers(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The result for each item, of a function that takes well under a millisecond. A short list starts no worker."""
    chunks = [items[start : start + _ITEMS_PER_TASK] for start in range(0, len(items), _ITEMS_PER_TASK)]
    tasks = [partial(list[_Result], map(function, chunk)) for chunk in chunks]
    with running(tasks, in_parallel=len(tasks) > 1) as results:
        return [value for result in results for value in result()]


def _start_worker(tasks: Sequence[Callable[[], object]]) -> None:
    global _tasks
    _tasks = tasks
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it with no traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever once their parent is killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(number: int) -> object:
    return _tasks[number]()
