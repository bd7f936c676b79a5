"""Finding the strings that resemble one, even among so many that comparing it with each would be slow."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, islice

_MAX_POSTINGS = 1000
_MAX_COMPARED = 20
_MAX_LENGTH = 200
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class InvertedIndex:
    """An inverted index of some strings. A look-up costs about the same however many there are."""

    def __init__(self, strings: Iterable[str], tokens_of: Callable[[str], Iterable[str]]) -> None:
        self.strings = list(strings)
        self._tokens_of = tokens_of

    def nearest(self, string: str, count: int) -> list[str]:
        """The `count` strings that share the most tokens with one. Very common tokens are left out."""
        if len(self.strings) <= count:
            return self.strings
        shared: Counter[int] = Counter()
        room = _MAX_POSTINGS
        for token in sorted(self._postings.keys() & self._tokens_of(string), key=self._rarest_first):
            room -= len(self._postings[token])
            if room < 0:
                break
            shared.update(self._postings[token])
        ranked = sorted(sorted(shared), key=shared.__getitem__, reverse=True)
        others = (at for at in range(len(self.strings)) if at not in shared)
        return [self.strings[at] for at in islice(chain(ranked, others), count)]

    def _rarest_first(self, token: str) -> tuple[int, str]:
        return len(self._postings[token]), token

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        """The positions of the strings that hold each token."""
        postings = defaultdict(list)
        for at, string in enumerate(self.strings):
            for token in set(self._tokens_of(string)):
                postings[token].append(at)
        return postings


class CloseMatches:
    """`difflib.get_close_matches`, for many words against one long list of choices."""

    def __init__(self, choices: Iterable[str]) -> None:
        self._index = InvertedIndex(sorted(choices), _fragments)

    def find(self, word: str, *, cutoff: float) -> list[str]:
        """The closest choice and the next, of those that are at least as alike as `cutoff`."""
        word = word[:_MAX_LENGTH]
        return get_close_matches(word, self._index.nearest(word, _MAX_COMPARED), n=2, cutoff=cutoff)


def did_you_mean(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """A question that names the closest choice, or nothing where none is close."""
    close = get_close_matches(word, choices, n=1)
    return f"Did you mean `{prefix}{close[0]}`?" if close else ""


def letters_of(text: str) -> str:
    """The letters and digits of a text, without case or accents, so that its usual spellings are equal."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text.lower()))


def _fragments(word: str) -> set[str]:
    """Each run of two letters, which a short word shares with its typos, and of four, which is rare."""
    padded = f" {word[:_MAX_LENGTH]} "
    return {padded[at : at + length] for length in (2, 4) for at in range(len(padded) - 1)}
