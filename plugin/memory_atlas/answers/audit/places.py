"""Finding the code that a passage speaks of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memory_atlas.claims.claim import Claim
from memory_atlas.claims.code_search import code_search
from memory_atlas.claims.names import Names
from memory_atlas.claims.names.declared import seems_to_declare
from memory_atlas.claims.names.mentions import is_distinctive, is_key
from memory_atlas.claims.names.present import is_test_or_example
from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember.inline import is_inline
from memory_atlas.notes.passages import Passage
from memory_atlas.pins.evidence import Lines
from memory_atlas.pins.working import OWN_FOLDER
from memory_atlas.repo.paths import is_within

_NAME = re.compile(r"[A-Za-z_][\w-]*")
_PATH = re.compile(r"[\w.@/-]+")
_MAX_WORDS = 40
_MAX_HOLDERS = 200
_FEW_HOLDERS = 4
_LINES_AROUND = 2


class CodePlace(NamedTuple):
    """A folder, a file, or a declaration or some lines in a file."""

    path: str
    name: str = ""
    lines: Lines | None = None


class PlaceFinder:
    """Follows a passage's claims and, where those lead nowhere, searches for its names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._search = code_search(project.snapshot)
        self._holders: dict[str, list[str]] = {}

    def prepare(self, passages: Iterable[Passage]) -> None:
        """Search for the names of many passages, in one pass over the code."""
        with suppress(MissingVersionError):  # A partial clone has only the claims to go by.
            self._holders |= self._search.files_holding(name for each in passages for name in _names(each))

    def targets(self, claims: Sequence[Claim]) -> list[tuple[Claim, str]]:
        """The claims that lead to code, each with its file or folder."""
        found = ((claim, self._project.snapshot.follow(claim.target)) for claim in claims if claim.target)
        return [(claim, path) for claim, path in found if path and self._is_code(path)]

    def claimed(self, claim: Claim, path: str) -> CodePlace:
        """The part of its target that bears a claim out."""
        if claim.kind == Paths.name or path not in self._project.snapshot.entries:
            return CodePlace(path)
        words = _NAME.findall(claim.written)
        # The subject of a command, such as its script, is its last word.
        wanted = [claim.written, *claim.written.split()[:0:-1], *sorted(words, key=len, reverse=True)][
            :_MAX_WORDS
        ]
        found = (self._within(path, word) for word in (wanted[:1] if claim.kind == Names.name else wanted))
        return next(filter(None, found), CodePlace(path))

    def places(self, passage: Passage, claims: Sequence[Claim] = ()) -> list[CodePlace]:
        """The code to read for a passage that was prepared, the most likely first."""
        found = [self.claimed(claim, path) for claim, path in self.targets(claims)]
        found = found or list(map(CodePlace, self._written_paths(passage)))
        files = [place.path for place in found if place.path in self._project.snapshot.entries]
        looked_up = {claim.written for claim, _ in self.targets(claims)}
        for name in _names(passage):
            place = None if any(name in written for written in looked_up) else self._home(name, files)
            # In prose, a word such as "GitHub" is a name only if the code declares it.
            if place and (place.name or "_" in name or name in _in_code(passage)):
                found.append(place)
        narrowed = {place.path for place in found if place.lines}
        return [place for place in dict.fromkeys(found) if place.lines or place.path not in narrowed]

    def _is_code(self, path: str) -> bool:
        project = self._project
        is_tracked = path not in project.snapshot.untracked and not is_within(path, OWN_FOLDER)
        note = project.note_at(path)
        return is_tracked and (note is None or is_inline(note))

    def _written_paths(self, passage: Passage) -> Iterator[str]:
        """The words that are paths from the root, for a passage whose claims were not looked up."""
        snapshot = self._project.snapshot
        for word in _PATH.findall(passage.text.replace(f"{snapshot.root.as_posix()}/", "")):
            path = word.removeprefix("./").rstrip("./")
            is_plain_word = word.rstrip(".").isalpha()
            if path and not is_plain_word and path in snapshot.paths and self._is_code(path):
                yield path

    def _home(self, name: str, named_files: Sequence[str]) -> CodePlace | None:
        """Where a name stands: in a file that the passage names, at its declaration, or in one of few files."""
        holders = [path for path in self._holders.get(name, ()) if self._is_code(path)]
        likely = [path for path in named_files if path in holders]
        if not likely and len(holders) <= _MAX_HOLDERS:
            holders = [path for path in holders if not is_test_or_example(path)] or holders
            likely = [path for path in holders if seems_to_declare(self._search.read(path), name)]
            likely = likely or holders
        return self._within(likely[0], name) if 0 < len(likely) <= _FEW_HOLDERS else None

    def _within(self, path: str, word: str) -> CodePlace | None:
        index = self._project.verdicts.locator.index(path)
        if index is None:
            return None
        source = index.source
        if declarations := source.find(word):
            first = declarations[0]
            return CodePlace(path, first.qualified_name, (first.first_line, first.last_line))
        if line := next(source.lines_with(word), None):
            last = source.text.removesuffix("\n").count("\n") + 1
            return CodePlace(path, "", (max(1, line - _LINES_AROUND), min(last, line + _LINES_AROUND)))
        return None


def _in_code(passage: Passage) -> str:
    return passage.text if passage.block.kind == "fence" else " ".join(passage.text.split("`")[1::2])


def _names(passage: Passage) -> list[str]:
    """The words that are too particular to be in the code by chance. One with hyphens must be written as code."""
    quoted = set(passage.text.split("`")[1::2])
    words = dict.fromkeys(_NAME.findall(passage.text))
    return [word for word in words if is_distinctive(word) and (word in quoted or not is_key(word))][
        :_MAX_WORDS
    ]
