"""`memory-atlas check`."""

import argparse
import importlib
import shutil
import sys
from typing import TYPE_CHECKING

from memory_atlas.atlas.scan import scan
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Severity
from memory_atlas.text.terminal import is_interactive, notice, wants_colour

if TYPE_CHECKING:
    from memory_atlas.reports.report import Report

_FORMATS = ("text", "json", "markdown", "github", "sarif", "gitlab")
_WIDEST = 120
_FAILING = {"error": {Severity.ERROR}, "warning": {Severity.ERROR, Severity.WARNING}, "never": set()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only findings in or about these")
    parser.add_argument(
        "--base", metavar="REF", help="report only what is new since the merge base with REF; `auto` finds it"
    )
    parser.add_argument("--at", metavar="REV", help="read this commit in place of the working tree")
    parser.add_argument(
        "--staged", action="store_true", help="read what is being committed, unless --at is given"
    )
    parser.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--fail-on", choices=_FAILING, default="error", help="the least severity that exits 1; default: error"
    )
    parser.add_argument(
        "--owner",
        action="append",
        default=[],
        metavar="NAME",
        help="report only on this CODEOWNERS owner's files",
    )
    parser.add_argument("--no-baseline", action="store_true", help="also report what the baseline accepts")
    parser.add_argument(
        "--verbose", action="store_true", help="also list every claim with its verdict, and all of a review"
    )
    parser.add_argument(
        "--strict", action="store_true", help="exit 2 when missing history left a rule unchecked"
    )


def run(options: argparse.Namespace) -> int:
    atlas = scan(options.repo, memory=options.memory, at=options.at, staged=options.staged)
    # Only now, so that the scan could start git before the slow imports.
    from memory_atlas.reports.report import Report, known_owner, known_path
    from memory_atlas.review.baseline import Baseline
    from memory_atlas.review.baseline_file import read_baseline
    from memory_atlas.review.compare import compare

    paths = [known_path(atlas, typed) for typed in options.paths]
    owners = {name for typed in options.owner for name in known_owner(atlas, typed)}
    entries = None if options.no_baseline else read_baseline(atlas.project.snapshot)
    review = None if options.base is None else compare(atlas, options.base)
    report = Report(
        atlas=atlas, findings=review.new if review else atlas.findings, review=review, verbose=options.verbose
    )
    if entries:
        report = report.without_baselined(Baseline(atlas, entries))
    if owners:
        report = report.owned_by(owners)
    if paths:
        report = report.narrowed_to(paths)
    gaps = (item.reason for item in atlas.unchecked if item.lacks_history and options.strict)
    history_problem = next(gaps, None)
    for message in atlas.notices:
        if message != history_problem:
            notice(message)
    sys.stdout.write(_render(report, options.format))
    if history_problem:
        sys.stdout.flush()
        raise AtlasError(f"--strict: not every rule could be checked. {history_problem}")
    return int(any(finding.severity in _FAILING[options.fail_on] for finding in report.findings))


def _render(report: "Report", format_name: str) -> str:
    from memory_atlas.reports import text

    if format_name == "text":
        width = min(shutil.get_terminal_size().columns, _WIDEST) if is_interactive(sys.stdout) else None
        return text.render(report, colour=wants_colour(sys.stdout), width=width)
    return str(importlib.import_module(f"memory_atlas.reports.{format_name}").render(report))
