"""Using more cores: work runs in a forked copy of this process, which has all that this one has read."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Result = TypeVar("_Result")


def usable_cores() -> int:
    """How many processes may work at once. Forking is safe only on Linux, and only with no other thread running."""
    if sys.platform == "linux":
        with suppress(OSError):
            if len(list(Path("/proc/self/task").iterdir())) == 1:
                return len(os.sched_getaffinity(0))
    return 1


@contextmanager
def forked(work: Callable[[], _Result]) -> Iterator[Callable[[], _Result]]:
    """Start the work in another process, and give a function that waits for its result.

    If that process cannot start, fails or is killed, the function does the work itself. So errors are raised here.
    """
    import multiprocessing  # Slow to import, and small scans never fork.

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send, args=(work, receiver, sender))
    with sender, suppress(OSError):
        if not multiprocessing.current_process().daemon:  # A pool's worker may have no children.
            process.start()

    def result() -> _Result:
        with suppress(EOFError, OSError):
            sent: _Result = receiver.recv()
            return sent
        return work()

    try:
        yield result
    finally:
        receiver.close()
        if process.pid:
            process.kill()
            process.join()


def _send(work: Callable[[], object], receiver: Connection, sender: Connection) -> None:
    receiver.close()  # Or sending would never end, if the first process were killed.
    with suppress(Exception, KeyboardInterrupt):
        sender.send(work())
