"""Names that the repository once declared, and that no code has now."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain, islice

from memory_atlas.claims.claim import Fault, Form
from memory_atlas.claims.cues import Cue, may_hide_a_cue
from memory_atlas.claims.kind import Candidate, Codebase
from memory_atlas.claims.names import faults
from memory_atlas.claims.names.declared import is_configuration, may_declare
from memory_atlas.claims.names.mentions import NameMention, is_key
from memory_atlas.claims.names.old_code import Version, VersionIndex
from memory_atlas.claims.names.past import Past
from memory_atlas.claims.names.present import Present, is_test_or_example
from memory_atlas.claims.names.ties import tied_file
from memory_atlas.claims.note_scope import area_of
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit
from memory_atlas.repo.paths import is_within, parent_of
from memory_atlas.repo.roles import is_example_folder

_MAX_FILES = 400
"""Files that are read as they were when a code span was written, the likeliest first."""
_MAX_FILES_FOR_A_WORD = 100
_MAX_FILES_IF_LINKED = 30  # Manuals and designs are full of names that the code never held.
_LOOKS_PER_FILE = 10  # Only a file that has changed since is worth reading.
_MAX_CLUES = 4
_REACH = 200
_DESIGN = re.compile(r"(?:^|/)(?:designs?|specs?)/", re.IGNORECASE)


class GoneNames:
    """Looks for the old declarations of absent names."""

    def __init__(self, code: Codebase, now: Present, past: Past) -> None:
        self._code, self._now, self._past = code, now, past
        self._when_written = cache(self._index_when_written)
        self._places = cache(self._list_places)
        self._alongside = cache(lambda commit: code.history.paths_in(commit)[:_MAX_FILES])
        self._under = cache(self._list_under)

    def fault(self, candidate: Candidate[NameMention]) -> Fault | None:
        """The fault of an absent name, if history shows that it was this repository's own."""
        name, past = candidate.written, self._past
        written = candidate.origin.commit if candidate.origin else None
        if not (version := self._declaration(candidate, written)):
            return None
        held_then = any(past.had(then, name) for then in past.versions_at([version.path], written))
        if not (severity := self._severity(candidate, version, held_then=held_then)):
            return None
        left = past.departure(name, version, follows_moves=True)
        if self._was_rewritten_by(candidate, left.commit):
            return None  # Whoever removed it wrote this, and so knew.
        if left.renamed_to and not (
            left.path in self._code.snapshot.entries and self._now.is_used_in([left.path], left.renamed_to)
        ):
            left = left._replace(renamed_to=None)
        return faults.gone(name, left, written, severity, held_then=held_then)

    def _declaration(self, candidate: Candidate[NameMention], written: Commit | None) -> Version | None:
        name, note, past = candidate.written, candidate.note, self._past
        is_span = not candidate.mention.is_word
        most = _MAX_FILES if is_span else _MAX_FILES_FOR_A_WORD
        if note.kind is Kind.LINKED:
            most = _MAX_FILES_IF_LINKED
        clues = self._clues(candidate)
        versions = past.index(past.versions_at(clues, written)).holding(name)
        if written:
            versions += self._when_written(note, written, most, is_key(name)).holding(name)
        if found := past.declaration(name, versions):
            return found
        if is_span and not is_key(name) and (found := past.literal(name, versions)):
            return found
        versions = [version for path in clues for version in past.life(path).holding(name)]
        if is_span and note.kind is not Kind.LINKED and not is_key(name):
            versions += past.sampled(name)
        return past.declaration(name, versions)

    def _clues(self, candidate: Candidate[NameMention]) -> list[str]:
        """Files that are named after a name, have it in a comment, or declare what stands beside it."""
        name, mention, now = candidate.written, candidate.mention, self._now
        beside = (now.home(other) for other in mention.names_beside)
        paths = chain(
            [tied_file(candidate, now)],
            self._past.namesakes(name),
            now.namesakes(name),
            now.holders[name],
            beside,
        )
        return list(dict.fromkeys(path for path in paths if path and may_declare(path)))[:_MAX_CLUES]

    def _severity(
        self, candidate: Candidate[NameMention], version: Version, *, held_then: bool
    ) -> Severity | None:
        """None where the note may well mean something else by the same name."""
        mention, path = candidate.mention, version.path
        is_apart = is_test_or_example(path) and not is_within(path, area_of(candidate.note) or ".")
        if held_then:
            if is_apart and mention.is_word:
                return None
            is_doubtful = bool(
                (is_apart and is_example_folder(parent_of(path)))
                or Cue.ELSEWHERE in candidate.cues
                or (candidate.note.kind is Kind.LINKED and _DESIGN.search(candidate.note.path))
            )
            return Severity.HINT if is_doubtful else Severity.WARNING
        kinds = {item.kind for item in self._past.source(version).find(candidate.written)}
        if (
            is_apart
            or (mention.is_word and mention.form is Form.FENCE)
            or kinds == {"field"}
            or candidate.cues & (Cue.EXAMPLE | Cue.ELSEWHERE)
        ):
            return None
        is_doubtful = mention.is_word or candidate.note.kind is Kind.LINKED
        if is_doubtful or may_hide_a_cue(candidate.note.document, mention.start, mention.end):
            return Severity.HINT
        return Severity.WARNING

    def _index_when_written(self, note: Note, written: Commit, most: int, wants_keys: bool) -> VersionIndex:
        """The names in the likeliest files, as they were at a commit."""
        is_wanted = is_configuration if wants_keys else may_declare
        named, folders = self._places(note)
        first = filter(is_wanted, (*named, *self._alongside(written)))
        nearby = chain.from_iterable(self._under(folder, is_wanted) for folder in folders)
        paths = dict.fromkeys(islice(chain(first, nearby), most * _LOOKS_PER_FILE))
        return self._past.index(islice(self._past.versions_at(paths, written), most))

    def _list_places(self, note: Note) -> tuple[list[str], list[str]]:
        """The paths that a note names, and the folders that are near them or are its area, the deepest first."""
        claims = self._code.paths_named(note)
        named = {claim.target or (claim.fault and claim.fault.was) or "" for claim in claims}
        named.update(note.scope.files)
        folders = {*map(parent_of, filter(may_declare, named)), *named} - {""}
        return sorted(named), [*sorted(folders, key=lambda folder: (-len(folder), folder)), area_of(note)]

    def _list_under(self, folder: str, is_wanted: Callable[[str], bool]) -> list[str]:
        """The files of a folder, the deleted ones first."""
        indexes = (self._code.history.gone, self._code.snapshot.paths)
        return [path for index in indexes for path in filter(is_wanted, index.under(folder))]

    def _was_rewritten_by(self, candidate: Candidate[NameMention], commit: Commit) -> bool:
        """Whether a commit wrote the name's line of the note."""
        text, start = candidate.note.document.text, candidate.mention.start
        line = (
            text[max(0, start - _REACH) : start].rpartition("\n")[2]
            + text[start : start + _REACH].partition("\n")[0]
        )
        read = self._code.text_history.text
        return any(
            change.commit == commit and line in read(change.new_blob) and line not in read(change.old_blob)
            for change in self._code.history.changes_to(candidate.note.path)
        )
