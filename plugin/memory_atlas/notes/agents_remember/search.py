"""Finding a memory root: from `--memory`, a task's worktree or the configuration, or at its default locations."""

import os
from pathlib import Path

from memory_atlas.core.errors import AtlasError, ConfigError, GitError
from memory_atlas.notes.agents_remember.ledger import read_ledger
from memory_atlas.notes.agents_remember.place import NOTES_FOLDER, MemoryFolder
from memory_atlas.notes.agents_remember.tasks import task_at
from memory_atlas.notes.records import Problem
from memory_atlas.repo.git import Git
from memory_atlas.repo.paths import join
from memory_atlas.repo.snapshot import Snapshot

INTERNAL_FOLDER = "ar-memory"
MEMORY_REPOSITORIES = "memory-repos"


def checkout_of(code: Snapshot) -> Path:
    """The main worktree's path, which decides the default name and location of external memory."""
    if (code.root / ".git").is_file():
        shared = code.root / (code.git.ask("rev-parse", "--git-common-dir") or "")
        if shared.name == ".git":
            return shared.resolve().parent
    return code.root


def usual_place(checkout: Path) -> Path:
    """The default location of a checkout's external memory repository."""
    return checkout.parent / "ar-coordination" / MEMORY_REPOSITORIES / f"ar-{checkout.name}"


def is_repository(directory: Path) -> bool:
    """Whether a folder has a `.git`. That cannot be committed, so a pull request cannot fake one."""
    return os.path.exists(directory / ".git")  # noqa: PTH110 - `Path` raises on a name that is too long.


def open_external(directory: Path) -> MemoryFolder:
    directory = directory.resolve()
    git = Git.containing(directory)
    folder = directory.relative_to(git.root.resolve()).as_posix()
    return MemoryFolder(snapshot=Snapshot(git), folder="" if folder == "." else folder, external=True)


def find_memory_folder(code: Snapshot, named: Path | None, configured: str | None) -> MemoryFolder | None:
    """The memory root, if there is one. `named` comes from `--memory`, and `configured` from the configuration."""
    if named is not None:
        return _from_argument(code, named)
    if (task := task_at(code.git)) and task.memory:
        if not is_repository(Path(task.memory.worktree)):
            raise AtlasError(
                f"The memory of task `{task.name}` is gone from {task.memory.worktree}. Put that worktree back,"
                " or name the memory with --memory DIR."
            )
        return open_external(Path(task.memory.worktree, task.memory_folder))
    if configured is not None:
        return _from_config(code, configured)
    if (place := MemoryFolder(snapshot=code, folder=INTERNAL_FOLDER, external=False)).holds_memory:
        return place
    for directory in (code.root / INTERNAL_FOLDER, usual_place(checkout_of(code))):
        is_untrusted_link = directory.is_symlink() and directory.parent == code.root
        if is_repository(directory) and not is_untrusted_link:
            return open_external(directory)
    return None


def unreadable_root_problem(code: Snapshot) -> Problem | None:
    """Why a memory root at a default location was skipped by `find_memory_folder`."""
    if INTERNAL_FOLDER in code.submodules:
        return Problem(
            f"`{INTERNAL_FOLDER}` is a submodule that is not checked out.",
            "Run `git submodule update --init`.",
        )
    if INTERNAL_FOLDER in code.symlinks:
        return Problem(
            f"`{INTERNAL_FOLDER}` is a symlink, which is not followed.", "Name its target with --memory DIR."
        )
    if code.is_working_tree and (code.root / INTERNAL_FOLDER / NOTES_FOLDER).is_dir():
        return Problem(f"`{INTERNAL_FOLDER}` is empty, or git ignores all of it.", "Commit notes in it.")
    if (directory := usual_place(checkout_of(code))).is_dir():
        return Problem(
            f"`{directory.name}` in `ar-coordination` is not a git repository.", "Run `git init` there."
        )
    return None


def _from_argument(code: Snapshot, named: Path) -> MemoryFolder:
    if not named.is_dir():
        raise AtlasError(f"{named} is not a folder. Give --memory the folder that holds `{NOTES_FOLDER}/`.")
    try:
        place = open_external(named)
    except GitError:
        if is_repository(named):
            raise
        raise AtlasError(
            f"{named} is not in a git repository, as memory must be. Run `git init` there."
        ) from None
    if not place.holds_memory:
        raise AtlasError(
            f"{named} is not a memory root: git sees no `{NOTES_FOLDER}/` in it. Name the folder that holds it."
        )
    is_inside = place.snapshot.root.resolve() == code.root.resolve()
    if is_inside and not place.folder:
        raise AtlasError(f"{named} is the scanned repository itself. Name the code with --repo DIR.")
    return MemoryFolder(snapshot=code, folder=place.folder, external=False) if is_inside else place


def _from_config(code: Snapshot, configured: str) -> MemoryFolder:
    """Anyone can edit the configuration in a pull request, so it may name only this code's own memory."""
    folder = join("", configured)
    if folder and (place := MemoryFolder(snapshot=code, folder=folder, external=False)).holds_memory:
        return place
    directory = code.root / configured
    if folder != "" and is_repository(directory):
        place = open_external(directory)
        is_named_for_it = directory.resolve().name == f"ar-{checkout_of(code).name}"
        if place.holds_memory and (is_named_for_it or _ledger_matches(place, code)):
            return place
    raise ConfigError(
        f'`memory = "{configured}"` names neither a memory root in this repository, nor a memory repository'
        " whose ledger names this code. Check it out there, or name it with --memory DIR."
    )


def _ledger_matches(place: MemoryFolder, code: Snapshot) -> bool:
    rows = read_ledger(place).rows
    return any(code.git.commit_id(row.code) for row in (*rows[:1], *rows[-1:]))
