"""Findings in generated notes: each cause is reported once, and points at the file to edit."""

from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.core.vocabulary import Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.generated import SourceLine


def point_at_sources(project: Project, findings: Sequence[RuleFinding]) -> list[RuleFinding]:
    """Keep the source's own finding where it has one, and otherwise that of one generated copy."""
    copies: dict[tuple[str, str, str], list[tuple[RuleFinding, SourceLine]]] = {}
    kept = []
    for finding in findings:
        if source := _source_of(project, finding):
            copies.setdefault((finding.rule, finding.subject, source.path), []).append((finding, source))
        else:
            kept.append(finding)
    index_of = {(found.rule, found.subject, found.path): index for index, found in enumerate(kept)}
    for cause, group in copies.items():
        worst, source = max(group, key=lambda pair: pair[0].severity.rank)
        outputs = {"generated": sorted({finding.path for finding, _ in group})}
        at = index_of.get(cause)
        if at is not None and kept[at].severity.rank >= worst.severity.at_most(Severity.WARNING).rank:
            kept[at] = replace(kept[at], evidence={**kept[at].evidence, **outputs})
        else:
            kept.append(_pointing_at(source, replace(worst, evidence={**worst.evidence, **outputs})))
    return kept


def _source_of(project: Project, finding: RuleFinding) -> SourceLine | None:
    note = project.notes.get(finding.note or "")
    # A finding with no column is about the file, such as its length, and not about copied text.
    if note is None or note.path != finding.path or not finding.line or not finding.column:
        return None
    return project.loading.files.generated.source_line(note, finding.line)


def _pointing_at(source: SourceLine, finding: RuleFinding) -> RuleFinding:
    return replace(
        finding,
        remedy=f"{finding.remedy} This file is generated: edit line {source.line} of `{source.path}`.",
        evidence={**finding.evidence, "source": {"path": source.path, "line": source.line}},
        # The generator would undo an edit here.
        fix=replace(finding.fix, is_proven=False) if finding.fix else None,
    )
