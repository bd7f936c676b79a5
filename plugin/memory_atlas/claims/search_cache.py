"""Which files of a list hold each string, kept from one run to the next."""

import json
from collections.abc import Collection, Mapping, Sequence

from memory_atlas.core import cache


class SearchCache:
    """The answers for one list of files, which `key` names by their content. With no key, they last for this run."""

    def __init__(self, key: Sequence[str]) -> None:
        self._key = ("search", *key) if key else ()
        searched, places = self._load()
        self.searched: Collection[str] = searched
        """The strings that have an answer."""
        self._places = places

    def places(self, string: str) -> Sequence[int]:
        """The places in the list of the files that hold a string."""
        return self._places.get(string, ())

    def add(self, strings: Collection[str], places: Mapping[str, list[int]], *, keep: bool = True) -> None:
        """Record a search. `places` may leave out the strings that were not found."""
        self.searched = {*self.searched, *strings} if self.searched else strings
        self._places |= places
        if self._key and keep:
            # Another process may have stored its own answers meanwhile.
            searched, found = self._load()
            answers = [list(searched.union(self.searched)), found | self._places]
            cache.store(*self._key, data=json.dumps(answers).encode())

    def _load(self) -> tuple[set[str], dict[str, list[int]]]:
        searched, places = json.loads((self._key and cache.load(*self._key)) or b"[[], {}]")
        return set(searched), places
