"""The table of all findings, and a page each for what is stale, orphaned and missing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memory_atlas.checks.registry import RULES
from memory_atlas.core.vocabulary import Category, Severity, State
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of
from memory_atlas.site.health import by_urgency, finding_groups, notes_in_state, owners_of
from memory_atlas.site.records import Page
from memory_atlas.site.site import Site

MAX_FINDINGS = 3000
"""On one page, past which a browser would crawl. The JSON report has them all."""

_FILTER_DEPTH = 2


@dataclass(frozen=True, slots=True)
class FindingRow:
    """A finding, with what the table filters it by."""

    finding: RuleFinding
    folder: str
    owners: Sequence[str]


@dataclass(frozen=True, slots=True)
class NoteFindings:
    """A note, with its findings of one category."""

    note: Note
    findings: Sequence[RuleFinding]


def pages(site: Site) -> Iterator[Page]:
    """The Findings page, and those for stale, orphaned and missing."""
    findings = by_urgency(site.atlas, site.atlas.findings)
    yield _table(site, findings)
    summary = "Notes that the code has moved away from. Git proves each error; a warning is only likely."
    yield _cases(site, findings, Category.STALE, summary)
    summary = "Notes whose subject is gone: their source, their folder's code, their target or all that they matched."
    yield _cases(site, findings, Category.ORPHANED, summary)
    missing = [finding for finding in findings if finding.category is Category.MISSING]
    yield Page(
        address="missing",
        title="Missing",
        summary="Files and folders that should have a note, and have none.",
        template="missing.html",
        context={"rows": _rows(site, missing), "total": len(missing)},
    )


def _table(site: Site, findings: Sequence[RuleFinding]) -> Page:
    groups = [
        (group, _rows(site, group.findings)) for group in finding_groups(site.atlas, findings[:MAX_FINDINGS])
    ]
    rows = [row for _, members in groups for row in members]
    tops = {"/".join(row.folder.split("/")[: depth + 1]) for row in rows for depth in range(_FILTER_DEPTH)}
    choices = {
        "category": list(Category),
        "severity": list(reversed(Severity)),
        "rule": sorted({row.finding.rule for row in rows}),
        "folder": sorted(tops - {""}),
        "owner": sorted({owner for row in rows for owner in row.owners}),
    }
    return Page(
        address="findings",
        title="Findings",
        summary="Grouped by cause. An error is proven, a warning is likely, and a hint is worth a look.",
        template="findings.html",
        context={"groups": groups, "rows": rows, "total": len(findings), "choices": choices, "rules": RULES},
    )


def _rows(site: Site, findings: Sequence[RuleFinding]) -> list[FindingRow]:
    project = site.project
    return [
        FindingRow(
            finding,
            finding.path if finding.path in project.snapshot.paths.folders else parent_of(finding.path),
            owners_of(site.atlas, finding),
        )
        for finding in findings[:MAX_FINDINGS]
    ]


def _cases(site: Site, findings: Sequence[RuleFinding], category: Category, summary: str) -> Page:
    """The notes in the category's own state, then the other findings of the category."""
    notes = site.project.notes
    certain = {note.id for note in notes_in_state(site.atlas, State(category))}
    relevant = [finding for finding in findings if finding.category is category]
    by_note: dict[str, list[RuleFinding]] = {}
    hints = []
    for finding in relevant[:MAX_FINDINGS]:
        key = finding.note or ""
        if key in certain or (key in notes and finding.severity is not Severity.HINT):
            by_note.setdefault(key, []).append(finding)
        else:
            hints.append(finding)
    # A rule that is turned off or silenced leaves a state with no finding.
    by_note |= {key: [] for key in sorted(certain - {finding.note for finding in relevant})}
    cases = [NoteFindings(notes[key], found) for key, found in by_note.items()]
    context = {
        "category": category,
        "certain": [case for case in cases if case.note.id in certain],
        "doubted": [case for case in cases if case.note.id not in certain],
        "others": hints,
        "shown": min(len(relevant), MAX_FINDINGS),
        "total": len(relevant),
    }
    return Page(
        address=category, title=category.title(), summary=summary, template="cases.html", context=context
    )
