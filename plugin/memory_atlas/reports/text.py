"""The report for a terminal or a log. The mildest findings come first, so the worst end where the eye lands."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from memory_atlas.core.vocabulary import Severity, counted
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.reports.ansi import BOLD, DIM, GREEN, MARKED, AnsiFormatter
from memory_atlas.reports.causes import CauseGroup
from memory_atlas.reports.claims import claim_sections
from memory_atlas.reports.quotes import Quote, quote, quote_around
from memory_atlas.reports.report import Report, position_of, tally_of
from memory_atlas.review.records import (
    AT_RISK_HEADING,
    INSTRUCTIONS_HEADING,
    SILENCED_HEADING,
    UNTOUCHED_HEADING,
)
from memory_atlas.text.terminal import for_log

_HINTS_PER_RULE = 2
_PLACES_NAMED = 10
_FEWEST_IN_A_LIST = 4
_WIDEST_QUOTE = 104
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.HINT: "1;34"}


def render(report: Report, *, colour: bool = False, width: int | None = None) -> str:
    """With no `width`, a sentence stays on one line, where grep can find it."""
    ansi = AnsiFormatter(colour, width)
    if line := report.quiet_line:
        return _joined([[AnsiFormatter(colour).prose(line)]])
    listing = claim_sections(report, ansi) if report.verbose else ()
    return _joined([*listing, *_review(report, ansi), *_findings(report, ansi), _summary(report, ansi)])


def render_summary(report: Report) -> str:
    """All but the findings."""
    if report.quiet_line:
        return render(report)
    return _joined([*_review(report, AnsiFormatter()), _summary(report, AnsiFormatter())])


def _joined(sections: Iterable[Iterable[str]]) -> str:
    return for_log("\n\n".join(filter(None, map("\n".join, sections)))) + "\n"


def _grouped(
    findings: Iterable[RuleFinding], key: Callable[[RuleFinding], Hashable]
) -> list[list[RuleFinding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())


def _review(report: Report, ansi: AnsiFormatter) -> Iterator[list[str]]:
    if not (review := report.review):
        return
    if review.instruction_edits:
        edits = (ansi.prose(edit.phrase, "  ", "    ") for edit in review.instruction_edits)
        yield [ansi(INSTRUCTIONS_HEADING, BOLD), *edits]
    if review.at_risk:
        yield [ansi(AT_RISK_HEADING, BOLD), *_risks(report, ansi)]
    if review.untouched and report.verbose:
        lines = (ansi.entry(item.note.id, item.phrase) for item in review.untouched)
        yield [ansi(UNTOUCHED_HEADING, BOLD), *lines]
    for heading, findings in (("Fixed", review.fixed), (SILENCED_HEADING, review.silenced)):
        if findings and report.verbose:
            yield [ansi(heading, BOLD), *(ansi.entry(position_of(item), item.message) for item in findings)]
    if review.reminder:
        yield [ansi.prose(review.reminder)]


def _risks(report: Report, ansi: AnsiFormatter) -> Iterator[str]:
    for change, risks in report.risks_by_change.items():
        yield ansi.prose(change, "  ", "    ")
        shown = risks if report.paths else risks[:_PLACES_NAMED]
        for risk in shown:
            yield f"    {ansi(f'{risk.note.display_path}:{risk.line}', BOLD)}"
            yield _quoted(quote_around(risk.text, risk.subject, _quote_width(ansi) - 2), ansi, "    ")
        yield from _rest(len(risks) - len(shown), ansi)


def _quote_width(ansi: AnsiFormatter) -> int:
    return min((ansi.width or _WIDEST_QUOTE) - 4, _WIDEST_QUOTE)


def _quoted(parts: Quote, ansi: AnsiFormatter, indent: str = "  ") -> str:
    return ansi(f"{indent}│ {parts.before}", DIM) + ansi(parts.subject, MARKED) + ansi(parts.after, DIM)


def _rest(count: int, ansi: AnsiFormatter) -> Iterator[str]:
    if count > 0:
        yield ansi(f"  and {count:,} more (add the path `.` to list all)", DIM)


def _findings(report: Report, ansi: AnsiFormatter) -> Iterator[Iterator[str]]:
    all_causes = report.by_cause
    for severity in Severity:
        causes = [cause for cause in all_causes if cause.severity is severity]
        # Whoever names a path wants all that there is to say about it, and a branch's hints are news.
        if severity is Severity.HINT and not report.paths and not report.review:
            found = sorted((hint for cause in causes for hint in cause.findings), key=lambda hint: hint.rule)
            for hints in _grouped(found, lambda hint: hint.rule):
                yield _list(report, hints, ansi, most=_HINTS_PER_RULE)
            continue
        lone = [cause.findings[0] for cause in causes if len(cause.findings) == 1]
        alike = _grouped(lone, lambda item: id(item) if item.column else (item.rule, item.remedy))
        lists = [group for group in alike if len(group) >= _FEWEST_IN_A_LIST]
        yield from (_list(report, group, ansi) for group in lists)
        listed = {id(finding) for group in lists for finding in group}
        for cause in (cause for cause in causes if id(cause.findings[0]) not in listed):
            is_one_fault = len({(item.fingerprint, item.message) for item in cause.findings}) == 1
            yield _in_full(report, cause.findings, ansi) if is_one_fault else _shared(report, cause, ansi)


def _shared(report: Report, cause: CauseGroup, ansi: AnsiFormatter) -> Iterator[str]:
    """Findings with one cause. Each message and remedy is given once, with the places that it applies to."""
    yield ansi(f"{tally_of(cause.findings)} with one cause", _COLOURS[cause.severity])
    if cause.sentence:
        yield ansi.prose(cause.sentence, "  ")
    faults = cause.faults
    for fault, following in zip(faults, [*faults[1:], None], strict=True):
        yield ansi.prose(fault[0].message, "  ")
        shown = fault if report.paths else fault[:_PLACES_NAMED]
        for finding in shown:
            yield f"    {_heading(finding, ansi)}"
            if parts := quote(report.atlas.project, finding, _quote_width(ansi) - 2):
                yield _quoted(parts, ansi, "    ")
        yield from _rest(len(fault) - len(shown), ansi)
        if fault[0].remedy and not (following and following[0].remedy == fault[0].remedy):
            yield ansi.prose(fault[0].remedy, "  → ")


def _heading(finding: RuleFinding, ansi: AnsiFormatter) -> str:
    place = position_of(finding) + (f":{finding.column}" if finding.line and finding.column else "")
    severity = ansi(finding.severity, _COLOURS[finding.severity])
    return f"{ansi(place, BOLD)}: {severity} {ansi(f'[{finding.rule}]', DIM)}"


def _list(
    report: Report, findings: Sequence[RuleFinding], ansi: AnsiFormatter, *, most: int | None = None
) -> Iterator[str]:
    """Findings of one rule, a line each."""
    first = findings[0]
    yield f"{ansi(counted(len(findings), first.severity), _COLOURS[first.severity])} {ansi(f'[{first.rule}]', DIM)}"
    shown = findings if most is None or len(findings) <= most + 1 else findings[:most]
    for finding in shown:
        yield ansi.entry(
            position_of(finding), " ".join(filter(None, (finding.message, report.cause(finding))))
        )
    yield from _rest(len(findings) - len(shown), ansi)
    if first.remedy and all(finding.remedy == first.remedy for finding in shown):
        yield ansi.prose(first.remedy, "  → ")


def _in_full(report: Report, repeats: Sequence[RuleFinding], ansi: AnsiFormatter) -> Iterator[str]:
    """One fault, which may stand on several lines of its note."""
    finding = repeats[0]
    yield _heading(finding, ansi)
    yield ansi.prose(finding.message, "  ")
    if parts := quote(report.atlas.project, finding, _quote_width(ansi)):
        yield _quoted(parts, ansi)
    if len(repeats) > 1:
        lines = [str(repeat.line or 1) for repeat in repeats[1:]]
        named = ", ".join(lines[:_PLACES_NAMED]) + ("…" if len(lines) > _PLACES_NAMED else "")
        yield ansi(f"  │ and again on line{'s' if len(lines) > 1 else ''} {named}", DIM)
    if cause := report.cause(finding):
        yield ansi.prose(cause, "  ")
    if finding.remedy:
        yield ansi.prose(finding.remedy, "  → ")


def _summary(report: Report, ansi: AnsiFormatter) -> Iterator[str]:
    atlas, worst = report.atlas, report.worst_first
    clean = BOLD if atlas.unchecked else GREEN
    tally = ansi(f"{report.tally}.", _COLOURS[worst[0].severity] if worst else clean)
    yield f"{tally} {ansi.prose(report.repairs)}".rstrip()
    yield from map(ansi.prose, filter(None, (report.comparison, *report.overview)))
    for reason, rules in report.unchecked.items():
        why = "" if reason in atlas.notices else f" {reason}"  # A notice has been given already.
        sentence = ansi.prose(f"Unchecked: {', '.join(rules)}.{why}")
        yield ansi("Unchecked:", _COLOURS[Severity.WARNING]) + sentence.removeprefix("Unchecked:")
