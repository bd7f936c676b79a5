"""Notes that do not reach an agent: cut by a cap, hidden by another file, misnamed, or named by nothing."""

import re
from collections.abc import Iterator
from functools import cache

from memory_atlas.agents.claude import CLAUDE
from memory_atlas.agents.codex import CODEX
from memory_atlas.agents.copies import copy_of
from memory_atlas.agents.loading import AGENTS
from memory_atlas.agents.records import Cause, Cut, Skip
from memory_atlas.agents.survey import Survey
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.checks.root_instructions import missing_root_instructions
from memory_atlas.checks.symlinks import BROKEN_SYMLINK, SYMLINK_REMEDY, broken_symlinks, flattened_target
from memory_atlas.core.vocabulary import Category, Kind, Severity, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.agent_files import INSTRUCTION_FOLDERS, INSTRUCTION_NAMES, place_of
from memory_atlas.notes.findings import Move, Rule, RuleFinding, Unchecked
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import inside, name_of, parent_of

TRUNCATED_NOTE = Rule(
    name="truncated-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="Part or all of a note lies past the most that an agent reads.",
)
HIDDEN_NOTE = Rule(
    name="hidden-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="Another file keeps an agent from loading a note.",
)
WRONG_CASE = Rule(
    name="wrong-case",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="An instruction file's name is in the wrong letter case.",
)
UNLOADED_NOTE = Rule(
    name="unloaded-note",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="No agent loads a note, and no other note links to it.",
)
RULES = (TRUNCATED_NOTE, HIDDEN_NOTE, WRONG_CASE, UNLOADED_NOTE, BROKEN_SYMLINK)

_MEMORY_LINES = 200
_MEMORY_BYTES = 25 * 1024
_SHORT_NOTE = 500  # Characters. Such a note that names another is only a signpost.
_COMPLETE_NOTE = 1500  # Characters. A file so long was written to stand alone.
_TOLD_TO_READ = re.compile(
    r"\b(?:read|consult|check)\b[^.\n]{0,40}\b(?:its|their|each|nearest|closest|nested)\b[^.\n]{0,30}AGENTS\.md",
    re.IGNORECASE,
)
_PROPER_PLACES = {"copilot-instructions.md": ".github/copilot-instructions.md"}


def check(project: Project) -> Iterator[RuleFinding | Unchecked]:
    truncated: dict[str | None, RuleFinding] = {}
    for survey in project.loading.surveys:
        for step in survey.steps:
            if finding := _truncation(project, survey.agent, step):
                truncated.setdefault(finding.note, finding)
            if step.fault:
                yield Unchecked((TRUNCATED_NOTE if survey.agent is CODEX else HIDDEN_NOTE).name, step.fault)
        yield from _hidden(project, survey)
        yield from _hidden_by_loops(project, survey)
    yield from truncated.values()
    if CLAUDE in project.loading.in_use:
        yield from _long_memories(project)
    yield from _wrong_cases(project)
    yield from broken_symlinks(project)
    yield from missing_root_instructions(project)
    if project.loading.in_use:
        yield from _unloaded(project)


def _truncation(project: Project, agent: Agent, step: LoadStep) -> RuleFinding | None:
    """The first file that a step cuts or drops, which is the cause of any later ones."""
    files = project.loading.files
    where = f"Started in `{step.cwd}`, " if step.cwd else ""
    remedy = "Shorten it, or move parts into notes that it links to."
    if agent is CODEX:
        remedy = (
            f"Shorten {'it or the files above it' if step.cwd else 'it'}, or raise `project_doc_max_bytes`."
        )
    for load in step.loads:
        if load.cut and (note := files.note(load.real)):
            lost = counted(load.cut.lost_bytes, "byte")
            cap = counted(load.cut.cap, "byte")
            message = f"{where}{agent.title} stops in this line, at its cap of {cap}, and drops {lost}."
            return _truncated(note, agent, load.cut, message, remedy)
    for skip in step.skips:
        if skip.cause is Cause.PAST_CAP and (note := files.note(files.real(skip.path) or "")):
            cut = Cut(0, 1, files.size(note.path).bytes)
            return _truncated(
                note, agent, cut, f"{where}{agent.title} loads none of it. {skip.reason}", remedy
            )
    return None


def _truncated(note: Note, agent: Agent, cut: Cut, message: str, remedy: str) -> RuleFinding:
    evidence = {"agent": agent.name, "lost_bytes": cut.lost_bytes}
    return TRUNCATED_NOTE.in_note(
        note, line=cut.line, subject=note.path, message=message, remedy=remedy, evidence=evidence
    )


def _long_memories(project: Project) -> Iterator[RuleFinding]:
    for path in project.snapshot.paths.named("MEMORY.md"):
        note = project.note_at(path)
        if note is None or note.kind is not Kind.HISTORY or not project.loading.survey(CLAUDE).reaches(path):
            continue
        data = note.text.rstrip().encode("utf-8", "replace")
        kept = b"".join(data[:_MEMORY_BYTES].splitlines(keepends=True)[:_MEMORY_LINES])
        if len(kept) < len(data):
            cut = Cut(len(kept), kept.count(b"\n") + 1, len(data) - len(kept))
            message = "A subagent loads only the first 200 lines or 25 KB of its `MEMORY.md`, which end here."
            yield _truncated(
                note, CLAUDE, cut, message, "Keep it an index, and move detail into files beside it."
            )


def _hidden(project: Project, survey: Survey) -> Iterator[RuleFinding]:
    failed_imports = {skip.path for skip in survey.skips if skip.written}
    for skip in {skip.path: skip for skip in survey.skips if skip.cause is Cause.SHADOWED}.values():
        note = project.note_at(skip.path)
        if note is None or name_of(skip.path) != "AGENTS.md" or skip.path in failed_imports:
            continue
        real = project.resolve_alias(note)
        if (
            not survey.reaches(real.path)
            and real.text.strip()
            and not _is_harmless(project, survey.agent, note, skip)
        ):
            yield _hidden_note(project, survey.agent, note, skip)


def _hidden_by_loops(project: Project, survey: Survey) -> Iterator[RuleFinding]:
    """One finding for each looping symlink that keeps other files from loading."""
    lost: dict[str, list[str]] = {}
    for skip in survey.skips:
        if skip.cause is Cause.BROKEN_LINK and not skip.written and project.loading.files.real(skip.path):
            lost.setdefault(skip.by or "", []).append(skip.path)
    for link, paths in lost.items():
        if note := project.note_at(link):
            yield HIDDEN_NOTE.in_note(
                note,
                subject=link,
                message=f"This symlink loops, so {survey.agent.title} loads no instructions at all when started "
                f"in `{parent_of(link) or '.'}` or below, not even `{paths[0]}`.",
                remedy=SYMLINK_REMEDY,
                evidence={"agent": survey.agent.name, "hidden_by": link, "hidden": paths},
            )


def _is_harmless(project: Project, agent: Agent, note: Note, skip: Skip) -> bool:
    """Whether hiding the note loses nothing, or another rule reports the cause."""
    folder = parent_of(note.path)
    if agent is CODEX:
        return False
    hider, text = project.note_at(skip.by or ""), project.resolve_alias(note).text
    if hider and project.resolve_alias(hider).problem:  # What it imports is not known.
        return True
    if hider and flattened_target(project.snapshot, hider.path):
        return True
    copy = copy_of(project.loading.files, hider) if hider else None
    is_signpost = len(text) < _SHORT_NOTE and "CLAUDE.md" in text and parent_of(skip.by or "") == folder
    # An ignored pointer is one that a script makes in each clone.
    is_generated = project.snapshot.is_ignored(inside(folder, "CLAUDE.md"))
    return is_signpost or is_generated or (copy is not None and copy.original is project.resolve_alias(note))


def _hidden_note(project: Project, agent: Agent, note: Note, skip: Skip) -> RuleFinding:
    hider = project.note_at(skip.by or "")
    pointer = inside(parent_of(note.path), "CLAUDE.md")
    if agent is CODEX:
        remedy = f"Merge the two files, or delete `{skip.by}`."
    elif pointer in project.snapshot.paths:
        remedy = f"Add the line `@AGENTS.md` to `{pointer}`."
    else:
        remedy = f"Add `{pointer}` with the one line `@AGENTS.md`."
    # An agent that is told of the file may well open it.
    is_named = hider is not None and _tells_of_note(project, project.resolve_alias(hider), note, skip)
    # In a folder with no code, it may be a file that the project ships to its users.
    has_no_code = "/" in note.path and not project.sources.under(parent_of(note.path))
    # A team may keep one complete file for each agent.
    is_parallel = (
        agent is not CODEX
        and hider is not None
        and hider.scope.folder == note.scope.folder
        and len(project.resolve_alias(hider).text) >= _COMPLETE_NOTE
    )
    return HIDDEN_NOTE.in_note(
        note,
        subject=skip.by or "",
        severity=Severity.HINT if is_named or has_no_code or is_parallel else Severity.WARNING,
        message=f"{agent.title} does not load it. {skip.reason}"
        + (" That file names it, which leaves it to the agent to open." if is_named else ""),
        remedy=remedy,
        evidence={"agent": agent.name, "hidden_by": skip.by},
    )


def _tells_of_note(project: Project, hider: Note, note: Note, skip: Skip) -> bool:
    """Whether the hiding file names the note, or tells agents to read each folder's `AGENTS.md`."""
    if parent_of(skip.by or "") == parent_of(note.path):
        return "AGENTS.md" in hider.text
    texts = (each.text for each in (hider, *(project.notes[key] for key in hider.imports)))
    return any(note.path in text or _TOLD_TO_READ.search(text) for text in texts)


def _wrong_cases(project: Project) -> Iterator[RuleFinding]:
    loading = project.loading
    for meant, path in loading.files.miscased.items():
        name = name_of(meant)
        # The file is itself the sign that its agent is in use.
        readers = loading.in_use if project.config.agents is not None else AGENTS.values()
        is_read = any(sign.endswith(name) or name == "AGENTS.md" for agent in readers for sign in agent.signs)
        note = project.note_at(path)
        if not is_read or path in project.config.exclude or (note and note.kind is not Kind.LINKED):
            continue
        is_sure = parent_of(path) in ("", *INSTRUCTION_FOLDERS) or name_of(path).startswith(name[:5])
        yield WRONG_CASE.at_path(
            path,
            note=note.id if note else None,
            subject=name_of(path),
            severity=Severity.WARNING if is_sure else Severity.HINT,
            message=f"Agents look for `{name}`, and may miss `{name_of(path)}` where case counts, as on Linux.",
            remedy=f"Rename it to `{name}` with `git mv`.",
            fix=Move(meant),
        )


def _unloaded(project: Project) -> Iterator[RuleFinding]:
    loading = project.loading
    unloaded = [
        note
        for note in project.notes.values()
        if note.kind in (Kind.INSTRUCTIONS, Kind.OVERVIEW, Kind.ENTITY_CATALOG)
        and not (note.in_memory_root or note.problem or note.alias_of or _is_for_another_tool(note))
        and not any(note.path in survey.standings for survey in loading.surveys)
        and not project.graph.backlinks(note)
    ]
    # A rule such as "read the overview.md of each folder" links to all of them.
    instructions = [note.text for note in project.notes.values() if note.kind is Kind.INSTRUCTIONS]
    is_mentioned = cache(lambda name: any(name in text for text in instructions))
    for note in unloaded:
        name, folder = name_of(note.path), parent_of(note.path)
        if note.kind is not Kind.INSTRUCTIONS:
            if not is_mentioned(name) and not project.graph.citing(folder or note.path):
                remedy = "Link to it from the nearest instruction file."
                yield _unloaded_note(note, remedy, Severity.HINT)
        elif name in INSTRUCTION_NAMES and not loading.files.is_in_skill(folder):
            agents = AGENTS.values() if project.config.agents is None else ()
            if not any(note.path in loading.survey(agent).standings for agent in agents):
                place = _PROPER_PLACES.get(name, inside(note.scope.folder or "", name))
                advice = "Import it from" if place in project.snapshot.paths else "Move it to"
                remedy = f"{advice} `{place}`." if place != note.path else "Import it, or delete it."
                yield _unloaded_note(note, remedy, Severity.WARNING)


def _is_for_another_tool(note: Note) -> bool:
    """Whether a note lies where a generator, or an agent that has no model here, reads it."""
    place = place_of(note.path)
    return place is not None and place.row.is_advisory


def _unloaded_note(note: Note, remedy: str, severity: Severity) -> RuleFinding:
    message = "No agent loads it, and no other note links to it."
    return UNLOADED_NOTE.in_note(note, subject=note.path, message=message, remedy=remedy, severity=severity)
