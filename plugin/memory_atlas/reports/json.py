"""The JSON report. Its fields are a promise: add to them, and rename none."""

from dataclasses import asdict
from typing import Any

from memory_atlas.atlas.result import Atlas
from memory_atlas.core.workers import map_in_workers
from memory_atlas.notes.findings import Move, RuleFinding
from memory_atlas.notes.records import EXTERNAL_PREFIX, Note
from memory_atlas.reports.claims import claim_fields
from memory_atlas.reports.escaping import as_json
from memory_atlas.reports.report import Report, is_external, owners_of, path_in_root, place_of
from memory_atlas.reports.totals import totals_of
from memory_atlas.review.records import Review

SCHEMA = 1


def render(report: Report) -> str:
    atlas = report.atlas
    fields: dict[str, Any] = {
        "schema": SCHEMA,
        "commit": atlas.project.snapshot.commit,
        "silenced": atlas.silenced,
        "baselined": len(report.baselined),
        "unchecked": [{"rule": item.rule, "reason": item.reason} for item in atlas.unchecked],
        "notices": atlas.notices,
        "notes": [note_fields(atlas, note) for note in atlas.project.notes.values()],
        "set_aside": [{"path": item.path, "reason": item.reason} for item in atlas.project.set_aside],
        "findings": [finding_fields(atlas, finding) for finding in report.findings],
        "totals": asdict(totals_of(atlas)),
        "coverage": atlas.coverage.counts,
    }
    # Nothing else needs a pinned note parsed in full, and there may be thousands.
    counts = map_in_workers(atlas.passages, list(atlas.project.notes.values()))
    for listed, passages in zip(fields["notes"], counts, strict=True):
        listed["passages"] = passages._asdict()
    if report.verbose:
        claims = atlas.project.claims
        fields["claims"] = [claim_fields(note, claim) for note in report.notes for claim in claims[note.id]]
    if report.review:
        fields["review"] = _review_fields(atlas, report.review)
        for listed, finding in zip(fields["findings"], report.findings, strict=True):
            listed["cause"] = report.cause(finding)
    return as_json(fields)


def _review_fields(atlas: Atlas, review: Review) -> dict[str, Any]:
    return {
        "base": review.base,
        "merge_base": review.merge_base,
        "has_news": review.has_news,
        "existing": len(review.existing),
        "fixed": [finding_fields(atlas, finding) for finding in review.fixed],
        "silenced": [finding_fields(atlas, finding) for finding in review.silenced],
        "at_risk": [
            {
                "note": risk.note.id,
                "path": risk.note.display_path,
                "line": risk.line,
                "text": risk.text,
                "subject": risk.subject,
                "change": risk.change,
                "changed_file": risk.file,
            }
            for risk in review.at_risk
        ],
        "untouched": [
            {"note": item.note.id, "cites": item.cites, "governs": item.governs} for item in review.untouched
        ],
        "instruction_edits": [
            {
                "path": edit.change.path,
                "action": edit.change.action,
                "added": len(edit.added),
                "removed": len(edit.removed),
            }
            for edit in review.instruction_edits
        ],
        "code_without_memory": review.code_without_memory,
        "reminder": review.reminder,
    }


def note_fields(atlas: Atlas, note: Note) -> dict[str, Any]:
    pin = atlas.project.pins.get(note.id)
    fields = {
        "id": note.id,
        "path": note.display_path,
        "kind": note.kind,
        "state": atlas.state(note),
        "reason": atlas.reason(note),
        "pin": pin.state if pin else None,
        "title": note.title,
        "alias_of": note.alias_of,
        "committed": note.committed,
        "owners": owners_of(atlas, note.display_path),
    }
    if note.decision:
        return fields | {"status": note.decision.status, "superseded_by": note.decision.superseded_by}
    return fields


def finding_fields(atlas: Atlas, finding: RuleFinding) -> dict[str, Any]:
    """A finding as the JSON report gives it."""
    prefix = EXTERNAL_PREFIX if is_external(finding) else ""
    return {
        "rule": finding.rule,
        "category": finding.category,
        "severity": finding.severity,
        "note": finding.note,
        "path": prefix + path_in_root(finding),
        "line": finding.line,
        "column": finding.column,
        "subject": finding.subject,
        "message": finding.message,
        "remedy": finding.remedy,
        "fingerprint": finding.fingerprint,
        "evidence": dict(finding.evidence),
        "suggestion": prefix + finding.fix.to if isinstance(finding.fix, Move) else finding.suggestion,
        "fixable": finding.fixable,
        "owners": owners_of(atlas, place_of(finding)),
    }
