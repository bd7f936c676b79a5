"""Writing to a terminal: results on stdout, notices on stderr, and never a note's control characters."""

import os
import re
import sys
from typing import TextIO

from memory_atlas.text.invisible import BIDI_CONTROLS, CONTROLS

WIPE_LINE = "\r\x1b[K"

_UNSAFE = re.compile(f"[{CONTROLS}{BIDI_CONTROLS}]")
# GitHub's runner obeys `::name::` at the start of a line, and `##[name]` anywhere; Azure's obeys `##vso[`.
_LOG_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?:vso)?(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """Text with control and bidirectional characters escaped. Tabs and newlines stay."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """`printable`, for text that must not start a line of its own."""
    return printable(text).replace("\n", "\\n")


def for_log(text: str) -> str:
    """Text in which a CI runner finds no command."""
    return _LOG_COMMAND.sub(r"\g<0>\\", text)


def is_interactive(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_interactive(stream) and not os.environ.get("NO_COLOR")


def notice(message: str) -> None:
    """Print one line on stderr. An error may quote any file, so secrets are masked."""
    from memory_atlas.text.secrets import mask  # Slow to import, and most runs have no notice.

    start = WIPE_LINE if is_interactive(sys.stderr) else ""  # A progress line may stand there.
    print(f"{start}memory-atlas: {for_log(one_line(mask(message)))}", file=sys.stderr)
