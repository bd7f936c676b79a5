"""Directory listings drawn in a code block, with lines or by indentation alone."""

import re
from typing import NamedTuple

from memory_atlas.claims.fences import PLAIN_LANGUAGES, SHELL_LANGUAGES
from memory_atlas.text.markdown import Document, Span

_ROW = re.compile(r"([\s│├└┣┗┃━─┬╰|]*(?:[`+\\]?-{1,4}\s+|[`+\\]-{2,4})?(?:[📁📂📄] ?)?)([^\s#]+)(.*)")
_BRANCH = re.compile(r"[├└┣┗╰]|[|`+\\]--")
_MAY_BE_A_DRAWING = SHELL_LANGUAGES | PLAIN_LANGUAGES | {"tree"}


class TreeRow(NamedTuple):
    """One name in a drawing. `above` holds the names of the rows that it hangs from, the top one first."""

    name: str
    start: int
    above: tuple[str, ...]


def rows_of(document: Document, span: Span) -> list[TreeRow]:
    """The rows of the drawing that a code block's first span opens, with offsets into the document."""
    if span.start - span.block.start >= 200 or document.spans_between(span.block.start, span.start):
        return []
    rows = read_tree(document.text[span.start : span.block.end], span.block.language)
    return [row._replace(start=span.start + row.start) for row in rows]


def read_tree(text: str, language: str) -> list[TreeRow]:
    """The rows of a drawing, with offsets into `text`. Empty where the text is no drawing."""
    is_drawn = bool(_BRANCH.search(text))
    if not is_drawn and language not in _MAY_BE_A_DRAWING:
        return []
    rows: list[TreeRow] = []
    stack: list[tuple[int, str]] = []
    offset = 0
    for line in text.split("\n"):
        if match := _ROW.fullmatch(line[:500]):
            column, name = len(match[1]), match[2].rstrip(",:")
            # A drawn line with no branch, far to the right, carries on the comment above it.
            if not is_drawn or _BRANCH.search(match[1]) or not match[1].strip(" "):
                while stack and stack[-1][0] >= column:
                    stack.pop()
                rows.append(TreeRow(name, offset + column, tuple(above for _, above in stack)))
                stack.append((column, name))
        offset += len(line) + 1
    if is_drawn:
        return rows
    nested = [row for row in rows if row.above]
    return (
        rows if nested and sum(row.above[-1].endswith("/") for row in nested) * 4 >= len(nested) * 3 else []
    )
