"""Reading one record: its title, status, date and relations."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from memory_atlas.notes.decisions.dates import DATE, WrittenDate, find_date
from memory_atlas.notes.decisions.fields import Field, FieldForm, read_fields
from memory_atlas.notes.decisions.layout import CONTEXT, DECISION, Layout, Zone
from memory_atlas.notes.decisions.names import Name, bare_title, title_from
from memory_atlas.notes.decisions.outline import plain
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Statement, Status
from memory_atlas.notes.decisions.relations import StatedRelation, read_relations
from memory_atlas.notes.decisions.statuses import (
    is_only_status,
    leading_status,
    read_badge,
    read_status,
    without_unchosen,
)

_MAX_TITLE = 200
_MAX_HEAD = 4000
_LOOSE_LABELS = ("state", "current status", "état", "etat")
_LONE_DATE = lazy(rf"^[\W_]{{0,9}}(?:(?:accepted|proposed)\W{{1,4}})?({DATE})", re.IGNORECASE | re.MULTILINE)
_TITLE_PART = lazy(r"(?:(?! [-–—] )[^\[\]()·|])+")
_EDGE_DATE = lazy(rf"^[\[(]?{DATE}[\])]?[\s:·|–—-]*|[ ·|–—-]{{1,3}}[\[(]?{DATE}[\])]?$", re.IGNORECASE)
_RUN_IN = lazy(r"^[\s*+-]{0,6}(?:\*\*|__)?([^\W\d_][\w ]{1,30})(?:[:：.]|\*\*|__)", re.MULTILINE)


class Reading:
    """What the text of one record says. Each part is read when it is first asked for."""

    def __init__(self, layout: Layout, name: Name) -> None:
        self.layout = layout
        self.name = name

    @cached_property
    def fields(self) -> list[Field]:
        return read_fields(self.layout)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        """The status in the front matter, then the one in the body."""
        fields = [field for field in self.fields if field.key == "status"]
        above = self._first_statement([field for field in fields if field.form is FieldForm.FRONT_MATTER])
        below = self._body_statement([field for field in fields if field.form is not FieldForm.FRONT_MATTER])
        return tuple(filter(None, (above and replace(above, in_front_matter=True), below)))

    @property
    def statement(self) -> Statement | None:
        """The status that counts. A site generator's `status: published` yields to the body's."""
        return min(self.statements, key=lambda statement: statement.status is Status.OTHER, default=None)

    @cached_property
    def relations(self) -> list[StatedRelation]:
        outline = self.layout.outline
        relations = read_relations(self.layout, self.fields, self.statement)
        for field in (field for field in self.fields if field.key == "status"):
            # A menu that was left in place names a template's successor, and states no relation.
            chosen = without_unchosen(outline.text[field.start : field.end])
            relations = [
                relation
                for relation in relations
                if not field.start <= relation.mention.start < field.end
                or chosen[relation.mention.start - field.start : relation.mention.end - field.start].strip()
            ]
        return relations

    @property
    def title(self) -> str:
        layout = self.layout
        labelled = [field for field in self._front_fields("title") if field.form is not FieldForm.TABLE]
        written = [self._value(field).strip().partition("\n")[0].strip("\"' ") for field in labelled]
        above = [
            text
            for text, field in zip(written, labelled, strict=True)
            if field.form is FieldForm.FRONT_MATTER
        ]
        opening = self._head.strip().partition("\n")[0]
        is_numbered = bare_title(opening[:_MAX_TITLE]) != opening[:_MAX_TITLE]
        heading = layout.title.text if layout.title else opening if is_numbered else ""
        titles = (
            _untagged(bare_title(plain(text[: 2 * _MAX_TITLE]))) for text in (*above, heading, *written)
        )
        title = next(filter(None, titles), title_from(self.name))[:_MAX_TITLE]
        first, _, rest = title.partition(" ")
        return rest if rest and first in (self.name.label, str(self.name.number)) else title

    @property
    def date(self) -> WrittenDate | None:
        lone = _LONE_DATE.search(self._head)
        places = (
            *map(self._value, self._front_fields("date")),
            self.statement.date or self.statement.text if self.statement else "",
            self.layout.title.text if self.layout.title and self.layout.start else "",
        )
        found = next(filter(None, map(find_date, places)), None)
        return found or self.name.date or (find_date(lone[1]) if lone else None)

    @property
    def has_status(self) -> bool:
        return self.statement is not None and leading_status(self.statement.text) is not None

    @property
    def has_decision(self) -> bool:
        return self._has_part(DECISION)

    @property
    def has_context_and_decision(self) -> bool:
        return self._has_part(CONTEXT) and self.has_decision

    @cached_property
    def _head(self) -> str:
        start = max(self.layout.start, self.layout.outline.body_start)
        return self.layout.outline.text[start : min(self.layout.head_end, start + _MAX_HEAD)]

    def _has_part(self, name: re.Pattern[str]) -> bool:
        """Whether it has a section of some name, or a paragraph that opens with it."""
        run_in = _RUN_IN.finditer(self.layout.outline.text, self.layout.start, self.layout.end)
        return self.layout.has_section(name) or any(name.fullmatch(match[1].strip()) for match in run_in)

    def _value(self, field: Field) -> str:
        return self.layout.outline.text[field.start : field.end]

    def _front_fields(self, key: str) -> list[Field]:
        return [
            field for field in self.fields if field.key == key and self.layout.zone_at(field.at) is Zone.FRONT
        ]

    def _first_statement(self, fields: Sequence[Field]) -> Statement | None:
        for field in fields:
            # In `## Status`, a line `Status: accepted` is the value.
            inner = (
                other
                for other in fields
                if other.form is FieldForm.LINE and field.start < other.at < field.end
            )
            field = next(inner, field)
            statement = read_status(self._value(field), field.start)
            if statement and (field.label.lower() not in _LOOSE_LABELS or leading_status(statement.text)):
                return statement
        return None

    def _body_statement(self, fields: Sequence[Field]) -> Statement | None:
        layout = self.layout
        if front := [field for field in fields if layout.zone_at(field.at) is Zone.FRONT]:
            return self._first_statement(front)
        if (
            len(fields) == 1
            and fields[0].form is FieldForm.LINE
            and layout.zone_at(fields[0].at) is not Zone.DETAIL
        ):
            stray = self._first_statement(fields)
            if stray and is_only_status(stray.text):
                return stray
        return read_badge(self._head, max(layout.start, layout.outline.body_start)) or self._title_statement()

    def _title_statement(self) -> Statement | None:
        """A tag in the title, as in `Use queues (superseded)`."""
        title = self.layout.title
        if title is None:
            return None
        line = self.layout.outline.text[title.start : title.end][: 2 * _MAX_TITLE].partition("\n")[0]
        tags = [part for part in _TITLE_PART.finditer(line) if part.start() and is_only_status(part[0])]
        if not tags:
            return None
        words = tags[0][0].lstrip("-–— ")
        return read_status(words, title.start + tags[0].end() - len(words))


def _untagged(title: str) -> str:
    """A title without the date or status that a log of entries puts before or after it."""
    title = _EDGE_DATE.sub("", title)
    parts = list(_TITLE_PART.finditer(title))
    if len(parts) > 1 and is_only_status(parts[0][0]):
        return title[parts[0].end() :].lstrip("])·|–—- ")
    if len(parts) > 1 and is_only_status(parts[-1][0]):
        return title[: parts[-1].start()].rstrip("[(·|–—- ")
    return title
