"""Hooks and MCP servers in an agent's settings whose script is gone."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from memory_atlas.claims.commands.shell import split_steps
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.settings import codex_settings, json_settings
from memory_atlas.repo.paths import extension_of, join, name_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, foreign_role, is_built, words
from memory_atlas.repo.snapshot import Snapshot

DEAD_HOOK = Rule(
    name="dead-hook",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="An agent's hook or MCP server runs a script that is not in the repository.",
)
RULES = (DEAD_HOOK,)

_SETTINGS_FILES = (
    ".claude/settings.json",
    ".mcp.json",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".vscode/mcp.json",
)
_COPILOT_HOOKS = ".github/hooks"
_SECTIONS = {
    "hooks": "hook",
    "statusLine": "status line",
    "mcpServers": "MCP server",
    "mcp_servers": "MCP server",
    "servers": "MCP server",
}
_COMMAND_KEYS = ("command", "bash", "powershell")
_ROOT = "@ROOT@"
_PROJECT_FOLDER = re.compile(
    r"\$(?:env:)?(?:CLAUDE|GEMINI|CURSOR)_PROJECT_DIR\b|\$\{(?:CLAUDE|GEMINI|CURSOR)_PROJECT_DIR(?::-[^}]{0,40})?\}"
    r"|\$\{workspaceFolder\}|\$\(git rev-parse --show-toplevel\)"
)
_INTERPRETERS = words(
    "bash sh zsh node python python3 ruby perl php pwsh powershell tsx ts-node bun deno uv npx exec"
)
_TAKE_A_VALUE = words(
    "--with --python --project --package -p --env-file --require -r --import --loader -ExecutionPolicy"
)
_TESTS_FOR_A_FILE = re.compile(r"(?:\[|\btest) (?:! )?-[efrsx] |Test-Path")
_PLAIN_PATH = re.compile(r"[\w.][\w. /-]*")


class _Entry(NamedTuple):
    """One command in a settings file."""

    noun: str
    command: str
    folder: str
    """Its `cwd`."""


def check(project: Project) -> Iterator[RuleFinding]:
    for path, home in _settings_files(project.snapshot):
        if path in project.config.exclude:
            continue
        text = project.snapshot.text(path) or ""
        settings = (codex_settings if path.endswith(".toml") else json_settings)(text) or {}
        found = {}
        for entry in _entries(settings):
            for folder, script in _scripts(entry):
                # Cursor has run hooks from the folder of their file, as well as from the project's.
                bases = (home,) if folder.startswith(_ROOT) else (home, parent_of(path))
                relative = f"{folder.removeprefix(_ROOT)}/{script}".lstrip("/")
                places = [join(base, relative) for base in bases]
                if finding := _finding(project, path, text, entry.noun, script, places):
                    found[script] = finding
        yield from found.values()


def _settings_files(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Each file, with the folder of the project that it is for."""
    copilot = (path for path in snapshot.paths.under(_COPILOT_HOOKS) if parent_of(path) == _COPILOT_HOOKS)
    for name in (*_SETTINGS_FILES, *(path for path in copilot if path.endswith(".json"))):
        for path in snapshot.paths.ending_in(name):
            home = path.removesuffix(name).rstrip("/")
            if not foreign_role(home) and path not in snapshot.symlinks:
                yield path, home


def _entries(settings: Mapping[str, Any]) -> Iterator[_Entry]:
    """The agents nest their commands differently, so every table in a section is looked at."""
    waiting = [(noun, settings.get(key)) for key, noun in _SECTIONS.items()]
    while waiting:
        noun, value = waiting.pop()
        if isinstance(value, list):
            waiting += ((noun, item) for item in value)
        elif isinstance(value, dict) and value.get("enabled") is not False and not value.get("disabled"):
            waiting += ((noun, item) for key, item in value.items() if key != "env")
            arguments = value["args"] if isinstance(value.get("args"), list) else []
            for command in (value[key] for key in _COMMAND_KEYS if isinstance(value.get(key), str)):
                line = " ".join([command, *(f'"{argument}"' for argument in arguments)])
                yield _Entry(noun, line, str(value.get("cwd", "")))


def _scripts(entry: _Entry) -> Iterator[tuple[str, str]]:
    """The files that a command runs, each with the folder that it counts from."""
    if _TESTS_FOR_A_FILE.search(entry.command):
        return
    for step in split_steps(_PROJECT_FOLDER.sub(_ROOT, entry.command)):
        program, *arguments = (word.text.replace('"', "").replace("\\", "/") for word in step.words)
        folder = step.folder.replace('"', "") or _PROJECT_FOLDER.sub(_ROOT, entry.folder)
        if name_of(program) in _INTERPRETERS:
            if not words("--directory --cwd -c -e -m").isdisjoint(arguments):
                continue
            program = _script_among(arguments)
        elif "/" not in program:
            continue
        if program.startswith(f"{_ROOT}/"):
            folder, program = _ROOT, program.removeprefix(f"{_ROOT}/")
        if _PLAIN_PATH.fullmatch(program) and (
            not folder or folder.startswith(_ROOT) or _PLAIN_PATH.fullmatch(folder)
        ):
            yield folder, program


def _script_among(arguments: list[str]) -> str:
    """The file that an interpreter runs. It is none in `npx prettier a.ts`, where the file is a tool's input."""
    for before, word in pairwise(["", *arguments]):
        if not (word.startswith("-") or before in _TAKE_A_VALUE or word == "run" or word in _INTERPRETERS):
            return word if extension_of(word) in CODE_EXTENSIONS else ""
    return ""


def _finding(
    project: Project, path: str, text: str, noun: str, script: str, places: list[str | None]
) -> RuleFinding | None:
    snapshot, paths = project.snapshot, [place for place in places if place]
    if len(paths) < len(places) or any(
        snapshot.follow(place) or is_built(place) or snapshot.is_unlisted(place) for place in paths
    ):
        return None
    was = next((place for place in paths if place in project.history.gone.files), None)
    removal = project.history.removal(was) if was else None
    if not removal and (noun != "hook" or "/" not in paths[0]):
        return None  # A server is often built or installed first.
    moved = project.moves.destination(was) if was else None
    fate = f"was removed in {removal.label}" if removal else "is not in the repository"
    if was and project.moves.last_place(was) != was:
        fate = project.moves.fate(was)
    at = text.find(script)
    return DEAD_HOOK.at_path(
        path,
        subject=script,
        line=text.count("\n", 0, at) + 1 if at >= 0 else None,
        message=f"The {noun} runs `{script}`, which {fate}.",
        remedy=f"Point it at `{moved}`." if moved else f"Commit the script, or delete the {noun}.",
        evidence={"script": was or paths[0], **(removal.evidence if removal else {})},
        about=(was or paths[0],),
        is_proven=removal is not None,
    )
