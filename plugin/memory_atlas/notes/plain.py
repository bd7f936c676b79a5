"""Overviews, entity catalogs and mirrored file notes that carry no metadata."""

import re
from collections import Counter
from dataclasses import replace

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agent_files import INSTRUCTION_NAMES
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.records import IN_MANUAL, Note, Scope, note_id, unique_entry
from memory_atlas.repo.paths import extension_of, join, name_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, is_code, is_in_manual
from memory_atlas.text.markdown import Span

_LIKE_A_PATH = re.compile(r"[^\s:]*/[^\s:]*(?:\.\w{1,8}|/)(?:[#:]\S*)?")
_LEAST_MIRRORED = 2


def add_file_notes(collector: NoteCollector) -> None:
    """Find notes named `<mirror>/<source path>.md`, where the mirror may be the repository itself."""
    candidates = [
        path
        for path in collector.markdown
        if path.endswith(".md") and extension_of(path[:-3]) in CODE_EXTENSIONS and collector.is_free(path)
    ]
    claimed = set(collector.claimed(Kind.FILE_NOTE))
    mirror_of = {path: _mirror_by_source(collector, path) for path in sorted({*candidates, *claimed})}
    matches = Counter(mirror for mirror in mirror_of.values() if mirror is not None)
    # One `node.js.md` that happens to match a file is a page, not a mirror.
    mirrors = {
        mirror
        for mirror, count in matches.items()
        if count >= _LEAST_MIRRORED or _is_named_like_a_mirror(mirror)
    }
    mirrors |= {mirror for path in claimed if (mirror := mirror_of[path]) is not None}
    collector.mirrors = sorted(mirrors, key=lambda mirror: (-len(mirror), mirror))
    for path, mirror in mirror_of.items():
        if mirror not in mirrors:
            mirror = _mirror_of_orphan(collector, path, is_claimed=path in claimed)
        if mirror is not None and collector.admits(path, Kind.FILE_NOTE):
            source = path[len(mirror) :].lstrip("/").removesuffix(".md")
            collector.put(collector.read(path, Kind.FILE_NOTE, Scope(files=(source,))))


def add_overviews(collector: NoteCollector) -> None:
    """Add each `overview.md` that describes a folder of code."""
    for path in _named(collector, "overview.md", Kind.OVERVIEW):
        folder = parent_of(path)
        if mirror := _mirror_holding(collector, path):
            folder = folder[len(mirror) + 1 :]
        elif collector.config.claimed_kind(path) is None and (doubt := _why_not_an_overview(collector, path)):
            collector.put_aside(path, doubt)
            continue
        collector.put(collector.read(path, Kind.OVERVIEW, Scope(folder=folder)))


def add_entities(collector: NoteCollector) -> None:
    """Add each `entities.md`, and an entity for each of its headings that names a path."""
    for path in _named(collector, "entities.md", Kind.ENTITY_CATALOG):
        is_mirrored = parent_of(path) in collector.mirrors
        if collector.config.claimed_kind(path) is None and is_in_manual(path) and not is_mirrored:
            collector.put_aside(path, IN_MANUAL)
            continue
        catalog = collector.read(path, Kind.ENTITY_CATALOG)
        for note in (catalog, *_entities(collector, catalog)):
            collector.put(note)


def _named(collector: NoteCollector, name: str, kind: Kind) -> list[str]:
    named = {path for path in collector.markdown if name_of(path).lower() == name}
    return [path for path in sorted({*named, *collector.claimed(kind)}) if collector.admits(path, kind)]


def _why_not_an_overview(collector: NoteCollector, path: str) -> str | None:
    """Why an `overview.md` does not describe the code of its folder."""
    if is_in_manual(path):
        return IN_MANUAL
    inside = collector.snapshot.paths.under(parent_of(path))
    # One that is all alone may have outlived its code, which history will tell.
    if len(inside) > 1 and parent_of(path) and not any(map(is_code, inside)):
        others = set(map(name_of, inside)) - INSTRUCTION_NAMES - {name_of(path)}
        return "It stands among other pages, with no code." if others else None
    return None


def _mirror_by_source(collector: NoteCollector, path: str) -> str | None:
    """The shortest leading folder after which the rest of a note's path is a source file, or once was."""
    segments = path.removesuffix(".md").split("/")
    splits = [("/".join(segments[:at]), "/".join(segments[at:])) for at in range(len(segments))]
    here = next((mirror for mirror, source in splits if source in collector.snapshot.paths.files), None)
    if here is not None:
        return here
    return next((mirror for mirror, source in splits if source in collector.gone().files), None)


def _is_named_like_a_mirror(mirror: str) -> bool:
    return not mirror or name_of(mirror).lstrip(".") in ("onboarding", "memory", "notes", "file-notes")


def _mirror_holding(collector: NoteCollector, path: str) -> str | None:
    """The innermost mirror that holds a file, other than the repository itself."""
    return next((mirror for mirror in collector.mirrors if mirror and path.startswith(mirror + "/")), None)


def _mirror_of_orphan(collector: NoteCollector, path: str, *, is_claimed: bool) -> str | None:
    """The mirror of a note whose source does not show it, going by the note's own folder."""
    if mirror := _mirror_holding(collector, path):
        return mirror
    top = path.partition("/")[0]
    if "/" in path and _is_named_like_a_mirror(top) and (is_claimed or "/" in path[len(top) + 1 :]):
        return top
    return "" if is_claimed or ("" in collector.mirrors and not is_in_manual(path)) else None


def _entities(collector: NoteCollector, catalog: Note) -> list[Note]:
    """One entity for each heading whose own text names a path. The graph links it to those paths."""
    document = catalog.document
    headings = document.headings
    entities = []
    taken: Counter[str] = Counter()
    for index, heading in enumerate(headings):
        end = headings[index + 1].start if index + 1 < len(headings) else len(document.text)
        is_title = index == 0 and heading.level == 1 and len(headings) > 1 and headings[1].level > 1
        spans = document.spans_between(heading.start, end)
        if is_title or not heading.text or not any(_names_path(collector, catalog, span) for span in spans):
            continue
        name = unique_entry(heading.text, taken)
        entry = replace(catalog, id=note_id(catalog.path, name), entry=name, start=heading.start, end=end)
        entities.append(replace(entry, kind=Kind.ENTITY, title=heading.text))
    return entities


def _names_path(collector: NoteCollector, catalog: Note, span: Span) -> bool:
    if span.kind == "text":
        return any(
            "/" in word and word.strip(".,;()") in collector.snapshot.paths for word in span.text.split()
        )
    if span.kind not in ("code", "link") or not 0 < len(span.text) < 300:
        return False
    places = (join(folder, span.text) for folder in ("", parent_of(catalog.path)))
    is_here = any(place and place in collector.snapshot.paths for place in places)
    return is_here or bool(_LIKE_A_PATH.fullmatch(span.text)) or extension_of(span.text) in CODE_EXTENSIONS
