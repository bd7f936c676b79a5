"""Verdicts on inline notes, which record a digest of the rest of their source file."""

from itertools import islice

from memory_atlas.core.vocabulary import State
from memory_atlas.notes.agents_remember.inline import inline_digest
from memory_atlas.notes.agents_remember.stamps import RESTAMP, InlineStamp
from memory_atlas.pins.records import PinVerdict
from memory_atlas.repo.history import History

_MAX_VERSIONS_BACK = 50


def judge_inline(path: str, stamp: InlineStamp, history: History) -> PinVerdict:
    if stamp.recorded == stamp.actual:
        reason = "The code around it has not changed since it was verified."
        return PinVerdict(state=State.CURRENT, reason=reason, pinned_to=(path,))
    commit, before = None, {}
    for change in islice(history.changes_to(path), _MAX_VERSIONS_BACK):
        data = history.snapshot.git.read_object(change.new_blob) if change.commit.id else None
        if data is not None and inline_digest(data) == stamp.recorded:
            commit, before = change.commit.id, {path: change.new_blob}
            break
    reason = f"`{path}` changed since its inline note was verified."
    return PinVerdict(
        state=State.STALE, reason=reason, remedy=RESTAMP, pinned_to=(path,), before=before, commit=commit
    )
