"""Reading git's objects through one `git cat-file --batch` process, so that reading thousands is cheap."""

import os
import subprocess
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

_AHEAD = 40
"""Object ids that are sent before their answers are read. They fit the smallest pipe, so sending never blocks."""

Result = TypeVar("Result")


class ObjectReader:
    """Starts its process on first use, and again if that has died."""

    def __init__(self, start: Callable[[], "subprocess.Popen[bytes]"]) -> None:
        self._start = start
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def map(self, function: Callable[[bytes], Result], names: Sequence[bytes]) -> list[Result | None]:
        """The function's result for each object, or None for one that is absent.

        Git unpacks the next objects while the function runs, so the function must not read any itself.
        """
        results: list[Result | None] = []
        with self._lock:
            while len(results) < len(names):
                if self._process is None or self._process.poll() is not None:
                    self._process = self._start()
                    weakref.finalize(self, _stop, self._process)
                try:
                    _exchange(self._process, function, names, results)
                except BaseException:
                    _stop(self._process)  # Its pipe holds answers that the next caller must not get.
                    raise
        return results


def _exchange(
    process: "subprocess.Popen[bytes]",
    function: Callable[[bytes], Result],
    names: Sequence[bytes],
    results: list[Result | None],
) -> None:
    """Add the results that are still to come, until git dies on a damaged object."""
    requests, answers, sent = process.stdin, process.stdout, len(results)
    assert requests is not None
    assert answers is not None
    while len(results) < len(names):
        if sent < len(names) and sent - len(results) <= _AHEAD // 2:
            batch = names[sent : len(results) + _AHEAD]
            sent += len(batch)
            with suppress(BrokenPipeError):
                os.write(requests.fileno(), b"\n".join(batch) + b"\n")
        header = answers.readline().split()
        size = int(header[2]) if header and header[-1].isdigit() else None
        data = b"" if size is None else answers.read(size)
        is_whole = size is not None and answers.read(1)
        results.append(function(data) if is_whole else None)
        if not header or (size is not None and not is_whole):
            _stop(process)
            return


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
