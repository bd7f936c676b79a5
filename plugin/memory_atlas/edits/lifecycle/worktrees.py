"""`worktree start`, `close` and `drop`."""

import re
from dataclasses import replace
from pathlib import Path

from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.lifecycle.branches import (
    current_branch,
    is_ancestor,
    require_ready,
    require_tip,
    tip_of,
    uncommitted,
    worktrees_of,
)
from memory_atlas.edits.lifecycle.carry import branch_versions
from memory_atlas.edits.lifecycle.evidence import LandedCode
from memory_atlas.edits.lifecycle.gate import PlannedSnapshot, scan_with
from memory_atlas.edits.lifecycle.journal import Pending, TaskRemoval, write_state
from memory_atlas.edits.lifecycle.record import (
    commit_memory,
    has_same_memory,
    is_content,
    ledger_rows,
    newest_row,
    open_memory,
    passes_gate,
    stop_at_gate,
)
from memory_atlas.edits.lifecycle.run import Run
from memory_atlas.notes.agents_remember.ledger import LEDGER_FILE, LedgerRow
from memory_atlas.notes.agents_remember.place import MemoryFolder
from memory_atlas.notes.agents_remember.search import checkout_of, is_repository
from memory_atlas.notes.agents_remember.tasks import TaskSide, WorktreeTask, read_tasks, task_at
from memory_atlas.pins.records import listed
from memory_atlas.repo.git import Git, from_git
from memory_atlas.repo.snapshot import Snapshot

_NAME = re.compile(r"\w[\w./-]{0,79}", re.ASCII)


def start(run: Run, *, name: str, base: str | None = None) -> str:
    """Make a branch and a worktree of the code, and of its memory as the ledger maps it."""
    if not _NAME.fullmatch(name) or run.code.ask("check-ref-format", "--branch", name) is None:
        raise AtlasError(
            f"`{name}` cannot name a branch and a folder. Use letters, digits, `-`, `.` and `/`."
        )
    base = base or current_branch(run.code)
    if base is None:
        raise AtlasError("The code is on no branch. Name the one to start from with --base BRANCH.")
    commits = [require_tip(run.code, base)]
    checkout = checkout_of(Snapshot(run.code, commits[0])).resolve()
    folder = (checkout.with_name(f"{checkout.name}-worktrees") / name.replace("/", "-")).resolve()
    task = WorktreeTask(name, _side(run.code, folder / checkout.name, base))
    if (place := open_memory(run, run.code, run.named_memory)) and place.external:
        git = place.snapshot.git
        memory_base = base if tip_of(git, base) else current_branch(git)
        if memory_base is None:
            raise AtlasError(f"{git.root} is on no branch. Check one out first.")
        commits.append(_mapped_memory(place, memory_base, base, commits[0]))
        memory = _side(git, folder / f"ar-{checkout.name}", memory_base)
        task = replace(task, memory=memory, memory_folder=place.folder)
    _require_unused(run, task)

    def write() -> None:
        write_state(run.git_folder, task.file, task.to_json())
        for side, commit in zip(task.sides, commits, strict=True):
            side.git.run_as_user("worktree", "add", "--quiet", "-b", name, side.worktree, commit)

    run.outcome.worktrees = dict(
        zip(("code", "memory"), (side.worktree for side in task.sides), strict=False)
    )
    action = f"start the branch `{name}` from `{base}` at {commits[0][:10]}"
    run.step(
        action, Pending(start=TaskRemoval(task.to_json(), commits)), write, run.outcome.worktrees.values()
    )
    return f"Work in {task.code.worktree}, then run `memory-atlas worktree close` there."


def close(run: Run, *, name: str | None = None, message: str | None = None) -> str:
    """Commit a task's code and, once no note needs reading, its memory."""
    task = find_task(run, name)
    code, place = open_task(run, task)
    earlier = accepted_at(task, code, place)
    is_external = task.memory is not None
    paths = {path for path in uncommitted(Snapshot(code)) if is_external or not is_content(place, path)}
    if paths:
        if not (message and message.strip()):
            if not all(is_content(None, path) for path in paths):
                raise AtlasError(f"There are changes to {listed(paths)}. Describe them with --message TEXT.")
            message = "Record that notes were checked"
        run.commit(code, "the code", paths, message)
    atlas = scan_with(PlannedSnapshot(code), place)
    if not passes_gate(run, atlas, earlier):
        return stop_at_gate(run, "run this again")
    return f"{commit_memory(run, atlas)} Land the task with `memory-atlas worktree land`."


def drop(run: Run, *, name: str | None = None, force: bool = False) -> str:
    """Remove a task's worktrees and branches."""
    is_gone = not run.code.root.is_dir() or (
        name and name not in [task.name for task in read_tasks(run.code)]
    )
    if run.outcome.recovered and is_gone:
        return "Nothing is left to drop."
    task = find_task(run, name)
    losses = [loss for side in task.sides if (loss := _unlanded(task, side))]
    if losses and not force:
        raise AtlasError(f"{' '.join(losses)} Land the task, or give --force to lose that work.")
    tips = [tip_of(side.git, task.name) for side in task.sides]
    removal = TaskRemoval(task.to_json(), tips, force)
    at = " and ".join(tip[:10] for tip in tips if tip) or "no commit"
    action = f"remove the branch `{task.name}` (at {at}) and its worktrees, with any ignored files"
    run.step(action, Pending(drop=removal), removal.make, (side.worktree for side in task.sides))
    return f"This loses work. {' '.join(losses)}" if losses else "All of the task's work had landed."


def find_task(run: Run, name: str | None) -> WorktreeTask:
    """The task of that name, or else the one whose worktree the command runs in. Its memory is locked."""
    tasks = {task.name: task for task in read_tasks(run.code)}
    task = tasks.get(name) if name else task_at(run.code)
    if task is None:
        cause = f"There is no task `{name}`." if name else "This is not the code worktree of a task."
        remedy = (
            f"Name one of: {', '.join(tasks)}." if tasks else "Run this in the code, after `worktree start`."
        )
        raise AtlasError(f"{cause} {remedy}")
    if task.memory:
        run.lock(task.memory.git)
    return task


def open_task(run: Run, task: WorktreeTask) -> tuple[Git, MemoryFolder | None]:
    """A task's code and memory, whose worktrees must be on its branch."""
    for side in task.sides:
        if not is_repository(Path(side.worktree)):
            raise AtlasError(
                f"{side.worktree} is gone. Put it back with `git worktree add`, or drop the task."
            )
        require_ready(git := Git(Path(side.worktree)))
        if current_branch(git) != task.name:
            raise AtlasError(f"{side.worktree} is not on the branch `{task.name}`. Switch back to it first.")
    code = Git(Path(task.code.worktree))
    place = open_memory(run, code, None if task.memory else run.named_memory)
    if place and place.external and not task.memory:
        raise AtlasError(
            f"`{task.name}` was started without {place.directory}. Use `ledger record` for that memory."
        )
    return code, place


def accepted_at(task: WorktreeTask, code: Git, place: MemoryFolder | None) -> LedgerRow | None:
    """The commits whose drift is not the task's doing. Without a ledger, that is where it left its base."""
    if place and place.external:
        return newest_row(code, place)
    fork = code.ask("merge-base", "HEAD", require_tip(code, task.code.base))
    return LedgerRow(fork, fork) if fork else None


def _side(git: Git, worktree: Path, base: str) -> TaskSide:
    return TaskSide(str(next(iter(worktrees_of(git)))), str(worktree), base)


def _require_unused(run: Run, task: WorktreeTask) -> None:
    if task.name in {other.name for other in read_tasks(run.code)}:
        raise AtlasError(f"The task `{task.name}` exists. Work in it, drop it, or choose another name.")
    for side in task.sides:
        if tip_of(side.git, task.name):
            raise AtlasError(f"{side.repository} has a branch `{task.name}`. Choose another name.")
        if Path(side.worktree).exists() or Path(side.worktree) in worktrees_of(side.git):
            raise AtlasError(f"{side.worktree} is in use. Choose another name.")


def _mapped_memory(place: MemoryFolder, memory_base: str, base: str, code_commit: str) -> str:
    """The commit with the memory that is mapped to some code and, where there is one, with the row that says so."""
    git = place.snapshot.git
    tip = tip_of(git, memory_base) or git.empty_tree
    rows = ledger_rows(replace(place, snapshot=Snapshot(git, tip)))
    mapped = next((row.memory for row in rows if row.code == code_commit), None)
    if mapped is None or git.commit_id(mapped) is None:
        raise AtlasError(
            f"The ledger maps no memory in this clone to `{base}` at {code_commit[:10]}. After a merge or squash, run"
            f" `memory-atlas ledger carry --from BRANCH` on `{base}`; otherwise pull the memory, or run"
            " `memory-atlas ledger record`."
        )
    later = git.run(
        "rev-list", "--reverse", "--ancestry-path", f"{mapped}..{tip}", "--", place.locate(LEDGER_FILE)
    )
    candidates = (tip, *from_git(later).split())
    return next((commit for commit in candidates if has_same_memory(place, mapped, commit)), mapped)


def _unlanded(task: WorktreeTask, side: TaskSide) -> str | None:
    """What dropping one side of a task would lose. Work that was squashed or carried has landed."""
    git, worktree = side.git, Path(side.worktree)
    tips = {tip_of(git, task.name)}
    if is_repository(worktree):
        # Unlike a snapshot, this lists nested repositories and edits within submodules.
        if Git(worktree).run("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"):
            return f"{worktree} has uncommitted changes."
        tips.add(Git(worktree).commit_id("HEAD"))
    base = tip_of(git, side.base)
    for tip in filter(None, tips):
        if base is None or not (is_ancestor(git, tip, base) or _is_copied(task, side, tip, base)):
            return f"{worktree} has commits that are not on `{side.base}`."
    return None


def _is_copied(task: WorktreeTask, side: TaskSide, tip: str, base: str) -> bool:
    if side is task.code:
        return LandedCode(side.git, tip, base).evidence("") is not None
    ledger = Path(task.memory_folder, LEDGER_FILE).as_posix()
    for path, written in branch_versions(side.git, base, tip):
        versions = written.aligned()
        # A new stamp alone is a reader's work too, so the base must have changed the file in some way.
        if path != ledger and (
            written.base == written.fork or versions.task not in (versions.fork, versions.base)
        ):
            return False
    return True
