"""The state of each note. It comes from the evidence, before any severity is configured."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from memory_atlas.atlas.marks import checked_claims, mark_passages
from memory_atlas.checks.orphans import ORPHANED_NOTE
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.core.vocabulary import Category, Severity, State, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.passages import passages_of
from memory_atlas.notes.records import Note
from memory_atlas.pins.passages.records import Mark


class PassageCounts(NamedTuple):
    """How many passages a note has, how many hold a claim that was checked, and how many a reader confirmed."""

    total: int
    checked: int
    confirmed: int


class NoteStates:
    """`evidence` holds the findings as their rules gave them, less those that an ignore comment denies."""

    def __init__(self, project: Project, evidence: Iterable[RuleFinding]) -> None:
        self._project = project
        self._evidence: dict[str | None, list[RuleFinding]] = defaultdict(list)
        for finding in evidence:
            self._evidence[finding.note].append(finding)
        own = {note: self._judge(note) for note in project.notes.values()}
        self._states = {
            note.id: max(own[note], own[project.resolve_alias(note)], key=lambda pair: pair[0].rank)
            for note in own
        }
        self.passages = cache(self._count_passages)
        self.marks = cache(lambda note: mark_passages(project, project.resolve_alias(note), self.evidence))

    def state(self, note: Note) -> State:
        return self._states[note.id][0]

    def reason(self, note: Note) -> str:
        return self._states[note.id][1] or self._how_far_checked(self._project.resolve_alias(note))

    def evidence(self, note: Note) -> Sequence[RuleFinding]:
        """A note's findings before severities were configured."""
        return self._evidence.get(note.id, ())

    def doubts(self, note: Note) -> list[RuleFinding]:
        """The evidence that a note may be out of date."""
        stale = (finding for finding in self.evidence(note) if finding.category is Category.STALE)
        return [finding for finding in stale if finding.is_proven or finding.severity is not Severity.HINT]

    def _judge(self, note: Note) -> tuple[State, str]:
        candidates = [(State.UNPINNED, "")]
        if pin := self._project.pins.get(note.id):
            candidates.append((pin.state, pin.reason))
        if note.problem:
            candidates.append((State.UNSUPPORTED, str(note.problem)))
        for finding in sorted(self.evidence(note), key=lambda found: -found.severity.rank):
            if finding.rule == ORPHANED_NOTE.name:
                candidates.append((State.ORPHANED, finding.message))
            elif finding.is_proven and finding.severity is not Severity.HINT:
                candidates.append((State.STALE, finding.message))
        return max(candidates, key=lambda candidate: candidate[0].rank)

    def _how_far_checked(self, note: Note) -> str:
        total, checked, confirmed = self.passages(note)
        number, verb = f"{checked:,}" if checked else "None", "hold" if checked > 1 else "holds"
        extent = f"{number} of its {counted(total, 'passage')} {verb} something that was checked."
        if total == 1:
            extent = f"Its one passage holds {'something' if checked else 'nothing'} that was checked."
        if confirmed:
            extent += f" A reader confirmed {counted(confirmed, 'passage')}."
        doubts = len(self.doubts(note))
        if doubts:
            return f"{counted(doubts, 'claim')} may be out of date. {extent}"
        if reason := why_unchecked(note):
            return f"Unchecked. {reason}"
        if self._project.history_problem:
            return "History is incomplete, so dead references could not be looked for."
        return f"Nothing out of date found. {extent}" if total else "It has no passage to check."

    def _count_passages(self, note: Note) -> PassageCounts:
        note = self._project.resolve_alias(note)
        passages = passages_of(note)
        marks = self.marks(note) if self._project.verdicts.judged else ()
        confirmed = sum(each.mark is Mark.CONFIRMED for each in marks)
        return PassageCounts(len(passages), len(checked_claims(self._project, note, passages)), confirmed)
