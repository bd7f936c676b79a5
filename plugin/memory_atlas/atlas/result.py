"""The result of a scan, from which every report, page and answer is made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from memory_atlas.atlas.marks import MarkedPassage
from memory_atlas.atlas.states import NoteStates, PassageCounts
from memory_atlas.core.vocabulary import State
from memory_atlas.graph.coverage import Coverage
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding, Unchecked
from memory_atlas.notes.records import Note

_COVER_NOTHING = (State.ORPHANED, State.DISABLED)


@dataclass(frozen=True, kw_only=True, eq=False)
class Atlas:
    """A project, with what the rules found in it."""

    project: Project
    findings: Sequence[RuleFinding]
    """Sorted by path and line."""
    states: NoteStates
    silenced: int
    """How many findings the ignore comments removed."""
    unchecked: Sequence[Unchecked]

    @property
    def notices(self) -> list[str]:
        """What a reader must know about the scan as a whole."""
        history_problem, memory = self.project.history_problem, self.project.memory
        return [*([history_problem] if history_problem else []), *(memory.notices if memory else ())]

    @cached_property
    def coverage(self) -> Coverage:
        excluded = {note.id for note in self.project.notes.values() if self.state(note) in _COVER_NOTHING}
        return Coverage(self.project, excluded)

    def findings_in(self, note: Note) -> Sequence[RuleFinding]:
        return self._by_note.get(note.id, ())

    def evidence_in(self, note: Note) -> Sequence[RuleFinding]:
        """A note's findings whatever the configuration says, so also those of rules that are off."""
        return self.states.evidence(note)

    def state(self, note: Note) -> State:
        """How far a note can be trusted. A pointer has the state of its target, unless its own is worse."""
        return self.states.state(note)

    def reason(self, note: Note) -> str:
        """Why a note is in its state, and how far it was checked, in a sentence or two."""
        return self.states.reason(note)

    def passages(self, note: Note) -> PassageCounts:
        return self.states.passages(note)

    def marks(self, note: Note) -> list[MarkedPassage]:
        """Each passage of a note, or of a pointer's target, with its mark and the evidence for that."""
        return self.states.marks(note)

    @cached_property
    def _by_note(self) -> dict[str | None, list[RuleFinding]]:
        by_note = defaultdict(list)
        for finding in self.findings:
            by_note[finding.note].append(finding)
        return by_note
