"""Scanning a repository: reading it into a project, then running the rules on that."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memory_atlas.repo.git import Git
from memory_atlas.repo.history import start_reading_history
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.progress import progress

if TYPE_CHECKING:
    from memory_atlas.atlas.result import Atlas
    from memory_atlas.core.config import Config
    from memory_atlas.notes.agents_remember.root import MemoryRoot


def scan(
    repo: Path,
    *,
    memory: Path | MemoryRoot | None = None,
    at: str | None = None,
    staged: bool = False,
    config: Config | None = None,
) -> Atlas:
    """Scan the working tree of the repository that holds `repo`, its `staged` files, or its commit `at`.

    `config` replaces the configuration that the scanned files hold. Raises `AtlasError` where it cannot run.
    """
    snapshot = Snapshot(Git.containing(repo), at, staged=staged)
    history = start_reading_history(snapshot)
    # These take half a second to import, in which git lists the history.
    from memory_atlas.atlas.policy import run_checks
    from memory_atlas.atlas.reading import read_project

    project = read_project(snapshot, memory=memory, config=config, history=history)
    with progress("Checking the notes"):
        return run_checks(project)
