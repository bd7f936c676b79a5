"""Claims that a branch writes and that do not resolve. The author can still tell a typo from a library's name."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from memory_atlas.atlas.ignores import IgnoreComments
from memory_atlas.atlas.unresolved import unresolved_hints
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.review.changes import Changes


def newly_unresolved(
    before: Project,
    after: Project,
    findings: Sequence[RuleFinding],
    changes: Changes,
    notes_now: Mapping[str, Note],
) -> Iterator[RuleFinding]:
    """A hint for each such claim that none of the `findings` reports."""
    old_notes, notes = (
        [note for note in side.notes.values() if not note.external and changes.within(note.path)]
        for side in (before, after)
    )
    old = [(notes_now.get(note.id), claim.written) for note in old_notes for claim in before.claims[note.id]]
    kept = set(old)
    # What is written no more often than before has only moved from another note.
    gained = Counter(claim.written for note in notes for claim in after.claims[note.id])
    gained -= Counter(written for _, written in old)
    reported = {(finding.path, finding.line, finding.column) for finding in findings}
    reported_subjects = {(finding.note, finding.subject) for finding in findings}
    comments = IgnoreComments(after)
    for note in notes:
        old_path = changes.within(note.path)[0].paths[0]
        # A document that becomes a note by being linked to has no old claims, only its old text.
        old_text = "" if before.note_at(old_path) else before.snapshot.text(old_path) or ""
        for hint in unresolved_hints(after, note):
            if (
                gained[hint.subject]
                and (note, hint.subject) not in kept
                and hint.subject not in old_text
                and (hint.path, hint.line, hint.column) not in reported
                and (hint.note, hint.subject) not in reported_subjects
                and after.config.severity(hint.rule, hint.path, hint.severity)
                and not comments.silences(hint)
            ):
                yield hint
