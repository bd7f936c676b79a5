"""Which old versions of files hold a name. Each version is searched once, whichever line of history asks."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memory_atlas.claims.code_search import StringMatcher
from memory_atlas.claims.search_cache import SearchCache
from memory_atlas.core import cache
from memory_atlas.notes.collector import MAX_NOTE_BYTES
from memory_atlas.repo.snapshot import Snapshot

_WORTH_CACHING = 25


class Version(NamedTuple):
    """A file's content before some commit replaced or removed it."""

    path: str
    blob: str


class OldCode:
    """Searches blobs for one set of names."""

    def __init__(self, snapshot: Snapshot, names: set[str]) -> None:
        self.snapshot, self.names = snapshot, names
        self._found: dict[str, set[str]] = {}

    @cached_property
    def _matcher(self) -> StringMatcher:
        return StringMatcher(self.names)

    def search(self, blobs: list[str]) -> tuple[dict[str, list[int]], bool]:
        """For each name that was found, its places in the list. And whether the clone has every blob."""
        if unread := [blob for blob in blobs if blob not in self._found]:
            find = self._matcher.found_in
            self._found |= self.snapshot.git.map_objects(lambda data: find(data[:MAX_NOTE_BYTES]), unread)
        places = defaultdict(list)
        for place, blob in enumerate(blobs):
            for name in self._found.get(blob, ()):
                places[name].append(place)
        return dict(places), all(blob in self._found for blob in unread)


class VersionIndex:
    """Some versions, by the names that they hold. They are read when the cache has no answer for a name."""

    def __init__(self, old_code: OldCode, versions: Iterable[Version]) -> None:
        self._old_code, self._versions = old_code, list(versions)
        self._blobs = [version.blob for version in self._versions]
        is_cached = len(self._blobs) > _WORTH_CACHING and cache.is_worthwhile(len(old_code.snapshot.entries))
        self._cache = SearchCache(self._blobs if is_cached else ())
        self.is_whole = True
        """False once a search has met a version that this clone lacks."""

    def holding(self, name: str) -> list[Version]:
        """The versions that have one of the `OldCode`'s names, in comments too."""
        if name not in self._cache.searched:
            places, self.is_whole = self._old_code.search(self._blobs)
            self._cache.add(self._old_code.names, places, keep=self.is_whole)
        return [self._versions[place] for place in self._cache.places(name)]
