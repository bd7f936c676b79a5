"""The files of the working tree, the index or one commit, behind one interface.

Git decides what exists: a file outside a sparse checkout does, and an ignored one does not.
"""

import io
import os
import stat
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from memory_atlas.core.errors import GitError
from memory_atlas.repo.git import Git, from_git, on_disk, to_git
from memory_atlas.repo.ignore import IgnoreRules
from memory_atlas.repo.paths import PathIndex, folders_above, join, parent_of
from memory_atlas.text.decoding import decode
from memory_atlas.text.secrets import mask

SYMLINK = "120000"
SUBMODULE = "160000"
_REGULAR = "100644"
_ABSENT = "000000"
_MAX_LINK_HOPS = 40


class Entry(NamedTuple):
    """A file as git lists it. `blob` is empty where the working tree may differ from the index."""

    mode: str
    blob: str


def link_as_committed(target: bytes, separator: str = os.sep) -> bytes:
    """What git stores for a symlink that holds `target` on disk. Only on Windows is a backslash a separator."""
    return target.replace(separator.encode(), b"/")


class Snapshot:
    """What a repository holds at one moment."""

    def __init__(self, git: Git, at: str | None = None, *, staged: bool = False) -> None:
        self.is_staged = staged and at is None
        """Whether it holds what is being committed, and so no unstaged change or untracked file."""
        self.git = git.with_hook_index() if self.is_staged else git
        self.root: Path = git.root
        self.is_working_tree = at is None
        """Whether it is HEAD with uncommitted changes: all of them, or the staged ones."""
        self.commit = git.commit_id("HEAD" if at is None else at)
        """The scanned commit: HEAD for the working tree, and None before the first commit."""
        self.entries: dict[str, Entry] = {}
        self.untracked: set[str] = set()
        self.dirty: dict[str, Entry | None] = {}
        """Each path with a staged or unstaged change, and what HEAD holds there."""
        self._index_only: set[str] = set()
        self._plain_folders = {"": True}
        self._root_bytes = os.fsencode(git.root) + b"/"  # `pathlib` would cost more than reading a note.
        if at is None:
            self._list_working_tree()
        elif self.commit is not None:
            self._list_commit(self.commit)
        elif at != git.empty_tree:
            raise GitError(f"`{at}` names no commit in {git.root}. Check its spelling, or fetch it.")
        self.paths = PathIndex(self.entries)

    def read(self, path: str, *, limit: int | None = None) -> bytes | None:
        """A file's bytes, up to `limit`, or None where it is absent or cannot be read.

        A symlink gives the path that it holds, never the target's content.
        """
        entry = self.entries.get(path)
        if entry is None or entry.mode == SUBMODULE:
            return None
        if self.is_working_tree and not self.is_staged and path not in self._index_only:
            data = self._read_from_disk(path, limit)
            if data is not None:
                return data
        return self.git.read_object(entry.blob, limit=limit)

    def text(self, path: str) -> str | None:
        """A file's decoded text, following symlinks inside the repository."""
        target = self.follow(path)
        data = None if target is None else self.read(target)
        return None if data is None else decode(data)

    def link_target(self, path: str) -> str | None:
        """The path that a symlink holds, as written but for any secret."""
        data = self.read(path) if path in self.symlinks else None
        return None if data is None else mask(from_git(data))

    def symlinks_on(self, path: str) -> Iterator[str]:
        """The symlinks among a path and the folders above it, deepest first."""
        return (step for step in chain([path], folders_above(path)) if step in self.symlinks)

    def follow(self, path: str) -> str | None:
        """The real file or folder at a path, or None if it is absent or a link leads nowhere or outside."""
        for _ in range(_MAX_LINK_HOPS):
            if path in self.paths and path not in self.symlinks:
                return path
            link = next(self.symlinks_on(path), None)
            target = None if link is None else self.link_target(link)
            if link is None or not target or target.startswith("/"):
                return None
            followed = join(parent_of(link), target + path[len(link) :])
            if followed is None:
                return None
            path = followed
        return None

    def is_committed(self, path: str) -> bool:
        """Whether the scanned commit has a file at this path."""
        return path not in self.untracked and self.dirty.get(path, self.entries.get(path)) is not None

    def is_ignored(self, path: str) -> bool:
        """Whether the repository's own `.gitignore` files name a path, as a file or as a folder."""
        return self._ignore_rules.ignores(path)

    def is_in_submodule(self, path: str) -> bool:
        """Whether a path lies in another repository, whose files git does not list here."""
        return not self.submodules.isdisjoint(folders_above(path))

    def is_unlisted(self, path: str) -> bool:
        """Whether a file could be at a path without git listing it, so that its absence proves nothing."""
        return self.is_ignored(path) or self.is_in_submodule(path)

    @cached_property
    def symlinks(self) -> frozenset[str]:
        return frozenset(path for path, entry in self.entries.items() if entry.mode == SYMLINK)

    @cached_property
    def submodules(self) -> frozenset[str]:
        return frozenset(path for path, entry in self.entries.items() if entry.mode == SUBMODULE)

    @cached_property
    def _ignore_rules(self) -> IgnoreRules:
        return IgnoreRules(self.text)

    def _list_commit(self, commit: str) -> None:
        for row in self._rows("ls-tree", "-r", "-z", "--full-tree", commit):
            details, _, path = row.partition("\t")
            mode, _, blob = details.split(" ")
            self.entries[path] = Entry(mode, blob)

    def _list_index(self) -> None:
        for row in self._rows("ls-files", "-z", "--stage", "-v"):
            details, _, path = row.partition("\t")
            tag, mode, blob, _ = details.split(" ")
            self.entries[path] = Entry(mode, blob)
            # Skip-worktree or assume-unchanged: git reports no edit there, so none is read.
            if tag == "S" or tag.islower():
                self._index_only.add(path)

    def _list_working_tree(self) -> None:
        untracked = "--untracked-files=no" if self.is_staged else "--untracked-files=all"
        options = ("--porcelain=v2", untracked, "--no-renames", "--ignore-submodules=dirty")
        with ThreadPoolExecutor(max_workers=1) as pool:
            status = pool.submit(self._rows, "status", "-z", *options)
            self._list_index()
        for row in status.result():
            if self.is_staged:
                self._add_staged(row)
            elif row.startswith("? "):
                self._add_untracked(row[2:])
            elif row.startswith("1 "):
                _, change, _, head_mode, _, mode, head_blob, blob, path = row.split(" ", 8)
                self._add_change(
                    path, Entry(head_mode, head_blob), Entry(mode, blob if change[1] == "." else "")
                )
            elif row.startswith("u "):
                _, _, _, _, our_mode, _, mode, _, our_blob, _, path = row.split(" ", 10)
                self._add_change(path, Entry(our_mode, our_blob), Entry(mode, ""))

    def _add_staged(self, row: str) -> None:
        if row.startswith("u "):
            raise GitError(f"{row.split(' ', 10)[-1]} has a merge conflict. Resolve it, and run `git add`.")
        if row.startswith("1 "):
            _, change, _, head_mode, mode, _, head_blob, blob, path = row.split(" ", 8)
            if change[0] != ".":
                self._add_change(path, Entry(head_mode, head_blob), Entry(mode, blob))
            elif head_mode == _ABSENT:  # From `git add --intent-to-add`, which stages nothing.
                del self.entries[path]

    def _add_change(self, path: str, committed: Entry, now: Entry) -> None:
        self.dirty[path] = None if committed.mode == _ABSENT else committed
        if now.mode != _ABSENT:
            self.entries[path] = now
        elif path not in self._index_only:
            self.entries.pop(path, None)

    def _add_untracked(self, path: str) -> None:
        if path.endswith("/"):  # Another repository, which git does not look into.
            return
        self.untracked.add(path)
        self.entries[path] = Entry(SYMLINK if on_disk(self.root, path).is_symlink() else _REGULAR, "")

    def _rows(self, *arguments: str) -> list[str]:
        return from_git(self.git.run(*arguments)).split("\0")[:-1]

    def _read_from_disk(self, path: str, limit: int | None) -> bytes | None:
        if not self._is_plain_folder(parent_of(path)):
            return None
        file = self._root_bytes + to_git(path)
        try:
            status = os.lstat(file)
            if stat.S_ISLNK(status.st_mode):
                return link_as_committed(os.readlink(file))  # noqa: PTH115 - `Path` would tidy the text.
            if not stat.S_ISREG(status.st_mode):  # Reading a pipe would never end.
                return None
            with io.FileIO(file) as stream:
                return stream.read(
                    min(limit or status.st_size, status.st_size)
                )  # `readall` asks the size again.
        except OSError:
            return None

    def _is_plain_folder(self, folder: str) -> bool:
        """Whether no symlink on disk stands on the way to a folder, to lead a read elsewhere."""
        if folder not in self._plain_folders:
            self._plain_folders[folder] = (
                self._is_plain_folder(parent_of(folder)) and not on_disk(self.root, folder).is_symlink()
            )
        return self._plain_folders[folder]
