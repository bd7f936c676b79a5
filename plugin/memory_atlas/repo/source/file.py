"""One version of one file, parsed on first use."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from memory_atlas.repo.source.declarations import Declaration, declarations_in
from memory_atlas.repo.source.imports import Import, imports_in
from memory_atlas.repo.source.languages import Language, language_of
from memory_atlas.repo.source.nodes import of_kinds, offsets
from memory_atlas.text.decoding import decode

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_SOURCE_LENGTH = 1_000_000
"""A longer file is searched as plain text."""
_MAX_LINE = 10_000  # The parser counts along the line for each position, which is slow in minified code.
_MAX_COMMENT_RUN = 1000  # At each of Python's comments, the parser reads ahead to the next code.
_COMMENT_RUN = re.compile(r"#.*+(?:\s*+#.*+)++")
_TOKEN = re.compile(r"\w+|\S")
_SEPARATOR = re.compile(r"::|->|(?<=\w)#")
_CLOSERS = frozenset(")]}")
_OPTIONAL_SEMICOLONS = ("javascript", "typescript", "tsx")


def parse(path: str, content: str | bytes) -> SourceFile:
    """A file's content, in the language that its path implies. The same content is parsed only once."""
    return _parse(language_of(path), content)


@lru_cache(maxsize=256)
def _parse(language: Language | None, content: str | bytes) -> SourceFile:
    data = content if isinstance(content, bytes) else content.encode("utf-8", "replace")
    return SourceFile(decode(data), language)


def _is_within_limits(text: str, language: Language) -> bool:
    if len(text) > MAX_SOURCE_LENGTH or max(map(len, text.split("\n"))) > _MAX_LINE:
        return False
    runs = _COMMENT_RUN.findall(text) if language.name == "python" else ()
    return all(run.rstrip().count("\n") < _MAX_COMMENT_RUN for run in runs)


class SourceFile:
    """A file's declarations, imports and tokens. Lines count from 1.

    Where `is_parsed` is false, it has no declarations, imports or comments, and a text search stands in.
    """

    def __init__(self, text: str, language: Language | None) -> None:
        self.text = text
        self._language = language if language and _is_within_limits(text, language) else None
        self.is_parsed = self._language is not None

    @cached_property
    def declarations(self) -> list[Declaration]:
        """All of them, members too, in the order written."""
        return declarations_in(self._root, self._language) if self._language else []

    @cached_property
    def imports(self) -> list[Import]:
        return imports_in(self._root, self._language) if self._language else []

    def find(self, name: str) -> list[Declaration]:
        """What `name`, `Class.name` or `Class::name` means: exact matches, or else those that end so."""
        dotted = _SEPARATOR.sub(".", name)
        found = [item for item in self.declarations if f".{item.qualified_name}".endswith(f".{dotted}")]
        return [item for item in found if item.qualified_name == dotted] or found

    def declares(self, name: str) -> bool:
        """Whether it declares a name or, if it is not parsed, holds each part of the name as a word."""
        if self.is_parsed:
            return bool(self.find(name))
        return all(map(self.has_word, _SEPARATOR.sub(".", name).split(".")))

    def has_word(self, word: str) -> bool:
        """Whether a word occurs outside comments and docstrings. One within a string counts."""
        return next(self.lines_with(word), None) is not None

    def lines_with(self, word: str) -> Iterator[int]:
        """The line of each occurrence of a word outside comments and docstrings."""
        if word and word in self.text:
            escaped = re.escape(word)  # The word comes first, so that the search can skip ahead to it.
            for match in re.finditer(rf"{escaped}(?!\w)(?<!\w{escaped})", self.code):
                yield bisect_right(self._line_starts, match.start())

    @cached_property
    def code(self) -> str:
        """The text with spaces in place of its comments and docstrings, so that all else stays where it is."""
        pieces, done = [], 0
        for start, end in self._comments():
            if start >= done:
                blank = "\n".join(" " * len(line) for line in self.text[start:end].split("\n"))
                pieces += [self.text[done:start], blank]
                done = end
        return "".join(pieces) + self.text[done:]

    def tokens(self, first_line: int = 1, last_line: int | None = None) -> list[str]:
        """The tokens that start on some lines, by default all.

        They leave out comments, layout, trailing commas, the choice of quotes and optional semicolons. A string
        is one token. Python's indentation counts, as an empty token at each end of a block.
        """
        starts = self._line_starts
        start = starts[min(max(first_line, 1), len(starts)) - 1]
        end = starts[-1 if last_line is None else min(last_line, len(starts) - 1)]
        places, tokens = self._tokens
        return tokens[bisect_left(places, start) : bisect_left(places, end)]

    @cached_property
    def _root(self) -> SgNode:
        from ast_grep_py import SgRoot  # Most scans parse nothing.

        assert self._language
        return SgRoot(self.text, self._language.name).root()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def _comments(self) -> list[tuple[int, int]]:
        if not self._language:
            return []
        nodes = of_kinds(self._root, self._language.comments.split())
        if self._language.name == "python":
            statements = self._root.find_all(kind="expression_statement", has={"kind": "string"})
            nodes += [node for node in statements if len(node.children()) == 1]
        return sorted(map(offsets, nodes))

    @cached_property
    def _tokens(self) -> tuple[list[int], list[str]]:
        """Where each token starts, and the tokens."""
        found, done = [], 0
        for start, end in (*self._extents("strings"), (len(self.code), len(self.code))):
            if start >= done:
                found += [(match.start(), match[0]) for match in _TOKEN.finditer(self.code, done, start)]
                string, done = self.code[start:end], end
                found += [(start, string.replace("'", '"'))] if string.strip() else []
        has_optional_semicolons = self._language and self._language.name in _OPTIONAL_SEMICOLONS
        found = [
            (place, token)
            for (place, token), (_, following) in zip(found, [*found[1:], (0, "")], strict=False)
            if not (token == "," and following in _CLOSERS) and not (token == ";" and has_optional_semicolons)
        ]
        places = [place for place, _ in found]
        for start, end in self._extents("groups"):
            # A block's comments may lie inside or outside it, so its ends are taken from its tokens.
            first, last = bisect_left(places, start), bisect_left(places, end) - 1
            found += [(places[first], ""), (places[last], "")] if first <= last else []
        found.sort()
        return [place for place, _ in found], [token for _, token in found]

    def _extents(self, column: str) -> list[tuple[int, int]]:
        """The nodes of the kinds that one column of the table of languages lists."""
        kinds = getattr(self._language, column, "").split()
        return [offsets(node) for node in of_kinds(self._root, kinds) if node.is_named()] if kinds else []
