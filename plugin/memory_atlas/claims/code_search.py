"""Searching all the code for many names or strings in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.claims.search_cache import SearchCache
from memory_atlas.core import cache
from memory_atlas.core.memo import once_for_each
from memory_atlas.repo.paths import extension_of, name_of
from memory_atlas.repo.roles import LOCK_FILES, MARKDOWN_EXTENSIONS, is_code, words
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.repo.source import SourceFile, parse

_NOT_CODE = MARKDOWN_EXTENSIONS | words(
    """.adoc .rst .txt .csv .tsv .log .map .snap .svg .png .jpg .jpeg .gif .webp .avif .ico .icns .mp3 .wav .mp4 .mov
    .webm .pdf .woff .woff2 .ttf .otf .zip .gz .tar .wasm .jar .bin .ipynb"""
)
_BUILD_FILES = words("CMakeLists.txt")
_WORD_BYTES = frozenset(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
_MAX_CODE_BYTES = 64 * 1024 * 1024
_MAX_DATA_BYTES = 2 * 1024 * 1024
_MAX_KEPT_BYTES = 128 * 1024 * 1024
_MAX_KEPT_FILE = 200_000  # Larger files are mostly data, which is not read twice.
_MAX_PATTERN = 20
_MAX_DFA_BYTES = 100_000  # A DFA searches twice as fast, but takes up to 1 kB for each byte of the strings.
_LACKS_CODE = "This partial clone lacks some of the code. Check all of it out, or clone with no `--filter`."


def may_define_names(path: str) -> bool:
    """Whether a file is code or configuration, and not prose, a picture or a lock file."""
    if path.startswith(".memory-atlas/"):  # Verdicts and the baseline quote the very names that are gone.
        return False
    name = name_of(path)
    is_other = extension_of(path) in _NOT_CODE or name in LOCK_FILES or name.endswith("rules")
    return name in _BUILD_FILES or not is_other


class StringMatcher:
    """Finds which of many strings some bytes hold, all at once. A match may not start or end within a word."""

    def __init__(self, strings: Iterable[str]) -> None:
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        # A small automaton is quick to build and to run, so it has only the middle of each long string.
        by_middle = defaultdict(list)
        for string in set(strings) - {""}:
            whole = string.encode("utf-8", "replace")
            offset = max(0, len(whole) - _MAX_PATTERN) // 2
            by_middle[whole[offset : offset + _MAX_PATTERN]].append((string, whole, offset))
        self._strings = list(by_middle.values())
        is_small = sum(map(len, by_middle)) <= _MAX_DFA_BYTES
        self._automaton = BytesAhoCorasick(by_middle, implementation=Implementation.DFA if is_small else None)

    def found_in(self, data: bytes) -> set[str]:
        found: set[str] = set()
        for index, at, _ in self._automaton.find_matches_as_indexes(data, overlapping=True):
            for string, whole, offset in self._strings[index]:
                if string in found or (start := at - offset) < 0 or not data.startswith(whole, start):
                    continue
                if not _splits_word(data, start) and not _splits_word(data, start + len(whole)):
                    found.add(string)
        return found


def _splits_word(data: bytes, at: int) -> bool:
    return 0 < at < len(data) and data[at] in _WORD_BYTES and data[at - 1] in _WORD_BYTES


class CodeSearch:
    """The code and configuration of one snapshot. Get it from `code_search`, so that files are read once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._kept: dict[str, bytes] = {}
        self._kept_bytes = 0
        self._answers: dict[str, list[str]] = {}
        self._expected: set[str] = set()

    @cached_property
    def paths(self) -> list[str]:
        """The files that are searched, in order."""
        skipped = self._snapshot.submodules | self._snapshot.symlinks
        return [
            path for path in self._snapshot.paths.ordered if may_define_names(path) and path not in skipped
        ]

    def expect(self, strings: Iterable[str]) -> None:
        """Have the next pass look for these too."""
        self._expected.update(strings)

    def files_holding(self, strings: Iterable[str]) -> dict[str, list[str]]:
        """For each string, the files that hold it as whole words, in comments too.

        Ask for all at once: each call with a new string is one pass. Raises `MissingVersionError` in a partial
        clone that lacks some of the code.
        """
        wanted = set(strings)
        if not wanted <= self._answers.keys():
            unknown, entries = (wanted | self._expected) - self._answers.keys(), self._snapshot.entries
            settled = [path for path in self.paths if entries[path].blob]
            edited = [path for path in self.paths if not entries[path].blob]
            # Only where git has an id for the content can an answer be cached.
            key = [entries[path].blob + path for path in settled] if cache.is_worthwhile(len(settled)) else []
            in_settled, in_edited = self._search(settled, unknown, key), self._search(edited, unknown)
            self._answers |= {string: sorted(in_settled[string] + in_edited[string]) for string in unknown}
        return {string: self._answers[string] for string in wanted}

    def read(self, path: str, *, keep: bool = True) -> bytes:
        """A file's bytes, as far as they are searched. Without `keep`, a large file's are not kept for next time."""
        if (data := self._kept.get(path)) is None:
            data = self._snapshot.read(path, limit=_MAX_CODE_BYTES if is_code(path) else _MAX_DATA_BYTES)
            if data is None and self._snapshot.git.is_partial:
                raise MissingVersionError(_LACKS_CODE)
            data = data or b""
            if self._kept_bytes < _MAX_KEPT_BYTES and (keep or len(data) < _MAX_KEPT_FILE):
                self._kept[path] = data
                self._kept_bytes += len(data)
        return data

    def source(self, path: str) -> SourceFile:
        """A file as it is now, to be parsed on first use."""
        return parse(path, self.read(path))

    def _search(
        self, paths: Sequence[str], strings: set[str], key: Sequence[str] = ()
    ) -> dict[str, list[str]]:
        known = SearchCache(key)
        if paths and (unknown := strings.difference(known.searched)):
            matcher, places = StringMatcher(unknown), defaultdict(list)
            for place, path in enumerate(paths):
                for string in matcher.found_in(self.read(path, keep=False)):
                    places[string].append(place)
            known.add(unknown, places)
        return {string: [paths[place] for place in known.places(string)] for string in strings}


code_search = once_for_each(CodeSearch)
"""The one search of a snapshot, which every kind of claim shares."""
