"""Unpinned notes whose folder has turned over. Churn proves nothing, so this is only ever a hint."""

from collections.abc import Iterator
from dataclasses import replace

from memory_atlas.core.vocabulary import Category, Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import DAY, Commit

WORTH_A_REVIEW = Rule(
    name="worth-a-review",
    category=Category.STALE,
    severity=Severity.HINT,
    summary="Much of a note's folder has changed since the note did.",
    needs_history=True,
    comes_with_time=True,
)
RULES = (WORTH_A_REVIEW,)

_LEAST_COMMITS = 30
_LEAST_DAYS = 30
_LEAST_FILES = 10
_LEAST_TURNOVER = 0.25


def check(project: Project) -> Iterator[RuleFinding]:
    if project.history.history_problem:
        return
    notes = (note for note in project.notes.values() if note.kind in (Kind.INSTRUCTIONS, Kind.OVERVIEW))
    unpinned = (
        note for note in notes if note.id not in project.pins and not note.alias_of and not note.external
    )
    found = [finding for note in unpinned if (finding := _turned_over(project, note))]
    found.sort(key=lambda finding: (-finding.evidence["turnover"], finding.path))
    for rank, finding in enumerate(found, 1):
        place = f" That ranks {rank} of {len(found)} by turnover." if len(found) > 1 else ""
        yield replace(finding, message=finding.message + place, evidence={**finding.evidence, "rank": rank})


def _turned_over(project: Project, note: Note) -> RuleFinding | None:
    if not (folder := note.scope.folder):
        return None
    history = project.moves.branches.line_to(lambda line: line.last_change(note.path))
    written = history.last_change(note.path)
    if written is None or not written.id:
        return None
    days = (history.now - written.time) // DAY
    if days < _LEAST_DAYS:
        return None
    present = project.snapshot.paths.under(folder)
    changed: set[Commit] = set()
    added = deleted = 0
    for paths, is_here in ((present, True), (history.gone.under(folder), False)):
        for path in paths:
            if changes := history.changes_since(path, written):
                changed.update(change.commit for change in changes)
                was_here = changes[-1].status != "A"
                added += is_here and not was_here
                deleted += was_here and not is_here
    turnover = (added + deleted) / max(1, len(present) + deleted)
    if added + deleted < _LEAST_FILES or turnover < _LEAST_TURNOVER:
        return None
    if any(commit.is_merge for commit in changed):
        commits = project.moves.branches.count_since(written, folder)
    else:
        commits = sum(bool(commit.id) for commit in changed)
    if commits < _LEAST_COMMITS:
        return None
    return WORTH_A_REVIEW.in_note(
        note,
        subject=f"{folder}/",
        message=f"Worth a review: in the {days:,} days since this note changed, {commits:,} commits added "
        f"{added:,} and deleted {deleted:,} files in `{folder}/`, {turnover:.0%} of them all.",
        remedy=f"Read it against the code, then edit it or run `memory-atlas verify {note.path}`.",
        evidence={
            "since": written.id,
            "days": days,
            "commits": commits,
            "added": added,
            "deleted": deleted,
            "turnover": round(turnover, 2),
        },
        about=(folder,),
    )
