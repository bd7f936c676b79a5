"""Judging a name by what the repository declares, and what it once did."""

from collections.abc import Sequence
from functools import cached_property

from memory_atlas.claims.claim import Claim, Form
from memory_atlas.claims.code_search import may_define_names
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.names.faults import DEAD_IDENTIFIER
from memory_atlas.claims.names.gone import GoneNames
from memory_atlas.claims.names.invented import invented_name
from memory_atlas.claims.names.mentions import NameMention, find_names, is_distinctive, is_placeholder
from memory_atlas.claims.names.old_code import OldCode
from memory_atlas.claims.names.past import Past
from memory_atlas.claims.names.present import Present
from memory_atlas.claims.names.ties import not_in_class, not_in_file, tied_file
from memory_atlas.claims.origins import LACKS_VERSIONS, MissingVersionError
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.records import Note

_ABSENCE_IS_EXPECTED = Cue.GONE | Cue.FORBIDDEN


class Names(ClaimKind[NameMention]):
    """A name is false if the repository declared it and no longer does, or if it is not where the note says."""

    name = "name"
    rules = (DEAD_IDENTIFIER,)
    is_about_source = True

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._candidates: Sequence[Candidate[NameMention]] = ()
        self._faulted: dict[Note, list[Claim]] = {}
        self._now: Present | MissingVersionError | None = None

    def find(self, note: Note) -> list[NameMention]:
        # Manuals and designs are long, and their examples are full of names that the code never held.
        spans_only = note.kind is Kind.LINKED or bool(self.why_skipped(note))
        return find_names(note.document, self.code.paths_named(note), spans_only=spans_only)

    def reads(self, path: str) -> bool:
        return may_define_names(path)

    def strings(self, candidates: Sequence[Candidate[NameMention]]) -> set[str]:
        names = set(filter(is_distinctive, {item.written for item in candidates}))
        return names.union(*(item.mention.names_beside for item in candidates))

    def prepare(self, candidates: Sequence[Candidate[NameMention]]) -> None:
        self._candidates = candidates
        try:
            self._now = Present(self.code.snapshot, self.strings(candidates)) if candidates else None
        except MissingVersionError as error:
            self._now = error

    def along(self, code: Codebase, candidates: Sequence[Candidate[NameMention]]) -> "Names":
        other = Names(code)
        other._now, other._past = self._now, self._past.along(code.text_history)
        return other

    def judge(self, candidate: Candidate[NameMention]) -> Claim | None:
        name, mention, now = candidate.written, candidate.mention, self._present
        file = tied_file(candidate, now)
        if file and now.is_used_in([file], name):
            return candidate.holds(file)
        if mention.is_word and now.plainly_has(name):
            return candidate.holds()
        if is_placeholder(name) and not (is_distinctive(name) and now.has(name)):
            return candidate.skip("It is a placeholder.")
        if self._is_faulted(candidate):
            return None
        fault = None
        if (file or mention.has_class) and Cue.GONE not in candidate.cues:
            fault = (
                not_in_file(candidate, file, now, self._past)
                if file
                else not_in_class(candidate, now, self._past)
            )
        if fault:
            return candidate.fails(fault)
        if not is_distinctive(name):
            return None
        # Telling a comment from code may take the parser, so for a mere word it waits for a fault.
        if not mention.is_word and now.has(name):
            return candidate.holds(now.home(name))
        return self._judge_absent(candidate)

    def reconsider(self, claims: list[Claim]) -> list[Claim]:
        """A word in prose or in an example is a claim only if it proves false."""
        return [claim for claim in claims if claim.form is Form.CODE or claim.fault or claim.target]

    def _judge_absent(self, candidate: Candidate[NameMention]) -> Claim:
        if cues := candidate.cues & _ABSENCE_IS_EXPECTED:
            return candidate.skip(explain(cues))
        if fault := self._gone.fault(candidate) or invented_name(candidate, self._present):
            return candidate.holds() if self._present.has(candidate.written) else candidate.fails(fault)
        if self.code.snapshot.git.is_partial and self._past.lacks_versions:
            raise MissingVersionError(LACKS_VERSIONS)
        return candidate.unresolved(
            "It is nowhere in the code, and may never have been: it could be a library's."
        )

    @property
    def _present(self) -> Present:
        if not isinstance(self._now, Present):
            raise MissingVersionError(str(self._now))
        return self._now

    @cached_property
    def _past(self) -> Past:
        names = {item.written for item in self._candidates if is_distinctive(item.written)}
        absent = {name for name in names if not self._present.plainly_has(name)}
        return Past(self.code.text_history, OldCode(self.code.snapshot, absent))

    @cached_property
    def _gone(self) -> GoneNames:
        return GoneNames(self.code, self._present, self._past)

    def _is_faulted(self, candidate: Candidate[NameMention]) -> bool:
        """Whether an earlier kind found fault there. A wrong path and a wrong name after it are two faults."""
        note, mention = candidate.note, candidate.mention
        if note not in self._faulted:
            self._faulted[note] = [claim for claim in self.code.claims[note.id] if claim.fault]
        return any(
            claim.start <= mention.start < claim.end and not (claim.kind == "path" and mention.tie)
            for claim in self._faulted[note]
        )
