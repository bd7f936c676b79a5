"""Bytes as text: UTF-8, or UTF-16 after a byte-order mark. No other encoding is guessed."""

import re
from typing import NamedTuple

import webencodings

_LINE_END = re.compile(r"\r\n?")


class NotUtf8(NamedTuple):
    """The first line of a file that is not UTF-8, and the encoding that the file was read in."""

    line: int
    read_as: str


def decode(data: bytes) -> str:
    """The text of a file, with no byte-order mark, LF line ends, and U+FFFD for bytes that cannot be read."""
    text, _ = webencodings.decode(data, "utf-8")
    return _LINE_END.sub("\n", text) if "\r" in text else text


def encoding_of(data: bytes) -> str:
    """The encoding that `decode` reads a file in."""
    return webencodings.decode(data[:3], "utf-8")[1].name


def garbled_line(data: bytes) -> int | None:
    """The first line that `decode` cannot read, in a file that is neither UTF-8 nor marked as UTF-16."""
    fault = check_utf8(data)
    return fault.line if fault and fault.read_as == "utf-8" else None


def check_utf8(data: bytes) -> NotUtf8 | None:
    """Where a file stops being UTF-8, if it does."""
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        return NotUtf8(decode(data[: error.start]).count("\n") + 1, encoding_of(data))
    return None
