"""The verdict on a pin that covers single declarations."""

from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.core.vocabulary import State, counted
from memory_atlas.notes.agents_remember.stamps import RESTAMP
from memory_atlas.pins.evidence import CodeEvidence
from memory_atlas.pins.evidence_diffs import evidence_diff
from memory_atlas.pins.locator import EvidenceLocator
from memory_atlas.pins.records import ORPHANED_PIN_REMEDY, FileDiff, PinVerdict


def with_declarations(
    of_files: PinVerdict | None, declarations: Sequence[CodeEvidence], locator: EvidenceLocator
) -> PinVerdict:
    """Add a pin's declarations to the verdict on its whole files, which is None where it has none."""
    if of_files and not declarations:
        return of_files
    located = [(cited, locator.locate(cited)) for cited in declarations]
    verdict = of_files or PinVerdict(state=State.CURRENT, reason="")
    pinned_to = tuple(sorted({*verdict.pinned_to, *(now.path or cited.path for cited, now in located)}))
    changed = [(cited, now) for cited, now in located if now.change]
    if not changed and verdict.state is State.CURRENT:
        reason = (
            f"Nothing has changed in the {counted(len(located), 'declaration')} that it was verified against."
        )
        return replace(verdict, reason=f"{verdict.reason} {reason}".strip(), pinned_to=pinned_to)
    reasons = [] if verdict.state is State.CURRENT else [verdict.reason]
    if changed:
        more = f", and {counted(len(changed) - 1, 'more declaration')} changed"
        reasons.append(f"Since it was verified, {changed[0][1].change}{more if changed[1:] else ''}.")
    if not any(path in locator.snapshot.entries for path in pinned_to):
        return PinVerdict(
            state=State.ORPHANED, reason=" ".join(reasons), remedy=ORPHANED_PIN_REMEDY, pinned_to=pinned_to
        )
    before = dict(verdict.before)
    diffs: dict[str, FileDiff] = {}
    for cited, now in changed:
        if (path := now.path or cited.path) not in verdict.before:
            diff, earlier = evidence_diff(locator, now), diffs.get(path, FileDiff(path=path))
            diffs[path] = replace(
                earlier, lines=earlier.lines + diff.lines, remark=diff.remark or earlier.remark
            )
            before[path] = cited.blob
    return replace(
        verdict,
        state=State.STALE,
        reason=" ".join(reasons),
        remedy=verdict.remedy or RESTAMP,
        pinned_to=pinned_to,
        before=before,
        declaration_diffs=diffs,
    )
