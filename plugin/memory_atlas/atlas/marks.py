"""The mark of each passage: what a reader found, or else how far the rules checked it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memory_atlas.checks.verdicts import REFUTED_CLAIM
from memory_atlas.claims.claim import Claim
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.passages import Passage, passage_at, passages_of
from memory_atlas.notes.records import Note
from memory_atlas.pins.passages.records import JudgedPassage, Mark


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkedPassage:
    """A passage, its mark, and all that the mark rests on."""

    passage: Passage
    mark: Mark
    judged: JudgedPassage | None
    """A reader's verdict with its evidence. `evidence_diff` gives what changed in a piece of that."""
    claims: Sequence[Claim]
    """The claims in it that were checked."""
    findings: Sequence[RuleFinding]
    """Those that find a claim in it out of date, whatever the configuration reports."""


def mark_passages(
    project: Project, note: Note, evidence_in: Callable[[Note], Sequence[RuleFinding]]
) -> list[MarkedPassage]:
    """Every passage of a note in order. Those of a file include the passages of its entries."""
    passages = passages_of(note)
    holders = (note, *project.entries_of(note))
    claims = checked_claims(project, note, passages)
    by_line: dict[int | None, list[RuleFinding]] = defaultdict(list)
    for finding in (finding for each in holders for finding in evidence_in(each)):
        if finding.category is Category.STALE and (finding.column or finding.rule == REFUTED_CLAIM.name):
            by_line[finding.line].append(finding)
    verdicts = {
        item.passage.block: item for each in holders for item in project.verdicts.judged.get(each.id, ())
    }
    marked = []
    for passage in passages:
        findings = [finding for line in passage.lines for finding in by_line.get(line, ())] if by_line else []
        judged = verdicts.get(passage.block)
        if judged and judged.mark is Mark.REFUTED and all(f.rule != REFUTED_CLAIM.name for f in findings):
            judged = None  # An ignore comment denies the refutation.
        mark = _mark(judged, claims.get(passage, ()), findings)
        marked.append(
            MarkedPassage(
                passage=passage, mark=mark, judged=judged, claims=claims.get(passage, ()), findings=findings
            )
        )
    return marked


def checked_claims(project: Project, note: Note, passages: Sequence[Passage]) -> dict[Passage, list[Claim]]:
    """The claims that were checked, by passage. Those within an entry are the entry's own."""
    holders = () if why_unchecked(note) else (note, *project.entries_of(note))
    found: dict[Passage, list[Claim]] = {}
    for claim in (claim for each in holders for claim in project.claims[each.id]):
        if claim.is_checked and (passage := passage_at(passages, claim.start)):
            found.setdefault(passage, []).append(claim)
    return found


def _mark(judged: JudgedPassage | None, claims: Sequence[Claim], findings: Sequence[RuleFinding]) -> Mark:
    if judged and judged.mark is Mark.REFUTED:
        return Mark.REFUTED
    # A reader's verdict outweighs a rule's suspicion, but not its proof.
    if any(each.is_proven or (not judged and each.severity is not Severity.HINT) for each in findings):
        return Mark.FLAGGED
    if judged:
        return judged.mark
    return Mark.CHECKED if any(not claim.fault for claim in claims) else Mark.UNREAD
