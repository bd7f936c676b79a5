"""GitHub Actions workflow commands, which put each finding beside its line."""

from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.reports import text
from memory_atlas.reports.escaping import clip
from memory_atlas.reports.report import Report, end_column, is_external, position_of
from memory_atlas.text.terminal import for_log, one_line

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "notice"}
_MOST_HINTS = 10  # GitHub shows ten annotations of each level for a step.
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    findings = report.worst_first
    hints = sum(finding.severity is Severity.HINT for finding in findings)
    shown = findings[: len(findings) - max(0, hints - _MOST_HINTS)]
    return "".join(_command(report, finding) for finding in shown) + text.render_summary(report)


def _command(report: Report, finding: RuleFinding) -> str:
    properties: dict[str, object] = {"title": f"Memory Atlas: {finding.rule}"}
    if not is_external(finding) and finding.path in report.atlas.project.snapshot.paths.files:
        properties |= {"file": one_line(finding.path), "line": finding.line, "col": finding.column}
        if end := end_column(finding):
            properties |= {"endLine": finding.line, "endColumn": end - 1}
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value
    )
    # The log shows the message alone, so it names the place again.
    lines = (f"{position_of(finding)}: {finding.message}", report.cause(finding), finding.remedy)
    message = for_log("\n".join(clip(one_line(line)) for line in lines if line))
    return f"::{_COMMANDS[finding.severity]} {listed}::{message.translate(_IN_MESSAGE)}\n"
