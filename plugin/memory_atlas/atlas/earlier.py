"""The atlas at earlier commits, judged only as far as the state of each note needs.

All the scans of one `EarlierScans` share the log that today's scan read, and their reads of git's objects.
"""

from collections.abc import Sequence
from functools import partial

from memory_atlas.atlas.policy import run_checks
from memory_atlas.atlas.reading import read_project
from memory_atlas.atlas.result import Atlas
from memory_atlas.claims.claim import Claim
from memory_atlas.claims.deadlines import Deadlines
from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.note_scope import max_severity, why_unchecked
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.claims.pipeline import KINDS, files_of, judge_kind
from memory_atlas.core.vocabulary import Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit, History, Stretch
from memory_atlas.repo.paths import PathIndex
from memory_atlas.repo.remembering import RememberingGit
from memory_atlas.repo.snapshot import Snapshot

# The graph needs every path, and only a scan can date a deadline's finding.
_JUDGED_IN_EVERY_NOTE = (Paths, Deadlines)
PARTLY_JUDGED_RULES = frozenset(
    rule.name for kind in KINDS if kind not in _JUDGED_IN_EVERY_NOTE for rule in kind.rules
)
"""The rules whose findings an earlier atlas may lack."""


class EarlierScans:
    """Scans commits of a project's main line with today's configuration, so that the results compare."""

    def __init__(self, today: Project) -> None:
        self._today = today
        self._git = RememberingGit(today.snapshot.root)

    def at(self, commit: Commit) -> Atlas:
        """The atlas of an earlier commit. It lacks findings that change no state."""
        today = self._today
        self._git.forget_unused()
        snapshot = Snapshot(self._git, commit.id)
        history = partial(_HistoryUpTo, snapshot, today.history, commit)
        return run_checks(
            read_project(
                snapshot, memory=today.memory, config=today.config, history=history, judge=_judge_until_stale
            )
        )


def _judge_until_stale(code: Codebase) -> dict[str, list[Claim]]:
    """Like `judge_claims`, but a kind passes over the files in which it can change no note's state."""
    files = files_of(code)
    for kind in KINDS:
        is_needed = kind in _JUDGED_IN_EVERY_NOTE
        if wanted := [
            notes
            for notes in files
            if is_needed or any(_may_become_stale(n, code.claims[n.id]) for n in notes)
        ]:
            judge_kind(kind(code), wanted)
    return code.claims_in_order()


class _HistoryUpTo(History):
    """The older part of a history, with no uncommitted changes."""

    def __init__(self, snapshot: Snapshot, whole: History, commit: Commit) -> None:
        self.snapshot, self.history_problem = snapshot, whole.history_problem
        [self._older] = whole.stretches(commit.age, len(whole))
        self._join([Stretch(self._older.log, 0, 1, hidden=("",)), self._older])

    def _find_gone(self) -> PathIndex:
        log, start, stop, _ = self._older
        absent = log.rows_of.keys() - self.snapshot.paths.files
        return PathIndex(path for path in absent if log.changes_to(path, start, stop))


def _may_become_stale(note: Note, claims: Sequence[Claim]) -> bool:
    """Whether a further claim could make a note stale."""
    if why_unchecked(note) or max_severity(note) is Severity.HINT:
        return False
    faults = (claim.fault for claim in claims if claim.fault)
    is_stale = any(fault.removed and fault.severity is not Severity.HINT for fault in faults)
    return not is_stale or "memory-atlas:" in note.document.text  # A comment may deny the proof.
