"""What a cross-reference in one of the site's own pages means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from memory_atlas.core.vocabulary import Kind
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import name_of
from memory_atlas.text.similar import did_you_mean

ROLES = ("note", "decision", "entity")

_NUMBER = re.compile(r"(?:adr[- ]?)?(\d+)([a-z]?)")
_MOST_NAMED = 4


class UnresolvedError(Exception):
    """A cross-reference or directive cannot be resolved. The message gives the cause and the remedy."""


class CrossReferences:
    """Looks a note up by any of its names."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def resolve(self, role: str, written: str) -> tuple[Note, str]:
        """The note, and the anchor of the heading that follows `#`, if one does."""
        name, heading = written, ""
        if not self._named(role, name) and "#" in written:
            name, _, heading = written.rpartition("#")
        notes = self._named(role, name)
        if not notes:
            raise UnresolvedError(f"there is no such {role}. {self._remedy(role, unquote(name))}")
        if len(notes) > 1:
            some = ", ".join(f"`{note.id}`" for note in notes[:_MOST_NAMED])
            raise UnresolvedError(f"{len(notes)} notes have that name. Write one in full: {some}.")
        if not heading:
            return notes[0], ""
        note = self._project.resolve_alias(notes[0])
        end = len(note.document.text) if note.end is None else note.end
        slugs = {found.slug: found for found in note.document.headings if note.start <= found.start < end}
        if not (chosen := slugs.get(unquote(heading))):
            raise UnresolvedError(
                f"`{note.id}` has no such heading. {did_you_mean(heading, slugs, '#')}".strip()
            )
        is_title_of_page = note.entry is not None and chosen.start == note.start
        return note, "" if is_title_of_page else chosen.slug

    def _named(self, role: str, name: str) -> list[Note]:
        """The notes of a name. An id wins over a shorter name, so that a new note never takes over a link."""
        for spelling in (name, unquote(name)):
            if (note := self._project.notes.get(spelling)) and role in ("note", note.kind):
                return [note]
        key = _key(unquote(name))
        if role == "decision" and (number := _NUMBER.fullmatch(key)):
            key = (number[1].lstrip("0") or "0") + number[2]
        return self._names[role].get(key, [])

    @cached_property
    def _names(self) -> dict[str, dict[str, list[Note]]]:
        names: dict[str, dict[str, list[Note]]] = {role: defaultdict(list) for role in ROLES}
        for note in self._project.notes.values():
            for role in {"note", str(note.kind)}.intersection(ROLES):
                for key in set(map(_key, _names_of(note, role))):
                    names[role][key].append(note)
        return names

    def _remedy(self, role: str, name: str) -> str:
        if (now := self._project.moves.destination(name)) and (note := self._project.note_at(now)):
            return f"It has moved to `{note.id}`."
        notes = [note for note in self._project.notes.values() if role in ("note", note.kind)]
        names = [note.id for note in notes] + [note.title for note in notes if role != "note"]
        return did_you_mean(name, names) or "The site's index lists them all."


def _names_of(note: Note, role: str) -> Iterator[str]:
    segments = note.id.split("/")
    yield from ("/".join(segments[start:]) for start in range(len(segments)))
    if note.kind is Kind.FILE_NOTE:
        yield from note.scope.files
    if role != "note":
        yield note.title
        yield note.entry or name_of(note.path).rpartition(".")[0]
    if role == "decision" and note.decision and note.decision.number is not None:
        yield f"{note.decision.number}{note.decision.suffix}"
        yield note.decision.label


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()
