"""The ids of the places within a note's page."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from memory_atlas.notes.passages import passages_of
from memory_atlas.notes.records import Note

_SOURCE_PARAGRAPH = re.compile(r"(?:.+\n?)+\n*|\n+")


def safe_anchor(name: str) -> str:
    """The id for a note's anchor, prefixed where it could clash with the theme's or ours."""
    return f"note-{name}" if name.startswith(("__", "atlas-", "mkdocs-", "note-__", "note-atlas-")) else name


@lru_cache(maxsize=8)  # A page asks for its own note's several times.
def passage_anchors(note: Note) -> Mapping[int, str]:
    """The id of each passage, by the offset at which it starts. It lasts until the passage is reworded."""
    if not note.is_markdown:
        return {start: f"atlas-line-{note.position(start)[0]}" for start, _ in source_paragraphs(note)}
    anchors, uses = {}, Counter[str]()
    for passage in passages_of(note):
        name = f"atlas-p-{passage.id[:8]}"
        uses[name] += 1
        anchors[passage.block.start] = name if uses[name] == 1 else f"{name}-{uses[name]}"
    return anchors


def line_anchors(note: Note) -> list[tuple[int, str]]:
    """The first line and the id of each passage and heading, in order."""
    anchors = dict(passage_anchors(note))
    if note.is_markdown and note.entry is None:
        anchors |= {item.start: safe_anchor(item.slug) for item in note.document.headings if item.slug}
    return [(note.position(start)[0], anchor) for start, anchor in sorted(anchors.items())]


def source_paragraphs(note: Note) -> Iterator[tuple[int, int]]:
    """The ranges between blank lines, which stand for passages in a note that is not Markdown."""
    matches = _SOURCE_PARAGRAPH.finditer(note.document.text, note.start, note.start + len(note.text))
    return (match.span() for match in matches)
