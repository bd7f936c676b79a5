"""The gate: which notes need a reader before memory may be recorded for the code."""

from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.atlas.policy import run_checks
from memory_atlas.atlas.reading import read_project
from memory_atlas.atlas.result import Atlas
from memory_atlas.core.vocabulary import Category, Severity, State
from memory_atlas.edits.lifecycle.branches import changed_paths
from memory_atlas.edits.lifecycle.outcome import OutcomeNote
from memory_atlas.edits.plan import Edit
from memory_atlas.notes.agents_remember.ledger import LedgerRow
from memory_atlas.notes.agents_remember.place import MemoryFolder
from memory_atlas.notes.agents_remember.root import MemoryRoot
from memory_atlas.notes.records import Note
from memory_atlas.repo.git import Git
from memory_atlas.repo.paths import PathIndex, is_within
from memory_atlas.repo.snapshot import Entry, Snapshot

_DRIFT = (State.STALE, State.ORPHANED, State.UNVERIFIED)


class PlannedSnapshot(Snapshot):
    """A working tree as it would be with some edits made and every new file staged."""

    def __init__(self, git: Git, edits: Sequence[Edit] = ()) -> None:
        super().__init__(git)
        self._planned = {edit.path: edit.after for edit in edits}
        self.dirty = dict.fromkeys(self.untracked) | self.dirty
        self.untracked = set()
        for path, data in self._planned.items():
            self.dirty.setdefault(path, self.entries.pop(path, None))
            if data is None:
                self.entries.pop(path, None)
            else:
                self.entries[path] = Entry("100644", "")
        self.paths = PathIndex(self.entries)

    def read(self, path: str, *, limit: int | None = None) -> bytes | None:
        if path not in self._planned:
            return super().read(path, limit=limit)
        data = self._planned[path]
        return data and data[:limit]


def with_edits(place: MemoryFolder, edits: Sequence[Edit]) -> MemoryFolder:
    """A memory root as it would be after some edits."""
    return replace(place, snapshot=PlannedSnapshot(place.snapshot.git, edits))


def scan_with(code: Snapshot, place: MemoryFolder | None) -> Atlas:
    """Scan some code with exactly this memory, whatever the ledger maps to it."""
    root = None
    if place:
        root = MemoryRoot(
            snapshot=place.snapshot, folder=place.folder, external=place.external, checkout=code.root
        )
    return run_checks(read_project(code, memory=root))


def split_drift(atlas: Atlas, earlier: LedgerRow | None) -> tuple[list[OutcomeNote], list[OutcomeNote]]:
    """The notes that need reading, and those whose drift was accepted.

    Drift was accepted if the `earlier` pair of commits had it too, and the note's sources have not changed since.
    """
    project, memory = atlas.project, atlas.project.memory
    drifted = [note for note in project.notes.values() if _has_drift(atlas, note)]
    accepted = set()
    if drifted and earlier and project.snapshot.commit:
        place: MemoryFolder | None = memory
        if memory and memory.external:
            place = replace(memory, snapshot=Snapshot(memory.snapshot.git, earlier.memory))
        then = scan_with(Snapshot(project.snapshot.git, earlier.code), place)
        changed = {
            *changed_paths(project.snapshot.git, earlier.code, project.snapshot.commit),
            *project.snapshot.dirty,
        }
        changed = {path for path in changed if not (memory and memory.is_memory(path))}
        accepted = {note for note in drifted if _is_as_before(atlas, then, note, changed)}
    listed = {note: OutcomeNote(note.id, atlas.state(note).value, atlas.reason(note)) for note in drifted}
    return [listed[n] for n in drifted if n not in accepted], [listed[n] for n in drifted if n in accepted]


def _has_drift(atlas: Atlas, note: Note) -> bool:
    state = atlas.state(note)
    return state in _DRIFT or (state is State.UNSUPPORTED and note.in_memory_root)


def _is_as_before(now: Atlas, then: Atlas, note: Note, changed: set[str]) -> bool:
    old = then.project.notes.get(note.id)
    if old is None or then.state(old) is not now.state(note) or not _faults(now, note) <= _faults(then, old):
        return False
    pin = now.project.pins.get(note.id)
    sources = pin.pinned_to if pin and pin.state is not State.CURRENT else ()
    return not any(is_within(path, source) for source in sources for path in changed)


def _faults(atlas: Atlas, note: Note) -> set[tuple[str, str]]:
    """The findings that make a note's state."""
    return {
        (finding.rule, finding.subject)
        for finding in atlas.evidence_in(atlas.project.resolve_alias(note))
        if finding.severity is not Severity.HINT
        and (finding.is_proven or finding.category is Category.ORPHANED)
    }
