"""`memory-atlas verify`."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from memory_atlas.atlas.scan import scan
from memory_atlas.claims.paths.rules import UNRESOLVED_REFERENCE
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Kind, Severity, counted
from memory_atlas.edits.plan import Edit, apply, display_path, show
from memory_atlas.edits.verify.batch import MAX_BATCH_BYTES, BatchError, VerdictRequest, parse_batch
from memory_atlas.edits.verify.citing import covers_pattern
from memory_atlas.edits.verify.pins import entries_of, plan_verification
from memory_atlas.edits.verify.verdicts import PASSAGE, plan_verdicts
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note, note_id
from memory_atlas.pins.drift import MAX_DIFF_FILES, commits_since, diffs_since
from memory_atlas.pins.passages.records import Judgment
from memory_atlas.repo.arguments import repository_path
from memory_atlas.reports.report import position_of
from memory_atlas.text.similar import did_you_mean
from memory_atlas.text.terminal import notice, one_line, printable

_MAX_COMMITS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notes",
        nargs="*",
        metavar="NOTE[:LINE]",
        help="a note's path or id, to pin all of it; with a line, the passage to judge",
    )
    parser.add_argument(
        "--covers",
        action="append",
        default=[],
        metavar="GLOB",
        help="pin to these files or to PATH::Name; with --absent, the files that lack the text; may be repeated",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the edits, and write nothing")
    passage = parser.add_argument_group("a verdict on a passage, which holds unless you say otherwise")
    passage.add_argument(
        "--evidence",
        nargs="+",
        action="extend",
        default=[],
        metavar="REF",
        help="the code that shows it: PATH::Name, PATH:10-20, a file, or a folder for the names in it",
    )
    passage.add_argument(
        "--absent",
        action="append",
        default=[],
        metavar="TEXT",
        help="evidence that no covered file holds TEXT",
    )
    judgment = passage.add_mutually_exclusive_group()
    judgment.add_argument("--wrong", metavar="TEXT", help="it is wrong, and TEXT is what is true")
    judgment.add_argument("--redundant", metavar="TEXT", help="TEXT names what already enforces or shows it")
    judgment.add_argument("--no-claim", action="store_true", help="it states nothing about the code")
    passage.add_argument(
        "--from", dest="batch", metavar="FILE", help="many verdicts as JSON, all or nothing; - reads stdin"
    )
    passage.add_argument(
        "--model", metavar="NAME", help="the model that judged (default: a person, git's user)"
    )


def run(options: argparse.Namespace) -> int:
    has_verdict = bool(options.evidence or options.absent or options.no_claim)
    has_verdict |= options.wrong is not None or options.redundant is not None
    if options.batch is not None:
        if options.notes or options.covers or has_verdict:
            raise AtlasError("--from takes every verdict from its file. Give no note or evidence beside it.")
        return _record_verdicts(options, parse_batch(_read_batch(options.batch)))
    if not options.notes:
        raise AtlasError("Name a NOTE, a NOTE:LINE, or a file with --from. See `memory-atlas verify --help`.")
    if has_verdict or options.model is not None or any(map(_is_passage, options.notes)):
        return _record_verdicts(options, [_request(options)])
    return _pin_notes(options)


def _is_passage(typed: str) -> bool:
    """Whether a word is `NOTE:LINE`. The name of an entry may end in the same way."""
    return "#" not in typed and bool(PASSAGE.fullmatch(typed))


def _read_batch(name: str) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
            return stream.read(MAX_BATCH_BYTES + 1)
    except OSError as error:
        raise AtlasError(
            f"{name} cannot be read: {error.strerror}. Name a JSON file, or - for stdin."
        ) from None


def _request(options: argparse.Namespace) -> VerdictRequest:
    if options.covers and not options.absent:
        raise AtlasError("For a passage, --covers goes with --absent TEXT. Cite code with --evidence.")
    judgment, comment = Judgment.NO_CLAIM if options.no_claim else Judgment.HOLDS, ""
    if options.wrong is not None:
        judgment, comment = Judgment.WRONG, options.wrong
    elif options.redundant is not None:
        judgment, comment = Judgment.REDUNDANT, options.redundant
    absences = [(text, options.covers) for text in options.absent]
    return VerdictRequest(
        passages=options.notes, judgment=judgment, comment=comment, refs=options.evidence, absences=absences
    )


def _record_verdicts(options: argparse.Namespace, items: Sequence[object]) -> int:
    atlas = scan(options.repo, memory=options.memory)
    # A batch's paths are those that `audit` gave, which count from the root.
    start = None if options.batch is None else atlas.project.snapshot.root
    try:
        plan = plan_verdicts(atlas, items, model=options.model, start=start)
    except BatchError as error:
        for problem in error.problems:
            notice(problem)
        raise AtlasError(error.summary) from None
    print(plan.summary)
    _carry_out(atlas.project, plan.edits, "verdict", is_dry_run=options.dry_run)
    return 0


def _pin_notes(options: argparse.Namespace) -> int:
    atlas = scan(options.repo, memory=options.memory)
    project = atlas.project
    covers = [covers_pattern(project.snapshot, typed) for typed in options.covers]
    notes = list(dict.fromkeys(note for typed in options.notes for note in _notes_named(project, typed)))
    edits = plan_verification(atlas, notes, covers)
    for note in notes:
        for line in _since_last_pin(project, note):
            print(line, flush=True)
        for finding in atlas.findings_in(note):
            if finding.rule == UNRESOLVED_REFERENCE.name and finding.severity is not Severity.HINT:
                notice(f"{position_of(finding)}: {finding.message} {finding.remedy}")
    _carry_out(project, edits, "pin", is_dry_run=options.dry_run)
    return 0


def _carry_out(project: Project, edits: Sequence[Edit], noun: str, *, is_dry_run: bool) -> None:
    if not edits:
        print(f"Nothing to write: every {noun} is up to date.")
    elif is_dry_run:
        print(show(edits), end="")
    else:
        apply(edits)
        for edit in edits:
            print(one_line(f"{'Removed' if edit.after is None else 'Wrote'} {display_path(edit, project)}"))
        print(f"Commit {'it' if len(edits) == 1 else 'them'} to record the check.")


def _notes_named(project: Project, typed: str) -> list[Note]:
    """The notes that a path or id names. An alias gives its target, and a catalog includes its entities."""
    note = next((project.notes[key] for key in _candidate_ids(project, typed) if key in project.notes), None)
    if note is None:
        if entries := [entry for key in _candidate_ids(project, typed) for entry in entries_of(project, key)]:
            raise AtlasError(f"Each entry of {typed} is a note. Verify each by its id, as in `{entries[0]}`.")
        remedy = did_you_mean(typed, project.notes) or "`memory-atlas check --format json` lists them."
        raise AtlasError(f"{typed} is not a note. {remedy}")
    note = project.resolve_alias(note)
    if note.in_memory_root and note.kind is Kind.ENTITY_CATALOG:
        return [other for other in project.notes.values() if other.document is note.document]
    return [note]


def _candidate_ids(project: Project, typed: str) -> Iterator[str]:
    memory = project.memory if project.memory and project.memory.external else None
    for path, entry in ((typed, None), *([typed.split("#", 1)] if "#" in typed else ())):
        if memory and (full := Path(os.path.realpath(path))).is_relative_to(memory.directory):
            yield note_id(full.relative_to(memory.directory).as_posix(), entry, external=True)
        else:
            yield note_id(repository_path(project.snapshot, path), entry)
        if memory:
            yield note_id(path, entry, external=True)
    yield typed


def _since_last_pin(project: Project, note: Note) -> Iterator[str]:
    verdict = project.pins.get(note.id)
    if verdict is None:
        if not note.in_memory_root:
            yield one_line(f"{note.id}: It had no pin.")
        return
    yield one_line(f"{note.id}: {verdict.reason}")
    commits = commits_since(project.history, verdict)
    for commit in commits[:_MAX_COMMITS]:
        yield one_line(f"  {commit.label} {commit.subject}")
    if len(commits) > _MAX_COMMITS:
        yield f"  and {counted(len(commits) - _MAX_COMMITS, 'earlier commit')}"
    for diff in diffs_since(project.snapshot, verdict):
        yield "\n" + one_line(f"  {diff.path}")
        yield from (printable(f"  {line}") for line in (*diff.lines, diff.remark) if line)
    if len(verdict.before) > MAX_DIFF_FILES:
        yield f"\n  and {counted(len(verdict.before) - MAX_DIFF_FILES, 'more file')}"
    if verdict.before:
        yield ""
