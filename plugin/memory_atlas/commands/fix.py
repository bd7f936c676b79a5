"""`memory-atlas fix`."""

import argparse
import shlex
import sys
from collections.abc import Iterator, Sequence

from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.scan import scan
from memory_atlas.checks.orphans import ORPHANED_NOTE
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Severity, counted
from memory_atlas.edits.fix.commit import dropped_notes
from memory_atlas.edits.fix.repairs import plan_repairs
from memory_atlas.edits.plan import Edit, apply, display_path, show
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Move, RuleFinding
from memory_atlas.reports.report import concerns, known_path, position_of
from memory_atlas.text.terminal import for_log, notice, one_line

_MAX_ROUNDS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="repair only findings in or about these")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--interactive", action="store_true", help="also offer each suggestion that git does not prove"
    )
    mode.add_argument(
        "--staged", action="store_true", help="for a hook: repair what is being committed, and move no file"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the diff and change nothing")


def run(options: argparse.Namespace) -> int:
    if options.interactive and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise AtlasError("--interactive needs a terminal. Leave it out to make only the proven repairs.")
    atlas = scan(options.repo, memory=options.memory, staged=options.staged)
    paths = [known_path(atlas, typed) for typed in options.paths]
    if options.staged:
        return _fix_staged(atlas, paths, is_dry_run=options.dry_run)
    accepted = list(_ask(atlas.project, _within(atlas, paths))) if options.interactive else []
    repairs = plan_repairs(atlas.project, _within(atlas, paths), accepted)
    made, edits = 0, list[Edit]()
    # One repair can reveal another, as when a pin file must follow its moved note.
    for _ in range(0 if options.dry_run else _MAX_ROUNDS):
        if not repairs.edits:
            break
        apply(repairs.edits)
        made, edits = made + len(repairs.made), edits + repairs.edits
        _print_lines(repairs.made)
        if paths:
            paths += [display_path(edit, atlas.project) for edit in repairs.edits if edit.before is None]
        atlas = scan(options.repo, memory=options.memory)
        repairs = plan_repairs(atlas.project, _within(atlas, paths))
    for message in (*atlas.notices, *repairs.left):
        notice(message)
    if options.dry_run and repairs.edits:
        sys.stdout.write(show(repairs.edits))
        return 0
    if any(edit.after is None for edit in edits):
        notice("Stage the moved files with `git add`: `git commit -a` alone would only delete the old ones.")
    remaining = sum(finding.severity is not Severity.HINT for finding in _within(atlas, paths))
    done = f"Made {counted(made, 'repair')}; nothing is committed." if made else "Nothing to repair."
    left = f" `memory-atlas check` shows {counted(remaining, 'finding')} to settle by hand."
    notice(done + left if remaining else done)
    return 0


def _within(atlas: Atlas, paths: Sequence[str]) -> list[RuleFinding]:
    return [finding for finding in atlas.findings if not paths or concerns(finding, paths)]


def _print_lines(lines: Sequence[str]) -> None:
    print(for_log("\n".join(map(one_line, lines))), flush=True)


def _ask(project: Project, findings: Sequence[RuleFinding]) -> Iterator[RuleFinding]:
    """Show what each unproven suggestion would change, and give those that the user takes."""
    unproven = [f for f in findings if (f.fix or f.dead_path) and not plan_repairs(project, [f]).edits]
    offers = [(f, edits) for f in unproven if (edits := plan_repairs(project, [f], [f]).edits)]
    for number, (finding, edits) in enumerate(offers, 1):
        heading = one_line(f"{position_of(finding)}: {finding.message}")
        print(f"\n{heading}\n{show(edits)}", end="", file=sys.stderr)
        answer = None
        while answer not in ("", "y", "yes", "n", "no", "q", "quit"):
            print(
                f"Apply it ({number} of {len(offers)})? [y]es, [N]o, [q]uit: ",
                end="",
                file=sys.stderr,
                flush=True,
            )
            answer = (sys.stdin.readline() or "quit").strip().lower()
        if answer.startswith("q"):
            return
        if answer.startswith("y"):
            yield finding


def _fix_staged(atlas: Atlas, paths: Sequence[str], *, is_dry_run: bool) -> int:
    """Rewrite text only. A file that a hook moves is untracked, so the next commit would hold just its deletion."""
    project, findings = atlas.project, _within(atlas, paths)
    # An orphan with no fix may be half of a move.
    in_place = [f for f in findings if not isinstance(f.fix, Move) and f.rule != ORPHANED_NOTE.name]
    repairs = plan_repairs(project, in_place)
    if is_dry_run:
        sys.stdout.write(show(repairs.edits))
    elif repairs.edits:
        apply(repairs.edits)
        _print_lines(repairs.made)
    stops = [
        f"{position_of(finding)}: {finding.message} Run `memory-atlas fix`, then `git add` what it moves."
        for finding in findings
        if isinstance(finding.fix, Move) and finding.fixable
    ]
    stops += [
        f"This commit deletes {old} and leaves out its new place. Run `{shlex.join(['git', 'add', '--', new])}`."
        for old, new in dropped_notes(project).items()
    ]
    if repairs.edits and not is_dry_run:
        stops.append("Stage the repairs with `git add`, and commit again.")
    for message in (*atlas.notices, *repairs.left, *stops):
        notice(message)
    return int(bool(stops))
