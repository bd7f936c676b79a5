"""Paths and links as a kind of claim."""

from dataclasses import replace
from functools import cache, partial

from memory_atlas.claims.claim import Claim, Form
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.claims.paths.arguments import find_arguments, package_folder, working_folder
from memory_atlas.claims.paths.fragments import Fragments
from memory_atlas.claims.paths.listings import find_listings
from memory_atlas.claims.paths.mentions import PathMention, find_mentions
from memory_atlas.claims.paths.near_matches import NearMatches
from memory_atlas.claims.paths.patterns import GlobAllowance
from memory_atlas.claims.paths.quoted_headings import find_quoted_headings
from memory_atlas.claims.paths.reader import PathReader
from memory_atlas.claims.paths.rules import DEAD_REFERENCE, UNRESOLVED_REFERENCE
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.agents_remember.prose import prose_of
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import name_of
from memory_atlas.text.markdown import Document

_LEAST_FOR_A_PATTERN = 4


class Paths(ClaimKind[PathMention]):
    """Files and folders that a note names, and the headings and lines within them."""

    name = "path"
    rules = (DEAD_REFERENCE, UNRESOLVED_REFERENCE)
    makes_links = True

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._near = NearMatches(code.snapshot.paths)
        self._fragments = Fragments(code.text_history, code.notes.values())
        self._readers: dict[tuple[Note, str | None], PathReader] = {}
        self._allowances = cache(lambda note: GlobAllowance(len(note.text), len(code.notes)))
        self._packages = cache(partial(package_folder, code.snapshot))

    def find(self, note: Note) -> list[PathMention]:
        if note.in_memory_root:
            return find_mentions(prose_of(note.document))
        mentions = find_mentions(note.document)
        return mentions if why_unchecked(note) else _in_context(note.document, mentions)

    def reads(self, path: str) -> bool:
        return name_of(path) in (".gitignore", "package.json")

    def judge(self, candidate: Candidate[PathMention]) -> Claim | None:
        note, argument = candidate.note, candidate.mention.argument
        folder = working_folder(argument, self.code.resolver(note), self._packages) if argument else None
        if (note, folder) not in self._readers:
            self._readers[note, folder] = PathReader(
                note, self.code, self._near, self._fragments, self._allowances(note), folder
            )
        return self._readers[note, folder].judge(candidate)

    def reconsider(self, claims: list[Claim]) -> list[Claim]:
        """A note most of whose paths were never here describes another project, such as a user's."""
        # A link's definition may serve many links, and a code span comes whole and then word by word.
        by_start: dict[int, Claim] = {}
        for claim in sorted(claims, key=lambda claim: not claim.is_checked):
            by_start.setdefault(claim.start, claim)
        claims = [by_start[start] for start in sorted(by_start)]
        unknown = {c.written for c in claims if c.fault and not (c.fault.was or c.fault.now or c.fault.fix)}
        known = {claim.written for claim in claims if claim.is_checked} - unknown
        if len(unknown) < _LEAST_FOR_A_PATTERN or len(unknown) <= len(known):
            return claims
        return [
            replace(c, fault=replace(c.fault, severity=Severity.HINT))
            if c.fault and c.written in unknown
            else c
            for c in claims
        ]


def _in_context(document: Document, mentions: list[PathMention]) -> list[PathMention]:
    """The mentions with their listings and commands, and the words that only such a place makes paths."""
    entries = {
        entry.start: (entry, listing) for listing in find_listings(document) for entry in listing.entries
    }
    drawings = {mention.block for mention in mentions if mention.form is Form.TREE}
    spans = [span for span in document.spans if span.kind in ("code", "fence") and not span.struck]
    arguments = {
        at: (argument, span)
        for span in spans
        if span.block not in drawings and not span.in_link
        for at, argument in find_arguments(span).items()
    }
    found = list(find_quoted_headings(document, mentions))
    for mention in mentions:
        if mention.form in (Form.FENCE, Form.COMMAND) and mention.start in arguments:
            mention = mention._replace(argument=arguments.pop(mention.start)[0])
        elif mention.start in entries:
            mention = mention._replace(listing=entries.pop(mention.start)[1])
        found.append(mention)
    for at, ((name, _, block), listing) in entries.items():
        if name.replace("-", "_").isidentifier() and block.kind != "fence":
            found.append(PathMention(name, at, name, Form.CODE, block, listing=listing, is_guess=True))
    for at, (argument, span) in arguments.items():
        if argument.may_be_lone_name:
            name, form = argument.text, Form.FENCE if span.kind == "fence" else Form.COMMAND
            found.append(PathMention(name, at, name, form, span.block, argument=argument, is_guess=True))
    return sorted(found, key=lambda mention: mention.start)
