"""The one way from text to verdict: extract each kind of claim, give it to its note or entry, and judge it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Generic

from memory_atlas.claims.cache import ClaimCache, claim_caches
from memory_atlas.claims.claim import Claim, Fault, Obstacle, Verdict
from memory_atlas.claims.code_search import code_search
from memory_atlas.claims.commands import Commands
from memory_atlas.claims.deadlines import Deadlines
from memory_atlas.claims.dependencies import Dependencies
from memory_atlas.claims.example_imports import ExampleImports
from memory_atlas.claims.kind import AnyMention, Candidate, ClaimKind, Codebase
from memory_atlas.claims.lists import Lists
from memory_atlas.claims.merges import judge_on_branches
from memory_atlas.claims.names import Names
from memory_atlas.claims.note_scope import max_severity, why_unchecked
from memory_atlas.claims.origins import LACKS_VERSIONS, MissingVersionError
from memory_atlas.claims.package_managers import PackageManagers
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.claims.slash_commands import SlashCommands
from memory_atlas.claims.snippets import Snippets
from memory_atlas.claims.versions import Versions
from memory_atlas.core.vocabulary import Kind, Severity, counted
from memory_atlas.core.workers import running, usable_cores
from memory_atlas.notes.records import Note
from memory_atlas.text.markdown import Document
from memory_atlas.text.progress import progress

KINDS: tuple[type[ClaimKind[Any]], ...] = (
    Paths,
    Lists,
    Commands,
    Versions,
    PackageManagers,
    Dependencies,
    ExampleImports,
    Names,
    Snippets,
    SlashCommands,  # It reads other notes, so no kind that is cached may look at its claims.
    Deadlines,
)
"""In the order in which they are judged. A kind may look at the claims of those before it."""
MAX_CLAIMS = 2000
"""Of one kind, in one note, this many that do not hold are looked into."""
_LEAST_SHARE = 30_000
"""Characters of notes that are worth a process of their own."""

_Files = Sequence[Sequence[Note]]
"""Notes, grouped by the file that holds them."""


def judge_claims(code: Codebase, meanwhile: Callable[[], object] = tuple) -> dict[str, list[Claim]]:
    """The claims of each note by its id, in the order written.

    A note's claims depend on no other's, so files are shared out among processes. This one calls `meanwhile`
    while they work.
    """
    files = files_of(code)
    caches = dict(zip(KINDS, claim_caches([kind(code) for kind in KINDS]), strict=True))
    own, *shares = _share_out(files, caches.values())
    tasks = [partial(_judge_files, code, caches, share) for share in shares]
    step = f"Reading {counted(len(code.notes), 'note')} and their history"
    with running(tasks, in_parallel=bool(tasks)) as results, progress(step):
        _judge_files(code, caches, own)
        if tasks:
            meanwhile()
        for result in results:
            code.claims |= result()
    for cache in caches.values():
        cache.keep(chain(*files))
    return code.claims_in_order()


def files_of(code: Codebase) -> _Files:
    """The notes that can make claims."""
    sharing: dict[Document, list[Note]] = defaultdict(list)
    for note in code.notes.values():
        if note.is_markdown and not note.alias_of:
            sharing[note.document].append(note)
    return list(sharing.values())


def _share_out(files: _Files, caches: Collection[ClaimCache]) -> list[_Files]:
    """The files for this process, which the cache knows, and then an equal share of the rest for each worker."""

    def weight(notes: Sequence[Note]) -> int:
        is_known = all(cache.knows(notes) for cache in caches if cache.kind.is_cached)
        is_light = notes[0].kind is Kind.LINKED or max_severity(notes[0]) is Severity.HINT
        return 0 if is_known else len(notes[0].document.text) // (3 if is_light else 1)

    is_large = sum(len(notes[0].document.text) for notes in files) >= _LEAST_SHARE
    if not is_large or usable_cores() == 1:
        return [files]
    weighed = sorted(((weight(notes), notes) for notes in files), key=lambda pair: -pair[0])
    count = min(usable_cores(), 1 + sum(size for size, _ in weighed) // (2 * _LEAST_SHARE))
    loads, shares = [0] * count, [list[Sequence[Note]]() for _ in range(count)]
    for size, notes in weighed:
        if size:
            lightest = loads.index(min(loads))
            loads[lightest] += size
            shares[lightest].append(notes)
    return [[notes for size, notes in weighed if not size], *filter(None, shares)]


def _judge_files(
    code: Codebase, caches: Mapping[type[ClaimKind[Any]], ClaimCache], files: _Files
) -> dict[str, list[Claim]]:
    first, *rest = KINDS
    # The other kinds look at path claims even to find theirs.
    _Batch(first(code), caches[first], files).judge()
    for batch in [_Batch(kind(code), caches[kind], files) for kind in rest]:
        batch.judge()
    return {note.id: code.claims[note.id] for note in chain(*files)}


def judge_kind(kind: ClaimKind[AnyMention], files: _Files) -> None:
    """Add one kind's claims to those of some notes."""
    [cache] = claim_caches([kind])
    _Batch(kind, cache, files).judge()
    cache.keep(chain(*files))


class _Batch(Generic[AnyMention]):
    """One kind's claims in some files: recalled from the cache, or extracted and waiting for a verdict."""

    def __init__(self, kind: ClaimKind[AnyMention], cache: ClaimCache, files: _Files) -> None:
        self._kind = kind
        self._recalled: dict[Note, list[Claim] | None] = {}
        self._waiting: dict[Note, list[Candidate[AnyMention]]] = {}
        for notes in files:
            if cache.knows(notes):
                self._recalled |= {note: cache.recall(note) for note in notes}
            else:
                self._waiting |= _extract(kind, notes)
        self._checked = [note for note in self._waiting if not _why_skipped(kind, note)]
        self._candidates = [item for note in self._checked for item in self._waiting[note]]
        code_search(kind.code.snapshot).expect(kind.strings(self._candidates))

    def judge(self) -> None:
        kind, claims = self._kind, self._kind.code.claims
        for note, known in self._recalled.items():
            claims[note.id] += known or ()
        kind.prepare(self._candidates)
        verdicts = {note: dict(_judge_note(kind, note, found)) for note, found in self._waiting.items()}
        judge_on_branches(kind, [verdicts[note] for note in self._checked])
        for note, found in verdicts.items():
            claims[note.id] += _one_for_each_cause(kind.reconsider(list(found.values())))


def _one_for_each_cause(claims: list[Claim]) -> list[Claim]:
    surest: dict[str, Fault] = {}
    for fault in sorted((c.fault for c in claims if c.fault), key=lambda fault: -fault.severity.rank):
        surest.setdefault(fault.cause, fault)
    return [
        replace(claim, fault=None, reason="Another finding has the same cause.")
        if claim.fault and claim.fault.cause and surest[claim.fault.cause] is not claim.fault
        else claim
        for claim in claims
    ]


def _extract(kind: ClaimKind[AnyMention], notes: Sequence[Note]) -> dict[Note, list[Candidate[AnyMention]]]:
    """Each mention in a file goes to the entry that holds it, or else to the note of the whole file."""
    # A memory root holds thousands of notes, and parsing them only to list what is skipped would be slow.
    if notes[0].in_memory_root and not kind.makes_links and all(_why_skipped(kind, note) for note in notes):
        return {}
    whole = next((note for note in notes if note.entry is None), None)
    if not (mentions := list(kind.find(whole or notes[0]))):
        return {}
    found: dict[Note, list[Candidate[AnyMention]]] = {note: [] for note in notes}
    entries = sorted((note for note in notes if note.entry is not None), key=lambda note: note.start)
    for mention in mentions:
        at = bisect_right(entries, mention.block.start, key=lambda note: note.start) - 1
        is_inside = at >= 0 and mention.block.start < (entries[at].end or len(entries[at].document.text))
        if owner := entries[at] if is_inside else whole:
            found[owner].append(Candidate(kind.name, owner, mention, kind.code))
    return {note: candidates for note, candidates in found.items() if candidates}


def _why_skipped(kind: ClaimKind[AnyMention], note: Note) -> str | None:
    return why_unchecked(note) or kind.why_skipped(note)


def _judge_note(
    kind: ClaimKind[AnyMention], note: Note, candidates: Sequence[Candidate[AnyMention]]
) -> Iterator[tuple[Candidate[AnyMention], Claim]]:
    skipped, misses = _why_skipped(kind, note), 0
    for candidate in candidates:
        if misses == MAX_CLAIMS:
            reason = f"`{note.id}` has over {MAX_CLAIMS:,} claims of one kind to search for. Split it."
            yield candidate, replace(candidate.skip(reason), obstacle=Obstacle.LIMIT)
            return
        claim = candidate.skip(skipped) if skipped and not kind.makes_links else _judge(kind, candidate)
        misses += not skipped and (claim is None or claim.verdict is not Verdict.HOLDS)
        if claim:
            yield candidate, claim


def _judge(kind: ClaimKind[AnyMention], candidate: Candidate[AnyMention]) -> Claim | None:
    """The kind's verdict, as far as this clone's history can support it."""
    try:
        claim = kind.judge(candidate)
    except MissingVersionError as error:
        return replace(candidate.skip(str(error)), obstacle=Obstacle.HISTORY)
    if claim is None or claim.verdict in (Verdict.HOLDS, Verdict.DEAD):
        return claim
    problem = kind.code.history.history_problem
    if problem and claim.fault and claim.fault.rule.needs_history:
        return replace(
            claim, verdict=Verdict.UNCHECKED, fault=None, reason=problem, obstacle=Obstacle.HISTORY
        )
    if not candidate.is_dated_in_full:
        return replace(claim, reason=LACKS_VERSIONS, obstacle=Obstacle.HISTORY)
    return claim
