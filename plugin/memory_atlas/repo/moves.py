"""Where a removed file or folder went.

Git's own rename detection compares every pair in a commit, fails on an absent blob, and cannot see
untracked files. This asks the same question, half of the content in common, of one path at a time.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import pairwise

from memory_atlas.repo.branches import Branches
from memory_atlas.repo.history import Change, Commit, History
from memory_atlas.repo.paths import extension_of, name_of, parent_of
from memory_atlas.text.similar import InvertedIndex

_LEAST_SIMILARITY = 0.5
_MAX_CANDIDATES = 60
_MAX_HOPS = 20
_MAX_BYTES = 200_000
_WORD = re.compile(r"[^\W_]+")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


class _ChangedFiles:
    """The files that one commit added, or those that it deleted, indexed since there may be thousands."""

    def __init__(self, changes: Iterable[Change], words_of: Callable[[str], Iterable[str]]) -> None:
        self._words_of = words_of
        self.changes = {change.path: change for change in changes}
        self._groups = cache(self._group)

    def sharing(self, key: Callable[[Change], Hashable], change: Change) -> InvertedIndex:
        """The paths of those that have the same key as another change."""
        return self._groups(key).get(key(change)) or InvertedIndex((), self._words_of)

    def _group(self, key: Callable[[Change], Hashable]) -> dict[Hashable, InvertedIndex]:
        groups = defaultdict(list)
        for path, change in self.changes.items():
            groups[key(change)].append(path)
        return {value: InvertedIndex(paths, self._words_of) for value, paths in groups.items()}


class Moves:
    """Follows paths through renames."""

    def __init__(self, history: History, branches: Branches | None = None) -> None:
        self.history = history
        self.branches = branches or Branches(history)
        self._file_step = cache(self._follow_file)
        self._steps = cache(self._list_steps)
        self._lacks_content = cache(self._is_content_absent)
        self._changed = cache(self._list_changed)
        self._still_here = cache(self._list_still_here)
        self._lines = cache(self._read_lines)
        self._along = cache(lambda line: Moves(line, self.branches))

    def along(self, line: History) -> "Moves":
        """The moves on another line of the same history."""
        return self if line is self.history else self._along(line)

    def destination(self, path: str) -> str | None:
        """Today's path of something that is gone, or None if it was deleted or that is unclear."""
        last = self.last_place(path)
        return last if last != path and last in self.history.snapshot.paths else None

    def last_place(self, path: str) -> str:
        """Where something that is gone was last seen, which is the path itself if it never moved."""
        steps = self._steps(path)
        return next((moved for _, moved in reversed(steps) if moved), path)

    def fate(self, path: str) -> str:
        """What became of something that is gone, as the rest of a sentence that opens with its path."""
        steps = self._steps(path)
        if not steps:
            return "does not exist"
        moves = [f"to `{moved}` in {commit.label}" for commit, moved in steps if moved]
        parts = [f"moved {moves[0]}"] if moves else []
        if len(moves) > 1:
            parts.append(f"{'on' if len(moves) == 2 else 'finally'} {moves[-1]}")
        if steps[-1][1] is None:
            is_unclear = self._lacks_content(self.last_place(path))
            parts.append(f"{'has been gone since' if is_unclear else 'was deleted in'} {steps[-1][0].label}")
        return ", and ".join(parts)

    def likely_successor(self, path: str) -> str | None:
        """The one file that the deleting commit added with the same name, or beside it with a like one."""
        last = self.last_place(path)
        if last not in self.history.gone.files:
            return None
        deletion = next(self.history.changes_to(last))
        added = self._still_here(deletion.commit)
        for key in (_folder_and_stem, _name):
            if len(found := added.sharing(key, deletion).strings) == 1:
                return found[0]
        beside = added.sharing(_folder_and_extension, deletion).nearest(last, 2)
        found = [other for other in beside if _stem_words(other) & _stem_words(last)]
        return found[0] if len(found) == 1 else None

    def creation(self, path: str) -> Commit | None:
        """The commit that first added a file, under any earlier name and on any merged branch."""
        line = self.branches.line_to(lambda line: self.along(line)._first_added(path), self.history)
        commit = self.along(line)._first_added(path)
        return commit and self.branches.on_main_line(commit, line)

    def _first_added(self, path: str) -> Commit | None:
        commit = None
        for _ in range(_MAX_HOPS):
            changes = list(self.history.changes_to(path))
            if not changes or (commit and changes[-1].commit.age <= commit.age):
                break
            commit = changes[-1].commit
            # A merge may hide several moves and rewrites. The branch itself tells better.
            source = None if commit.is_merge else self._counterpart(changes[-1])
            if source is None:
                break
            path = source
        return commit

    def _list_steps(self, path: str) -> list[tuple[Commit, str | None]]:
        """Each commit that removed a path or its successor, with where it went."""
        steps: list[tuple[Commit, str | None]] = []
        while len(steps) < _MAX_HOPS and (commit := self.history.removal(path)):
            is_file = path in self.history.gone.files
            moved = self._file_step(path) if is_file else self.folder_step(path, commit)
            if moved is None or self._was_replaced(moved, commit):
                return [*steps, (commit, None)]
            steps.append((commit, path := moved))
        return steps

    def _is_content_absent(self, path: str) -> bool:
        """Whether this clone lacks the last version of something that may have moved."""
        removal = self.history.removal(path) if self.history.snapshot.git.is_partial else None
        if removal is None or not self._changed(removal, "A").changes:
            return False
        deleted = self._changed(removal, "D").changes
        files = (path, *self.history.gone.under(path))
        return any(self._content(deleted[file]) is None for file in files if file in deleted)

    def _was_replaced(self, path: str, since: Commit) -> bool:
        """Whether a file was deleted after a commit, and another later took its name."""
        changes = self.history.changes_since(path, since)
        return any(
            older.status == "D"
            and _similarity(self._lines(older.old_blob, ""), self._lines(newer.new_blob, path))
            < _LEAST_SIMILARITY
            for newer, older in pairwise(changes)
        )

    def _follow_file(self, path: str) -> str | None:
        return self._counterpart(next(self.history.changes_to(path)))

    def _counterpart(self, change: Change) -> str | None:
        """The path that a deleted file went to, or that an added file came from, in the same commit."""
        others = self._changed(change.commit, "D" if change.status == "A" else "A")
        path, content = change.path, self._content(change)
        if content is not None and not content:  # All empty files are alike.
            return None
        same_name, identical = (others.sharing(key, change).strings for key in (_name, _blob))
        if len(identical) == 1 and (name_of(identical[0]) == name_of(path) or not same_name):
            return identical[0]
        words = _words(path)
        for key in (_name, _blob, _extension, _commit):
            similarities = {
                other: _similarity(content, self._content(others.changes[other]))
                for other in others.sharing(key, change).nearest(path, _MAX_CANDIDATES)
            }
            scores = sorted(
                (similarity, len(words & _words(other)), other)
                for other, similarity in similarities.items()
                if similarity >= _LEAST_SIMILARITY
            )
            if scores:
                is_tie = len(scores) > 1 and scores[-2][:2] == scores[-1][:2]
                return None if is_tie else scores[-1][2]
        return None

    def folder_step(self, folder: str, commit: Commit) -> str | None:
        """The folder that took over most of the files, each keeping its place inside."""
        files = [path for path in self.history.gone.under(folder) if self.history.last_change(path) == commit]
        sample = files[:: len(files) // 12 + 1]
        votes: Counter[str] = Counter()
        for path in sample:
            inside, moved = path[len(folder) :], self._file_step(path)
            if moved and moved.endswith(inside):
                votes[moved.removesuffix(inside)] += 1
        return next((target for target, count in votes.items() if count * 2 > len(sample)), None)

    def _list_changed(self, commit: Commit, status: str) -> _ChangedFiles:
        return _ChangedFiles((c for c in self.history.changes_in(commit) if c.status == status), _words)

    def _list_still_here(self, commit: Commit) -> _ChangedFiles:
        """The files that a commit added, and that the snapshot has."""
        added, paths = self._changed(commit, "A").changes, self.history.snapshot.paths
        return _ChangedFiles((change for path, change in added.items() if path in paths), _stem_words)

    def _content(self, change: Change) -> Counter[bytes] | None:
        return self._lines(_blob(change), "" if change.status == "D" else change.path)

    def _read_lines(self, blob: str, path: str) -> Counter[bytes] | None:
        snapshot = self.history.snapshot
        data = (
            snapshot.git.read_object(blob, limit=_MAX_BYTES)
            if blob
            else snapshot.read(path, limit=_MAX_BYTES)
        )
        return None if data is None else Counter(filter(None, map(bytes.strip, data.splitlines())))


def _blob(change: Change) -> str:
    return change.old_blob if change.status == "D" else change.new_blob


def _name(change: Change) -> str:
    return name_of(change.path)


def _extension(change: Change) -> str:
    return extension_of(change.path)


def _commit(change: Change) -> int:
    return change.commit.age


def _folder_and_extension(change: Change) -> tuple[str, str]:
    return parent_of(change.path), extension_of(change.path)


def _folder_and_stem(change: Change) -> tuple[str, frozenset[str]]:
    return parent_of(change.path), _stem_words(change.path)


def _words(path: str) -> set[str]:
    return set(_WORD.findall(path))


def _stem_words(path: str) -> frozenset[str]:
    """The words of a file's name, which its test shares."""
    return frozenset(_NAME_WORD.findall(name_of(path).lstrip(".").partition(".")[0])) - {"test", "spec"}


def _similarity(old: Counter[bytes] | None, new: Counter[bytes] | None) -> float:
    if not old or not new or old.keys().isdisjoint(new.keys()):
        return 0
    return _size(old & new) / max(_size(old), _size(new))


def _size(lines: Counter[bytes]) -> int:
    return sum(len(line) * count for line, count in lines.items())
