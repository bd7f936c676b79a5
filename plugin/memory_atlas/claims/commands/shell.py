"""Splitting shell text into steps and words, with the place of each word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_atlas.repo.roles import words

_MAX_LINE = 1000
_COMMENT = re.compile(r"(?:^|\s)(?:#|// )")
_TOKEN = re.compile(r"""[&|;()]|(?:(?<!\w)(?:"[^"]*+"|'[^']*+')|[^\s&|;()])++""")
_PREFIXES = words("$ > sudo corepack")


class Word(NamedTuple):
    """A word without the quotes around it, and where it starts."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Step(NamedTuple):
    """One simple command, from its program on. `folder` is the argument of the last `cd` before it."""

    words: list[Word]
    folder: str
    is_folder_sure: bool
    """Whether the `cd` is on this line, or has a line of its own with no blank line or comment since."""


def split_steps(text: str, offset: int = 0) -> Iterator[Step]:
    """The steps of some lines that start at `offset`. Unlike `shlex`, this accepts any text."""
    folder, is_sure = "", False
    for line in text.split("\n"):
        # Half a word would be taken for another target.
        read = line if len(line) <= _MAX_LINE else line[: _MAX_LINE + 1].rpartition(" ")[0]
        steps = list(_split_line(_COMMENT.split(read, maxsplit=1)[0], offset))
        for found in steps:
            if found[0].text == "cd":
                folder, is_sure = (found[1].text, True) if len(found) > 1 else (folder, False)
            else:
                yield Step(found, folder, is_sure)
        is_sure = is_sure and len(steps) == 1
        offset += len(line) + 1


def _split_line(line: str, offset: int) -> Iterator[list[Word]]:
    found: list[Word] = []
    for token in _TOKEN.finditer(line):
        text = token[0]
        if text in "&|;()":
            if found:
                yield found
            found = []
        elif found or not (text in _PREFIXES or "=" in text):
            quotes = len(text) - len(text.lstrip("\"'"))
            found.append(Word(text.strip("\"'"), offset + token.start() + quotes))
    if found:
        yield found
