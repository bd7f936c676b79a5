"""What a kind of claim must provide, and what the pipeline gives it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Generic, Protocol, TypeVar

from memory_atlas.claims.claim import Claim, Fault, Form, Obstacle, Verdict
from memory_atlas.claims.cues import Cue, cues_around
from memory_atlas.claims.note_scope import max_severity
from memory_atlas.claims.origins import Origin, TextHistory, may_be_note
from memory_atlas.claims.paths.resolver import Resolver, resolver_for
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Rule
from memory_atlas.notes.records import Note
from memory_atlas.text.markdown import Block


class Mention(Protocol):
    """A stretch of a note that may be a claim. Each kind adds what it parsed there."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def block(self) -> Block: ...
    @property
    def form(self) -> Form: ...


AnyMention = TypeVar("AnyMention", bound=Mention)


class Codebase:
    """The repository that claims are held against, now and in history, and the claims judged so far."""

    def __init__(self, text_history: TextHistory, notes: Mapping[str, Note], pinned: Collection[str]) -> None:
        self.text_history = text_history
        self.history = text_history.history
        self.moves = text_history.moves
        self.snapshot = self.history.snapshot
        self.notes = notes
        self.pinned = pinned
        """The ids of the notes that have a pin."""
        self.claims: dict[str, list[Claim]] = {key: [] for key in notes}
        self._resolvers: dict[Note, Resolver] = {}
        self._pointers = defaultdict(list)
        for note in notes.values():
            self._pointers[note.alias_of].append(note)

    def along(self, text_history: TextHistory) -> "Codebase":
        """The same code, notes and claims, with another line of commits as their history."""
        other = copy(self)
        other.text_history, other.history, other.moves = (
            text_history,
            text_history.history,
            text_history.moves,
        )
        return other

    def resolver(self, note: Note) -> Resolver:
        """Looks paths up as that note's reader would."""
        if note not in self._resolvers:
            self._resolvers[note] = resolver_for(self.snapshot.paths, note, self._pointers.get(note.path, ()))
        return self._resolvers[note]

    def claims_in_order(self) -> dict[str, list[Claim]]:
        """The claims of each note by its id, in the order written."""
        return {key: sorted(claims, key=lambda claim: claim.start) for key, claims in self.claims.items()}

    def paths_named(self, note: Note) -> list[Claim]:
        """A note's path claims, which are judged before the other kinds."""
        return [claim for claim in self.claims[note.id] if claim.kind == "path"]


@dataclass(eq=False)
class Candidate(Generic[AnyMention]):
    """A mention in its note, waiting for a verdict. Its cues and its date are worked out on first use."""

    kind: str
    note: Note
    mention: AnyMention
    code: Codebase
    is_dated_in_full: bool = True
    """False once `origin` has met a version of the note that this clone lacks."""

    @property
    def written(self) -> str:
        return self.note.document.text[self.mention.start : self.mention.end]

    @cached_property
    def cues(self) -> Cue:
        """What the words around it say: that it is an example, banned, gone or elsewhere."""
        return cues_around(self.note.document, self.mention.block, self.mention.start, self.mention.end)

    @cached_property
    def origin(self) -> Origin | None:
        """When it was written. None where history does not tell."""
        origin = self.code.text_history.origin(self.note, self.mention.start, self.mention.end)
        self.is_dated_in_full = origin is None or origin.is_exact
        return origin

    @property
    def is_dated(self) -> bool:
        """Whether its kind has asked when it was written."""
        return "origin" in vars(self)

    def along(self, code: Codebase) -> "Candidate[AnyMention]":
        """The same mention, to be dated along another line of history."""
        other = replace(self, code=code)
        if "cues" in vars(self):
            other.cues = self.cues
        return other

    def holds(self, target: str | None = None) -> Claim:
        """It is true now. `target` is the file or folder that bears it out."""
        return self._claim(Verdict.HOLDS, target)

    def fails(self, fault: Fault, target: str | None = None) -> Claim:
        """It is false, and is to be reported. It is dead if the fault names the commit that broke it."""
        if fault.removed is None:
            return self._claim(Verdict.UNRESOLVED, target, fault)
        evidence = {**fault.evidence, **fault.removed.evidence}
        return self._claim(Verdict.DEAD, target, replace(fault, evidence=evidence))

    def unresolved(self, reason: str) -> Claim:
        """It was not found, but the evidence is too weak to report."""
        return self._claim(Verdict.UNRESOLVED, reason=reason)

    def skip(self, reason: str) -> Claim:
        """It was passed over."""
        return self._claim(Verdict.UNCHECKED, reason=reason)

    def blocked(self, problem: str) -> Claim:
        """A manifest that may bear it out cannot be read, and the report is to say so."""
        return replace(self.skip(problem), obstacle=Obstacle.MANIFEST)

    def _claim(
        self, verdict: Verdict, target: str | None = None, fault: Fault | None = None, reason: str = ""
    ) -> Claim:
        return Claim(
            kind=self.kind,
            written=self.written,
            start=self.mention.start,
            form=self.mention.form,
            verdict=verdict,
            target=target,
            fault=fault,
            reason=reason,
        )


class ClaimKind(ABC, Generic[AnyMention]):
    """One kind of claim: how to find it in a note, and how to look it up.

    One instance serves one scan along one line of commits. Claims that a merge obscures are given to further
    instances, which `along` makes. A verdict must not depend on which other notes are judged with its own.
    """

    name: ClassVar[str]
    rules: ClassVar[tuple[Rule, ...]]
    is_cached: ClassVar[bool] = True
    """Whether its verdicts depend only on the commit, the note and the files that it `reads`."""
    is_about_source: ClassVar[bool] = False
    """Whether it speaks of what source files hold, which a pin tracks and a record of the past need not."""
    makes_links: ClassVar[bool] = False
    """Whether it is looked up even in a note that is not checked, for the site to link to what holds."""

    def __init__(self, code: Codebase) -> None:
        self.code = code

    @abstractmethod
    def find(self, note: Note) -> Iterable[AnyMention]:
        """The mentions in the whole of a note's document, in order."""

    @abstractmethod
    def judge(self, candidate: Candidate[AnyMention]) -> Claim | None:
        """The verdict on one mention, or None if it turns out to be no claim."""

    def reads(self, path: str) -> bool:
        """Whether an edit within a file can change a verdict in another."""
        return not may_be_note(path)

    def why_skipped(self, note: Note) -> str | None:
        """Why this kind is not judged in a note whose other claims are."""
        if self.is_about_source and (note.id in self.code.pinned or note.external):
            return "The note's pin tracks the code."
        is_record = self.is_about_source and max_severity(note) is Severity.HINT
        return "Later code does not make this note wrong." if is_record else None

    def strings(self, candidates: Sequence[Candidate[AnyMention]]) -> Iterable[str]:
        """What it will search all the code for. The kinds name these early, so that one pass serves them all."""
        return ()

    def prepare(self, candidates: Sequence[Candidate[AnyMention]]) -> None:
        """Do in one batch, before any is judged, what would be slow one at a time."""

    def along(self, code: Codebase, candidates: Sequence[Candidate[AnyMention]]) -> "ClaimKind[AnyMention]":
        """An instance that is ready to judge some of the same candidates along a merged branch."""
        other = type(self)(code)
        other.prepare(candidates)
        return other

    def reconsider(self, claims: list[Claim]) -> list[Claim]:
        """Adjust the verdicts of one note in the light of one another."""
        return claims
