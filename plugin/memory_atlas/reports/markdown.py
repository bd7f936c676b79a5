"""The report for a pull-request comment or a job summary."""

import textwrap
from collections.abc import Iterator, Sequence

from memory_atlas.core.vocabulary import Severity, counted
from memory_atlas.graph.risk import Risk
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.reports.causes import CauseGroup
from memory_atlas.reports.escaping import markdown_code, markdown_prose
from memory_atlas.reports.quotes import quote_around
from memory_atlas.reports.report import Report, position_of, tally_of
from memory_atlas.review.records import (
    AT_RISK_HEADING,
    INSTRUCTIONS_HEADING,
    SILENCED_HEADING,
    UNTOUCHED_HEADING,
    Review,
)
from memory_atlas.text.terminal import for_log

MARKER = "<!-- memory-atlas -->"
"""Lets a script find its earlier comment."""

# In bytes. One long list and eight short ones fit in the 65,536 characters of a GitHub comment.
_LONG_LIST = 22_000
_SHORT_LIST = 5_000
_NESTED_LIST = 3_000
_MOST_NESTED = 10
_WIDEST_QUOTE = 200
_SIGNS = {Severity.ERROR: "❌", Severity.WARNING: "⚠️", Severity.HINT: "💡"}


def render(report: Report) -> str:
    if line := report.quiet_line:
        return for_log(f"{MARKER}\n**Memory Atlas:** {markdown_prose(line)}\n")
    return for_log("\n\n".join(filter(None, _blocks(report)))) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield MARKER
    risks = len(report.review.at_risk) if report.review else 0
    at_risk = f", {counted(risks, 'passage')} at risk" if risks else ""
    yield f"### Memory Atlas: {report.tally.lower()}{at_risk}"
    yield markdown_prose(report.comparison)
    causes = report.by_cause
    yield _list([_item(cause) for cause in causes if cause.severity is not Severity.HINT], _LONG_LIST)
    hints = [cause for cause in causes if cause.severity is Severity.HINT]
    items = list(map(_item, hints))
    # A branch's hints are news.
    yield (
        _list(items)
        if report.review
        else _folded(counted(sum(len(c.findings) for c in hints), "hint"), items)
    )
    if report.review:
        yield from _review_blocks(report, report.review)
    gaps = [
        f"**Unchecked:** {', '.join(rules)}. {markdown_prose(why)}" for why, rules in report.unchecked.items()
    ]
    yield _list(
        [*gaps, *(markdown_prose(text) for text in report.atlas.notices if text not in report.unchecked)]
    )
    yield f"<sub>{markdown_prose(' '.join(filter(None, (report.repairs, *report.overview))))}</sub>"


def _review_blocks(report: Report, review: Review) -> Iterator[str]:
    if review.at_risk:
        yield f"**{AT_RISK_HEADING}**"
        yield _list([_risk_item(*group) for group in report.risks_by_change.items()], 2 * _SHORT_LIST)
    if review.instruction_edits:
        yield f"**{INSTRUCTIONS_HEADING}**"
        yield _list([markdown_prose(edit.phrase) for edit in review.instruction_edits])
    if review.reminder:
        yield f"> {markdown_prose(review.reminder)}"
    if report.verbose:
        notes = [f"{markdown_code(item.note.id)} {markdown_prose(item.phrase)}" for item in review.untouched]
        yield _folded(f"{UNTOUCHED_HEADING} ({len(notes):,})", notes)
    for heading, findings in (("Fixed", review.fixed), (SILENCED_HEADING, review.silenced)):
        items = [f"{markdown_code(position_of(found))} {markdown_prose(found.message)}" for found in findings]
        yield _folded(f"{heading} ({len(items):,})", items)


def _risk_item(change: str, risks: Sequence[Risk]) -> str:
    quotes = [
        f"{markdown_code(f'{risk.note.display_path}:{risk.line}')} says "
        + markdown_code("".join(quote_around(risk.text, risk.subject, _WIDEST_QUOTE)))
        for risk in risks
    ]
    return _nested(markdown_prose(change), quotes)


def _item(cause: CauseGroup) -> str:
    faults = cause.faults
    if len(faults) == 1:
        return f"{_SIGNS[cause.severity]} {_fault(faults[0], cause.change)}"
    heading = f"{_SIGNS[cause.severity]} {tally_of(cause.findings)} with one cause."
    return _nested(f"{heading} {markdown_prose(cause.sentence or '')}", list(map(_fault, faults)))


def _fault(findings: Sequence[RuleFinding], change: str | None = None) -> str:
    first = findings[0]
    places = ", ".join(markdown_code(position_of(finding)) for finding in findings[:_MOST_NESTED])
    more = f" and {len(findings) - _MOST_NESTED:,} more" if len(findings) > _MOST_NESTED else ""
    message = markdown_prose(" ".join(filter(None, (first.message, change))))
    return f"{places}{more} {first.severity}, {first.rule}<br>{message}<br>→ {markdown_prose(first.remedy)}"


def _nested(heading: str, items: Sequence[str]) -> str:
    return f"{heading}\n" + textwrap.indent(_list(items, _NESTED_LIST), "  ")


def _folded(summary: str, items: Sequence[str]) -> str:
    return f"<details><summary>{summary}</summary>\n\n{_list(items)}\n\n</details>" if items else ""


def _list(items: Sequence[str], room: int = _SHORT_LIST) -> str:
    lines: list[str] = []
    for item in items:
        room -= len(for_log(f"- {item}\n").encode())
        if room < 0:
            lines.append(f"- and {len(items) - len(lines):,} more, which `--format json` lists")
            break
        lines.append(f"- {item}")
    return "\n".join(lines)
