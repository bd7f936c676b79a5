"""Reading `@path` imports in a note's prose."""

import re
from typing import NamedTuple

from memory_atlas.text.markdown import Document

_IMPORT = re.compile(r"(?<![^\s(])@((?:\\ |[^\s\\])+)")
_TRAILING = ".,:;!?)]*_\"'"


class NoteImport(NamedTuple):
    """The text after an `@`, in which `\\ ` stands for a space, and the offset at which it starts."""

    written: str
    start: int
    in_brackets: bool = False
    in_html: bool = False


def find_imports(document: Document) -> list[NoteImport]:
    """Each `@path` outside code."""
    return [
        NoteImport(
            match[1],
            span.start + match.start(1),
            span.text.endswith("(", 0, match.start()),
            span.kind == "html",
        )
        for span in (document.spans if "@" in document.text else ())
        if span.kind in ("text", "html") and "@" in span.text
        for match in _IMPORT.finditer(span.text)
    ]


def import_path(written: str) -> str:
    """The path that the author meant, without a fragment or the sentence's punctuation."""
    return written.replace("\\ ", " ").partition("#")[0].rstrip(_TRAILING)


def lone_import(document: Document) -> str | None:
    """The Markdown file that a text imports, if it holds nothing else, not even punctuation."""
    match = _IMPORT.fullmatch(document.text.strip())
    return import_path(match[1]) if match and match[1].partition("#")[0].endswith(".md") else None
