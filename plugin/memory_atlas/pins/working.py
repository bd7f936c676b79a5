"""Queries on the scanned files for pins: existence, committed blob ids and uncommitted edits."""

import os
from collections.abc import Iterable

from memory_atlas.core.globs import compile_globs
from memory_atlas.notes.agents_remember.root import MemoryRoot
from memory_atlas.repo.git import from_git, on_disk
from memory_atlas.repo.paths import PathIndex, is_within
from memory_atlas.repo.snapshot import Snapshot

OWN_FOLDER = ".memory-atlas"


class PinnedFiles:
    """A snapshot, with its memory root if it has one."""

    def __init__(self, snapshot: Snapshot, memory: MemoryRoot | None) -> None:
        self.snapshot = snapshot
        self._memory = memory
        self._dirty = PathIndex(snapshot.dirty)

    def exists(self, path: str) -> bool:
        """Whether git has the path or, like a file that git ignores, it is on disk. Symlinks are followed."""
        snapshot = self.snapshot
        if snapshot.follow(path) is not None:
            return True
        if snapshot.is_staged and path in snapshot.dirty:  # The commit removes it, though it stays on disk.
            return False
        # `Path.exists` raises on a name that is too long.
        return snapshot.is_working_tree and os.path.exists(on_disk(snapshot.root, path))  # noqa: PTH110

    def is_tracked(self, path: str) -> bool:
        snapshot = self.snapshot
        files = [path] if path in snapshot.entries else snapshot.paths.under(path)
        return any(file not in snapshot.untracked for file in files)

    def committed_blob(self, path: str) -> str:
        """A file's blob id in the scanned commit, or an empty string if it is absent."""
        snapshot = self.snapshot
        entry = snapshot.dirty.get(path, None if path in snapshot.untracked else snapshot.entries.get(path))
        return entry.blob if entry else ""

    def staged_blob(self, path: str) -> str:
        """A file's blob id in the next commit, or an empty string if it is absent or has unstaged edits."""
        entry = self.snapshot.entries.get(path)
        return entry.blob if entry else ""

    def unstaged(self, paths: Iterable[str]) -> set[str]:
        """Those of some files that are there, and differ from what git has staged."""
        return {path for path in paths if path in self.snapshot.entries and not self.staged_blob(path)}

    def edits(self, paths: Iterable[str]) -> dict[str, str]:
        """The files with staged or unstaged edits at or under some paths, with their committed blobs."""
        dirty = self._dirty
        files = (file for path in paths for file in ([path] if path in dirty.files else dirty.under(path)))
        return {file: self.committed_blob(file) for file in files}

    def deleted(self, patterns: Iterable[str]) -> set[str]:
        """The files that match the globs and are deleted in the working tree, but not in the index."""
        globs = list(compile_globs(patterns))
        listing = from_git(self.snapshot.git.run("ls-files", "-z", "--deleted")).split("\0")
        gone = (self._dirty.files - self.snapshot.entries.keys()).intersection(listing)
        return {
            path for path in gone if any(glob.covers(path) for glob in globs) and not self.is_memory(path)
        }

    def is_memory(self, path: str) -> bool:
        """Whether a path is a pin or lies in the memory root. Committing those changes no code."""
        return is_within(path, OWN_FOLDER) or (self._memory is not None and self._memory.is_memory(path))

    def without_memory(self, changes: dict[str, str], source: str) -> dict[str, str]:
        """Drop changes to pins and memory, unless the note's source is itself such a file."""
        if self.is_memory(source):
            return changes
        return {path: blob for path, blob in changes.items() if not self.is_memory(path)}
