"""Citations: claims in a note that name lines of a file, in a table or in prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from memory_atlas.notes.agents_remember.prose import HISTORY_HEADING
from memory_atlas.notes.agents_remember.tables import Cell, TableRow, Title, columns, outline
from memory_atlas.text.markdown import Document

Lines = tuple[int, int]

_EXTERNAL_SECTIONS = ("cross-repo references", "docs references")
_L_RANGE = re.compile(r"\bL(\d{1,9})(?: ?[-–] ?L?(\d{1,9}))?\b")
_SOURCE = re.compile(r"(.+):(\d{1,9})(?:[-–](\d{1,9}))?")
_PIECE = re.compile(r"[^;\s`][^;`]{0,500}")
_ANCHOR = re.compile(r'`([^`]{1,300})`|"([^"]{1,300})"')
_PATH = re.compile(r"`([^`\s]{1,500})`|\[[^\]]{0,500}\]\(([^)\s]{1,900})\)|([^\s`\[\]]{1,500})")
_IN_PROSE = re.compile(r"cit:\(\[([^\]\n]{0,600})\], ?([^)\n]{1,600})\)")
_AFTER_NAME = re.compile(r"` \((L\d{1,9}(?:[-–]L?\d{1,9})?)\)")


@dataclass(frozen=True, slots=True, kw_only=True)
class CitedLines:
    """Some lines of one file, or the whole of it."""

    path: Cell | None
    """As written. None is the note's own source."""
    lines: tuple[Lines, ...]
    written: Cell
    """Where the lines are stated."""
    is_link: bool = False


@dataclass(frozen=True, slots=True)
class Citation:
    """The excerpts that support one claim, and the anchors (names or phrases) that they should contain."""

    excerpts: tuple[CitedLines, ...]
    anchors: tuple[Cell, ...] = ()


def read_citations(document: Document) -> Iterator[Citation]:
    """The citations that may be of this repository's files."""
    text = document.text
    is_external = False
    for part in outline(text, _first_section(text)):
        if isinstance(part, Title):
            is_external = part.text.lower() in _EXTERNAL_SECTIONS or (is_external and part.level > 2)
        elif "Finding" in part[0].text:
            # In sections on other repositories, only a link can be resolved to a file of this one.
            yield from (
                citation
                for citation in _table_citations(part)
                if not is_external or all(excerpt.is_link for excerpt in citation.excerpts)
            )
    for match in _IN_PROSE.finditer(text):
        if _is_claim(document, match.start()):
            yield Citation(_sources(Cell(match[2], match.start(2))), _anchors(Cell(match[1], match.start(1))))
    for match in _AFTER_NAME.finditer(text):
        if _is_claim(document, match.start()):
            written = Cell(match[1], match.start(1))
            yield Citation((CitedLines(path=None, lines=_l_ranges(written), written=written),))


def _is_claim(document: Document, offset: int) -> bool:
    """Whether an offset is in prose about the current code, and not in an example, table or history."""
    at = bisect_right(document.blocks, offset, key=lambda block: block.start) - 1
    if at < 0 or document.blocks[at].kind not in ("paragraph", "item"):
        return False
    heading = document.heading_at(offset)
    return heading is None or heading.text.lower() not in (*_EXTERNAL_SECTIONS, HISTORY_HEADING.lower())


def _first_section(text: str) -> int:
    """A safe offset to start parsing at: before any citation table, and outside any code fence."""
    word = text.find("Finding")
    if word < 0:
        return len(text)
    start = text.rfind("\n## ", 0, word) + 1
    return 0 if any(text.find(fence, 0, start) >= 0 for fence in ("```", "~~~")) else start


def _table_citations(table: list[TableRow]) -> Iterator[Citation]:
    names = list(columns(table))
    for row in table[2:]:
        cells = row.cells
        if len(cells) < 3:
            continue
        # A pipe in the finding's own text must not shift the cells that matter.
        middle, last = cells[-2:]
        if names == ["finding", "anchor", "source"]:
            yield Citation(_sources(last), _anchors(middle))
        elif names[-2:] in (["citations", "sourcepath"], ["evidence", "sourcepath"]) and (
            match := _PATH.fullmatch(last.text)
        ):
            group = match.lastindex or 0
            path = Cell(match[group], last.start + match.start(group))
            yield Citation(
                (CitedLines(path=path, lines=_l_ranges(middle), written=middle, is_link=group == 2),)
            )


def _l_ranges(cell: Cell) -> tuple[Lines, ...]:
    return tuple((int(first), int(last or first)) for first, last in _L_RANGE.findall(cell.text))


def _sources(cell: Cell) -> tuple[CitedLines, ...]:
    excerpts = []
    for piece in _PIECE.finditer(cell.text):
        written = Cell(piece[0].rstrip(), cell.start + piece.start())
        if match := _SOURCE.fullmatch(written.text):
            lines = ((int(match[2]), int(match[3] or match[2])),)
            excerpts.append(CitedLines(path=Cell(match[1], written.start), lines=lines, written=written))
    return tuple(excerpts)


def _anchors(cell: Cell) -> tuple[Cell, ...]:
    found = ((match, match.lastindex or 0) for match in _ANCHOR.finditer(cell.text))
    return tuple(Cell(match[group], cell.start + match.start(group)) for match, group in found)
