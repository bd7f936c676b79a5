"""Reading the notes of a memory root, each with its stamp."""

import unicodedata
from dataclasses import replace

from memory_atlas.core.vocabulary import Kind, State
from memory_atlas.notes.agents_remember import header as keys
from memory_atlas.notes.agents_remember.catalog import NO_INVENTORY, read_entities
from memory_atlas.notes.agents_remember.header import Header, read_header, route_path, source_path
from memory_atlas.notes.agents_remember.inline import DIGEST, MARKER, read_block
from memory_atlas.notes.agents_remember.place import NOTES_FOLDER, MemoryFolder
from memory_atlas.notes.agents_remember.settings import DISABLED, INLINE, MIRRORED, Settings
from memory_atlas.notes.agents_remember.stamps import RESTAMP, CommitStamp, FlawedStamp, InlineStamp, Stamp
from memory_atlas.notes.collector import NoteCollector, is_personal, read_document, title_of
from memory_atlas.notes.records import EXTERNAL_PREFIX, Note, Problem, Scope, note_id
from memory_atlas.repo.paths import extension_of, name_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS
from memory_atlas.text.markdown import Document

CONVERTED = FlawedStamp(
    State.UNSUPPORTED,
    "The memory is in Agents Remember's converted format, which has no release yet: its notes are shown, but"
    " not verified.",
    "Check them with the Agents Remember version that converted them.",
    is_shared=True,
)
_NOTES = f"{NOTES_FOLDER}/"
_WORKING_PAPERS = "bootstrap/"


class MemoryReader:
    """Adds a memory root's notes to the collector, and gathers their stamps."""

    def __init__(self, collector: NoteCollector, place: MemoryFolder, settings: Settings) -> None:
        self._collector = collector
        self._place = place
        self._settings = settings
        self.stamps: dict[str, Stamp] = {}

    def read_root(self) -> None:
        place = self._place
        for path in place.files:
            if not path.endswith(".md") or is_personal(path):
                continue
            if not place.external and not self._collector.is_free(place.locate(path)):
                continue
            if place.locate(path) in place.snapshot.symlinks:
                self._set_aside(path, "It is a symlink in a memory root.")
            elif path.startswith(_NOTES):
                self._read_onboarding(path)
            elif path.startswith("system/"):
                self._add(self._note(path, Kind.SYSTEM, *read_document(place.snapshot, place.locate(path))))
            elif path.startswith("docs/"):
                self._set_aside(path, "It is a free-form page of a memory root.")

    def read_inline(self) -> None:
        code = self._collector.snapshot
        for path in code.paths.ordered if self._settings.has_inline else ():
            if path in code.untracked or path in code.symlinks or not self._collector.is_free(path):
                continue
            data = code.read(path) if self._settings.storage_of(path) == INLINE else None
            if data and MARKER.encode() in data:
                self._read_block(path, data)

    def _read_block(self, path: str, data: bytes) -> None:
        try:
            block = read_block(data)
        except UnicodeDecodeError:
            self._collector.put_aside(path, "It holds an inline note's marker, but is not UTF-8.")
            return
        if block is None:
            return
        note = Note(
            id=note_id(path),
            path=path,
            kind=Kind.FILE_NOTE,
            title=name_of(path),
            document=Document(block.text),
            first_line=block.first_line,
            scope=Scope(files=(path,)),
            committed=self._collector.snapshot.is_committed(path),
            in_memory_root=True,
        )
        no_digest = FlawedStamp(State.UNVERIFIED, f"It has no `{DIGEST}`.", RESTAMP)
        stamp = InlineStamp(recorded=block.recorded, actual=block.digest) if block.recorded else no_digest
        self._add(note, stamp)

    def _read_onboarding(self, path: str) -> None:
        document, problem = read_document(self._place.snapshot, self._place.locate(path))
        header = read_header(document.text)
        mirrored = path.removeprefix(_NOTES)
        kind = keys.KINDS.get(header.value(keys.TYPE)) or self._kind_from_path(mirrored, header)
        if kind is None:
            self._set_aside(path, "It is a working paper: it has no `doc_type`, and mirrors no source file.")
            return
        if kind is Kind.ENTITY_CATALOG:
            self._read_catalog(self._note(path, kind, document, problem), header)
            return
        source = self._spelled_as_in_git(source_of(kind, header, mirrored))
        scope = Scope()
        if source is not None:
            is_folder = kind is Kind.OVERVIEW and source not in self._collector.snapshot.entries
            scope = Scope(folder=source) if is_folder else Scope(files=(source,))
        note = self._note(path, kind, document, problem, scope)
        self._add(note, self._stamp(kind, document.text, header, source))

    def _read_catalog(self, catalog: Note, header: Header) -> None:
        entities = read_entities(catalog.document.text)
        self._add(catalog, self._format_flaw(header) or (None if entities else NO_INVENTORY))
        for entity in entities:
            note = replace(
                catalog,
                id=note_id(catalog.path, entity.entry, external=catalog.external),
                kind=Kind.ENTITY,
                title=entity.name,
                entry=entity.entry,
                start=entity.start,
                end=entity.end,
                scope=Scope(files=entity.files),
            )
            self._add(note, CONVERTED if self._place.is_converted else entity.stamp)

    def _kind_from_path(self, mirrored: str, header: Header) -> Kind | None:
        """Infer the kind of a note that has no known `doc_type`."""
        source = mirrored.removesuffix(".md")
        paths = self._collector.snapshot.paths
        if source in paths.files:
            return Kind.FILE_NOTE
        is_paper = mirrored.startswith(_WORKING_PAPERS)
        if name_of(mirrored) == "overview.md":
            return None if is_paper and parent_of(mirrored) not in paths else Kind.OVERVIEW
        if is_paper or header.value(keys.TYPE):
            return None
        if mirrored == "entities.md":
            return Kind.ENTITY_CATALOG
        looks_like_note = header.value(keys.PATH) or extension_of(source) in CODE_EXTENSIONS
        return Kind.FILE_NOTE if looks_like_note or self._place.is_converted else None

    def _stamp(self, kind: Kind, text: str, header: Header, source: str | None) -> Stamp:
        if source is None:
            remedy = "Write its path from the repository's root."
            return FlawedStamp(State.UNSUPPORTED, "Its source lies outside the repository.", remedy)
        is_file_note = kind is Kind.FILE_NOTE
        storage = self._settings.storage_of(source) if is_file_note else MIRRORED[0]
        if storage == DISABLED and not self._place.is_converted:
            return FlawedStamp(State.DISABLED, f"The memory's path rules leave out `{source}`.")
        if storage not in MIRRORED and not self._place.is_converted:
            reason = f"The storage of `{source}` is `{storage or 'unset'}`, which has no mirrored notes."
            return FlawedStamp(State.UNSUPPORTED, reason, "Correct the storage in the memory's settings.")
        if flaw := self._format_flaw(header):
            return flaw
        for key in (keys.PATH, keys.COMMIT) if is_file_note else (keys.COMMIT, keys.DATE):
            if not header.is_plain(key) or not header.value(key).strip("/"):
                return FlawedStamp(State.UNVERIFIED, f"Its metadata has no `{key}`.", RESTAMP)
        if not is_file_note and keys.is_slash(header.value(keys.ROUTE)):
            reason = f"Its `{keys.ROUTE}` is a bare slash, which Agents Remember always counts as drifted."
            return FlawedStamp(State.STALE, reason, f"{RESTAMP} That writes `.` for the root.")
        row = header.rows.get(keys.PATH if is_file_note else keys.ROUTE)
        line = text.count("\n", 0, row.start if row else 0) + 1
        return CommitStamp(source=source, revision=header.value(keys.COMMIT), line=line)

    def _format_flaw(self, header: Header) -> FlawedStamp | None:
        if self._place.is_converted:
            return CONVERTED
        if has_type(header):
            return None
        reason = f"It has no plain `{keys.TYPE}` row with a known type, so Agents Remember passes it over."
        return FlawedStamp(State.UNVERIFIED, reason, RESTAMP)

    def _spelled_as_in_git(self, path: str | None) -> str | None:
        if path is None or path.isascii():
            return path
        spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
        return next((spelling for spelling in spellings if spelling in self._collector.snapshot.paths), path)

    def _note(
        self, path: str, kind: Kind, document: Document, problem: Problem | None, scope: Scope | None = None
    ) -> Note:
        place = self._place
        shown = path if place.external else place.locate(path)
        return Note(
            id=note_id(shown, external=place.external),
            path=shown,
            kind=kind,
            title=title_of(document, path),
            document=document,
            scope=scope or Scope(),
            committed=place.snapshot.is_committed(place.locate(path)),
            external=place.external,
            in_memory_root=True,
            problem=problem,
        )

    def _add(self, note: Note, stamp: Stamp | None = None) -> None:
        self._collector.put(note)
        if stamp and not note.problem:
            self.stamps[note.id] = stamp

    def _set_aside(self, path: str, reason: str) -> None:
        place = self._place
        self._collector.put_aside(EXTERNAL_PREFIX + path if place.external else place.locate(path), reason)


def has_type(header: Header) -> bool:
    """Whether a header has a `doc_type` that Agents Remember accepts."""
    return header.is_plain(keys.TYPE) and header.value(keys.TYPE) in keys.KINDS


def source_of(kind: Kind, header: Header, mirrored: str) -> str | None:
    """The file or folder that a note describes: from its header, or else from its own path."""
    if kind is Kind.FILE_NOTE:
        return source_path(header.value(keys.PATH)) or (
            None if ".." in header.value(keys.PATH) else mirrored.removesuffix(".md")
        )
    # To Agents Remember, an overview with no route is about the whole repository, wherever it lies.
    if has_type(header) or keys.ROUTE in header.rows:
        return route_path(header.value(keys.ROUTE))
    return parent_of(mirrored)
