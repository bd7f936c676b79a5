"""`memory-atlas new`."""

import argparse

from memory_atlas.atlas.reading import read_project
from memory_atlas.checks import decision_logs
from memory_atlas.checks.decisions import CONFLICTING_STATUS
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.new.decision import plan_decision
from memory_atlas.edits.new.notes import plan_file_note, plan_handoff, plan_overview
from memory_atlas.edits.plan import Edit, apply, display_path, show
from memory_atlas.graph.project import Project
from memory_atlas.repo.arguments import repository_path
from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.terminal import notice, one_line, printable

_MAX_TITLE = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("adr", "note", "overview", "handoff"), help="what to write")
    parser.add_argument(
        "subject",
        nargs="?",
        metavar="SUBJECT",
        help="the title of an adr or a handoff, the source file of a note, or the folder of an overview",
    )
    parser.add_argument(
        "--supersedes",
        action="append",
        default=[],
        metavar="RECORD",
        help="the number or path of a decision that this one replaces; may be repeated",
    )
    parser.add_argument("--log", metavar="PATH", help="the decision log, where there are several")
    parser.add_argument("--dry-run", action="store_true", help="print the edits, and write nothing")


def run(options: argparse.Namespace) -> int:
    if options.kind != "adr" and (options.supersedes or options.log):
        raise AtlasError("--supersedes and --log are for `new adr` only. Leave them out.")
    project = _read_project(options)
    edits = _plan(project, options)
    if options.dry_run:
        print(show(edits), end="")
        return 0
    apply(edits)
    for edit in edits:
        print(one_line(f"{'Wrote' if edit.before is None else 'Updated'} {display_path(edit, project)}"))
        is_new_here = edit.before is None and edit.root == project.snapshot.root
        if is_new_here and project.snapshot.git.ignores_here(edit.path):
            notice(f"Git ignores {edit.path}, so it will be neither checked nor published.")
    if options.kind == "adr":
        _remind_of_indexes(_read_project(options), {edit.path for edit in edits})
    return 0


def _read_project(options: argparse.Namespace) -> Project:
    return read_project(Snapshot(Git.containing(options.repo)), memory=options.memory)


def _remind_of_indexes(project: Project, edited: set[str]) -> None:
    """Warn about indexes to update by hand, since their columns cannot be filled in automatically."""
    rules = (decision_logs.UNLISTED_DECISION.name, CONFLICTING_STATUS.name)
    for found in decision_logs.check(project):
        if found.rule in rules and not edited.isdisjoint((found.path, *found.about)):
            notice(f"{found.path}:{found.line}: {found.message} {found.remedy}")


def _plan(project: Project, options: argparse.Namespace) -> list[Edit]:
    subject: str | None = options.subject
    if options.kind == "handoff":
        return [plan_handoff(project, _title(subject or "Handoff"))]
    if options.kind == "overview":
        return [plan_overview(project, repository_path(project.snapshot, subject or "."))]
    if options.kind == "note":
        if subject is None:
            raise AtlasError("A note needs its source file, as in `memory-atlas new note src/cart.py`.")
        return [plan_file_note(project, repository_path(project.snapshot, subject))]
    if subject is None:
        raise AtlasError('A decision needs a title, as in `memory-atlas new adr "Use a queue"`.')
    edits, advice = plan_decision(project, _title(subject), log=options.log, supersedes=options.supersedes)
    for sentence in advice:
        notice(sentence)
    return edits


def _title(typed: str) -> str:
    title = " ".join(typed.split())
    if not any(map(str.isalnum, title)) or len(title) > _MAX_TITLE or printable(title) != title:
        raise AtlasError(f"The title must be words, of at most {_MAX_TITLE} printable characters. Reword it.")
    return title
