"""One line on a terminal that says what long work is doing. Quick work, pipes and logs never show it."""

import shutil
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from memory_atlas.text.terminal import WIPE_LINE, is_interactive

_Item = TypeVar("_Item")
_PATIENCE_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


class Progress:
    """What is being done now. Work changes `text`, and another thread draws it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def through(self, text: str, items: Collection[_Item]) -> Iterator[_Item]:
        """Iterate over the items, showing how many are done."""
        for number, item in enumerate(items, 1):
            self.text = f"{text}: {number:,} of {len(items):,}"
            yield item


@contextmanager
def progress(text: str) -> Iterator[Progress]:
    """Show a step while the block runs, and wipe it afterwards. A step within another is not shown."""
    step, finished = Progress(text), threading.Event()
    if not is_interactive(sys.stderr) or any(thread.name == __name__ for thread in threading.enumerate()):
        yield step
        return
    drawer = threading.Thread(target=_draw, name=__name__, args=(step, finished), daemon=True)
    drawer.start()
    try:
        yield step
    finally:
        finished.set()
        drawer.join()


def _draw(step: Progress, finished: threading.Event) -> None:
    start = time.monotonic()
    if finished.wait(_PATIENCE_SECONDS):
        return
    while True:
        line = f"{step.text} ({time.monotonic() - start:.0f} s)"[: shutil.get_terminal_size().columns - 1]
        # The cursor goes back, so that a notice or a log line overwrites this one.
        print(f"{WIPE_LINE}{line}\r", end="", file=sys.stderr, flush=True)
        if finished.wait(_REDRAW_SECONDS):
            break
    print(WIPE_LINE, end="", file=sys.stderr, flush=True)
