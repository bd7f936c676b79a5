"""Codex CLI: one file from each folder between the root and the start, within one budget of bytes."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from memory_atlas.agents.files import AgentFiles, remembered, way_to
from memory_atlas.agents.records import Cause
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.notes.settings import (
    CAP_KEY,
    CODEX_NAMES,
    CODEX_SETTINGS,
    FALLBACK_KEY,
    codex_names,
    codex_settings,
)
from memory_atlas.repo.paths import inside, parent_of

DEFAULT_CAP = 32_768

# Rust's white space, which lacks the four separators that Python counts.
_NOT_BLANK = re.compile(r"[\S\x1c-\x1f]")


class _Settings(NamedTuple):
    cap: int = DEFAULT_CAP
    names: tuple[str, ...] = CODEX_NAMES
    source: str | None = None
    is_broken: bool = False


def _launch(step: LoadStep) -> None:
    files, way = step.files, way_to(step.cwd)
    top = max(at for at, folder in enumerate(way) if files.is_repository(folder))
    settings = _settings(files, step.cwd)
    if settings.is_broken:
        step.fault = files.settings_fault(settings.source or "", "is not valid, so Codex does not start")
        return
    if settings.source:
        step.remarks.append(f"`{settings.source}` applies only where the project is recorded as trusted.")
    for path in filter(files.real, (inside(folder, "AGENTS.md") for folder in way[:top])):
        step.skip(path, Cause.EXCLUDED, f"`{way[top]}` is a repository of its own.", by=f"{way[top]}/.git")
    chosen = [pick for folder in way[top:] if (pick := _choose(step, folder, settings.names))]
    if loop := next(filter(files.is_looping, chosen), None):
        for path in chosen:
            step.skip(
                path, Cause.BROKEN_LINK, f"The symlink `{loop}` loops, which drops every file.", by=loop
            )
    else:
        _spend(step, chosen, settings.cap)


def _choose(step: LoadStep, folder: str, names: tuple[str, ...]) -> str | None:
    """The one file that a folder gives. The choice is made by name, before anything is read."""
    files = step.files
    paths = [inside(folder, name) for name in names]
    present = [path for path in paths if step.find(path) or files.is_looping(path) or files.leads_out(path)]
    for path in filter(files.real, present[1:]):
        step.skip(path, Cause.SHADOWED, f"Codex reads `{present[0]}` in its place.", by=present[0])
    return present[0] if present else None


def _spend(step: LoadStep, chosen: list[str], cap: int) -> None:
    remaining = cap
    for path in chosen:
        if not (real := step.files.real(path)):
            continue
        data = step.files.data(real)
        if not cap:
            step.skip(path, Cause.EXCLUDED, f"`{CAP_KEY}` is 0.")
        elif data is None or _has_text(data[:remaining]):
            step.load_start(path, real, kept=remaining, cap=cap)
            remaining -= min(remaining, len(data or b""))
        elif remaining < cap and _has_text(data):
            reason = f"The files above it use up the {cap:,} bytes that Codex reads."
            step.skip(path, Cause.PAST_CAP, reason, by=step.loads[-1].path)
        else:
            step.skip(path, Cause.BLANK, "It is blank.")


def _has_text(data: bytes) -> bool:
    return bool(_NOT_BLANK.search(data.decode("utf-8", "replace")))


def _enter(step: LoadStep, folder: str) -> None:
    paths = (inside(folder, name) for name in _settings(step.files, folder).names)
    if path := next(filter(step.files.real, paths), None):
        step.skip(path, Cause.BELOW_START, f"Codex loads it only when started in `{folder}` or below.")


@remembered
def _settings(files: AgentFiles, cwd: str) -> _Settings:
    """The project's settings, of which those nearer the start win."""
    settings = _Settings()
    for folder in way_to(cwd):
        if files.is_repository(folder):
            settings = _Settings()
        path = inside(folder, CODEX_SETTINGS)
        table = _table(files, path)
        if table is None:
            return _Settings(source=path, is_broken=True)
        if CAP_KEY in table:
            settings = settings._replace(cap=table[CAP_KEY], source=path)
        if FALLBACK_KEY in table:
            settings = settings._replace(names=codex_names(table), source=path)
    return settings


@remembered
def _table(files: AgentFiles, path: str) -> Mapping[str, Any] | None:
    if not files.real(path):
        return {}
    return None if files.is_lacking(path) else codex_settings(files.snapshot.text(path) or "")


def _names(files: AgentFiles) -> list[str]:
    homes = (parent_of(parent_of(path)) for path in files.snapshot.paths.ending_in(CODEX_SETTINGS))
    return [name for home in homes for name in _settings(files, home).names]


CODEX = Agent(
    name="codex",
    title="Codex",
    version="Codex CLI 0.177.3",
    is_ordered=True,
    signs=(".codex", *CODEX_NAMES),
    launch=_launch,
    enter=_enter,
    names=_names,
)
