"""Looking for names in earlier versions of the code. History is too long to read whole, so each search is bounded."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from memory_atlas.claims.names.declared import declares, may_declare, plainly_uses, spells_out, uses
from memory_atlas.claims.names.old_code import OldCode, Version, VersionIndex
from memory_atlas.claims.names.present import is_test_or_example, named_after
from memory_atlas.claims.origins import TextHistory
from memory_atlas.repo.history import Change, Commit
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.roles import is_code
from memory_atlas.repo.source import Declaration, SourceFile, parse

_SAMPLE = 1000
"""Old versions that are read for a whole repository, whatever its notes say."""
_SAMPLE_IF_LARGE = 200
_LARGE = 3000
_VERSIONS_OF_A_FILE = 12
_MAX_PARSED = 6
_MAX_MOVES = 5
_MAX_DESTINATIONS = 20
_LEAST_TOKENS_FOR_PROOF = 12


class Departure(NamedTuple):
    """How a name left a file."""

    path: str
    commit: Commit
    renamed_to: str | None = None


class Past:
    """Finds names in the old versions along one line of history. `main` is the main line's, if this is a branch."""

    def __init__(self, text_history: TextHistory, old_code: OldCode, main: "Past | None" = None) -> None:
        self._history, self._old_code, self._main = text_history.history, old_code, main
        self._read = text_history.data
        self._indexes: list[VersionIndex] = []
        self.life = cache(lambda path: self.index(self.versions([path])))
        """The index of some versions of one file."""
        self.departure = cache(self._find_departure)
        """The commit that took a name out of a file, which held it in some version and does not now."""

    def along(self, text_history: TextHistory) -> "Past":
        """The same search along a merged branch."""
        return Past(text_history, self._old_code, self)

    @property
    def lacks_versions(self) -> bool:
        """Whether a search has met a version that this clone lacks."""
        return not all(index.is_whole for index in self._indexes)

    def index(self, versions: Iterable[Version]) -> VersionIndex:
        self._indexes.append(VersionIndex(self._old_code, versions))
        return self._indexes[-1]

    def versions(self, paths: Iterable[str], most: int = _VERSIONS_OF_A_FILE) -> Iterator[Version]:
        """Some old versions of each of some files, the newest first and the rest spread over its life."""
        for path in paths:
            blobs = list(filter(None, self._history.old_blobs(path)))
            yield from (Version(path, blob) for blob in blobs[:: math.ceil(len(blobs) / most) or 1])

    def versions_at(self, paths: Iterable[str], commit: Commit | None) -> Iterator[Version]:
        """The versions that a commit had of those files that were there and have changed since."""
        replaced = self._history.blobs_replaced_since(paths, commit) if commit else ()
        return map(Version._make, replaced)

    def namesakes(self, name: str) -> list[str]:
        """The deleted files that were named after a name."""
        return named_after(self._history.gone, name)

    def sampled(self, name: str) -> list[Version]:
        """The versions with a name in a sample of all history. A branch looks where the main line's sample has it."""
        if self._main is None:
            return self._sample.holding(name)
        paths = list(dict.fromkeys(version.path for version in self._main.sampled(name)))
        return [version for path in paths[:_MAX_PARSED] for version in self.life(path).holding(name)]

    @cached_property
    def _sample(self) -> VersionIndex:
        """Some versions of every file or, where there are too many, the last deleted files."""
        history = self._history
        gone = list(filter(may_declare, history.gone.ordered))
        paths = [*gone, *filter(may_declare, history.snapshot.paths.ordered)]
        if len(paths) <= _SAMPLE:
            return self.index(self.versions(paths, _SAMPLE // max(1, len(paths))))
        last = history.by_last_change(gone)[: _SAMPLE if len(paths) < _LARGE else _SAMPLE_IF_LARGE]
        return self.index(self.versions(last, 1))

    def declaration(self, name: str, versions: Iterable[Version]) -> Version | None:
        """The first of some versions that declares a name. Only one version of each file is parsed."""
        parsed: set[str] = set()
        for version in versions:
            if version.path not in parsed and plainly_uses(self._read(version.blob), name):
                parsed.add(version.path)
                if declares(version.path, self._read(version.blob), name):
                    return version
                if len(parsed) == _MAX_PARSED:
                    break
        return None

    def literal(self, name: str, versions: Iterable[Version]) -> Version | None:
        """The first of some versions of product code that has a name as a string."""
        own = (
            version for version in versions if is_code(version.path) and not is_test_or_example(version.path)
        )
        return next((version for version in own if spells_out(self._read(version.blob), name)), None)

    def source(self, version: Version) -> SourceFile:
        return parse(version.path, self._read(version.blob))

    def had(self, version: Version, name: str) -> bool:
        """Whether a version used a name outside its comments."""
        return uses(version.path, self._read(version.blob), name)

    def _find_departure(self, name: str, version: Version, *, follows_moves: bool) -> Departure:
        for _ in range(_MAX_MOVES):
            later = self._changes_from(version)
            at = bisect_left(later, True, hi=len(later) - 1, key=lambda item: self.had(_before(item), name))
            if not follows_moves or not (moved := self._moved(name, later[at])):
                break
            version = moved
        return Departure(later[at].path, later[at].commit, self._new_name(name, later[at]))

    def _changes_from(self, version: Version) -> list[Change]:
        """The change that last replaced a version, and all later ones, newest first."""
        count = self._history.old_blobs(version.path).index(version.blob) + 1
        return list(islice(self._history.changes_to(version.path), count))

    def _moved(self, name: str, change: Change) -> Version | None:
        """The next version of the file that a commit moved a declaration to."""
        added = [
            other.path
            for other in self._history.changes_in(change.commit, may_declare)
            if other.status == "A"
        ]
        added.sort(key=lambda path: name_of(path) != name_of(change.path))
        following = self.versions_at(added[:_MAX_DESTINATIONS], change.commit)
        return self.declaration(name, self.index(following).holding(name))

    def _new_name(self, name: str, change: Change) -> str | None:
        """The name that a commit gave to a declaration, if it changed nothing else in it."""
        if not change.new_blob:
            return None
        before, after = self.source(_before(change)), parse(change.path, self._read(change.new_blob))
        known = {item.name for item in before.declarations}
        new = [item for item in after.declarations if item.name not in known]
        old = before.find(name)
        if len(old) != 1 or not any(item.kind == old[0].kind for item in new):
            return None
        shape = _shape(before, old[0])
        same = [
            item.name
            for item in new
            if len(shape) >= _LEAST_TOKENS_FOR_PROOF and _shape(after, item) == shape
        ]
        return same[0] if len(same) == 1 else None


def _before(change: Change) -> Version:
    return Version(change.path, change.old_blob)


def _shape(source: SourceFile, item: Declaration) -> list[str | None]:
    """A declaration's tokens, without its name."""
    return [None if token == item.name else token for token in source.tokens(item.first_line, item.last_line)]
