"""Path globs with `*`, `**`, `?`, `[...]`, POSIX classes within brackets, and braces.

Globs come from untrusted notes, so they are matched a segment at a time with `fnmatch`, which cannot blow up.
"""

import fnmatch
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Generic, TypeVar

import bracex

MAX_EXPANSIONS = 1000
MAX_LENGTH = 2000
MAX_RULE_GLOBS = 10_000
"""In all the rules of a repository, with their braces expanded."""
MAX_ALIKE = 2000
"""The most globs of a list that its index may be unable to tell apart."""
MATCH_ALL = frozenset({"*", "**", "**/*"})

_WILDCARD = re.compile(r"[*?\[]")
_BRACKETS = re.compile(r"\[!?+\]?+(?:\[:[a-z]++:\]|[^\]])*+\]?")
_POSIX_CLASSES = {
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:blank:]": "\t-\t - ",
    "[:cntrl:]": "\0-\x1f\x7f-\x7f",
    "[:digit:]": "0-9",
    "[:graph:]": '"-~!-!',  # A `!` at the start would negate.
    "[:lower:]": "a-z",
    "[:print:]": " -~",
    "[:punct:]": ":-@!-/[-`{-~",
    "[:space:]": "\t-\r - ",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}
_POSIX_CLASS = re.compile(rf"(?<=.)(?:{'|'.join(map(re.escape, _POSIX_CLASSES))})")
_LEAST_TRIES = 5_000_000
_TRIES_PER_FILE = 100
_FEW_GLOBS = 50  # Trying each of so many is quicker than an index.
_SegmentTest = Callable[[str], object] | None  # None stands for `**`.
_Value = TypeVar("_Value")


class GlobError(ValueError):
    """A glob is past a limit."""


class Glob:
    """One brace-free pattern, matched against a whole path from the repository root."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        segments = [part for part in pattern.split("/") if part not in ("", ".")]
        fixed = next((i for i, part in enumerate(segments) if _WILDCARD.search(part)), len(segments))
        self.base = "/".join(segments[:fixed])
        """The leading segments that hold no wildcard."""
        # Text that any match holds. Looking for it rules out most paths at a fraction of the cost.
        self._ending = re.split(r"[*?\[\]]", segments[-1])[-1] if segments else ""
        plain = (part for part in segments[fixed:] if "[" not in part)
        self.substring = max(
            (piece for part in plain for piece in _WILDCARD.split(part)), key=len, default=""
        )
        if segments[-1:] == ["**"]:
            segments[-1:] = ["*", "**"]  # `a/**` is what lies inside `a`, not `a` itself.
        self.segments = tuple(
            part for before, part in pairwise(["", *segments]) if not before == part == "**"
        )
        """The parts between slashes, with `**/**` shortened to `**`."""

    @cached_property
    def _tests(self) -> list[_SegmentTest]:
        """Compiled on first use, since most expansions of a glob's braces are never tried in full."""
        return [_segment_test(part) for part in self.segments]

    def trigrams(self) -> set[str]:
        """Trigrams that each path has which it covers."""
        found: set[str] = set()
        for segment in self.segments:
            before, bracket, rest = f"/{segment}/".partition("[")
            found.update(*map(trigrams_of, _WILDCARD.split(before + bracket + rest.rpartition("]")[2])))
        return found

    def matches(self, path: str) -> bool:
        """Whether the glob matches the whole path."""
        return self.substring in path and path.endswith(self._ending) and _match(self._tests, path.split("/"))

    def covers(self, path: str) -> bool:
        """Whether the glob matches the path or a folder above it."""
        return self.substring in path and _match([*self._tests, None], path.split("/"))


def trigrams_of(text: str) -> set[str]:
    """Each run of three characters, without case. Put a slash at each end of a path or name first."""
    folded = text.casefold()
    return {folded[at : at + 3] for at in range(len(folded) - 2)}


class GlobList(Generic[_Value]):
    """Globs with a value each, indexed so that a path is tried against few. Raises `GlobError` past the limit."""

    def __init__(self, items: Iterable[tuple[Glob, _Value]]) -> None:
        self._items = list(items)
        self._by_trigram: dict[str, list[int]] = defaultdict(list)
        """The position of each glob under its rarest trigram, or under "" if it has none."""
        trigrams = [glob.trigrams() for glob, _ in self._items] if len(self._items) > _FEW_GLOBS else []
        counts = Counter(trigram for own in trigrams for trigram in own)
        for at, own in enumerate(trigrams):
            self._by_trigram[min(sorted(own), key=counts.__getitem__, default="")].append(at)
        if any(len(alike) > MAX_ALIKE for alike in self._by_trigram.values()):
            raise GlobError(f"over {MAX_ALIKE:,} patterns have too little plain text to tell them apart")

    def candidates(self, path: str) -> list[tuple[Glob, _Value]]:
        """The globs that may cover a path, in the order given."""
        if not self._by_trigram:
            return self._items
        keys = self._by_trigram.keys() & {"", *trigrams_of(f"/{path}/")}
        return [self._items[at] for at in sorted(at for key in keys for at in self._by_trigram[key])]


class BudgetError(Exception):
    """Globs would be tried on more paths than their budget allows."""


class Budget:
    """How many more paths some globs may be tried on. Unlike time, this count is the same on every run."""

    def __init__(self, paths: int) -> None:
        self._left = paths

    @classmethod
    def for_files(cls, count: int) -> "Budget":
        """The budget of all the globs of one kind, in a repository of so many files."""
        return cls(max(_LEAST_TRIES, _TRIES_PER_FILE * count))

    def charged(self, paths: Iterable[str], overhead: int) -> Iterator[str]:
        """The same paths, each paid for as it is taken. Raises `BudgetError` from the first that cannot be."""
        self._spend(overhead)
        for path in paths:
            self._spend(1)
            yield path

    def _spend(self, paths: int) -> None:
        self._left -= paths
        if self._left < 0:
            raise BudgetError


@lru_cache(maxsize=4096)
def compile_glob(pattern: str) -> tuple[Glob, ...]:
    """One glob for each expansion of the braces. Raises `GlobError` past the limits."""
    return tuple(map(Glob, expand_braces(pattern, MAX_EXPANSIONS)))


def compile_globs(patterns: Iterable[str]) -> Iterator[Glob]:
    """The globs of each pattern in turn."""
    return (glob for pattern in patterns for glob in compile_glob(pattern))


def require_within_limits(patterns: Iterable[str]) -> None:
    """Raise `GlobError` unless each of a list of patterns is within the limits, and their braces are together."""
    expansions = 0
    for pattern in patterns:
        count = len(compile_glob(pattern))
        expansions += count if "{" in pattern else 0
        if expansions > MAX_EXPANSIONS:
            raise GlobError(f"the globs together expand to more than {MAX_EXPANSIONS:,} patterns")


def expand_braces(pattern: str, limit: int) -> list[str]:
    """Raises `GlobError` for a pattern that is too long, or that stands for more than `limit`."""
    if len(pattern) > MAX_LENGTH:
        raise GlobError(f"a glob is longer than {MAX_LENGTH:,} characters")
    try:
        return bracex.expand(pattern, limit=limit) if "{" in pattern else [pattern]
    except (bracex.ExpansionLimitException, RecursionError):
        raise GlobError(f"a glob expands to more than {limit:,} patterns") from None


def at_any_depth(pattern: str) -> str:
    """Let a pattern with no inner slash match in every folder, as in `.gitignore`."""
    return pattern if "/" in pattern.rstrip("/") else f"**/{pattern}"


def split_patterns(value: str) -> tuple[str, ...]:
    """Split a list of globs at the commas that stand outside braces."""
    parts, depth, start = [], 0, 0
    for at, char in enumerate(value):
        depth = max(0, depth + (char == "{") - (char == "}"))
        if char == "," and not depth:
            parts.append(value[start:at])
            start = at + 1
    return tuple(filter(None, map(str.strip, (*parts, value[start:]))))


def escape(path: str) -> str:
    """A glob that matches only this path."""
    return re.sub(r"[{}]", "?", _WILDCARD.sub(r"[\g<0>]", path))


class Selection:
    """Patterns from the configuration. A folder stands for all inside it, `!` deselects, and the last match wins.

    Iterating gives the patterns that select.
    """

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = tuple(patterns)
        self._selecting = [pattern for pattern in self.patterns if not pattern.startswith("!")]
        self._last_first = GlobList(
            (glob, not pattern.startswith("!"))
            for pattern in reversed(self.patterns)
            for glob in compile_glob(at_any_depth(pattern.removeprefix("!")))
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._selecting)

    def __bool__(self) -> bool:
        return bool(self._selecting)

    def __contains__(self, path: str) -> bool:
        return self.selects(path, default=False)

    def selects(self, path: str, *, default: bool) -> bool:
        """Whether a path is selected, or `default` if no pattern matches it."""
        for glob, is_selected in self._last_first.candidates(path):
            if glob.covers(path):
                return is_selected
        return default


def _segment_test(segment: str) -> _SegmentTest:
    if segment == "**":
        return None
    if not _WILDCARD.search(segment):
        return segment.__eq__
    closed, bracket, rest = _BRACKETS.sub(_with_ranges, segment).rpartition("]")
    # `fnmatch` would search the whole rest of the text for the end of each unclosed bracket.
    matches = re.compile(fnmatch.translate(closed + bracket + rest.replace("[", "[[]"))).match
    # A folder may really be called `[id]`.
    return (lambda name: name == segment or matches(name)) if "[" in segment else matches


def _with_ranges(brackets: re.Match[str]) -> str:
    """`fnmatch` knows no POSIX class."""
    return _POSIX_CLASS.sub(lambda name: _POSIX_CLASSES[name[0]], brackets[0])


def _match(tests: Sequence[_SegmentTest], names: Sequence[str]) -> bool:
    test_at = name_at = 0
    retry: tuple[int, int] | None = None
    while name_at < len(names):
        if test_at < len(tests):
            test = tests[test_at]
            if test is None:
                test_at += 1
                retry = (test_at, name_at)
                continue
            if test(names[name_at]):
                test_at, name_at = test_at + 1, name_at + 1
                continue
        if retry is None:
            return False
        retry = test_at, name_at = retry[0], retry[1] + 1
    return all(test is None for test in tests[test_at:])
