"""`worktree land`: advancing the base branches of the code and the memory, both or neither."""

from pathlib import Path

from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.lifecycle.branches import (
    BranchMove,
    changed_paths,
    is_ancestor,
    require_identity,
    require_tip,
    uncommitted,
)
from memory_atlas.edits.lifecycle.gate import scan_with
from memory_atlas.edits.lifecycle.journal import Pending
from memory_atlas.edits.lifecycle.record import (
    commit_content,
    commit_memory,
    passes_gate,
    rows_at,
    stop_at_gate,
)
from memory_atlas.edits.lifecycle.replay import ReplayConflictError, rebased
from memory_atlas.edits.lifecycle.run import Run
from memory_atlas.edits.lifecycle.stamps import moved_stamps
from memory_atlas.edits.lifecycle.worktrees import accepted_at, find_task, open_task
from memory_atlas.notes.agents_remember.ledger import LEDGER_FILE
from memory_atlas.notes.agents_remember.tasks import TaskSide, WorktreeTask
from memory_atlas.pins.records import listed
from memory_atlas.repo.git import Git
from memory_atlas.repo.snapshot import Snapshot

_CLOSE = "`memory-atlas worktree close`"


def land(run: Run, *, name: str | None = None, replay: bool = False) -> str:
    """Fast-forward each base branch to the task, after rebasing the task on it if `replay` allows."""
    task = find_task(run, name)
    open_task(run, task)
    for side in task.sides:
        if dirty := uncommitted(Snapshot(Git(Path(side.worktree)))):
            raise AtlasError(
                f"{side.worktree} has uncommitted changes to {listed(dirty)}. Run {_CLOSE} first."
            )
    bases = {side: require_tip(side.git, side.base) for side in task.sides}
    tips = {side: require_tip(side.git, task.name) for side in task.sides}
    then = f"Remove it with `memory-atlas worktree drop {task.name}`."
    if all(is_ancestor(side.git, tips[side], bases[side]) for side in task.sides):
        return f"All of `{task.name}` is on `{task.code.base}`. {then}"
    if behind := [side for side in task.sides if not is_ancestor(side.git, bases[side], tips[side])]:
        if not replay:
            raise AtlasError(
                f"`{behind[0].base}` has moved in {behind[0].repository}. Give --replay to rebase the task on it."
            )
        rewrites = [_replay(run, task, side, tips[side], bases[side]) for side in behind]
        if run.is_dry:
            return "Only the replay itself shows whether it conflicts, and which notes then need reading."
        run.move(f"move `{task.name}` to the replayed commits", rewrites)
    if not _is_recorded(run, task, bases[task.sides[-1]], may_record=replay):
        return stop_at_gate(run, f"run {_CLOSE} and land again")
    moves = [BranchMove(s.repository, s.base, bases[s], require_tip(s.git, task.name)) for s in task.sides]
    names = (
        f"`{m.branch}` of the {what} to {m.new[:10]}"
        for m, what in zip(moves, ("code", "memory"), strict=False)
    )
    run.move(f"advance {' and '.join(names)}", [move for move in moves if move.old != move.new])
    return (
        f"`{task.name}` can land." if run.is_dry else f"`{task.name}` has landed; nothing was pushed. {then}"
    )


def _replay(run: Run, task: WorktreeTask, side: TaskSide, tip: str, base: str) -> BranchMove:
    """Rebase one side, and give the move that takes the task's branch to the result."""
    git, scratch = side.git, Path(side.worktree).with_name(".replay")
    require_identity(git)
    what = "code" if side is task.code else "memory"
    ledger = None if side is task.code else Path(task.memory_folder, LEDGER_FILE).as_posix()
    commits = [tip]

    def write() -> None:
        try:
            commits.append(rebased(git, scratch, tip, base, ledger))
        except ReplayConflictError as files:
            keep = f" (keep `{side.base}`'s `{LEDGER_FILE}`)" if ledger else ""
            raise AtlasError(
                f"The task's {what} conflicts with `{side.base}` in {files}, so no branch has moved. Run"
                f" `git merge {side.base}` in {side.worktree}, resolve it{keep}, commit, and land with --replay."
            ) from None

    fork = git.ask("merge-base", tip, base) or git.empty_tree
    on_both_sides = set(changed_paths(git, fork, tip)).intersection(changed_paths(git, fork, base))
    action = f"replay the {what} on `{side.base}` at {base[:10]} in a temporary worktree"
    run.step(action, Pending(scratch=(side.repository, str(scratch))), write, on_both_sides)
    return BranchMove(side.repository, task.name, tip, commits[-1])


def _is_recorded(run: Run, task: WorktreeTask, notes_base: str, *, may_record: bool) -> bool:
    """Whether the task's notes hold for its code, and are recorded for it. A replay records them again."""
    code, place = open_task(run, task)
    earlier = accepted_at(task, code, place)
    if place and place.external and not set(rows_at(place, notes_base)) <= set(rows_at(place, "HEAD")):
        raise AtlasError(
            f"The task's ledger has lost rows of its base. Run `git checkout {task.sides[-1].base} -- {LEDGER_FILE}`"
            f" in {place.directory}, commit that, and run {_CLOSE}."
        )
    atlas = scan_with(Snapshot(code), place)
    memory = atlas.project.memory
    edits = moved_stamps(atlas, set(changed_paths(place.snapshot.git if place else code, notes_base, "HEAD")))
    if edits and not may_record:
        raise AtlasError(
            "The task's notes name commits that were rewritten since. Give --replay to restamp them."
        )
    if not passes_gate(run, atlas, earlier):
        if edits:
            commit_content(run, atlas, edits)
        return False
    if may_record:
        commit_memory(run, atlas, edits)
    elif memory and memory.match and not memory.match.holds:
        raise AtlasError(f"{memory.match.reason} Run {_CLOSE} first.")
    return True
