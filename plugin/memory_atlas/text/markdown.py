"""A note's text with the place of every heading, block and inline piece. Offsets count characters."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import pyromark

from memory_atlas.text.decoding import NotUtf8
from memory_atlas.text.frontmatter import FrontMatter, read_front_matter
from memory_atlas.text.secrets import find_secrets, mask

SpanKind = Literal["text", "code", "link", "image", "fence", "html"]
BlockKind = Literal["paragraph", "heading", "item", "header", "row", "fence", "html"]

PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
)
_BLOCKS: dict[str, BlockKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "Item": "item",
    "TableHead": "header",
    "TableRow": "row",
    "CodeBlock": "fence",
    "HtmlBlock": "html",
}
_FOLLOWED = {*_BLOCKS, "Link", "Image", "Strikethrough", "List", "Table"}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]{1,200}\]:[ \t]{0,9}<?([^\s>]+)", re.MULTILINE)
_HTML_ANCHOR = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)""")


class Heading(NamedTuple):
    """A heading, with the anchor that GitHub gives it."""

    level: int
    text: str
    slug: str
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item, table row, code block or HTML block."""

    kind: BlockKind
    start: int
    end: int
    """For a list item, the end of its own text, before any list inside it."""
    parent: "Block | None"
    """The list item that holds this block."""
    lead: "Block | None"
    """The paragraph or heading just before the list, table or code block that this is part of."""
    language: str = ""
    header: "Block | None" = None
    """For a table's row, the row that names the columns."""


class Span(NamedTuple):
    """An inline piece.

    `text` is what the source holds at `start`, except for a link or image: there it is the destination,
    and the range covers the whole link.
    """

    kind: SpanKind
    text: str
    start: int
    end: int
    block: Block
    in_link: bool = False
    struck: bool = False


def slugify(heading: str) -> str:
    """GitHub's anchor for a heading, before any number is added to tell equal headings apart."""
    return _NOT_IN_SLUG.sub("", heading.strip().lower()).replace(" ", "-")


def as_read(text: str) -> str:
    """The text with no-break spaces as plain ones, since no reader can tell them apart."""
    return text.replace("\xa0", " ")


class Document:
    """A text that is parsed on first use. Secrets are masked at once, so that nothing later can leak one."""

    def __init__(self, text: str, not_utf8: NotUtf8 | None = None) -> None:
        self.not_utf8 = not_utf8
        text = as_read(text)
        self.secrets = find_secrets(text)
        self.text = mask(text, self.secrets)

    @cached_property
    def front_matter(self) -> FrontMatter:
        return read_front_matter(self.text)

    @property
    def headings(self) -> list[Heading]:
        return self._outline.headings

    @property
    def blocks(self) -> list[Block]:
        return self._outline.blocks

    @property
    def spans(self) -> list[Span]:
        return self._outline.spans

    @cached_property
    def anchors(self) -> frozenset[str]:
        """Every fragment that a link into this text may name, in lower case."""
        written = (
            name for span in self.spans if span.kind == "html" for name in _HTML_ANCHOR.findall(span.text)
        )
        return frozenset([*(heading.slug for heading in self.headings), *map(str.lower, written)])

    @cached_property
    def definitions(self) -> dict[str, int]:
        """Where each destination stands that a line such as `[label]: destination` defines."""
        return {match[1]: match.start(1) for match in _DEFINITION.finditer(self.text)}

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int = 1) -> int:
        """The offset of a line and column, both from 1."""
        return self._line_starts[line - 1] + column - 1

    def heading_at(self, offset: int) -> Heading | None:
        """The heading that an offset stands under."""
        index = bisect_right(self.headings, offset, key=lambda heading: heading.start)
        return self.headings[index - 1] if index else None

    def block_at(self, offset: int) -> Block:
        """The innermost block that starts at or before an offset. Front matter counts as one paragraph."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.start)
        return self.blocks[index - 1] if index else Block("paragraph", 0, self.front_matter.end, None, None)

    def spans_between(self, start: int, end: int) -> list[Span]:
        """The spans that start in a range."""
        first = bisect_left(self.spans, start, key=lambda span: span.start)
        return self.spans[first : bisect_left(self.spans, end, first, key=lambda span: span.start)]

    def only(self, ranges: Iterable[tuple[int, int]]) -> "Document":
        """A document of some ranges, in order. Blank lines stand for the rest, so that offsets stay the same."""
        kept, at = [], 0
        for start, end in ranges:
            kept += [" " * (start - at - 1) + "\n" if start > at else "", self.text[start:end]]
            at = end
        part = Document("")
        part.text = "".join(kept)  # It is masked already.
        return part

    def release(self) -> None:
        """Free the parse, which is many times the size of the text. It is made again on next use."""
        vars(self).pop("_outline", None)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]], initial=0))

    @cached_property
    def _outline(self) -> "_Outline":
        outline = _Outline(self.text)
        outline.read(self.front_matter.end)
        return outline


@dataclass
class _Outline:
    """Turns the parser's stream of events into headings, blocks and spans."""

    text: str
    headings: list[Heading] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    _pieces: list[list[Any]] = field(default_factory=list)
    """The fields of each span. Most grow as they are read, so they get their text last."""
    _open: list[Block] = field(default_factory=list)
    _lead: Block | None = None
    _links: int = 0
    _strikes: int = 0
    _heading_words: list[str] | None = None
    _slugs: Counter[str] = field(default_factory=Counter)

    @cached_property
    def spans(self) -> list[Span]:
        pieces, self._pieces = self._pieces, []
        for piece in pieces:
            if piece[1] is None:
                piece[1] = self.text[piece[2] : piece[3]]
        return list(map(Span._make, pieces))

    def read(self, body_start: int) -> None:
        body = self.text[body_start:]
        to_offset = body_start.__add__ if body.isascii() else character_offsets(body, body_start)
        events: Any = PARSER.events_with_range(body)
        for event, place in events:
            if type(event) is str:
                continue
            name, value = event.popitem()
            if name != "Start" and name != "End":
                if self._open and type(value) is str:
                    self._inline(name, value, to_offset(place["start"]), to_offset(place["end"]))
            elif value != "TableCell":
                tag, details = (value, None) if type(value) is str else value.popitem()
                if name == "End":
                    self._end(tag, details)
                elif tag in _FOLLOWED:
                    self._start(tag, details, to_offset(place["start"]), to_offset(place["end"]))

    def _start(self, tag: str, details: Any, start: int, end: int) -> None:
        parent = self._open[-1] if self._open else None
        if tag in _BLOCKS:
            block = Block(_BLOCKS[tag], start, end, parent, self._lead)
            if tag == "CodeBlock" and isinstance(details, dict):
                block.language = details["Fenced"].partition(" ")[0].lower()
            elif tag == "TableRow":
                block.header = self.blocks[-1].header or self.blocks[-1]
            self._heading_words = [] if tag == "Heading" else None
            self.blocks.append(block)
            self._open.append(block)
        elif tag in ("Link", "Image") and parent:
            kind: SpanKind = "link" if tag == "Link" else "image"
            scheme = "mailto:" if details["link_type"] == "Email" else ""
            self._pieces.append(
                [kind, scheme + details["dest_url"], start, end, parent, False, self._strikes > 0]
            )
            self._links += 1
        elif tag == "Strikethrough":
            self._strikes += 1
        if parent and tag in ("List", "CodeBlock", "Table"):
            parent.end = min(parent.end, start)

    def _end(self, tag: str, details: Any) -> None:
        if tag in _BLOCKS:
            block = self._open.pop()
            if not self._open and tag in ("Paragraph", "Heading"):
                self._lead = block
            if tag == "Heading":
                self._add_heading(int(details[1]), block.start, block.end)
        elif tag in ("Link", "Image"):
            self._links -= 1
        elif tag == "Strikethrough":
            self._strikes -= 1

    def _add_heading(self, level: int, start: int, end: int) -> None:
        title = "".join(self._heading_words or ()).strip()
        slug = slugify(title)
        repeats = self._slugs[slug]
        self._slugs[slug] += 1
        self.headings.append(Heading(level, title, f"{slug}-{repeats}" if repeats else slug, start, end))
        self._heading_words = None

    def _inline(self, name: str, value: str, start: int, end: int) -> None:
        block = self._open[-1]
        kind: SpanKind = "html"
        if name == "Code":
            kind = "code"
            inner = self.text[start:end].strip("`")
            start += (end - start - len(inner)) // 2 + len(inner) - len(inner.lstrip())
            end = start + len(inner.strip())
        elif name == "Text":
            kind = "fence" if block.kind == "fence" else "text"
        if self._heading_words is not None and kind != "html":
            self._heading_words.append(value)
        last = self._pieces[-1] if self._pieces else None
        # The parser cuts text at every bracket, underscore and escape, which paths are full of.
        if last and kind != "code" and last[0] == kind and last[4] is block:
            is_escaped = last[3] == start - 1 and kind == "text" and self.text[start - 1] == "\\"
            if last[3] == start or is_escaped:
                last[3] = end
                return
        self._pieces.append([kind, None, start, end, block, self._links > 0, self._strikes > 0])


def character_offsets(text: str, shift: int = 0) -> Callable[[int], int]:
    """A function from the parser's UTF-8 offsets to character offsets, plus a shift."""
    ends, extras = [0], [0]
    for match in _NOT_ASCII.finditer(text):
        extras.append(extras[-1] + len(match[0].encode()) - 1)
        ends.append(match.end() + extras[-1])
    return lambda offset: offset + shift - extras[bisect_right(ends, offset) - 1]
