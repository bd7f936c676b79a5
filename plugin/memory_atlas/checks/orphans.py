"""Notes whose subject is gone, and notes that cannot be read. Those of a memory root go by their pins."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from memory_atlas.core.globs import compile_globs
from memory_atlas.core.vocabulary import Category, Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Move, Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.notes.rules import GLOB_KEYS, written_globs
from memory_atlas.repo.history import Commit, History
from memory_atlas.repo.moves import Moves
from memory_atlas.repo.paths import PathIndex, name_of
from memory_atlas.repo.roles import is_code, is_markdown

ORPHANED_NOTE = Rule(
    name="orphaned-note",
    category=Category.ORPHANED,
    severity=Severity.ERROR,
    summary="What a note is about is gone.",
    needs_history=True,
)
UNREADABLE_NOTE = Rule(
    name="unreadable-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A note cannot be read safely.",
)
RULES = (ORPHANED_NOTE, UNREADABLE_NOTE)


def check(project: Project) -> Iterator[RuleFinding]:
    for note in project.notes.values():
        if note.problem:
            cause, remedy = note.problem.cause, note.problem.remedy
            yield UNREADABLE_NOTE.in_note(note, subject=note.path, message=cause, remedy=remedy)
        elif not note.in_memory_root and (finding := orphan(project, note)):
            yield finding


def orphan(project: Project, note: Note) -> RuleFinding | None:
    """The finding for a note whose target, source or scope is gone."""
    if note.alias_of:
        return _dangling_pointer(project, note, note.alias_of)
    if note.kind is Kind.FILE_NOTE and note.scope.files:
        return _lost_source(project, note, note.scope.files[0])
    if note.kind is Kind.ENTITY:
        return _lost_definition(project, note)
    if note.scope.globs:
        return _lost_matches(project, note)
    if note.scope.folder and note.kind in (Kind.INSTRUCTIONS, Kind.OVERVIEW):
        return _lost_folder(project, note, note.scope.folder)
    return None


def _dangling_pointer(project: Project, note: Note, target: str) -> RuleFinding | None:
    snapshot = project.snapshot
    if snapshot.follow(target) is not None or snapshot.is_unlisted(target):
        return None
    moves = _trace(project, note, lambda line: line.removal(target))
    removed, moved = moves.history.removal(target), moves.destination(target)
    remedy = f"Point it at `{moved}`." if moved else "Point it at a file that exists, or delete it."
    fate = "is a symlink that leads to no file" if target in snapshot.symlinks else moves.fate(target)
    message = f"It points at `{target}`, which {fate}."
    return _finding(note, target, removed, moved, message=message, remedy=remedy)


def _lost_source(project: Project, note: Note, source: str) -> RuleFinding | None:
    snapshot = project.snapshot
    if source in snapshot.paths or snapshot.is_unlisted(source):
        return None
    moves = _trace(project, note, lambda line: line.removal(source))
    removed, moved = moves.history.removal(source), moves.destination(source)
    message = f"Its source `{source}` {moves.fate(source)}."
    new_place = f"{note.path.removesuffix(f'{source}.md')}{moved}.md" if moved else None
    if new_place is None or new_place in snapshot.paths:
        return _finding(note, source, removed, moved, message=message, remedy="Delete the note.")
    finding = _finding(
        note, source, removed, moved, message=message, remedy=f"Move the note to `{new_place}`."
    )
    return replace(finding, fix=Move(new_place, is_proven=True, source=moved or ""))


def _lost_definition(project: Project, note: Note) -> RuleFinding | None:
    references = project.references.get(note.id, ())
    dead = [r.fault for r in references if r.fault and r.fault.removed and r.fault.was and not r.target]
    # An entity whose files moved is still there. Its dead references say where.
    if not dead or any(r.target for r in references) or any(fault.now for fault in dead):
        return None
    removals = {fault.was: fault.removed for fault in dead if fault.was and fault.removed}
    last, removed = min(removals.items(), key=lambda item: item[1].age)
    fate = _fate(removed, None) if project.moves.last_place(last) == last else project.moves.fate(last)
    message = f"Every file that defined `{note.title}` is gone; the last {fate}."
    remedy = "Delete the entry, or name the files that define it now."
    about = tuple(fault.was for fault in dead if fault.was)
    return _finding(note, note.title, removed, None, message=message, remedy=remedy, about=about)


def _lost_matches(project: Project, note: Note) -> RuleFinding | None:
    if project.snapshot.paths.any_covered(compile_globs(note.scope.globs)):
        return None

    def matched(line: History) -> list[str]:
        return [path for pattern in note.scope.globs for path in _matches(line.gone, pattern)]

    moves = _trace(project, note, lambda line: line.last_removal(matched(line)))
    once = matched(moves.history)
    removed = moves.history.last_removal(once)
    if removed is None or all(map(project.snapshot.is_ignored, once[:20])):
        return None
    front_matter = note.document.front_matter
    subject = ", ".join(written_globs(front_matter))
    last = next(path for path in once if moves.history.last_change(path) == removed)
    moved = moves.destination(last)
    return _finding(
        note,
        subject,
        removed,
        moved,
        message=f"`{subject}` matches nothing now. Its last match, `{last}`, {moves.fate(last)}.",
        remedy="Change the globs to where the code is now, or delete the rule.",
        line=next(front_matter.line_of(key) for key in GLOB_KEYS if front_matter.strings(key)),
        about=tuple(once),
    )


def _lost_folder(project: Project, note: Note, folder: str) -> RuleFinding | None:
    inside = project.snapshot.paths.under(folder)
    if not all(_is_leftover(project, path) for path in inside):
        return None

    def emptied(line: History) -> Commit | None:
        gone = line.gone.under(folder)
        # A folder of pages is what its note is about, unless it was a folder of code.
        once = list(filter(is_code, gone))
        if not once and all(project.note_at(path) for path in inside):
            once = [path for path in gone if not is_markdown(path)]
        return line.last_removal(once)

    def emptied_under_note(line: History) -> Commit | None:
        commit = emptied(line)
        return None if commit is None or _was_added_after(line, note, commit) else commit

    if (proof := _line_showing(project, note, emptied_under_note)) is None:
        return None
    line = project.moves.branches.line_to(emptied, proof)
    removed, moves = emptied(line), project.moves.along(line)
    # The folder still holds the note, so `moves.fate` would not take it for gone.
    moved = moves.folder_step(folder, removed) if removed else None
    message = f"The code in `{folder}/` {_fate(removed, moved)}."
    if moved and moved not in project.snapshot.paths:
        message += f" Then `{moved}` {moves.fate(moved)}."
        moved = moves.destination(moved)
    remedy = (
        f"Move the note to `{moved}/`." if moved else "Delete the note, or move it to where the code is now."
    )
    return _finding(note, f"{folder}/", removed, moved, message=message, remedy=remedy, about=(folder,))


def _is_leftover(project: Project, path: str) -> bool:
    name = name_of(path)
    return name in ("README.md", ".gitkeep", ".gitignore", ".keep") or project.note_at(path) is not None


def _was_added_after(line: History, note: Note, commit: Commit) -> bool:
    return line.blob_at(note.path, commit.age + 1) is None and not line.history_problem


def _trace(project: Project, note: Note, removal: Callable[[History], Commit | None]) -> Moves:
    """The moves along the line of commits on which a note's subject was removed."""
    line = project.moves.branches.line_to(removal, _line_showing(project, note, removal))
    return project.moves.along(line)


def _line_showing(
    project: Project, note: Note, removal: Callable[[History], Commit | None]
) -> History | None:
    """The main line if it shows a removal, or else a merged branch that does, on which the note was written."""
    if removal(project.history):
        return project.history

    def added(line: History) -> Commit | None:
        return next((change.commit for change in line.changes_to(note.path) if change.status == "A"), None)

    lines = map(project.moves.branches.line_to, (added, lambda line: line.last_change(note.path)))
    return next((line for line in lines if line is not project.history and removal(line)), None)


def _matches(paths: PathIndex, pattern: str) -> list[str]:
    return paths.matching(pattern) or paths.matching(f"{pattern}/**")


def _fate(removed: Commit | None, moved: str | None) -> str:
    if removed is None:
        return "does not exist"
    return f"moved to `{moved}` in {removed.label}" if moved else f"was deleted in {removed.label}"


def _finding(
    note: Note,
    subject: str,
    removed: Commit | None,
    moved: str | None,
    *,
    message: str,
    remedy: str,
    line: int | None = None,
    about: tuple[str, ...] = (),
) -> RuleFinding:
    return ORPHANED_NOTE.in_note(
        note,
        subject=subject,
        message=message,
        remedy=remedy,
        line=line or note.line,
        evidence=removal_evidence(subject, removed, moved) | (removed.evidence if removed else {}),
        about=about or tuple(filter(None, (subject, moved))),
    )


def removal_evidence(path: str, removed: Commit | None, moved: str | None) -> dict[str, str | None]:
    """A finding's evidence for a path that is gone."""
    return {"commit": (removed.id or None) if removed else None, "was": path, "moved_to": moved}
