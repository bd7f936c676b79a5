"""`ledger adopt` and `ledger record`, and the recording that the other commands end with."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from memory_atlas.atlas.configuration import read_config
from memory_atlas.atlas.result import Atlas
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import counted
from memory_atlas.edits.lifecycle.branches import changed_paths, uncommitted
from memory_atlas.edits.lifecycle.gate import scan_with, split_drift, with_edits
from memory_atlas.edits.lifecycle.indexes import plan_indexes
from memory_atlas.edits.lifecycle.run import Run
from memory_atlas.edits.plan import Edit, read_for_edit, splice
from memory_atlas.notes.agents_remember.ledger import (
    LEDGER_FILE,
    LedgerRow,
    first_ledger,
    read_ledger,
    row_changes,
)
from memory_atlas.notes.agents_remember.place import NOTES_FOLDER, MemoryFolder
from memory_atlas.notes.agents_remember.search import checkout_of, find_memory_folder, unreadable_root_problem
from memory_atlas.pins.working import OWN_FOLDER
from memory_atlas.repo.git import Git
from memory_atlas.repo.paths import is_within
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode

_CONTENT = (NOTES_FOLDER, "docs", "system")


def adopt(run: Run, *, accept_drift: bool = False) -> str:
    """Give a memory repository its first ledger."""
    place = open_external_memory(run)
    if place.text(LEDGER_FILE) is not None or place.snapshot.is_committed(place.locate(LEDGER_FILE)):
        raise AtlasError(f"{place.directory} already has a `{LEDGER_FILE}`. Add to it with `ledger record`.")
    if not place.holds_memory:
        raise AtlasError(f"{place.directory} has no `{NOTES_FOLDER}/`. Write a note there first.")
    atlas = scan_with(Snapshot(run.code, "HEAD"), place)
    if not passes_gate(run, atlas, None, accept_drift=accept_drift):
        return stop_at_gate(run, "run this again, or give --accept-drift")
    return commit_memory(run, atlas)


def record(run: Run, *, accept_drift: bool = False) -> str:
    """Map the code's `HEAD` to the memory as it is now."""
    place = open_external_memory(run)
    earlier = newest_row(run.code, place)
    atlas = scan_with(Snapshot(run.code, "HEAD"), place)
    if not passes_gate(run, atlas, earlier, accept_drift=accept_drift):
        return stop_at_gate(run, "run this again")
    return commit_memory(run, atlas)


def open_memory(run: Run, code: Git, named: Path | None) -> MemoryFolder | None:
    """Find the memory of a worktree, and lock it."""
    snapshot = Snapshot(code)
    place = find_memory_folder(snapshot, named, read_config(snapshot).memory)
    if place is None:
        if problem := unreadable_root_problem(snapshot):
            raise AtlasError(str(problem))
        return None
    if place.is_converted:
        raise AtlasError(
            "The memory is in the converted format, which is only read. Use Agents Remember on it."
        )
    if any((snapshot.root / path).resolve() == place.snapshot.root for path in snapshot.submodules):
        raise AtlasError("The memory is a submodule, so the code names its commit. Commit both with git.")
    if not place.external:
        return place
    run.lock(place.snapshot.git)
    return replace(place, snapshot=Snapshot(place.snapshot.git))  # It may have changed before the lock.


def open_external_memory(run: Run) -> MemoryFolder:
    place = open_memory(run, run.code, run.named_memory)
    if place is None:
        raise AtlasError("No memory repository was found. Name it with --memory DIR.")
    if not place.external:
        raise AtlasError("The memory is inside the repository, and needs no ledger. Commit it with the code.")
    return place


def ledger_rows(place: MemoryFolder) -> Sequence[LedgerRow]:
    """The rows of a ledger that can be added to."""
    if place.locate(LEDGER_FILE) in uncommitted(place.snapshot):
        raise AtlasError(
            f"{place.directory / LEDGER_FILE} has uncommitted changes. Commit or undo them first."
        )
    if place.text(LEDGER_FILE) is None:
        raise AtlasError(f"{place.directory} has no ledger. Make one with `memory-atlas ledger adopt`.")
    ledger = read_ledger(place)
    if ledger.problem:
        raise AtlasError(f"The ledger {ledger.problem}. Restore it from the memory's history, or correct it.")
    return ledger.rows


def rows_at(place: MemoryFolder, commit: str) -> Sequence[LedgerRow]:
    """The rows that the ledger has in a memory commit."""
    return read_ledger(replace(place, snapshot=Snapshot(place.snapshot.git, commit))).rows


def newest_row(code: Git, place: MemoryFolder) -> LedgerRow | None:
    """The newest row whose commits are both in this clone."""
    rows = ledger_rows(place)
    return next(
        (row for row in rows if code.commit_id(row.code) and place.snapshot.git.commit_id(row.memory)), None
    )


def is_content(place: MemoryFolder | None, path: str) -> bool:
    """Whether a path of the memory's repository is committed as memory."""
    if place and place.external:
        return any(is_within(path, place.locate(folder)) for folder in _CONTENT)
    return is_within(path, OWN_FOLDER) or (place is not None and is_within(path, place.folder))


def has_same_memory(place: MemoryFolder, one: str, other: str) -> bool:
    """Whether two commits of external memory differ in nothing but the ledger."""
    git = place.snapshot.git
    if git.commit_id(one) is None:
        return False
    changed = set(changed_paths(git, one, other)) - {place.locate(LEDGER_FILE)}
    return not any(is_within(path, place.folder) for path in changed)


def passes_gate(run: Run, atlas: Atlas, earlier: LedgerRow | None, *, accept_drift: bool = False) -> bool:
    """List the drift in the outcome, and say whether all of it is accepted."""
    to_read, accepted = split_drift(atlas, earlier)
    run.outcome.to_read, run.outcome.accepted = (
        ([], accepted + to_read) if accept_drift else (to_read, accepted)
    )
    return not run.outcome.to_read


def stop_at_gate(run: Run, then: str) -> str:
    """Mark the run as incomplete, and return its summary. `then` says what to do after reading."""
    run.outcome.complete = False
    notes = counted(len(run.outcome.to_read), "note needs", "notes need")
    return f"{notes} reading. Check each against the code and run `memory-atlas verify` on it; then {then}."


def merged_edits(*groups: Iterable[Edit]) -> list[Edit]:
    """The last edit of each file, where it changes anything."""
    last = {edit.path: edit for group in groups for edit in group}
    return [edit for edit in last.values() if edit.after != edit.before]


def commit_content(run: Run, atlas: Atlas, edits: Sequence[Edit]) -> bool:
    """Make the edits, refresh the route indexes and commit the notes. Says whether there was anything to commit."""
    code, memory = atlas.project.snapshot, atlas.project.memory
    git = memory.snapshot.git if memory else code.git
    if memory:
        edits = merged_edits(edits, plan_indexes(with_edits(memory, edits), code, memory.checkout.name))
    paths = {path for path in uncommitted(Snapshot(git)) if is_content(memory, path)} | {
        e.path for e in edits
    }
    if paths:
        run.commit(git, "the memory", paths, f"Update the notes for {_code_label(atlas)}", edits)
    return bool(paths)


def commit_memory(run: Run, atlas: Atlas, edits: Sequence[Edit] = ()) -> str:
    """Commit the memory's content and, where it is external, then the row that maps the scanned code to it."""
    code, memory = atlas.project.snapshot, atlas.project.memory
    has_content = commit_content(run, atlas, edits)
    if memory is None or not memory.external:
        return "No note needs reading."
    git, path = memory.snapshot.git, memory.locate(LEDGER_FILE)
    ledger, label = read_ledger(memory), _code_label(atlas)
    # In a dry run, a commit that was only listed has no id, and `HEAD` stands in for it.
    row = LedgerRow(code.commit or "", git.commit_id("HEAD") or "")
    if not (run.is_dry and (has_content or code.dirty)):
        mapped = ledger.memory_for(row.code)
        if mapped and has_same_memory(memory, mapped, row.memory):
            return f"The ledger already maps {label} to this memory."
        if ledger.rows and has_same_memory(memory, ledger.rows[0].memory, row.memory):
            row = row._replace(memory=ledger.rows[0].memory)
    before = read_for_edit(git.root, path)
    if before is None:
        after = first_ledger(checkout_of(code).name, row).encode()
    else:
        after = splice(before, row_changes(decode(before), row))
    run.commit(git, "the ledger", [path], f"Map {label} in the ledger", [Edit(git.root, path, before, after)])
    return f"The ledger {'would map' if run.is_dry else 'maps'} {label} to this memory."


def _code_label(atlas: Atlas) -> str:
    """Only a dry run scans code that is not committed yet."""
    code, memory = atlas.project.snapshot, atlas.project.memory
    is_committed = all(is_content(memory, path) for path in code.dirty)
    return f"code commit {(code.commit or '')[:10]}" if is_committed else "the new code commit"
