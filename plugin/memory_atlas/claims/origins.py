"""Dating a claim: the commit that first put its text in the note.

Blame would date the line's last edit, which a reflow resets, and it follows each user's settings. This reads
the note's earlier versions instead, and follows the text where it came from another file.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from memory_atlas.notes.collector import MAX_NOTE_BYTES
from memory_atlas.notes.records import Note
from memory_atlas.repo.branches import Branch
from memory_atlas.repo.history import Change, Commit, History
from memory_atlas.repo.moves import Moves
from memory_atlas.repo.paths import name_of, parent_of
from memory_atlas.repo.roles import is_markdown
from memory_atlas.text.decoding import decode
from memory_atlas.text.markdown import as_read

LACKS_VERSIONS = "This clone lacks earlier versions of some files. Clone it again, with no `--filter`."
_MAX_HOPS = 10
_MAX_SOURCES = 40
_MAX_LINE = 1000
_JOINS_BEFORE = re.compile(r"[A-Za-z0-9/]")
_JOINS_AFTER = re.compile(r"[_./-]?[A-Za-z0-9]")


class MissingVersionError(Exception):
    """This clone lacks a file's content. The message gives the remedy."""


class Origin(NamedTuple):
    """The commit since which a note has held some text."""

    commit: Commit
    is_reworded: bool
    """Whether the text's line has changed since."""
    is_exact: bool = True
    """False where the clone lacks earlier versions of the note, so that the text may be older."""


class TextHistory:
    """The earlier versions of files."""

    def __init__(self, history: History) -> None:
        self.data = lru_cache(maxsize=256)(self._read_data)
        """A version's bytes. Raises `MissingVersionError` where the clone lacks it."""
        self.text = lru_cache(maxsize=2048)(self._read_text)
        self._by_home = cache(lambda: _notes_by_home(history))
        self._near = cache(self._list_near)
        self._follow(Moves(history))

    def _follow(self, moves: Moves) -> None:
        self.history = moves.history
        self.moves = moves
        self._origins: dict[tuple[Note, int, int], Origin | None] = {}
        self._first_change = cache(self._find_first_change)
        self._sources = lru_cache(maxsize=256)(self._list_sources)

    def origin(self, note: Note, start: int, end: int) -> Origin | None:
        """Where a range of a note's text comes from. None where history does not reach the note."""
        if note.external or self.history.history_problem:
            return None
        if (key := (note, start, end)) not in self._origins:
            self._origins[key] = self._find_origin(note, start, end)
        return self._origins[key]

    def _find_origin(self, note: Note, start: int, end: int) -> Origin | None:
        text = note.document.text
        first, is_exact = self._first_change(note, text[start:end])
        if first is None:
            return None
        try:
            is_reworded = first.new_blob and _line_at(text, start) not in self.text(first.new_blob)
        except MissingVersionError:
            is_exact = False
        return Origin(first.commit, not is_exact or bool(is_reworded), is_exact)

    def _find_first_change(self, note: Note, word: str) -> tuple[Change | None, bool]:
        """The change since which a note has held a word, and whether the clone has the versions to be sure."""
        first = None
        try:
            for change in self._changes_with(note.path, word, note.document.text):
                first = change
        except MissingVersionError:
            return first, False
        return first, True

    def _changes_with(self, path: str, word: str, uncommitted: str) -> Iterator[Change]:
        """The unbroken run of versions that hold a word, newest first, through the files that it came from."""
        age = 0
        for _ in range(_MAX_HOPS):
            first = None
            for first in (change for change in self.history.changes_to(path) if change.commit.age >= age):
                yield first
                if not _holds(self.text(first.old_blob), word):
                    break
            if first is None or (source := self._source_file(first, word, uncommitted)) is None:
                return
            path, age = source, first.commit.age + 1

    def _source_file(self, change: Change, word: str, uncommitted: str) -> str | None:
        """The file that already had a word's line when this one gained it."""
        text = self.text(change.new_blob) or uncommitted
        line = _line_at(text, max(0, text.find(word)))
        changed, unchanged = self._sources(change)
        for other in changed:
            old = self.text(other.old_blob)
            if line in old or (change.status == "A" and other.status in "DT" and _holds(old, word)):
                return other.path
        copies = ((path, old) for path, old in unchanged if f"{line}\n" in old or old.endswith(line))
        return next((path for path, old in copies if _holds(old, word)), None)

    def _list_sources(self, change: Change) -> tuple[list[Change], list[tuple[str, str]]]:
        """The notes that a commit changed along with one, and the path and text of those that it may have copied."""
        notes = self.history.changes_in(change.commit, may_be_note)
        changed = [other for other in notes if other.old_blob and other.path != change.path]
        changed.sort(
            key=lambda other: (other.old_blob != change.new_blob, name_of(other.path) != name_of(change.path))
        )
        unchanged = []
        for path in self._near(change.path):
            if blob := self.history.blob_at(path, change.commit.age + 1):
                with suppress(MissingVersionError):
                    unchanged.append((path, self.text(blob)))
        return changed[:_MAX_SOURCES], unchanged

    def _list_near(self, path: str) -> list[str]:
        """The notes that one may be a copy of: those beside it, and those in the folders of other agents."""
        home, stem = _home(path), name_of(path).partition(".")[0]
        near = [other for other in self._by_home().get(home, ()) if other != path]
        near.sort(
            key=lambda other: (
                name_of(other).partition(".")[0] != stem
                or name_of(parent_of(other)) != name_of(parent_of(path)),
                other.count("/"),
                name_of(other).partition(".")[0] != stem,
                other,
            )
        )
        return near[:_MAX_SOURCES]

    def _read_data(self, blob: str) -> bytes:
        data = self.history.snapshot.git.read_object(blob, limit=MAX_NOTE_BYTES) if blob else b""
        if data is None:
            raise MissingVersionError(LACKS_VERSIONS)
        return data

    def _read_text(self, blob: str) -> str:
        return as_read(decode(self._read_data(blob)))


class BranchTextHistory(TextHistory):
    """The same along another line of commits. It shares what the main line has read."""

    def __init__(self, main: TextHistory, line: History) -> None:
        self.data, self.text, self._near = main.data, main.text, main._near
        self._follow(main.moves.along(line))


class BackdatedTextHistory(BranchTextHistory):
    """For finding which commit of a branch broke a claim that is already proven dead.

    The branch may never have seen the note, so a claim that is older than the merge counts as written at the fork.
    """

    def __init__(self, proof: TextHistory, branch: Branch) -> None:
        super().__init__(proof, branch)
        self._proof, self._branch = proof, branch

    def _find_origin(self, note: Note, start: int, end: int) -> Origin | None:
        own, known = super()._find_origin(note, start, end), self._proof.origin(note, start, end)
        merge = self._branch.merge
        if known is None or known.commit.age <= merge.age or (own and own.commit.age > merge.age):
            return own
        return known._replace(commit=replace(known.commit, age=self._branch.fork_age))


def _home(path: str) -> str:
    """A file's folder, or the folder that holds its agent's folder, such as `.cursor`."""
    return f"/{parent_of(path)}".partition("/.")[0].lstrip("/")


def _notes_by_home(history: History) -> dict[str, list[str]]:
    notes = defaultdict(list)
    for index in (history.snapshot.paths, history.gone):
        for path in filter(may_be_note, index.files):
            notes[_home(path)].append(path)
    return notes


@lru_cache(maxsize=65_536)
def may_be_note(path: str) -> bool:
    return is_markdown(path) or path.endswith("rules")


def _line_at(text: str, offset: int) -> str:
    before, after = text[max(0, offset - _MAX_LINE) : offset], text[offset : offset + _MAX_LINE]
    return (before.rpartition("\n")[2] + after.partition("\n")[0]).strip()


def _holds(text: str, word: str) -> bool:
    """Whether a text holds a word, and not just a longer one."""
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        if not _JOINS_BEFORE.match(text[at - 1 : at]) and not _JOINS_AFTER.match(text, end):
            return True
        at = text.find(word, end)
    return False
