"""Claims that do not resolve, on evidence too weak for a finding. A review shows those that a branch writes."""

from collections.abc import Iterator

from memory_atlas.claims.claim import Verdict
from memory_atlas.claims.pipeline import KINDS
from memory_atlas.core.vocabulary import Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note

_RULE_OF_KIND = {
    kind.name: min(kind.rules, key=lambda rule: not rule.name.startswith("unresolved-"))
    for kind in KINDS
    if kind.rules
}


def unresolved_hints(project: Project, note: Note) -> Iterator[RuleFinding]:
    """A hint for each unresolved claim of a note, whether or not a rule reports it."""
    for claim in project.claims[note.id]:
        if claim.verdict is Verdict.UNRESOLVED and not claim.obstacle:
            fault = claim.fault
            yield (fault.rule if fault else _RULE_OF_KIND[claim.kind]).in_note(
                note,
                claim.start,
                severity=Severity.HINT,
                subject=claim.written,
                message=fault.message if fault else f"`{claim.written}` does not resolve. {claim.reason}",
                remedy=fault.remedy if fault else "Check it. If it is right, no later review mentions it.",
            )
