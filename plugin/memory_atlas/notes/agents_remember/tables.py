"""Markdown tables and headings, read line by line: parsing thousands of notes in full would take seconds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A search for a line end is several times as quick as one for `^`.
_LINE = re.compile(r"\n[^\S\n]*+(\||#{1,6}(?=[ \t])|`{3,}|~{3,})(.*)")


class Cell(NamedTuple):
    """A cell's trimmed text, and its offset in the note."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def bare(self) -> "Cell":
        """The cell without one pair of enclosing backticks."""
        text = strip_backticks(self.text)
        return self if text == self.text else Cell(text, self.start + 1)


class TableRow(NamedTuple):
    """One line of a table. `text` begins after the opening pipe, at `start`."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def cells(self) -> list[Cell]:
        """Split at every pipe, since the format has no escape for one."""
        cells, at = [], self.start
        for part in self.text.rstrip().removesuffix("|").split("|"):
            text = part.strip()
            cells.append(Cell(text, at + (part.index(text) if text else len(part) // 2)))
            at += len(part) + 1
        return cells

    @property
    def is_rule(self) -> bool:
        """Whether it is the delimiter row of dashes under a table's header."""
        return "-" in self.text and not self.text.strip("|-: \t")


class Title(NamedTuple):
    """A heading written with `#`."""

    level: int
    text: str
    start: int
    end: int


def strip_backticks(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "`" else text


def outline(text: str, start: int = 0) -> Iterator[Title | list[TableRow]]:
    """Lazily yield the headings and tables outside code fences, in order."""
    fence, end = "", 0
    table: list[TableRow] = []
    # With a line end put first, each match starts at its line's offset and ends one late.
    for match in _LINE.finditer(f"\n{text}", start):
        mark, rest = match.groups()
        if table and (mark != "|" or match.start() != end):
            yield table
            table = []
        end = match.end()
        if fence:
            fence = "" if mark.startswith(fence) and not rest.strip() else fence
        elif mark == "|":
            table.append(TableRow(rest, end - 1 - len(rest)))
        elif mark[0] == "#":
            yield Title(len(mark), rest.strip(), match.start(), end - 1)
        elif mark[0] == "~" or "`" not in rest:
            fence = mark
    if table:
        yield table


def columns(table: list[TableRow]) -> dict[str, int]:
    """Each column's index, by its name in lower case and without spaces."""
    names = "".join(table[0].text.lower().split()).removesuffix("|").split("|")
    return {name.strip("`*"): at for at, name in enumerate(names)}
