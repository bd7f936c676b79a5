"""The settings with which a repository tells Codex and Gemini CLI to read further files as instructions."""

from collections.abc import Iterator, Mapping
from typing import Any

from memory_atlas.core.structured import read_toml
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.repo.paths import folders_above, is_within, join
from memory_atlas.repo.roles import foreign_role
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text import jsonc

(CODEX_SETTINGS,) = agent_paths(Role.SETTINGS, "codex")
CODEX_NAMES = agent_paths(Role.INSTRUCTIONS, "codex")
CAP_KEY = "project_doc_max_bytes"
FALLBACK_KEY = "project_doc_fallback_filenames"
(GEMINI_SETTINGS,) = agent_paths(Role.SETTINGS, "gemini")


def json_settings(text: str) -> Mapping[str, Any] | None:
    """A JSON object, in which comments are allowed, or None if it is broken."""
    try:
        value = jsonc.read(text, trailing_commas=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def codex_settings(text: str) -> Mapping[str, Any] | None:
    """The table, or None if Codex would refuse it."""
    try:
        table = read_toml(text)
    except ValueError:
        return None
    cap, names = table.get(CAP_KEY, 0), table.get(FALLBACK_KEY, [])
    are_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return table if are_names and type(cap) is int and cap >= 0 else None


def codex_names(table: Mapping[str, Any]) -> tuple[str, ...]:
    """The names that Codex tries in a folder, in order."""
    names = (name.strip() for name in table.get(FALLBACK_KEY, ()) if name.strip() and "/" not in name)
    return tuple(dict.fromkeys((*CODEX_NAMES, *names)))


def gemini_context(settings: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """The `context` table of Gemini CLI's settings, or an empty one."""
    context = (settings or {}).get("context")
    return context if isinstance(context, dict) else {}


def gemini_names(context: Mapping[str, Any]) -> list[str]:
    """The names that Gemini CLI reads in each folder, in order."""
    value = context.get("fileName")
    names = (
        name.strip() for name in (value if isinstance(value, list) else [value]) if isinstance(name, str)
    )
    return list(dict.fromkeys((*filter(None, names), *agent_paths(Role.INSTRUCTIONS, "gemini"))))


def configured_files(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Each file that the settings have an agent read, with the folder that it applies to."""
    for home, text in _settings_files(snapshot, GEMINI_SETTINGS):
        for name in gemini_names(gemini_context(json_settings(text))):
            yield from _files_named(snapshot, name, home)
    for home, text in _settings_files(snapshot, CODEX_SETTINGS):
        chosen: set[str] = set()  # Codex reads one file in each folder.
        for name in codex_names(codex_settings(text) or {}):
            for path, folder in _files_named(snapshot, name, home):
                if folder not in chosen:
                    chosen.add(folder)
                    yield path, folder


def _settings_files(snapshot: Snapshot, name: str) -> Iterator[tuple[str, str]]:
    # `named` also finds a tool's folder that is a symlink.
    folder = name.partition("/")[0]
    for home in (path.removesuffix(folder).rstrip("/") for path in snapshot.paths.named(folder)):
        if not foreign_role(home) and (text := snapshot.text(join(home, name) or "")):
            yield home, text


def _files_named(snapshot: Snapshot, name: str, home: str) -> Iterator[tuple[str, str]]:
    """The files of that name, with their folders, below or above the folder that has the settings."""
    name = join("", name) or ""
    for path in snapshot.paths.ending_in(name) if name else ():
        folder = path.removesuffix(name).rstrip("/")
        if path in snapshot.paths.files and (is_within(folder, home) or folder in folders_above(home)):
            yield path, folder
