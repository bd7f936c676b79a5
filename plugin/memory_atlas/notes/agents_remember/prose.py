"""Selecting the parts of an Agents Remember note that are searched for references."""

import re
from collections.abc import Iterator

from memory_atlas.notes.agents_remember.tables import Title, outline
from memory_atlas.text.markdown import Document

HISTORY_HEADING = "Update History"
# A path, a link, HTML, a drawing of folders, or a name such as `Makefile` or `LICENSE`.
_MAY_NAME_A_FILE = re.compile(r"/|\]|<|\.\S|~~~|`(?:``|[^`\s]{0,200}file|[^`a-z\s]{0,20}[A-Z])")


def prose_of(document: Document) -> Document:
    """The part of a document that is searched.

    Its tables are checked as pins and citations, and its update history describes old code. Sections that name
    no file go too, since parsing is most of the cost of checking thousands of notes.
    """
    text, kept = document.text, []
    for pieces in _sections(text):
        # Front matter stays whole, or its rest would be read as prose.
        is_front = pieces[0][0] < document.front_matter.end
        if is_front or any(_MAY_NAME_A_FILE.search(text, start, end) for start, end in pieces):
            kept += pieces
    return document.only(kept)


def _sections(text: str) -> Iterator[list[tuple[int, int]]]:
    """For each section but the update history, the ranges of its text outside tables."""
    pieces: list[tuple[int, int]] = []
    start, is_history = 0, False
    for part in outline(text):
        if isinstance(part, Title):
            if not is_history:
                yield [*pieces, (start, part.start)]
            pieces, start, is_history = [], part.start, part.text == HISTORY_HEADING
        else:
            pieces.append((start, text.rfind("\n", 0, part[0].start) + 1))
            start = part[-1].end
    if not is_history:
        yield [*pieces, (start, len(text))]
