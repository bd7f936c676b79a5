"""Splitting a log that is one file into its records."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from memory_atlas.notes.decisions.dates import DATE, WrittenDate, find_date
from memory_atlas.notes.decisions.fields import FieldCell, key_of, tables_in
from memory_atlas.notes.decisions.layout import DECISION, Layout
from memory_atlas.notes.decisions.names import Name, bare_title, is_template, read_name
from memory_atlas.notes.decisions.outline import Outline, plain
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.reader import Reading
from memory_atlas.notes.decisions.records import Statement
from memory_atlas.notes.decisions.statuses import read_status
from memory_atlas.text.markdown import Heading

_OPENS_WITH_DATE = lazy(rf"\W{{0,3}}{DATE}", re.IGNORECASE)
_TEMPLATE_HEADING = lazy(
    r"\b(?:N{3,}|X{3,}|YYYY)\b|^\W?(?i:example|exemplo|exemple)\W|(?i:^(?:\w+ )?(?:template|format)$)"
)
_ID_COLUMNS = ("id", "#", "no", "no.", "nr", "adr", "number")


class TableRecord(Reading):
    """A record that is one row of a table."""

    def __init__(self, outline: Outline, row: list[FieldCell], cells: dict[str, FieldCell]) -> None:
        name = read_name(plain(cells["id"].text)) if "id" in cells else Name(slug="")
        super().__init__(Layout(outline, row[0].start - 1, min(row[-1].end + 1, len(outline.text))), name)
        self.cells = cells

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        cell = self.cells.get("status")
        statement = cell and read_status(self.layout.outline.text[cell.start : cell.end], cell.start)
        return (statement,) if statement else ()

    @property
    def title(self) -> str:
        return plain(self.cells["title"].text[:400])[:200]

    @property
    def date(self) -> WrittenDate | None:
        return find_date(self.cells["date"].text) if "date" in self.cells else None


class _HeadedSection(NamedTuple):
    heading: Heading
    end: int
    name: Name


def split_entries(outline: Outline) -> list[Reading]:
    """The records under repeated headings, or else in the rows of a table. Empty where it is no log."""
    return _under_headings(outline) or _in_rows(outline)


def _under_headings(outline: Outline) -> list[Reading]:
    levels: dict[int, list[_HeadedSection]] = defaultdict(list)
    for section in _sections(outline):
        if not _TEMPLATE_HEADING.search(section.heading.text) and not is_template(section.heading.text[:200]):
            levels[section.heading.level].append(section)
    for is_entry in (_is_labelled, _is_dated):
        best = max(
            ([s for s in sections if is_entry(s)] for sections in levels.values()), key=len, default=[]
        )
        if len(best) > 1 or (
            best
            and (best[0].name.says_adr or is_entry is _is_dated)
            and best[0].heading != outline.headings[0]
        ):
            return [_reading(outline, section) for section in best]
    # With no label, only the fields inside tell a decision from a chapter.
    for _, sections in sorted(levels.items()):
        readings = [_reading(outline, section) for section in sections]
        records = [r for r in readings if r.layout.title and (r.has_status or r.has_decision)]
        if len(records) > 1 and 2 * len(records) > len(readings):
            return records
    return []


def _sections(outline: Outline) -> list[_HeadedSection]:
    ends = dict.fromkeys(outline.headings, len(outline.text))
    above: list[Heading] = []
    for heading in outline.headings:
        while above and above[-1].level >= heading.level:
            ends[above.pop()] = heading.start
        above.append(heading)
    return [_HeadedSection(heading, end, _name(heading)) for heading, end in ends.items()]


def _name(heading: Heading) -> Name:
    text = heading.text[:200].lstrip("[#")
    if _OPENS_WITH_DATE.match(text):
        return Name(date=find_date(text), slug=text)
    return replace(read_name(text), slug=bare_title(text))


def _is_labelled(section: _HeadedSection) -> bool:
    return bool(section.name.prefix) or (section.name.is_formal and bool(section.name.digits))


def _is_dated(section: _HeadedSection) -> bool:
    return section.name.date is not None


def _reading(outline: Outline, section: _HeadedSection) -> Reading:
    return Reading(Layout(outline, section.heading.start, section.end), section.name)


def _in_rows(outline: Outline) -> list[Reading]:
    found: list[Reading] = []
    for header, *rows in tables_in(Layout(outline)):
        keys = [column_of(cell.text) for cell in header]
        if "title" in keys and ("date" in keys or "id" in keys):
            for row in rows:
                cells = {key: cell for key, cell in reversed(list(zip(keys, row, strict=False))) if key}
                if "title" in cells and bare_title(plain(cells["title"].text[:400])):
                    found.append(TableRecord(outline, row, cells))
    return found


def column_of(label: str) -> str | None:
    """What a column of a log holds: "id", "title", "date", "status" or "verb"."""
    name = plain(label[:80]).lower()
    return "id" if name in _ID_COLUMNS else "title" if DECISION.fullmatch(name) else key_of(label)
