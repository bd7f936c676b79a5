"""The Python API. Import its names from `memory_atlas` itself."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from memory_atlas.agents.loading import Loading, agent_named
from memory_atlas.answers.audit.queue import audit
from memory_atlas.answers.budget import fit
from memory_atlas.answers.context import gather_context
from memory_atlas.answers.explanation import explain
from memory_atlas.answers.freshness import CachedScan
from memory_atlas.answers.neighbours import find_neighbours
from memory_atlas.answers.reading import read_note
from memory_atlas.answers.records import (
    Audit,
    CheckResult,
    Context,
    Explanation,
    Neighbourhood,
    SearchResult,
    WriteResult,
)
from memory_atlas.answers.results import check_result
from memory_atlas.answers.selection import TASK_HITS
from memory_atlas.atlas.result import Atlas
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.plan import Edit, apply, display_path, show
from memory_atlas.repo.arguments import repository_path
from memory_atlas.repo.git import Git
from memory_atlas.reports.report import known_path

AUDIT_LIMIT = 20

_Path = str | os.PathLike[str]


class Repository:
    """The notes of the git repository that holds `folder`, as its working tree has them now.

    The first call scans, and later ones scan again only after a change. Nothing is written. Relative paths
    count from the repository's root. Every call raises `AtlasError` where it cannot answer, and may be made
    from any thread.
    """

    def __init__(self, folder: _Path = ".", *, memory: _Path | None = None) -> None:
        self._root = Git.containing(Path(folder)).root
        self._memory = None if memory is None else Path(memory).absolute()
        self._scan: CachedScan | None = None
        self._lock = threading.Lock()

    @property
    def root(self) -> Path:
        """The top folder of the working tree."""
        return self._root

    def context(
        self,
        paths: _Path | Iterable[_Path],
        *,
        budget: int | None = None,
        agent: str | None = None,
        task: str | None = None,
        cwd: _Path = ".",
    ) -> Context:
        """The notes that bear on some files or folders, nearest first, within `budget` tokens.

        What `agent` loads by itself, when started in `cwd`, is left out. `task` adds the sections on its words.
        """
        _require_positive("budget", budget)
        model = None if agent is None else agent_named(agent)
        with self._current() as scan:
            places = list(dict.fromkeys(self._place(scan, path) for path in _listed(paths)))
            if not places:
                raise AtlasError("No path was given. Name a file or folder, or `.` for the whole repository.")
            hits = scan.index.search(task, TASK_HITS).hits if task else None
            context = gather_context(
                scan.atlas, places, agent=model, cwd=self._place(scan, cwd), hits=hits, with_dependants=True
            )
        return context if budget is None else fit(context, budget)

    def read(self, note: str, *, section: str | None = None, start: int | None = None) -> Context:
        """One note by its id, or the section under one of its headings, from the line `start` on."""
        with self._current() as scan:
            return read_note(scan.atlas, note, section, start)

    def search(
        self,
        words: str,
        *,
        limit: int = 10,
        by: str = "words",
        kind: str | Iterable[str] = (),
        path: _Path | Iterable[_Path] = (),
    ) -> SearchResult:
        """The sections that best match, by `words` or by `meaning`, among the notes of some kinds and paths."""
        _require_positive("limit", limit)
        with self._current() as scan:
            kinds = [kind] if isinstance(kind, str) else list(kind)
            paths = [known_path(scan.atlas, os.fspath(each), start=self._root) for each in _listed(path)]
            return scan.index.search(words, limit, by=by, kinds=kinds, paths=paths)

    def check(self, paths: _Path | Iterable[_Path] = (), *, limit: int | None = None) -> CheckResult:
        """The findings in or about some paths, or all of them, worst first."""
        _require_positive("limit", limit)
        with self._current() as scan:
            places = [known_path(scan.atlas, os.fspath(path), start=self._root) for path in _listed(paths)]
            return check_result(scan.atlas, places, limit)

    def explain(self, path: _Path, *, agent: str | None = None, cwd: _Path = ".") -> Explanation:
        """What each agent, or one, loads when it starts in `cwd` and works on `path`."""
        with self._current() as scan:
            project = scan.atlas.project
            # Agents also load ignored files, whose edits git does not report, so these are read again.
            loading = Loading(project.snapshot, project.config, project.notes)
            return explain(loading, self._place(scan, path), agent=agent, cwd=self._place(scan, cwd))

    def neighbours(self, node: _Path, *, limit: int | None = None) -> Neighbourhood:
        """What is joined to a note's id, a path, a name in the code or an agent's name."""
        _require_positive("limit", limit)
        with self._current() as scan:
            return find_neighbours(scan.atlas, os.fspath(node), limit)

    def audit(
        self, paths: _Path | Iterable[_Path] = (), *, limit: int = AUDIT_LIMIT, offset: int = 0
    ) -> Audit:
        """The passages that most need a reader, in or about some paths or anywhere, with the code to read."""
        require_page(limit, offset)
        with self._current() as scan:
            places = [known_path(scan.atlas, os.fspath(path), start=self._root) for path in _listed(paths)]
            return audit(scan.atlas, places, limit=limit, offset=offset)

    @contextmanager
    def _current(self) -> Iterator[CachedScan]:
        with self._lock:
            if self._scan is None or not self._scan.is_fresh():
                self._scan = CachedScan(self._root, self._memory)
            yield self._scan

    def _place(self, scan: CachedScan, path: _Path) -> str:
        return repository_path(scan.atlas.project.snapshot, os.fspath(path), start=self._root)


def memory_option(repository: Repository) -> Path | None:
    """The memory root that a repository was opened with, if any. It is not public."""
    return repository._memory


def edit_repository(
    repository: Repository, plan: Callable[[Atlas], tuple[str, Sequence[Edit]]], *, preview: bool
) -> WriteResult:
    """Plan some edits on the current scan and, unless this is a preview, make them. It is not public.

    Every tool that writes goes through here. `plan` returns a summary and the edits, and writes nothing.
    """
    with repository._current() as scan:
        summary, edits = plan(scan.atlas)
        if not preview:
            apply(edits)
        files = tuple(display_path(edit, scan.atlas.project) for edit in edits)
    return WriteResult(summary=summary, files=files, diff=show(edits), written=bool(edits) and not preview)


def _listed(paths: _Path | Iterable[_Path]) -> list[_Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def require_page(limit: int, offset: int) -> None:
    _require_positive("limit", limit)
    if offset < 0:
        raise AtlasError(f"The offset must be 0 or more, not {offset}.")


def _require_positive(name: str, number: int | None) -> None:
    if number is not None and number < 1:
        raise AtlasError(f"The {name} must be 1 or more, not {number}.")
