"""What to tell one agent about any file, kept in the cache until a note or the commit changes.

Looking a file up imports nothing of the engine, and costs one `git status`.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, TypedDict

from memory_atlas.answers.stamps import GONE, file_stamp, shared_config_stamp
from memory_atlas.core import cache
from memory_atlas.core.globs import Glob
from memory_atlas.repo.git import Git, from_git, on_disk
from memory_atlas.repo.paths import extension_of, folders_above
from memory_atlas.repo.roles import is_code, is_markdown

_NOTE_EXTENSIONS = (".rst", ".adoc", ".txt")
_SETTINGS_EXTENSION = ".toml"  # `pyproject.toml` may hold the settings, and `extends` may name any other.
_PERSONAL_FILE = "CLAUDE.local.md"  # Git ignores it, and it changes what Claude Code loads.


class StoredNote(TypedDict):
    """A note, or a part of one, as the agent is told it."""

    id: str
    part: str
    """Tells apart what may be told of one note: its lines and corrections."""
    is_whole: bool
    rank: list[int]
    text: str


class StoredIndex(TypedDict):
    notes: list[StoredNote]
    by_place: dict[str, list[int]]
    """For a file or folder, the notes for all in it that has no nearer entry."""
    by_glob: dict[str, list[int]]
    rests_on: dict[str, list[str]]
    """By a note's id, the paths on which its state depends."""
    notices: list[str]
    memory: str | None
    """The folder of external memory."""
    note_folders: list[str]
    """Folders in which any file may be a note or its settings."""


class TreeState(NamedTuple):
    """A working tree's commit, and a stamp for each file that differs from it."""

    commit: str | None
    changes: dict[str, str]

    @classmethod
    def of(cls, git: Git) -> "TreeState":
        options = ("--porcelain=v1", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
        paths = [row[3:] for row in from_git(git.run("status", "-z", *options)).split("\0")[:-1]]
        stamps = {path: file_stamp(on_disk(git.root, path)) for path in (*paths, _PERSONAL_FILE)}
        return cls(git.commit_id("HEAD"), stamps)

    def changed_since(self, earlier: "TreeState") -> set[str]:
        return {path for path, _ in self.changes.items() ^ earlier.changes.items()}


class HookIndex:
    """The index for an agent that started in `cwd`. Making one scans if the stored one is out of date."""

    def __init__(self, git: Git, agent: str, cwd: str, memory: Path | None) -> None:
        today = datetime.now(UTC).date().isoformat()
        key = ("hook", str(git.root), agent, cwd, str(memory), today, shared_config_stamp())
        now = TreeState.of(git)  # Taken first, so that an edit made during the scan counts as later.
        stored = json.loads(cache.load(*key) or "{}")
        if not stored or not _is_fresh(stored["index"], now, TreeState(*stored["tree"]), stored["memory"]):
            from memory_atlas.answers.hook.building import build_index

            index = build_index(git.root, agent, cwd, memory)
            stored = {"index": index, "tree": now, "memory": _memory_state(index)}
            cache.store(*key, data=json.dumps(stored).encode())
        self._index: StoredIndex = stored["index"]
        self._changed = now.changed_since(TreeState(*stored["tree"]))
        self.notices = self._index["notices"]

    def notes_for(self, paths: Iterable[str]) -> list[StoredNote]:
        """What to tell about some files, nearest first. They need not have existed at the scan."""
        by_place, numbers = self._index["by_place"], []
        for path in paths:
            numbers += next(by_place[place] for place in (path, *folders_above(path)) if place in by_place)
            numbers += _matching(self._index["by_glob"], path)
        notes = (self._index["notes"][number] for number in dict.fromkeys(numbers))
        return sorted(notes, key=lambda note: note["rank"])

    def changed_under(self, note: StoredNote) -> list[str]:
        """The files that a note's state rests on, and that were edited after the scan."""
        places = set(self._index["rests_on"][note["id"]])
        return sorted(path for path in self._changed if not places.isdisjoint((path, *folders_above(path))))


def _matching(by_glob: Mapping[str, list[int]], path: str) -> list[int]:
    return [
        number for pattern, numbers in by_glob.items() if Glob(pattern).covers(path) for number in numbers
    ]


def _is_fresh(index: StoredIndex, now: TreeState, then: TreeState, memory: str) -> bool:
    """Whether nothing has happened since the scan but edits and additions to the code."""
    if now.commit != then.commit or _memory_state(index) != memory:
        return False
    return not any(
        GONE in (now.changes.get(path), then.changes.get(path)) or _may_be_note(index, path)
        for path in now.changed_since(then)
    )


def _may_be_note(index: StoredIndex, path: str) -> bool:
    """Whether a file may be a note, a pin, a verdict or anyone's settings."""
    return (
        is_markdown(path)
        or extension_of(path) in _NOTE_EXTENSIONS
        or extension_of(path) == _SETTINGS_EXTENSION
        or ("/." in f"/{path}" and not is_code(path))
        or any(folder in index["note_folders"] for folder in folders_above(path))
    )


def _memory_state(index: StoredIndex) -> str:
    folder = index["memory"]
    return json.dumps(TreeState.of(Git(Path(folder)))) if folder and Path(folder).is_dir() else ""
