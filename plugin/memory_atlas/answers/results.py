"""What `check` reports, as the public records."""

from collections.abc import Sequence
from dataclasses import fields

from memory_atlas.answers.records import CheckResult, Finding
from memory_atlas.atlas.result import Atlas
from memory_atlas.reports.json import finding_fields
from memory_atlas.reports.report import Report


def check_result(atlas: Atlas, paths: Sequence[str], limit: int | None) -> CheckResult:
    """The findings in or about some paths, or all of them, worst first."""
    report = Report(atlas=atlas, findings=atlas.findings)
    findings = (report.narrowed_to(paths) if paths else report).worst_first
    unchecked: dict[str, str] = {}
    for item in atlas.unchecked:
        unchecked[item.rule] = f"{unchecked.get(item.rule, '')} {item.reason}".lstrip()
    rows = (finding_fields(atlas, finding) for finding in findings[:limit])
    return CheckResult(
        findings=tuple(Finding(**{field.name: row[field.name] for field in fields(Finding)}) for row in rows),
        total=len(findings),
        silenced=atlas.silenced,
        unchecked=unchecked,
        notices=tuple(atlas.notices),
    )
