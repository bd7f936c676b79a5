"""Planning the pin files and stamps that `verify` writes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from memory_atlas.atlas.result import Atlas
from memory_atlas.checks.citations import STALE_CITATION
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Kind, State
from memory_atlas.edits.plan import Edit, Replacement, read_for_edit, splice
from memory_atlas.edits.verify.citing import cite
from memory_atlas.edits.verify.stamps import block_changes, header_changes, replacing
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember import header as keys
from memory_atlas.notes.agents_remember.catalog import ALGORITHM, read_entities
from memory_atlas.notes.agents_remember.inline import inline_digest, is_inline, read_block
from memory_atlas.notes.agents_remember.reader import has_type
from memory_atlas.notes.records import Note
from memory_atlas.pins.evidence import MAX_GLOBS, CodeEvidence, FormatError
from memory_atlas.pins.files import Pin, covered_files, note_files, pin_path, read_pin
from memory_atlas.pins.fingerprints import committed_ids, evidence_of, fingerprint_of
from memory_atlas.pins.records import listed
from memory_atlas.pins.renames import what_is_uncommitted
from memory_atlas.pins.working import PinnedFiles
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.roles import LOCK_FILES, MANIFESTS, is_markdown
from memory_atlas.text.decoding import decode

_REQUIREMENTS = ("requirements", "constraints")


def plan_verification(atlas: Atlas, notes: Sequence[Note], covers: Sequence[str]) -> list[Edit]:
    """The edits that pin each note to the code as it is staged. Raises `AtlasError` if any one is refused."""
    planner = _Planner(atlas, covers)
    for note in notes:
        planner.add(note)
    return planner.edits()


def entries_of(project: Project, file_id: str) -> list[str]:
    """The ids of the notes that are entries within a file."""
    return [key for key in project.notes if key.startswith(f"{file_id}#")]


class _Planner:
    def __init__(self, atlas: Atlas, covers: Sequence[str]) -> None:
        project = self._project = atlas.project
        if project.snapshot.commit is None:
            raise AtlasError("There is no commit to verify against. Commit the code first.")
        self._atlas, self._covers, self._commit = atlas, covers, project.snapshot.commit
        self._date = project.snapshot.git.ask("log", "-1", "--format=%cI", self._commit, "--") or ""
        self._working = PinnedFiles(project.snapshot, project.memory)
        self._note_paths = note_files(project.notes.values())
        self._pins: list[Edit] = []
        self._originals: dict[tuple[Path, str], bytes] = {}
        self._changes: dict[tuple[Path, str], list[Replacement]] = defaultdict(list)

    def add(self, note: Note) -> None:
        self._require_verifiable(note)
        if not note.in_memory_root or (note.kind is Kind.SYSTEM and not note.external):
            self._pin(note)
        elif note.kind is Kind.SYSTEM:
            _refuse(note, "It lies in external memory, and has no metadata. Name a note that has.")
        elif self._covers:
            _refuse(note, "Its own metadata says what it covers. Leave out --covers.")
        else:
            memory = self._project.memory
            assert memory is not None
            file = memory.snapshot.root, memory.locate(note.path) if note.external else note.path
            if is_inline(note):
                file = self._project.snapshot.root, note.path
            data = self._originals.setdefault(file, read_for_edit(*file) or b"")
            if not data and note.document.text:
                _refuse(note, "It is outside the sparse checkout. Check it out first.")
            self._changes[file] += self._restamp(note, data)

    def edits(self) -> list[Edit]:
        stamps = [
            Edit(*file, data, splice(data, self._changes[file])) for file, data in self._originals.items()
        ]
        changed = (edit for edit in stamps + self._pins if edit.after != edit.before)
        return sorted(changed, key=lambda edit: edit.path)

    def _require_verifiable(self, note: Note) -> None:
        if note.problem:
            _refuse(note, str(note.problem))
        verdict = self._project.pins.get(note.id)
        if verdict and verdict.state.rank >= State.ORPHANED.rank:
            is_repinned = self._covers and verdict.state is State.ORPHANED and not note.in_memory_root
            if not is_repinned:
                _refuse(note, f"{verdict.reason} {verdict.remedy or 'Change the rules, or delete the note.'}")
        for finding in self._atlas.findings_in(note):
            cites_lost_file = finding.rule == STALE_CITATION.name and "was" in finding.evidence
            if finding.rule in ("dead-reference", "dead-command") or cites_lost_file:
                _refuse(
                    note, f"It has a dead claim at line {finding.line}. {finding.message} {finding.remedy}"
                )

    def _require_committed(self, note: Note, sources: Iterable[str]) -> None:
        working = self._working
        edited: set[str] = set()
        for source in sources:
            edited.update(working.without_memory(working.edits([source]), source))
            if not working.is_tracked(source):
                edited.add(source)
        if edited:
            _refuse(note, f"{what_is_uncommitted(edited, working.snapshot.paths)} Commit or undo them first.")

    def _restamp(self, note: Note, data: bytes) -> list[Replacement]:
        text = decode(data)
        if note.kind is Kind.ENTITY:
            return self._restamp_entity(note, text)
        if is_inline(note):
            return self._restamp_block(note, data)
        header = keys.read_header(text)
        if note.kind is Kind.ENTITY_CATALOG:
            if not read_entities(text):
                _refuse(note, "It lists no entity. Add each under `## Entity Inventory`.")
            return [] if has_type(header) else header_changes(text, {keys.TYPE: keys.type_of(note.kind, "")})
        source = note.scope.files[0] if note.scope.files else note.scope.folder or ""
        if not self._working.exists(source):
            _refuse(note, f"`{source}` does not exist. Delete the note, or correct its path.")
        self._require_committed(note, [source])
        values = {}
        if note.kind is Kind.FILE_NOTE and not (header.is_plain(keys.PATH) and header.value(keys.PATH)):
            values[keys.PATH] = source
        if not has_type(header):
            values[keys.TYPE] = keys.type_of(note.kind, source)
        if note.kind is Kind.OVERVIEW and source and not header.is_plain(keys.ROUTE):
            values[keys.ROUTE] = source
        if note.kind is Kind.OVERVIEW and keys.is_slash(header.value(keys.ROUTE)):
            values[keys.ROUTE] = "."
        return header_changes(text, values | {keys.COMMIT: self._commit, keys.DATE: self._date})

    def _restamp_entity(self, note: Note, text: str) -> list[Replacement]:
        row = next((entity.row for entity in read_entities(text) if entity.entry == note.entry), None)
        if row is None or not row.evidence:
            _refuse(
                note, f"It has no evidence to take a `{ALGORITHM}` of. {self._project.pins[note.id].remedy}"
            )
        evidence = evidence_of(row)
        if gone := [path for path in evidence if not self._working.exists(path)]:
            _refuse(note, f"Of its evidence, {listed(gone)} is gone. Correct its evidence paths first.")
        self._require_committed(note, evidence)
        return [replacing(row.fingerprint, fingerprint_of(row, committed_ids(self._working, evidence)))]

    def _restamp_block(self, note: Note, data: bytes) -> list[Replacement]:
        block = read_block(data)
        # The note lies in its source, so only edits outside the block count as edits to the code.
        committed = self._project.snapshot.git.read_object(self._working.committed_blob(note.path))
        is_edited = note.path in self._project.snapshot.dirty
        if block is None or (is_edited and (committed is None or inline_digest(committed) != block.digest)):
            _refuse(note, "There are uncommitted edits to the code around it. Commit or undo them first.")
        return block_changes(block, self._date)

    def _pin(self, note: Note) -> None:
        snapshot, working = self._project.snapshot, self._working
        file = pin_path(note.path, note.entry)
        if snapshot.git.ignores_here(file):
            _refuse(note, f"Git ignores `{file}`. In your ignore rules, name only `.memory-atlas/site/`.")
        try:
            old = read_pin(snapshot, file)
        except FormatError:
            old = Pin()
        covers, declarations = self._covered(note, old)
        files = covered_files(covers, note, self._note_paths, working)
        if not covers and not declarations:
            files = named_sources(self._project, note)
            if not files and note.entry is None and (entries := entries_of(self._project, note.id)):
                _refuse(note, f"Its entries name the sources. Verify each by its id, as in `{entries[0]}`.")
        if not files and not declarations:
            _refuse(note, "It names no source file. Say what it describes with --covers GLOB.")
        if edited := working.unstaged([*files, *(item.path for item in declarations)]) | working.deleted(
            covers
        ):
            _refuse(note, f"{what_is_uncommitted(edited, working.snapshot.paths)} Stage or undo them first.")
        pin = Pin.of({path: working.staged_blob(path) for path in files}, covers, self._commit)
        pin = replace(pin, declarations=declarations)
        if replace(pin, commit=old.commit) != old:
            self._pins.append(Edit(snapshot.root, file, read_for_edit(snapshot.root, file), pin.to_bytes()))

    def _covered(self, note: Note, old: Pin) -> tuple[Sequence[str], tuple[CodeEvidence, ...]]:
        """The globs and the declarations to pin: those that were given, or else those of the last pin."""
        locator = self._project.verdicts.locator
        covers = [pattern for pattern in self._covers if "::" not in pattern]
        refs = [pattern for pattern in self._covers if "::" in pattern]
        for pattern in covers:
            if not covered_files([pattern], note, self._note_paths, self._working):
                _refuse(note, f"`{pattern}` matches no tracked file but notes. Correct --covers.")
        if not self._covers:
            covers, refs = list(old.covers), [locator.locate(item).ref for item in old.declarations]
        if max(len(covers), len(refs)) > MAX_GLOBS:
            _refuse(note, f"A pin has at most {MAX_GLOBS} globs and {MAX_GLOBS} declarations. Give fewer.")
        try:
            cited = {cite(locator, ref, locator.snapshot.root) for ref in refs}
        except AtlasError as error:
            _refuse(note, f"{error} Correct --covers.")
        declarations = [item for item in cited if isinstance(item, CodeEvidence) and item.name]
        if len(declarations) < len(cited):
            _refuse(note, "A name must follow `::`. Correct --covers.")
        return covers, tuple(sorted(declarations, key=lambda item: item.ref))


def named_sources(project: Project, note: Note) -> set[str]:
    """The files that a note references, without lock files, manifests and Markdown, which change often."""
    snapshot, working = project.snapshot, PinnedFiles(project.snapshot, project.memory)
    references = project.references.get(note.id, ())
    named = {*note.scope.files, *(reference.target for reference in references if reference.target)}
    real = {snapshot.follow(path) or "" for path in named} & snapshot.entries.keys()
    sources = real - note_files(project.notes.values()) - snapshot.submodules
    return {path for path in sources if not _is_volatile(path) and not working.is_memory(path)}


def _is_volatile(path: str) -> bool:
    name = name_of(path)
    is_requirements = name.startswith(_REQUIREMENTS) and name.endswith((".txt", ".in"))
    is_lock_file = name in LOCK_FILES or name.endswith(".lock")
    return is_lock_file or is_requirements or name in MANIFESTS or is_markdown(path)


def _refuse(note: Note, reason: str) -> NoReturn:
    raise AtlasError(f"{note.id} cannot be verified. {reason} Nothing was changed.")
