"""Judging again, along a merged branch, the claims that a merge obscures. It works alike for every kind.

A claim that came in by a merge is judged along the commits that lead back to where it was written. Then, while
the blame falls on a merge, it is judged along the side of that merge which made the change.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Generic

from memory_atlas.claims.claim import Claim, Verdict
from memory_atlas.claims.kind import AnyMention, Candidate, ClaimKind
from memory_atlas.claims.origins import (
    BackdatedTextHistory,
    BranchTextHistory,
    MissingVersionError,
    TextHistory,
)
from memory_atlas.notes.records import Note
from memory_atlas.repo.branches import MAX_NESTING
from memory_atlas.repo.history import Commit, History

_MAX_MERGES = 20
"""Followed for one kind of claim in one note. A limit on the whole scan would depend on what is cached."""

Verdicts = dict[Candidate[AnyMention], Claim]


def judge_on_branches(kind: ClaimKind[AnyMention], notes: Sequence[Verdicts[AnyMention]]) -> None:
    """Improve, in place, the verdicts of each note."""
    if not kind.code.history.history_problem:
        retrial = _Retrial(kind, notes)
        retrial.prove()
        retrial.blame()


class _Retrial(Generic[AnyMention]):
    def __init__(self, kind: ClaimKind[AnyMention], notes: Sequence[Verdicts[AnyMention]]) -> None:
        self._kind, self._main, self._branches = kind, kind.code.text_history, kind.code.moves.branches
        self._open = {
            candidate: verdicts
            for verdicts in notes
            for candidate, claim in verdicts.items()
            if claim.verdict is not Verdict.HOLDS and not claim.obstacle
        }
        self._order = {candidate: number for number, candidate in enumerate(self._open)}
        self._faulty = defaultdict(list)
        for candidate, verdicts in self._open.items():
            if verdicts[candidate].fault:
                self._faulty[candidate.note, candidate.mention.block.start].append(candidate)
        self._proofs: dict[Candidate[AnyMention], tuple[TextHistory, Claim]] = {}
        """The verdicts that a branch gave, in that branch's ages."""
        self._followed: dict[Note, set[str]] = defaultdict(set)
        self._along = cache(partial(BranchTextHistory, self._main))
        self._backdated = cache(BackdatedTextHistory)

    def prove(self) -> None:
        """Judge the unproven claims that came in by a merge, along the line on which they were written."""
        history, waiting = self._main.history, defaultdict(list)
        was_merged = cache(lambda path: any(change.commit.is_merge for change in history.changes_to(path)))
        unproven = (item for item, claims in self._open.items() if claims[item].verdict is not Verdict.DEAD)
        # Those that are reported anyway come first, in case a note reaches its limit.
        for candidate in sorted(unproven, key=lambda item: self._open[item][item].fault is None):
            if candidate.is_dated or was_merged(candidate.note.path):
                find = partial(self._written, candidate)
                if self._may_follow(candidate, find(history)):
                    waiting[self._branches.line_to(find)].append(candidate)
        waiting.pop(history, None)
        for line, candidates in waiting.items():
            for candidate, claim in self._judge(self._along(line), candidates):
                if claim.verdict is Verdict.DEAD:
                    self._accept(candidate, self._along(line), claim)

    def blame(self) -> None:
        """Replace each merge that a fault names with the commit inside it."""
        pending = [item for item, claims in self._open.items() if claims[item].fault]
        for _ in range(MAX_NESTING):
            waiting, merges = defaultdict(list), {}
            for candidate in pending:
                past, claim = self._proofs.get(candidate) or (self._main, self._open[candidate][candidate])
                merge = _blamed(claim, past.history)
                if merge and self._may_follow(candidate, merge):
                    merges[candidate] = merge
                    for branch in self._branches.of(merge, past.history):
                        is_dead = claim.verdict is Verdict.DEAD
                        waiting[self._backdated(past, branch) if is_dead else self._along(branch)].append(
                            candidate
                        )
            pending = []
            for past, candidates in waiting.items():
                for candidate, claim in self._judge(past, candidates):
                    blamed, before = _blamed(claim, past.history), self._open[candidate][candidate]
                    if blamed and blamed.age > merges[candidate].age and _says_as_much(claim, before):
                        self._accept(candidate, past, claim)
                        pending.append(candidate)

    def _written(self, candidate: Candidate[AnyMention], line: History) -> Commit | None:
        past = self._main if line is self._main.history else self._along(line)
        origin = past.origin(candidate.note, candidate.mention.start, candidate.mention.end)
        return origin.commit if origin else None

    def _may_follow(self, candidate: Candidate[AnyMention], commit: Commit | None) -> bool:
        if commit is None or not commit.is_merge:
            return False
        followed = self._followed[candidate.note]
        if len(followed) < _MAX_MERGES:
            followed.add(commit.id)
        return commit.id in followed

    def _judge(
        self, past: TextHistory, candidates: Sequence[Candidate[AnyMention]]
    ) -> Iterator[tuple[Candidate[AnyMention], Claim]]:
        code, wanted = self._kind.code.along(past), set(candidates)
        # One fault may cover others in its block, as a row of a drawing does those below it.
        blocks = dict.fromkeys((item.note, item.mention.block.start) for item in candidates)
        batch = wanted.union(*(self._faulty[block] for block in blocks))
        again = {item: item.along(code) for item in sorted(batch, key=self._order.__getitem__)}
        kind = self._kind.along(code, list(again.values()))
        for candidate, fresh in again.items():
            try:
                claim = kind.judge(fresh)
            except MissingVersionError:
                continue
            if claim and candidate in wanted:
                yield candidate, claim

    def _accept(self, candidate: Candidate[AnyMention], past: TextHistory, claim: Claim) -> None:
        self._proofs[candidate] = past, claim
        if claim.fault and claim.fault.removed:
            removed = self._branches.on_main_line(claim.fault.removed, past.history)
            claim = replace(claim, fault=replace(claim.fault, removed=removed))
        self._open[candidate][candidate] = claim


def _says_as_much(claim: Claim, before: Claim) -> bool:
    """A move that took several commits may be clear only from their merge."""
    loses_move = before.fault and before.fault.now and not (claim.fault and claim.fault.now)
    return claim.verdict is before.verdict and not loses_move


def _blamed(claim: Claim, line: History) -> Commit | None:
    """The commit that a fault names: the one that broke the claim, or that removed its file before it was written."""
    if (fault := claim.fault) is None:
        return None
    return fault.removed or (line.removal(fault.was) if fault.was else None)
