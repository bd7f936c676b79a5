"""Gemini CLI: `GEMINI.md` and the configured names in every folder on the way, with imports in place."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from memory_atlas.agents.files import AgentFiles, remembered, way_to
from memory_atlas.agents.imports import ImportMention, Syntax, expand
from memory_atlas.agents.records import Cause
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.notes.settings import GEMINI_SETTINGS, gemini_context, gemini_names
from memory_atlas.repo.paths import inside, join

_IMPORT = re.compile(r"(?<![^ \t\n])@([A-Za-z./][^ \t\n]*)")
# Backticks pair up across the whole file, with no regard for Markdown's blocks.
_CODE = re.compile(r"(`{1,8}).*?\1", re.DOTALL)


def _launch(step: LoadStep) -> None:
    files, way = step.files, way_to(step.cwd)
    settings = inside(step.cwd, GEMINI_SETTINGS)
    if files.settings(settings) is None:
        step.fault = files.settings_fault(
            settings, "is not valid JSON, so the names that it adds are unknown"
        )
    if "memoryBoundaryMarkers" in _context(files, step.cwd):
        step.remarks.append("`context.memoryBoundaryMarkers` is set, so where the search stops is unknown.")
    top = max(at for at, folder in enumerate(way) if files.is_repository(folder))
    paths = {path for folder in way[top:] for path in _candidates(step, folder)}
    # JavaScript sorts by UTF-16 code unit, so `App/GEMINI.md` comes before the root's own.
    for path in sorted(paths, key=lambda path: path.encode("utf-16-be", "surrogatepass")):
        _read(step, path)


def _enter(step: LoadStep, folder: str) -> None:
    for path in _candidates(step, folder):
        _read(step, path)


def _candidates(step: LoadStep, folder: str) -> list[str]:
    return [path for name in _names(step.files, step.cwd) if (path := join(folder, name))]


def _read(step: LoadStep, path: str) -> None:
    real = step.find(path)
    if not real or step.is_repeat(path, ("gemini", real)):
        return
    if step.files.is_blank(real):
        step.skip(path, Cause.BLANK, "It is blank.")
        return
    step.marks["gemini", real] = path
    is_flat = _context(step.files, step.cwd).get("importFormat") == "flat"
    expand(step, step.load(path, real), _FLAT if is_flat else _TREE)


def _context(files: AgentFiles, cwd: str) -> Mapping[str, Any]:
    return gemini_context(files.settings(inside(cwd, GEMINI_SETTINGS)))


@remembered
def _names(files: AgentFiles, cwd: str = "") -> list[str]:
    return gemini_names(_context(files, cwd))


@remembered
def _mentions(files: AgentFiles, real: str) -> list[ImportMention]:
    text = files.document(real).text
    matches = list(_IMPORT.finditer(text)) if "@" in text else []
    edges = [edge for code in _CODE.finditer(text) for edge in code.span()] if matches else []
    return [
        ImportMention(match[1], match.start(1))
        for match in matches
        if bisect_right(edges, match.start()) % 2 == 0
    ]


_TREE = Syntax(find=_mentions, max_hops=5, is_literal=True, repeats=True)
_FLAT = replace(_TREE, repeats=False)

GEMINI = Agent(
    name="gemini",
    title="Gemini CLI",
    version="Gemini CLI 0.72.0",
    is_ordered=True,
    signs=(GEMINI_SETTINGS, ".geminiignore", "GEMINI.md"),
    launch=_launch,
    enter=_enter,
    names=_names,
    finds_grouped_skills=False,
)
