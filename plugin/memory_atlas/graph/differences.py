"""How a declaration, script or value changed, and whether a passage that names it should be read again."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from memory_atlas.repo.source import SourceFile

SHORT = 60
"""Tokens. Any change to something this short is a change to what a passage says of it."""
_REWRITTEN = 0.5  # The share of something longer that must be gone.
_FEW_LINES = 10
_WIDEST = 80
_CONTEXT = 20
_TERM = re.compile(r"(?:(?<![\w-])--?)?\w+(?:[.-]\w+)*")


class StrippedCode(NamedTuple):
    """Some code, less its comments and blank lines."""

    lines: Sequence[str]
    tokens: Sequence[str]

    @classmethod
    def of(cls, source: SourceFile, spans: Collection[tuple[int, int]] = ()) -> "StrippedCode":
        """Some ranges of lines, by first and last, or else the whole file."""
        code = source.code.split("\n")
        spans = spans or [(1, len(code))]
        lines = (" ".join(line.split()) for first, last in spans for line in code[first - 1 : last])
        return cls(list(filter(None, lines)), [token for span in spans for token in source.tokens(*span)])


def terms_in(text: str) -> set[str]:
    """The words, numbers and options of a text."""
    return set(_TERM.findall(text))


def difference(
    old: StrippedCode, new: StrippedCode, terms: Collection[str], function: str = ""
) -> str | None:
    """The change in a few words, or None if it has no bearing on a passage that gives these terms.

    In something long, it bears if most is gone, one of the terms is, or the parameters of `function` differ.
    """
    if old.tokens == new.tokens:
        return None
    if len(old.tokens) <= SHORT:
        return _first_change(old.lines, new.lines)
    before, after = _runs(old.tokens), _runs(new.tokens)
    if (before - after).total() >= _REWRITTEN * before.total():
        if len(old.lines) <= _FEW_LINES:
            return _first_change(old.lines, new.lines)
        return f"most of it is rewritten, from {len(old.lines):,} lines to {len(new.lines):,}"
    if function and _parameters(old.tokens, function) != _parameters(new.tokens, function):
        return _first_change(old.lines, new.lines)
    return lost_term(old, new, terms)


def lost_term(old: StrippedCode, new: StrippedCode, terms: Collection[str]) -> str | None:
    """What became of the first line with one of the terms, if the code no longer has that term anywhere."""
    lost = set(terms) & (terms_in("\n".join(old.lines)) - terms_in("\n".join(new.lines)))
    if not lost:
        return None
    line = next(line for line in old.lines if not lost.isdisjoint(terms_in(line)))
    words, known = terms_in(line), set(old.lines)
    similar = (
        other for other in new.lines if other not in known and len(words & terms_in(other)) * 2 >= len(words)
    )
    successor = next(similar, None)
    return _first_change([line], [successor]) if successor else f"it no longer has `{min(lost & words)}`"


def _runs(tokens: Sequence[str]) -> Counter[tuple[str, ...]]:
    """Single tokens would not do: a rewrite keeps most keywords and punctuation."""
    return Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _parameters(tokens: Sequence[str], name: str) -> Sequence[str]:
    """The first parentheses after a name."""
    rest = tokens[tokens.index(name) :] if name in tokens else ()
    start, depth = rest.index("(") if "(" in rest else len(rest), 0
    for at in range(start, len(rest)):
        depth += (rest[at] == "(") - (rest[at] == ")")
        if not depth:
            return rest[start : at + 1]
    return ()


def _first_change(old: Sequence[str], new: Sequence[str]) -> str:
    removed, added = list(Counter(old) - Counter(new)), list(Counter(new) - Counter(old))
    if removed and added:
        shared = len(list(takewhile(bool, map(str.__eq__, removed[0], added[0]))))
        start = max(0, shared - _CONTEXT) if max(len(removed[0]), len(added[0])) > _WIDEST else 0
        return f"{_quoted(removed[0], start)} becomes {_quoted(added[0], start)}"
    if removed or added:
        return f"it loses {_quoted(removed[0])}" if removed else f"it gains {_quoted(added[0])}"
    return "its lines are rearranged"


def _quoted(line: str, start: int = 0) -> str:
    """A line as code within a message, where a backtick of its own would end the code."""
    shown = line[start : start + _WIDEST].replace("`", "'")
    return f"`{'…' if start else ''}{shown}{'…' if len(line) > start + _WIDEST else ''}`"
