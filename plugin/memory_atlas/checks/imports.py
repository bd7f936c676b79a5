"""Imports that load nothing. One whose target was removed is reported as a dead reference instead."""

from collections.abc import Iterator
from functools import lru_cache

from memory_atlas.agents.gemini import GEMINI
from memory_atlas.agents.imports import names_a_file
from memory_atlas.agents.records import Cause, Skip
from memory_atlas.agents.survey import Survey
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding, suggest
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of, relative_to

BROKEN_IMPORT = Rule(
    name="broken-import",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="An `@path` import leads nowhere, loops, lies too deep or is lost to punctuation.",
)
RULES = (BROKEN_IMPORT,)

_REMEDIES = {
    Cause.MISSING: "Correct the path, which counts from this file's folder, or put it in backticks.",
    Cause.PUNCTUATION: "Put the import on a line of its own, with nothing around it.",
    Cause.CYCLE: "Remove one import of the loop.",
    Cause.TOO_DEEP: "Import it from a file nearer the top.",
    Cause.BROKEN_LINK: "Commit the file in place of the symlink, or correct the symlink.",
    Cause.WRONG_TYPE: "Move the text into a `.md` file, and import that.",
    Cause.OUTSIDE: "Copy the file into the repository.",
}


def check(project: Project) -> Iterator[RuleFinding]:
    found: dict[tuple[str, int | None], RuleFinding] = {}
    for survey in project.loading.surveys:
        for skip in (skip for skip in survey.skips if skip.written):
            note = project.note_at(skip.by or "")
            if note and (note.id, skip.offset) not in found and _is_at_fault(project, survey, note, skip):
                found[note.id, skip.offset] = _finding(project, survey, note, skip)
    yield from found.values()


def _is_at_fault(project: Project, survey: Survey, note: Note, skip: Skip) -> bool:
    if skip.cause in (Cause.MISSING, Cause.BROKEN_LINK):
        snapshot = project.snapshot
        is_elsewhere = skip.path in snapshot.untracked or snapshot.is_in_submodule(skip.path)
        # A lone import that dangles makes its note an orphan.
        return not (is_elsewhere or note.alias_of or skip.offset in _dead_offsets(project, note))
    if skip.cause is Cause.OUTSIDE:
        return survey.agent is GEMINI and skip.written.startswith("../") and skip.path == skip.written
    if skip.cause is Cause.TOO_DEEP:
        return not survey.reaches(skip.path)
    return skip.cause in _REMEDIES


@lru_cache(maxsize=1)  # A note's imports come one after another.
def _dead_offsets(project: Project, note: Note) -> set[int]:
    dead = (found for found in project.references.get(note.id, ()) if found.fault and found.fault.removed)
    return {offset for reference in dead for offset in (reference.start, reference.start + 1)}


def _finding(project: Project, survey: Survey, note: Note, skip: Skip) -> RuleFinding:
    agent, remedy, suggestion = survey.agent, _REMEDIES[skip.cause], None
    is_sure = True
    message = f"{agent.program} cannot import `@{skip.written}`. {skip.reason}"
    if skip.cause is Cause.CYCLE:
        message = f"`@{skip.written}` closes a loop of imports."
    elif skip.cause is Cause.MISSING and project.loading.files.real(skip.written):
        suggestion = relative_to(skip.written, parent_of(note.path))
        remedy = f"Write `@{suggestion}`: the path counts from this file's folder."
    elif skip.cause is Cause.MISSING and not names_a_file(skip.written):
        is_sure = False
        message = f"{agent.title} takes `@{skip.written}` for an import, and puts an error in its place."
        remedy = "Put it in backticks."
    return BROKEN_IMPORT.in_note(
        note,
        skip.offset,
        subject=skip.written,
        severity=Severity.WARNING if is_sure else Severity.HINT,
        message=message,
        remedy=remedy,
        fix=suggest(suggestion),
        evidence={"agent": agent.name, "cause": skip.cause.value},
    )
