"""A tool's own file that repeats the `AGENTS.md` beside it."""

from typing import NamedTuple

from memory_atlas.agents.files import AgentFiles, remembered
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agent_files import INSTRUCTION_NAMES
from memory_atlas.notes.instructions import home_of
from memory_atlas.notes.records import Note
from memory_atlas.notes.rules import rule_home
from memory_atlas.repo.paths import inside, name_of

_TOOL_NAMES = {name for name in INSTRUCTION_NAMES if not name.startswith("AGENTS.")}
_LEAST_SHARED_LINES = 3
_LEAST_SHARE = 0.5


class Copy(NamedTuple):
    """The lines that a copy shares with its original, and those that differ, ignoring order and spacing."""

    original: Note
    shared: int
    only_here: list[int]
    only_there: list[int]


@remembered
def copy_of(files: AgentFiles, note: Note) -> Copy | None:
    """How a note repeats the `AGENTS.md` beside it, or None if it is no copy."""
    if note.alias_of or not (note.kind is Kind.RULE or name_of(note.path) in _TOOL_NAMES):
        return None
    home = rule_home(note.path) if note.kind is Kind.RULE else home_of(note.path)
    original = files.note(files.real(inside(home, "AGENTS.md")) or "")
    if original is None or original is note:
        return None
    here, there = _lines(files, note), _lines(files, original)
    shared = len(here.keys() & there.keys())
    # A rule that repeats a small part of `AGENTS.md` is no copy of it.
    whole = len(there) if note.kind is Kind.RULE else min(len(here), len(there))
    if not shared or (
        here.keys() != there.keys() and shared < max(_LEAST_SHARED_LINES, _LEAST_SHARE * whole)
    ):
        return None
    return Copy(
        original,
        shared,
        only_here=[number for line, number in here.items() if line not in there],
        only_there=[number for line, number in there.items() if line not in here],
    )


@remembered
def _lines(files: AgentFiles, note: Note) -> dict[str, int]:
    """The lines that say something, each with its first number. Titles and imports differ by nature."""
    document = note.document
    start = document.front_matter.end
    found: dict[str, int] = {}
    for number, line in enumerate(document.text[start:].split("\n"), document.position(start)[0]):
        if not line.startswith(("#", "```", "@", "<!--")) and any(map(str.isalnum, line)):
            found.setdefault(" ".join(line.split()), number)
    return found
