"""Instruction files, with the files that they point at or import."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agent_files import AGENT_PATHS, INSTRUCTION_NAMES, TOOL_FOLDERS
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.records import Note, Scope, note_id
from memory_atlas.notes.settings import configured_files
from memory_atlas.repo.paths import join, name_of, parent_of
from memory_atlas.repo.roles import is_markdown
from memory_atlas.text.imports import find_imports, import_path, lone_import

_PLAIN_TEXT = (".txt", ".text", ".rst", ".adoc")
_NAMES = INSTRUCTION_NAMES - {row.path for row in AGENT_PATHS if row.is_advisory}


def home_of(path: str) -> str:
    """The folder that an instruction file applies to. For `.claude/CLAUDE.md`, that is the one above."""
    folder, name = parent_of(path), name_of(path)
    if name.startswith("copilot"):
        return parent_of(folder) if name_of(folder) == ".github" else folder
    # A `.github/AGENTS.md` is about the workflows beside it.
    return parent_of(folder) if name_of(folder) in TOOL_FOLDERS and name_of(folder) != ".github" else folder


def add_instructions(collector: NoteCollector) -> None:
    """Add the files that are named like instructions, or that `[notes]` claims as such."""
    named = [path for name in _NAMES for path in collector.snapshot.paths.named(name)]
    for path in sorted({*named, *collector.claimed(Kind.INSTRUCTIONS)} & collector.snapshot.paths.files):
        if collector.admits(path, Kind.INSTRUCTIONS):
            collector.put(collector.read(path, Kind.INSTRUCTIONS, Scope(folder=home_of(path))))


def add_configured_instructions(collector: NoteCollector) -> None:
    """Add the files that an agent's settings name, and that no format has taken."""
    for path, folder in sorted(set(configured_files(collector.snapshot))):
        has_no_ending = "." not in name_of(path)
        if (has_no_ending or _is_prose(collector, path)) and collector.admits(path, Kind.INSTRUCTIONS):
            note = collector.read(path, Kind.INSTRUCTIONS, Scope(folder=folder))
            collector.put(replace(note, is_markdown=has_no_ending or is_markdown(path)))


def follow_pointers(collector: NoteCollector, notes: Iterable[Note]) -> None:
    """Resolve imports and pointers, and take in the files that they lead to and no format has taken."""
    waiting = deque(sorted(notes, key=lambda note: (note.path.count("/"), note.path)))
    while waiting:
        note = waiting.popleft()
        if note.external:
            continue
        targets = _imported_paths(collector, note) if note.kind is Kind.INSTRUCTIONS else []
        alias_of = note.alias_of or (_pointer_target(note) if note.kind is Kind.INSTRUCTIONS else None)
        for target in filter(None, (alias_of, *targets)):
            is_file = target in collector.snapshot.paths.files
            if is_file and _is_prose(collector, target) and collector.is_free(target):
                added = collector.read(target, note.kind, note.scope)
                added = replace(
                    added,
                    decision=note.decision,
                    is_markdown=is_markdown(target),
                    is_advisory=note.is_advisory,
                )
                collector.put(added)
                waiting.append(added)
        imports = tuple(dict.fromkeys(note_id(path) for path in targets if note_id(path) in collector.notes))
        if imports or alias_of != note.alias_of:
            collector.put(replace(note, alias_of=alias_of, imports=imports))


def _is_prose(collector: NoteCollector, path: str) -> bool:
    """Whether a file may become a note. Otherwise an import could have any file published."""
    return is_markdown(path) or (
        path.lower().endswith(_PLAIN_TEXT) and path not in collector.snapshot.untracked
    )


def _imported_paths(collector: NoteCollector, note: Note) -> list[str]:
    written = (found.written for found in find_imports(note.document) if not found.in_html)
    joined = (join(parent_of(note.path), import_path(text)) for text in written)
    return [target for path in joined if path and (target := collector.snapshot.follow(path))]


def _pointer_target(note: Note) -> str | None:
    path = lone_import(note.document)
    return join(parent_of(note.path), path) if path and not path.startswith(("~", "/")) else None
