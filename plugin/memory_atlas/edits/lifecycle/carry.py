"""`ledger carry`: bringing a branch's notes over once its code has landed."""

from collections.abc import Iterator, Sequence

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Kind, State, counted
from memory_atlas.edits.lifecycle.branches import changed_paths, committed_bytes, uncommitted
from memory_atlas.edits.lifecycle.evidence import EVIDENCE, LandedCode
from memory_atlas.edits.lifecycle.gate import scan_with, with_edits
from memory_atlas.edits.lifecycle.indexes import INDEX_FILE
from memory_atlas.edits.lifecycle.outcome import OutcomeNote
from memory_atlas.edits.lifecycle.record import (
    commit_content,
    commit_memory,
    is_content,
    ledger_rows,
    merged_edits,
    newest_row,
    open_external_memory,
    passes_gate,
    rows_at,
    stop_at_gate,
)
from memory_atlas.edits.lifecycle.run import Run
from memory_atlas.edits.lifecycle.stamps import NoteVersions, moved_stamps
from memory_atlas.edits.plan import Edit, read_for_edit
from memory_atlas.notes.agents_remember import header as keys
from memory_atlas.notes.agents_remember.ledger import LEDGER_FILE, LedgerRow
from memory_atlas.notes.agents_remember.place import NOTES_FOLDER, MemoryFolder
from memory_atlas.notes.agents_remember.reader import source_of
from memory_atlas.pins.records import listed
from memory_atlas.repo.git import Git, from_git, to_git
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode


def carry(run: Run, *, branch: str | None = None) -> str:
    """Carry the notes of a memory branch, and map `HEAD` if none then needs reading."""
    place, code = open_external_memory(run), Snapshot(run.code, "HEAD")
    git, rows = place.snapshot.git, list(ledger_rows(place))
    if dirty := [path for path in uncommitted(place.snapshot) if is_content(place, path)]:
        raise AtlasError(
            f"The memory has uncommitted changes to {listed(dirty)}. Commit or stash them first."
        )
    tip = git.commit_id(branch) if branch else None
    if tip:
        rows = [*rows_at(place, tip), *rows]
    twin = _row_with_same_tree(run.code, rows, git)
    if tip is None and twin is None:
        absent = f"The memory has no branch `{branch}`" if branch else "No branch was named with --from"
        raise AtlasError(
            f"{absent}, and no mapped commit has the files of `HEAD`. Name the branch, or use `ledger record`."
        )
    edits = list(_carried(run, code, place, branch, tip)) if branch and tip else []
    atlas = scan_with(code, with_edits(place, edits))
    edits = merged_edits(edits, moved_stamps(atlas))
    if passes_gate(run, atlas, twin or newest_row(run.code, place)):
        summary = commit_memory(run, atlas, edits)
    else:
        if edits:
            commit_content(run, atlas, edits)
        summary = stop_at_gate(run, "run `memory-atlas ledger record`")
    if run.outcome.review:
        run.outcome.complete = False
        summary += f" Review {counted(len(run.outcome.review), 'file')} on the memory's branch `{branch}`."
    return summary


def branch_versions(git: Git, base: str, tip: str) -> Iterator[tuple[str, NoteVersions]]:
    """Each file that a memory branch has changed, less those that are generated."""
    fork = git.ask("merge-base", base, tip) or git.empty_tree
    snapshots = [Snapshot(git, commit) for commit in (fork, base, tip)]
    for path in changed_paths(git, fork, tip):
        if name_of(path) != INDEX_FILE:
            yield path, NoteVersions(*(committed_bytes(snapshot, path) for snapshot in snapshots))


def _carried(run: Run, code: Snapshot, place: MemoryFolder, branch: str, tip: str) -> Iterator[Edit]:
    git, outcome = place.snapshot.git, run.outcome
    landed, links = _landed_code(code, place, branch, tip), Snapshot(git, tip).symlinks
    here = scan_with(code, place).project
    lapsed = {
        here.notes[key].display_path for key, pin in here.pins.items() if pin.state is not State.CURRENT
    }
    for path, written in branch_versions(git, place.snapshot.commit or "HEAD", tip):
        name, versions = place.name(path), written.aligned()
        has_only_stamps = versions.task in (versions.fork, versions.base)
        is_here = versions.changed == written.base or name not in lapsed
        if path == place.locate(LEDGER_FILE) or (has_only_stamps and is_here):
            continue
        source = _source(path.removeprefix(place.locate(f"{NOTES_FOLDER}/")), written)
        subject = f"`{source}`" if source else "the code"
        if path in links or not is_content(place, path):
            outcome.review.append(
                OutcomeNote(name, "not a note", "Only notes, docs and settings are carried.")
            )
        elif (evidence := landed.evidence(source)) is None:
            outcome.review.append(
                OutcomeNote(name, "not landed", f"The branch's change to {subject} is not here.")
            )
        elif versions.task is not None and source and source not in code.paths:
            outcome.review.append(OutcomeNote(name, "no source", f"{subject} does not exist here."))
        elif versions.has_both_changed:
            outcome.review.append(OutcomeNote(name, "conflict", "Its text has changed here too."))
        else:
            outcome.carried.append(OutcomeNote(name, evidence, EVIDENCE[evidence].format(subject)))
            yield Edit(git.root, path, read_for_edit(git.root, path), versions.changed)


def _landed_code(code: Snapshot, place: MemoryFolder, branch: str, tip: str) -> LandedCode:
    """The code of a branch that has been deleted is the commit that its ledger last mapped."""
    fork = place.snapshot.git.ask("merge-base", "HEAD", tip)
    shared = rows_at(place, fork) if fork else ()
    rows = rows_at(place, tip)
    own = [row.code for row in rows[:1] if row not in shared or fork == tip]
    code_tip = next(filter(None, map(code.git.commit_id, [branch, *own])), None)
    if code_tip is None:
        raise AtlasError(
            f"The code has neither a branch `{branch}` nor the commit that it mapped. Fetch it first."
        )
    start = code.git.commit_id(shared[0].code) if shared else None
    return LandedCode(code.git, code_tip, code.commit or "HEAD", start)


def _row_with_same_tree(code: Git, rows: Sequence[LedgerRow], memory: Git) -> LedgerRow | None:
    names = "".join(f"{commit}^{{tree}}\n" for commit in ("HEAD", *(row.code for row in rows)))
    head, *trees = from_git(
        code.run("cat-file", "--batch-check=%(objectname)", stdin=to_git(names))
    ).splitlines()
    same = (row for row, tree in zip(rows, trees, strict=True) if tree == head)
    return next((row for row in same if memory.commit_id(row.memory)), None)


def _source(mirrored: str, versions: NoteVersions) -> str:
    """The file or folder that a note describes. Anything else in the memory is about all of the code."""
    header = keys.read_header(decode(versions.task or versions.fork or b""))
    kind = keys.KINDS.get(header.value(keys.TYPE))
    return (source_of(kind, header, mirrored) or "") if kind in (Kind.FILE_NOTE, Kind.OVERVIEW) else ""
