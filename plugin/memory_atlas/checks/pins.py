"""Findings from the verdicts on pins, and pin files that have outlived their notes."""

from collections.abc import Iterator
from dataclasses import replace

from memory_atlas.checks.orphans import ORPHANED_NOTE, orphan, removal_evidence
from memory_atlas.core.vocabulary import Category, Kind, Severity, State, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember.stamps import CommitStamp
from memory_atlas.notes.findings import Move, Rule, RuleFinding, Unchecked
from memory_atlas.notes.records import Note, note_id
from memory_atlas.pins.drift import commits_since
from memory_atlas.pins.files import pin_files, pin_path
from memory_atlas.pins.records import PinVerdict

DRIFTED_NOTE = Rule(
    name="drifted-note",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="The code that a note is pinned to has changed since it was verified.",
)
UNVERIFIED_NOTE = Rule(
    name="unverified-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A note needs a pin, and has none that can be checked.",
)
UNSUPPORTED_NOTE = Rule(
    name="unsupported-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A note or memory root is in a form that cannot be verified.",
)
RULES = (DRIFTED_NOTE, UNVERIFIED_NOTE, UNSUPPORTED_NOTE)

_MAX_EVIDENCE = 20


def check(project: Project) -> Iterator[RuleFinding | Unchecked]:
    lacking_history = 0
    for key, verdict in project.pins.items():
        note = project.notes[key]
        if verdict.needs_history:
            lacking_history += 1
        elif verdict.state is State.STALE and not _is_reported_as_dead_references(project, note, verdict):
            yield _drifted(project, note, verdict)
        elif verdict.state is State.ORPHANED:
            yield _orphaned(project, note, verdict)
        # A converted root is one cause, and gets one finding of its own.
        elif verdict.state in (State.UNVERIFIED, State.UNSUPPORTED) and not verdict.is_shared:
            rule = UNVERIFIED_NOTE if verdict.state is State.UNVERIFIED else UNSUPPORTED_NOTE
            yield _finding(rule, project, note, verdict)
    if lacking_history:
        pins = counted(lacking_history, "pin")
        reason = f"This clone lacks the history to check {pins}. {project.history.history_problem}"
        yield Unchecked(DRIFTED_NOTE.name, reason, lacks_history=True)
    yield from _unstamped_orphans(project)
    yield from _pins_without_a_note(project)


def _is_reported_as_dead_references(project: Project, note: Note, verdict: PinVerdict) -> bool:
    """Whether all that changed under a pin file is reported already, as the note's dead references."""
    faults = (reference.fault for reference in project.references.get(note.id, ()))
    dead = {fault.was for fault in faults if fault and fault.removed}
    return not note.in_memory_root and bool(verdict.before) and dead >= verdict.before.keys()


def _drifted(project: Project, note: Note, verdict: PinVerdict) -> RuleFinding:
    commits = [commit.id for commit in commits_since(project.history, verdict)[:_MAX_EVIDENCE]]
    evidence = {
        "commit": commits[0] if commits else None,
        "verified_at": verdict.commit,
        "commits": commits,
        "changed": list(verdict.changed[:_MAX_EVIDENCE]),
        "moved": dict(verdict.moved),
    }
    about = (*verdict.changed, *verdict.moved.values()) or verdict.pinned_to
    return replace(_finding(DRIFTED_NOTE, project, note, verdict), evidence=evidence, about=about)


def _orphaned(project: Project, note: Note, verdict: PinVerdict) -> RuleFinding:
    finding = _finding(ORPHANED_NOTE, project, note, verdict)
    if not note.in_memory_root or not verdict.pinned_to:
        return finding
    source, moved = verdict.pinned_to[0], verdict.moved_to
    finding = replace(finding, evidence=removal_evidence(source, project.history.removal(source), moved))
    ending = f"{source}/overview.md" if note.kind is Kind.OVERVIEW else f"{source}.md"
    new_place = note.path
    if moved and note.path.endswith(f"/{ending}"):
        new_place = note.path.removesuffix(ending) + moved + ending.removeprefix(source)
    other = project.notes.get(note_id(new_place, external=note.external))
    if other and new_place != note.path:
        return replace(finding, remedy=f"Merge it into `{other.display_path}`.")
    if not moved:
        return finding
    return replace(finding, fix=Move(new_place, is_proven=True, source=moved), about=(source, moved))


def _finding(rule: Rule, project: Project, note: Note, verdict: PinVerdict) -> RuleFinding:
    stamp = project.memory.stamps.get(note.id) if project.memory else None
    subject, line = note.entry or note.path, note.line
    if isinstance(stamp, CommitStamp):
        subject, line = stamp.source or ".", stamp.line
    return rule.in_note(
        note,
        line=line,
        subject=subject,
        message=verdict.reason,
        remedy=verdict.remedy,
        about=verdict.pinned_to,
    )


def _unstamped_orphans(project: Project) -> Iterator[RuleFinding]:
    """A note with no usable stamp has no pin to tell that its source is gone."""
    for key, pin in project.pins.items():
        note = project.notes[key]
        is_unstamped = note.in_memory_root and pin.state is State.UNVERIFIED and not pin.pinned_to
        if is_unstamped and note.scope and (finding := orphan(project, note)):
            yield finding


def _pins_without_a_note(project: Project) -> Iterator[RuleFinding]:
    for file, (path, entry) in pin_files(project.snapshot).items():
        key = note_id(path, entry)
        if key in project.notes or path in project.config.exclude:
            continue
        moved = project.moves.destination(path)
        if (
            moved
            and note_id(moved, entry) in project.notes
            and pin_path(moved, entry) not in project.snapshot.paths
        ):
            new_place = pin_path(moved, entry)
            yield ORPHANED_NOTE.at_path(
                file,
                subject=key,
                message=f"This is the pin of `{key}`, which moved to `{moved}`.",
                remedy=f"Move the pin to `{new_place}`.",
                fix=Move(new_place, is_proven=True),
            )
        else:
            fate = "is not a note now" if path in project.snapshot.paths else "is gone"
            message = f"This is the pin of `{key}`, which {fate}."
            yield ORPHANED_NOTE.at_path(file, subject=key, message=message, remedy="Delete the pin.")
