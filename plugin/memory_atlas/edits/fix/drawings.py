"""Following a move in a tree drawing: the row is renamed, or moved under the folder that now holds it."""

import difflib
import re
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import NamedTuple

from memory_atlas.claims.paths.tree_listings import read_tree
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.plan import splice
from memory_atlas.repo.paths import is_within, join, relative_to
from memory_atlas.text.decoding import decode
from memory_atlas.text.markdown import Document

_BRANCH = re.compile(r"[├└┣┗╰]|[|`+\\](?=-)")
_MIDDLE_FOR_LAST = {"└": "├", "╰": "├", "┗": "┣", "`": "|", "\\": "+"}
_LAST_FOR_MIDDLE = {"├": "└", "┣": "┗", "|": "`"}
_UPRIGHTS = {"├": "│", "┣": "┃", "|": "|", "+": "|"}
_ICON = re.compile(r"[📁📂📄] ?$")
_RUN_ON_COMMENT = re.compile(r"[ │┃|]++\S")
_GAP_BEFORE_COMMENT = re.compile(r" +(?=[#/<←—-])| {2,}(?=\S)")


class RowMove(NamedTuple):
    """The row at `line` stands for the path `was`, which moved to `now`."""

    line: int
    was: str
    now: str


class _DrawnRow(NamedTuple):
    at: int
    """The index of its line."""
    column: int
    names: tuple[str, ...]
    """From the top row's name down to its own."""


@dataclass
class _DrawnLine:
    text: str
    number: int
    """Its number before any row moved."""


def redrawn(data: bytes, moves: list[RowMove]) -> tuple[bytes, dict[RowMove, str]]:
    """The note with its drawings updated, and the reason for each move that was left."""
    document = Document(decode(data))
    old = document.text.split("\n")
    lines, left = [_DrawnLine(text, number) for number, text in enumerate(old, 1)], {}
    for move in sorted(moves):
        block = document.block_at(document.offset(move.line))
        first, last = (document.position(offset)[0] for offset in (block.start, block.end - 1))
        drawing = [_DrawnLine(line.text, line.number) for line in lines[first - 1 : last]]
        try:
            _follow(drawing, move, block.language)
        except AtlasError as error:
            left[move] = str(error)
        else:
            lines[first - 1 : last] = drawing
    return _with_lines(data, old, [line.text for line in lines]), left


def _with_lines(data: bytes, old: list[str], new: list[str]) -> bytes:
    """Replace only the lines that differ, so that the others keep their bytes."""
    starts = [0, *accumulate(len(line) + 1 for line in old)]
    changes = [
        (starts[start], starts[end], "".join(f"{line}\n" for line in new[new_start:new_end]))
        for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]
    return splice(data, changes) if changes else data


def _follow(lines: list[_DrawnLine], move: RowMove, language: str) -> None:
    rows = _rows(lines, language)
    row = next((row for row in rows if lines[row.at].number == move.line), None)
    paths = _paths(rows, row, move.was) if row else {}
    if row is None or not paths:
        raise AtlasError("The drawing does not spell out the old path.")
    if move.now in paths.values():
        raise AtlasError("The drawing has the new path too. Merge the two rows.")
    holders = [other for other, path in paths.items() if is_within(move.now, path)]
    if not holders:
        raise AtlasError("The new path is outside the drawing.")
    parent = max(holders, key=lambda other: len(paths[other]))
    name = relative_to(move.now, paths[parent]) + ("/" if row.names[-1].endswith("/") else "")
    _rename(lines[row.at], row, name)
    if parent.names != row.names[:-1]:
        _reattach(lines, rows, row, parent)
    depth = len(row.names)
    expected = [
        (*parent.names, name, *other.names[depth:]) if other.names[:depth] == row.names else other.names
        for other in rows
    ]
    if sorted(other.names for other in _rows(lines, language)) != sorted(expected):
        raise AtlasError("The drawing would not read right.")


def _rows(lines: list[_DrawnLine], language: str) -> list[_DrawnRow]:
    """The rows of a code block's lines, less its fences."""
    texts = ["" if line.text.lstrip().startswith(("```", "~~~")) else line.text for line in lines]
    drawing = Document("\n".join(texts))
    places = ((row, *drawing.position(row.start)) for row in read_tree(drawing.text, language))
    return [_DrawnRow(line - 1, column - 1, (*row.above, row.name)) for row, line, column in places]


def _paths(rows: list[_DrawnRow], known: _DrawnRow, path: str) -> dict[_DrawnRow, str]:
    """The path that each row stands for, worked out from one of them."""
    top, *below = known.names
    folder = _before(path, below)
    if folder is None:
        return {}
    # The top row may be `.` or the repository's name. If it is a real name, the drawing may have others.
    outer = _before(folder, [top])
    paths = {row: _after(folder, row.names[1:]) for row in rows if row.names[0] == top}
    if outer is not None and (others := [row for row in rows if row.names[0] != top]):
        paths |= {row: _after(outer, row.names) for row in (_DrawnRow(rows[0].at - 1, -1, ()), *others)}
    return paths


def _after(folder: str, names: tuple[str, ...] | list[str]) -> str:
    return join(folder, "/".join(name.strip("/") for name in names)) or ""


def _before(path: str, names: list[str]) -> str | None:
    """The folder from which the names lead to a path."""
    ending = _after("", names)
    if not ending:
        return path
    return path.removesuffix(ending).rstrip("/") if f"/{path}".endswith(f"/{ending}") else None


def _rename(line: _DrawnLine, row: _DrawnRow, name: str) -> None:
    rest = line.text[row.column + len(row.names[-1]) :]
    if gap := _GAP_BEFORE_COMMENT.match(rest):  # The comment keeps its column, where there is room.
        rest = " " * max(1, gap.end() + len(row.names[-1]) - len(name)) + rest[gap.end() :]
    line.text = line.text[: row.column] + name + rest


def _reattach(lines: list[_DrawnLine], rows: list[_DrawnRow], row: _DrawnRow, parent: _DrawnRow) -> None:
    """Make a row, with all that hangs from it, the first child of another."""
    _close_gap(lines, rows, row)
    old = _margin(lines, row)
    if first := next(
        (other for other in rows if other.names[:-1] == parent.names and other.at > parent.at), None
    ):
        at, new = first.at, _with_branch(_margin(lines, first), _MIDDLE_FOR_LAST)
    else:
        above = next((other for other in rows if other.names == row.names[:-1]), None)
        step = old[len(_margin(lines, above)) :] if above else old or "  "
        at = _end_of(lines, rows, parent)
        new = _continued(_margin(lines, parent)) + _with_branch(step, _LAST_FOR_MIDDLE)
    moved = lines[row.at : _end_of(lines, rows, row)]
    for line in moved:
        line.text = (new if line is moved[0] else _continued(new)) + line.text[len(old) :]
    del lines[row.at : row.at + len(moved)]
    at -= len(moved) if at > row.at else 0
    lines[at:at] = moved


def _close_gap(lines: list[_DrawnLine], rows: list[_DrawnRow], leaving: _DrawnRow) -> None:
    """Where the last child leaves, end the line at the child before it."""
    branch = _BRANCH.search(_margin(lines, leaving))
    earlier = [row.at for row in rows if row.names[:-1] == leaving.names[:-1] and row.at < leaving.at]
    if not earlier or not branch or branch[0] not in _MIDDLE_FOR_LAST:
        return
    for at in range(earlier[-1], leaving.at):
        text = lines[at].text
        if text.startswith((*_UPRIGHTS, *_UPRIGHTS.values()), branch.start()):
            lines[at].text = (
                text[: branch.start()] + (branch[0] if at == earlier[-1] else " ") + text[branch.end() :]
            )


def _end_of(lines: list[_DrawnLine], rows: list[_DrawnRow], row: _DrawnRow) -> int:
    """The index just past a row's descendants, and past a comment that runs on below them."""
    later = [other for other in rows if other.at > row.at]
    descendants = list(takewhile(lambda other: len(other.names) > len(row.names), later))
    limit = later[len(descendants)].at if len(later) > len(descendants) else len(lines)
    end = (descendants[-1] if descendants else row).at + 1
    while end < limit and _RUN_ON_COMMENT.match(lines[end].text, row.column):
        end += 1
    return end


def _margin(lines: list[_DrawnLine], row: _DrawnRow) -> str:
    """The lines and spaces before a row's name and icon."""
    return _ICON.sub("", lines[row.at].text[: row.column])


def _with_branch(margin: str, marks: dict[str, str]) -> str:
    return _BRANCH.sub(lambda branch: marks.get(branch[0], branch[0]), margin, count=1)


def _continued(margin: str) -> str:
    """The margin of the lines below a row that has this one."""
    if not (branch := _BRANCH.search(margin)):
        return re.sub(r"\S", " ", margin)
    return margin[: branch.start()] + _UPRIGHTS.get(branch[0], " ").ljust(len(margin) - branch.start())
