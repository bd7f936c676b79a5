"""SARIF 2.1.0, within the subset and the limits of GitHub's code scanning."""

from typing import Any
from urllib.parse import quote

from memory_atlas.checks.registry import RULES
from memory_atlas.core.version import VERSION
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Replace, Rule, RuleFinding
from memory_atlas.repo.git import to_git
from memory_atlas.reports.escaping import as_json
from memory_atlas.reports.report import Report, end_column, is_external, path_in_root
from memory_atlas.text.terminal import one_line

MOST_RESULTS = 25_000
"""GitHub refuses a run with more."""

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "note"}


def render(report: Report) -> str:
    findings = list(report.by_occurrence.items())[:MOST_RESULTS]
    rules = sorted(RULES)
    gaps = [f"Unchecked: {', '.join(names)}. {reason}" for reason, names in report.unchecked.items()]
    if (left_out := len(report.findings) - len(findings)) > 0:
        gaps.append(f"The {left_out:,} mildest findings are left out, past the limit of {MOST_RESULTS:,}.")
    driver = {
        "name": "Memory Atlas",
        "version": VERSION,
        "rules": [_rule(RULES[name]) for name in rules],
    }
    notifications = [{"level": "warning", "message": _message(one_line(gap))} for gap in gaps]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(report, finding, fingerprint) | {"ruleIndex": rules.index(finding.rule)}
            for fingerprint, finding in findings
        ],
    }
    return as_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": _message(rule.summary),
        "fullDescription": _message(rule.summary),
        "help": _message(f"{rule.summary} Each result names its remedy."),
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": [rule.category]},
    }


def _result(report: Report, finding: RuleFinding, fingerprint: str) -> dict[str, Any]:
    artifact = {
        "uri": quote(to_git(path_in_root(finding) or ".")),
        "uriBaseId": "MEMORYROOT" if is_external(finding) else "%SRCROOT%",
    }
    region = {"startLine": finding.line or 1}
    if finding.column and (end := end_column(finding)):
        region |= {"startColumn": finding.column, "endLine": region["startLine"], "endColumn": end}
    result = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(report.description(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        # Not `primaryLocationLineHash`: `upload-sarif` computes that, and warns of any other value.
        "partialFingerprints": {"memoryAtlas/v1": fingerprint},
    }
    if isinstance(finding.fix, Replace) and finding.fixable and "endColumn" in region:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding.suggestion}}
        result["fixes"] = [
            {
                "description": _message(one_line(f"Write `{finding.suggestion}`.")),
                "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}],
            }
        ]
    return result


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, braces mark a placeholder and `[text](target)` a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
