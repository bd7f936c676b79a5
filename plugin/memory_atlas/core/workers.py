"""Running independent tasks on several cores, in forked processes that inherit all that this one has read."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager, suppress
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
    results = list(tasks)
    with ExitStack() as stack:
        # A sandbox may allow no process or semaphore, and a daemon no child. Then the tasks run here.
        with suppress(OSError, NotImplementedError, AssertionError):
            if in_parallel and usable_cores() > 1:
                pool = _pool_for(tasks)
                stack.callback(pool.shutdown, cancel_futures=True)
                results = [pool.submit(_run, number).result for number in range(len(tasks))]
        try:
            yield results
        except BrokenExecutor:
            raise AtlasError("A worker process was killed, perhaps for lack of memory. Try again.") from None


def map_in_workers(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The result for each item, of a function that takes well under a millisecond. A short list starts no worker."""
    chunks = [items[start : start + _ITEMS_PER_TASK] for start in range(0, len(items), _ITEMS_PER_TASK)]
    tasks = [partial(list[_Result], map(function, chunk)) for chunk in chunks]
    with running(tasks, in_parallel=len(tasks) > 1) as results:
        return [value for result in results for value in result()]


def _pool_for(tasks: Sequence[Callable[[], object]]) -> Executor:
    from concurrent.futures import ProcessPoolExecutor  # Slow to import, and small repositories need none.
    from multiprocessing import get_context

    return ProcessPoolExecutor(min(usable_cores(), len(tasks)), get_context("fork"), _start_worker, (tasks,))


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
