"""Verdicts on notes that are pinned to a commit: file notes and overviews."""

import re
from collections.abc import Mapping
from functools import partial

from memory_atlas.core.errors import GitError
from memory_atlas.core.vocabulary import State
from memory_atlas.notes.agents_remember.stamps import RESTAMP, CommitStamp
from memory_atlas.pins.records import PinVerdict
from memory_atlas.pins.renames import renames_among, what_happened, what_is_uncommitted
from memory_atlas.pins.trees import changes_since, resolve_commits
from memory_atlas.pins.working import PinnedFiles
from memory_atlas.repo.history import History
from memory_atlas.repo.moves import Moves

_RELATIVE_TO_HEAD = re.compile(r"(?:HEAD|@)(?:[~^].*)?", re.IGNORECASE)


def judge_commits(
    stamps: Mapping[str, CommitStamp], working: PinnedFiles, moves: Moves
) -> dict[str, PinVerdict]:
    history = moves.history
    git, head = working.snapshot.git, working.snapshot.commit
    commits = resolve_commits(git, {stamp.revision for stamp in stamps.values()})
    pins = {(commits[stamp.revision], stamp.source) for stamp in stamps.values() if stamp.revision in commits}
    try:
        changes = changes_since(git, head, pins) if head else {}
    except GitError:
        if not history.history_problem:
            raise
        changes = {pin: {} for pin in pins if pin[0] == head}
    verdicts = {}
    for note, stamp in stamps.items():
        commit = commits.get(stamp.revision, "")
        if not working.exists(stamp.source):
            verdicts[note] = _orphaned(stamp.source, moves)
        elif (commit, stamp.source) not in changes or _RELATIVE_TO_HEAD.fullmatch(stamp.revision):
            verdicts[note] = _unresolved(stamp, commit, history)
        else:
            verdicts[note] = _compared(stamp.source, commit, changes[commit, stamp.source], working, moves)
    return verdicts


def _orphaned(source: str, moves: Moves) -> PinVerdict:
    reason, moved_to = f"`{source}` {moves.fate(source)}.", moves.destination(source)
    remedy = (
        "Run `memory-atlas fix` to move the note." if moved_to else "Delete the note, or correct its path."
    )
    return PinVerdict(
        state=State.ORPHANED, reason=reason, remedy=remedy, pinned_to=(source,), moved_to=moved_to
    )


def _unresolved(stamp: CommitStamp, commit: str, history: History) -> PinVerdict:
    revision, verdict = stamp.revision[:64], partial(PinVerdict, pinned_to=(stamp.source,))
    if _RELATIVE_TO_HEAD.fullmatch(revision):
        reason = f"It is pinned to `{revision}`, which moves with every commit."
        return verdict(state=State.UNVERIFIED, reason=reason, remedy=RESTAMP)
    verified = f"It was verified at `{revision}`"
    if remedy := history.history_problem:
        no_trees = "but this clone lacks the trees to compare that commit with today's"
        reason = f"{verified}, {no_trees if commit else 'which this clone lacks'}."
        return verdict(state=State.UNVERIFIED, reason=reason, remedy=remedy, needs_history=True)
    reason = f"{verified}, which is no commit here: it may have been rebased or squashed."
    return verdict(state=State.STALE, reason=reason, remedy=RESTAMP)


def _compared(
    source: str, commit: str, committed: dict[str, str], working: PinnedFiles, moves: Moves
) -> PinVerdict:
    committed = working.without_memory(committed, source)
    before = working.without_memory(working.edits([source]), source) | committed
    moved = renames_among(before, moves)
    since = f"since it was verified at {commit[:10]}"
    state, remedy = State.STALE, RESTAMP
    if committed:
        reason = f"{what_happened(before, moved)} {since}."
    elif before:
        reason = what_is_uncommitted(before, working.snapshot.paths)
        remedy = f"Commit the edits. {RESTAMP}"
    elif working.is_tracked(source):
        subject = f"`{source}`" if source else "The code"
        state, reason, remedy = State.CURRENT, f"{subject} has not changed {since}.", ""
    else:
        state, reason = State.UNVERIFIED, f"Git does not track `{source}`, so no commit says what it held."
        remedy = "Commit the source, then run `memory-atlas verify` on the note."
    return PinVerdict(
        state=state,
        reason=reason,
        remedy=remedy,
        pinned_to=(source,),
        before=before,
        moved=moved,
        commit=commit,
    )
