"""Notes that a generator writes, and the files that it writes them from."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from memory_atlas.notes.agent_files import place_of
from memory_atlas.notes.collector import read_document
from memory_atlas.notes.records import Note, note_id
from memory_atlas.repo.paths import join, parent_of
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.markdown import Document

_HEAD = 600  # Characters in which a banner opens.
_MAX_SOURCES = 200
_LEAST_SHARE = 0.5
_LEAST_LINE = 12  # A shorter line may be in two files by chance.
_BANNER = re.compile(
    r"^(?:<!--\s{0,9}|[>#*_ ]{0,9})\W{0,9}(?:(?:warning|note|do not edit)\W{1,9})?"
    r"(?:this (?:file|document) (?:is|was) )?(?:auto(?:matically)?[- ]?)?generated"
    r"(?: file)?(?: (?:by|from)\b|\W{1,9}(?:do not|don't) (?:edit|modify)\b)[^\n]{0,300}",
    re.IGNORECASE | re.MULTILINE,
)
_RULER_SECTION = re.compile(r"^<!-- Source: ([^\s>]{1,300}) -->", re.MULTILINE)
_WORD = re.compile(r"[\w./-]+")


class SourceLine(NamedTuple):
    """Where a generated line was written."""

    path: str
    line: int


class GeneratedNotes:
    """Knows a generated note by its banner, or by the lines that it shares with a generator's folder."""

    def __init__(self, snapshot: Snapshot, notes: Mapping[str, Note]) -> None:
        self._snapshot = snapshot
        self._notes = notes
        self._sources: dict[tuple[str, Document], list[str]] = {}
        self._lines: dict[str, dict[str, int]] = {}

    def is_generated(self, note: Note) -> bool:
        return bool(_banner(note) or self.sources(note))

    def sources(self, note: Note) -> list[str]:
        """The files that a note is generated from, as far as they are known."""
        if (file := (note.path, note.document)) not in self._sources:  # The entries of a file share them.
            is_output = not (note.external or _is_generator_input(note.path))
            found = (self._named_sources(note) or self._shared_sources(note)) if is_output else []
            self._sources[file] = found
        return self._sources[file]

    def source_line(self, note: Note, line: int) -> SourceLine | None:
        """The line of a source that reads the same as one of the note."""
        sources = self.sources(note)
        text = "".join(_stripped_lines(note.document.text)[line - 1 : line]) if sources else ""
        found = (SourceLine(path, at) for path in sources if (at := self._lines_of(path).get(text)))
        return next(found, None)

    def _named_sources(self, note: Note) -> list[str]:
        paths = self._snapshot.paths
        words = (word.rstrip("./") for word in _WORD.findall(_banner(note)) if "/" in word or "." in word)
        names = [*words, *_RULER_SECTION.findall(note.document.text)[:_MAX_SOURCES]]
        places = (join(folder, name) for name in names if name for folder in ("", parent_of(note.path)))
        files = (file for at in places if at and at in paths for file in paths.under(at) or [at])
        named = (file for file in dict.fromkeys(files) if file != note.path)
        own = self._lines_of(note.path).keys() if names else set()
        # A banner may also name the script that writes the note.
        return [
            file for file in islice(named, _MAX_SOURCES) if not self._lines_of(file).keys().isdisjoint(own)
        ]

    def _shared_sources(self, note: Note) -> list[str]:
        if not self._in_generator_folders or not place_of(note.path):
            return []
        own = self._lines_of(note.path).keys()
        shared = {path: own & self._lines_of(path).keys() for path in self._in_generator_folders}
        is_mostly_shared = len(set().union(*shared.values())) >= _LEAST_SHARE * len(own)
        return [path for path, lines in shared.items() if lines] if is_mostly_shared else []

    @cached_property
    def _in_generator_folders(self) -> list[str]:
        paths = (note.path for note in self._notes.values() if not note.external)
        return list(islice(filter(_is_generator_input, paths), _MAX_SOURCES))

    def _lines_of(self, path: str) -> dict[str, int]:
        if path not in self._lines:
            note = self._notes.get(note_id(path))
            document = note.document if note else read_document(self._snapshot, path)[0]
            lines = self._lines[path] = {}
            for number, line in enumerate(_stripped_lines(document.text), 1):
                if len(line) >= _LEAST_LINE:
                    lines.setdefault(line, number)
        return self._lines[path]


def _is_generator_input(path: str) -> bool:
    """Whether a file lies in a generator's folder."""
    place = place_of(path)
    return place is not None and place.row.is_source


@lru_cache(maxsize=4)  # A note's findings come one after another.
def _stripped_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]


def _banner(note: Note) -> str:
    """The line near the top that says that the note is generated, if there is one."""
    start = note.document.front_matter.end
    match = _BANNER.search(note.document.text[start : start + _HEAD])
    return match[0] if match else ""
