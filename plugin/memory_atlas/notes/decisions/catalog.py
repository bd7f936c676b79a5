"""Looking up the record that a link, a file name or a number means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from memory_atlas.notes.decisions.mentions import DecisionMention
from memory_atlas.notes.decisions.names import Name, is_template, read_name, stem_of
from memory_atlas.notes.decisions.outline import EXTENSIONS
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Decision
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import (
    PathIndex,
    extension_of,
    folders_above,
    is_within,
    join,
    name_of,
    parent_of,
)

_SCHEME = lazy(r"[a-z][a-z0-9+.-]{1,20}:|//", re.IGNORECASE)
_FORGE_FILE = lazy(r"https?://[^?#]{1,300}?/(?:blob|tree|src)/([^?#]+)")
_LIKE_A_RENAME = 0.6


class Lookup(NamedTuple):
    """The records that a mention may mean."""

    records: tuple[Note, ...] = ()
    is_broken: bool = False
    """Whether it is written as a record's name, and no record has it. `records` then holds the likely one."""

    @property
    def only(self) -> Note | None:
        """The record, if there is exactly one."""
        return self.records[0] if len(self.records) == 1 else None


def decision_of(note: Note) -> Decision:
    """The metadata of a note that is known to be a decision."""
    assert note.decision is not None
    return note.decision


def record_name(path: str) -> Name:
    """The name of a record's file or, for `0007-queues/README.md`, of its folder."""
    name = read_name(stem_of(path))
    folder = read_name(name_of(parent_of(path)))
    return folder if not name.head and folder.is_formal else name


class Catalog:
    """All the records of a repository."""

    def __init__(self, notes: Iterable[Note], paths: PathIndex) -> None:
        self.paths = paths
        self.logs: dict[str, list[Note]] = defaultdict(list)
        self._by_place: dict[str, list[Note]] = defaultdict(list)
        self._by_stem: dict[str, list[Note]] = defaultdict(list)
        self._by_number: dict[int | None, list[Note]] = defaultdict(list)
        self._by_anchor: dict[tuple[str, str], Note] = {}
        self._prefixes = {"ADR"}
        self._numbered = lru_cache(maxsize=1024)(self._find_numbered)
        for note in (note for note in notes if note.decision):
            decision = decision_of(note)
            self.logs[decision.log].append(note)
            self._by_number[decision.number].append(note)
            self._prefixes.add(decision.prefix)
            if note.entry is not None:
                self._by_anchor[note.path, decision.anchor] = note
                continue
            name = record_name(note.path)
            for stem in {(name.head + name.slug).lower(), name.slug.lower()} - {""}:
                self._by_stem[stem].append(note)
            self._by_place[_without_extension(note.path)].append(note)
            if name == read_name(name_of(parent_of(note.path))):
                self._by_place[parent_of(note.path)].append(note)

    def look_up(self, mention: DecisionMention, origin: str, log: str | None = None) -> Lookup:
        """What a mention means in the file `origin`, which may belong to a log."""
        if mention.digits:
            return self._numbered(mention.prefix, mention.digits, origin, log)
        written = mention.destination.removeprefix("mdc:").removeprefix("@")
        if _SCHEME.match(written):
            return self._on_forge(written)
        path, _, fragment = (unquote(part) for part in written.partition("#"))
        if not written:
            return Lookup()
        places = [origin] if not path else _places(path.partition("?")[0], origin)
        for place in places:
            if place in self.logs and place in self.paths.files:
                return self._entry(place, fragment)
            if records := self._at(place):
                return Lookup(records)
        if any(place in self.paths for place in places):
            return Lookup()
        return self._misplaced(mention, path, places, origin, log)

    def _at(self, place: str) -> tuple[Note, ...]:
        """The record at a path. Sphinx and site generators leave out the extension, or write `.html`."""
        records = self._by_place.get(_without_extension(place), [])
        is_exact = extension_of(place) in EXTENSIONS
        return tuple(record for record in records if record.path == place or not is_exact)

    def _entry(self, path: str, fragment: str) -> Lookup:
        if fragment and (entry := self._by_anchor.get((path, fragment.lower()))):
            return Lookup((entry,))
        name = read_name(fragment.upper()[:200])
        found = (
            self._numbered(name.prefix, name.digits, path, path) if name.digits and name.prefix else Lookup()
        )
        return found if all(record.path == path for record in found.records) else Lookup()

    def _on_forge(self, url: str) -> Lookup:
        """A forge's address ends in the path from the root, after a branch that may hold slashes."""
        match = _FORGE_FILE.match(url)
        segments = unquote(match[1]).split("/")[:30] if match else []
        tails = ("/".join(segments[at:]) for at in range(1, min(len(segments), 4)))
        return Lookup(next(filter(None, map(self._at, tails)), ()))

    def _find_numbered(self, prefix: str, digits: str, origin: str, log: str | None) -> Lookup:
        name = read_name(digits)
        family = [known for known in self._prefixes if f"-{known}".endswith(f"-{prefix}")]
        if prefix and not family:
            return Lookup()
        records = [
            record
            for record in self._by_number.get(name.number, ())
            if decision_of(record).suffix == name.suffix
        ]

        def is_exact(record: Note) -> bool:
            return (decision_of(record).prefix or "ADR") == prefix

        exact = list(filter(is_exact, records))
        if prefix not in ("", "ADR"):
            records = exact or [record for record in records if decision_of(record).prefix in family]
        at_home = [record for record in records if decision_of(record).log == log]
        found = at_home or _nearest(exact or records, origin)
        found = list(filter(is_exact, found)) or found
        is_numbered = any(decision_of(record).label for record in self.logs.get(log or "", ())[:20])
        return Lookup(tuple(found), is_broken=not found and is_numbered)

    def _misplaced(
        self, mention: DecisionMention, path: str, places: list[str], origin: str, log: str | None
    ) -> Lookup:
        """Look up a name that leads to no file: it may be short for a record, or a broken link to one."""
        stem = _without_extension(name_of(path.rstrip("/")))
        name = read_name(stem[:200])
        has_extension = extension_of(path) in EXTENSIONS
        if is_template(stem[:200]) or (not has_extension and re.search(r"\.[A-Za-z]\w{0,4}$", stem)):
            return Lookup()
        homes = [parent_of(place) for place in places if parent_of(place) in self.logs]
        # A wiki link may have spaces where the file has hyphens.
        spelled = self._by_stem.get(stem.lower()) or self._by_stem.get(stem.lower().replace(" ", "-"), [])
        namesakes = _nearest(spelled, origin) if name.head or homes else []
        is_short = not has_extension or (not mention.is_link and "/" not in path)
        if is_short and (namesakes or not name.digits):
            return Lookup(tuple(namesakes))
        numbered = (
            self._numbered(name.prefix, name.digits, origin, homes[0] if homes else log)
            if name.digits
            else Lookup()
        )
        if is_short and not name.slug and (homes or name.says_adr):
            return numbered
        if not namesakes and not (name.says_adr or (homes and name.is_formal)):
            return Lookup()
        likely = (
            namesakes
            or self._by_stem.get(name.slug.lower())
            or [record for record in numbered.records if _is_rename(name, record_name(record.path))]
        )
        # A path in prose that leads outside every log may be another repository's.
        return Lookup(tuple(likely), is_broken=mention.is_link or (bool(homes) and not is_short))


def _places(path: str, origin: str) -> list[str]:
    folders = [""] if path.startswith("/") else [parent_of(origin), ""]
    return [place for folder in folders if (place := join(folder, path.lstrip("/")))]


def _without_extension(path: str) -> str:
    extension = extension_of(path)
    return path[: -len(extension)] if extension in EXTENSIONS or extension == ".html" else path


def _nearest(records: list[Note], origin: str) -> list[Note]:
    """The records that share the longest path with a file, and of those the least deep."""
    for folder in folders_above(origin):
        if inside := [record for record in records if is_within(record.path, folder)]:
            depth = min(decision_of(record).log.count("/") for record in inside)
            return [record for record in inside if decision_of(record).log.count("/") == depth]
    return []


def _is_rename(old: Name, new: Name) -> bool:
    return not old.slug or SequenceMatcher(None, old.slug.lower(), new.slug.lower()).ratio() >= _LIKE_A_RENAME
