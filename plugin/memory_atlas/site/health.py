"""The notes and findings in the order in which they deserve attention."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from memory_atlas.atlas.result import Atlas
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.core.vocabulary import Category, Layer, State, counted
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.reports import report
from memory_atlas.reports.causes import BreakingCommit, group_by_cause
from memory_atlas.reports.totals import real_notes

_CATEGORY_ORDER = (Category.STALE, Category.ORPHANED, Category.MISSING, Category.HYGIENE)


class FindingGroup(NamedTuple):
    """The findings that one commit caused, or else those that a heading describes."""

    commit: BreakingCommit | None
    heading: str
    findings: list[RuleFinding]


def tally(atlas: Atlas) -> str:
    """The numbers of notes and findings, in words."""
    return f"{counted(len(real_notes(atlas)), 'note')} and {counted(len(atlas.findings), 'finding')}"


def notes_in_state(atlas: Atlas, state: State) -> list[Note]:
    return [note for note in real_notes(atlas) if atlas.state(note) is state]


def state_label(atlas: Atlas, note: Note) -> str:
    """A note's state as its badge gives it. `unpinned` is `healthy`, unless it is in doubt or was not checked."""
    if (state := atlas.state(note)) is not State.UNPINNED:
        return state
    real = atlas.project.resolve_alias(note)
    if atlas.states.doubts(real):
        return "in doubt"
    return "unchecked" if atlas.project.history_problem or why_unchecked(real) else "healthy"


def by_urgency(atlas: Atlas, findings: Iterable[RuleFinding]) -> list[RuleFinding]:
    """Findings by severity, then those in the notes that agents load most often."""

    def urgency(finding: RuleFinding) -> tuple[int, bool, int, int]:
        note = atlas.project.notes.get(finding.note or "")
        is_loaded = note is None or note.traits.layer is Layer.RULES
        category = _CATEGORY_ORDER.index(finding.category)
        return -finding.severity.rank, not is_loaded, category, finding.path.count("/")

    return sorted(findings, key=urgency)


def finding_groups(atlas: Atlas, findings: Iterable[RuleFinding]) -> list[FindingGroup]:
    """Findings by cause, the worst first. Those that share theirs with no other go together, by severity."""
    causes = group_by_cause(atlas.project, findings)
    groups: list[FindingGroup] = []
    for severity, alike in groupby(causes, key=lambda cause: cause.severity):
        lone, known = [], len(groups)
        for cause in alike:
            if cause.commit or cause.findings[1:]:
                repeats = "The same fault in several places"
                groups.append(FindingGroup(cause.commit, "" if cause.commit else repeats, cause.findings))
            else:
                lone += cause.findings
        if lone:
            heading = f"Other {severity}s" if groups[known:] else f"{severity.capitalize()}s"
            groups.append(FindingGroup(None, heading, lone))
    return groups


def owners_of(atlas: Atlas, item: Note | RuleFinding) -> tuple[str, ...]:
    """Who owns a note or a finding, as in the JSON report."""
    return report.owners_of(atlas, item.display_path if isinstance(item, Note) else report.place_of(item))
