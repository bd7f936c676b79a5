"""Watching the repository while the site is served, to trigger a rebuild.

MkDocs' own watcher has no ignore list and polls every file of a folder, so on a repository it would be slow,
and would loop as soon as a build wrote anything there. It watches one file of ours instead.
"""

import os
import threading
import time
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memory_atlas.core.config import CONFIG_FILE, CONFIG_VARIABLE
from memory_atlas.core.errors import GitError
from memory_atlas.graph.project import Project
from memory_atlas.repo.git import Git, from_git, on_disk
from memory_atlas.repo.roles import is_markdown

_NOTE_SECONDS = 0.1
_GIT_SECONDS = 0.5
_PAUSE_FACTOR = 8  # Times the last poll's duration, so that a huge repository does not keep a core busy.

_Times = dict[Path, float]


class _GitState(NamedTuple):
    """What git says of one repository."""

    head: str | None
    files: _Times


class Watcher:
    """Touches `signal` when a note, the configuration or a tracked file changes, a file comes back, or HEAD moves."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="memory-atlas-")
        self.signal = Path(self._folder.name, "changed")
        self.signal.touch()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._lock = threading.Lock()
        self._repositories: Sequence[Git] = ()
        self._files: Sequence[Path] = ()
        self._gone: Container[str] = ()
        self._seen: tuple[_Times, list[_GitState]] = {}, []
        self._signalled = 0.0

    def follow(self, project: Project, since: float) -> None:
        """Watch the files that a scan read. `since` is the time at which the scan began."""
        code = project.snapshot
        memory = project.memory.snapshot if project.memory and project.memory.external else code
        files = {
            on_disk((memory if note.external else code).root, note.path) for note in project.notes.values()
        }
        files |= {code.root / CONFIG_FILE, code.root / "pyproject.toml"}
        if shared := os.environ.get(CONFIG_VARIABLE):
            files |= {Path(shared), Path(os.path.realpath(shared))}
        with self._lock:
            self._repositories = list(dict.fromkeys((code.git, memory.git)))
            self._files = sorted(files)
            self._gone = project.history.gone.files
            self._seen = notes, repositories = self._poll()
            times = (
                each for part in (notes, *(state.files for state in repositories)) for each in part.values()
            )
            if any(max(since, self._signalled) < changed <= time.time() for changed in times):
                self._touch()  # Saved during the scan, which may have read the older text.
        if not self._thread.is_alive():
            self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()
        self._folder.cleanup()

    def _watch(self) -> None:
        """Look at the notes often, which is cheap, and ask git about all else now and then."""
        pause, git_due = _NOTE_SECONDS, time.monotonic() + _GIT_SECONDS
        while not self._stopped.wait(pause):
            with self._lock:
                began = time.monotonic()
                has_changed = _times(self._files) != self._seen[0]
                pause = max(_NOTE_SECONDS, _PAUSE_FACTOR * (time.monotonic() - began))
                if not has_changed and began > git_due:
                    has_changed = self._poll() != self._seen
                    ended = time.monotonic()
                    git_due = ended + max(_GIT_SECONDS, _PAUSE_FACTOR * (ended - began))
                if has_changed:
                    self._seen = self._poll()  # Again, in case a file was saved meanwhile.
                    self._touch()

    def _touch(self) -> None:
        self._signalled = time.time()
        self.signal.touch()  # A write makes two events, and MkDocs might rebuild twice.

    def _poll(self) -> tuple[_Times, list[_GitState]]:
        return _times(self._files), [_git_state(git, self._gone) for git in self._repositories]


def _times(files: Iterable[Path]) -> _Times:
    return {file: _mtime(file) for file in files}


def _mtime(file: Path) -> float:
    try:
        return file.lstat().st_mtime
    except OSError:
        return 0


def _git_state(git: Git, gone: Container[str]) -> _GitState:
    """A new file counts if it is Markdown, or was there before."""
    try:
        status = git.run("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    except GitError:
        return _GitState(None, {})
    rows = ((row[:2], row[3:]) for row in from_git(status).split("\0") if row)
    changed = [path for state, path in rows if state != "??" or is_markdown(path) or path in gone]
    return _GitState(git.commit_id("HEAD"), _times(on_disk(git.root, path) for path in changed))
