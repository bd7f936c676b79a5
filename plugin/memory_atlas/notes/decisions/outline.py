"""One view of Markdown, reStructuredText and AsciiDoc: the prose, the headings and the links."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.repo.paths import extension_of
from memory_atlas.repo.roles import MARKDOWN_EXTENSIONS
from memory_atlas.text.markdown import Document, Heading, slugify

ASCIIDOC_EXTENSIONS = frozenset({".adoc", ".asciidoc"})
EXTENSIONS = MARKDOWN_EXTENSIONS | ASCIIDOC_EXTENSIONS | {".rst"}

_NOT_NEWLINE = lazy(r"[^\n]")
_STRUCK = lazy(r"~~(?!~)[^~]{1,2000}~~|<(del|s|strike)>[^<]{0,2000}</\1>")
_COMMENT = lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = lazy(r"</?(?:b|strong|em|i|span|p|div|font|kbd|mark|sub|small)\b[^<>\n]{0,200}>")
_YAML_COMMENT = lazy(r"(?:^|(?<=\s))#(?!\d).*", re.MULTILINE)
_MARKDOWN_LINK = lazy(r"!?\[[^\[\]\n]{0,300}\]\(<?([^()<>\n]{1,500})>?\)")
_WIKI_LINK = lazy(r"\[\[([^\[\]|\n]{1,300})(?:\|[^\[\]\n]{0,300})?\]\]")
_RST_LINK = lazy(r"(?::\w{1,9}:)?`[^`<]{0,300}<([^`<>]{1,500})>`_{0,2}|:(?:doc|ref):`([^`<]{1,300})`")
_RST_RULE = lazy(r"([^\w\s])\1{2,}[ \t]*")
_RST_HIDDEN = lazy(r"\.\. (?:code|code-block|sourcecode|raw)::|\.\.(?: (?![\w-]{1,30}::).*)?$")
_ADOC_LINK = lazy(
    r"<<([^<>,\n]{1,300})(?:,[^<>\n]{0,300})?>>|(?:xref|link):([^\s\[]{1,500})\[[^\]\n]{0,300}\]"
)
_ADOC_HEADING = lazy(r"(={1,6}|#{1,6})[ \t]+(\S.*)")
_ADOC_FENCE = lazy(r"-{4,}|\.{4,}|/{4,}|`{3}")
_LINK_TEXT = lazy(r"!?\[([^\[\]\n]{0,300})\](?:\([^()\n]{0,500}\)|\[[^\[\]\n]{0,99}\])")
_MARKUP = lazy(r":(?:doc|ref):|[*`]|(?<![^\W_])_|_(?![^\W_])")


class OutlineLink(NamedTuple):
    """A link in any of the formats, from its first character to its last."""

    destination: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Outline:
    """A document whose code, comments and struck words are blanked, so that every offset still holds."""

    text: str
    body_start: int
    headings: list[Heading]
    links: list[OutlineLink]

    def headings_in(self, start: int, end: int) -> list[Heading]:
        first, last = (
            bisect_left(self.headings, at, key=lambda heading: heading.start) for at in (start, end)
        )
        return self.headings[first:last]

    def links_in(self, start: int, end: int) -> list[OutlineLink]:
        first, last = (bisect_left(self.links, at, key=lambda link: link.start) for at in (start, end))
        return self.links[first:last]

    def lines(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        return lines_of(self.text[start:end], start)


@lru_cache(maxsize=16)  # Each entry of a one-file log asks for the whole file's.
def outline_of(document: Document, path: str) -> Outline:
    """The outline of a document, in the format that its path shows."""
    extension = extension_of(path)
    if extension == ".rst":
        return _restructured_text(document.text)
    return _asciidoc(document.text) if extension in ASCIIDOC_EXTENSIONS else _markdown(document)


def lines_of(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line with its offset."""
    for line in text.split("\n"):
        yield start, line
        start += len(line) + 1


def blanked(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """The text with spaces in some ranges, which may overlap."""
    pieces, done = [], 0
    for start, end in sorted(ranges):
        if end > done:
            pieces += [text[done:start], _NOT_NEWLINE.sub(" ", text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]


def plain(text: str) -> str:
    """Some words on one line, without emphasis or link destinations."""
    return " ".join(_MARKUP.sub("", _LINK_TEXT.sub(r"\1", text)).split())


def _markdown(document: Document) -> Outline:
    body_start = document.front_matter.end
    code = [(block.start, block.end) for block in document.blocks if block.kind == "fence"]
    text = blanked(document.text, code)
    hidden = [match.span() for match in _YAML_COMMENT.finditer(text, 0, body_start)]
    hidden += [match.span() for pattern in (_STRUCK, _TAG) for match in pattern.finditer(text)]
    for block in {span.block for span in document.spans if span.kind == "html" and "<!--" in span.text}:
        hidden += (match.span() for match in _COMMENT.finditer(text, block.start, block.end))
    text = blanked(text, hidden)
    links = [OutlineLink(span.text, span.start, span.end) for span in document.spans if span.kind == "link"]
    links = [link for link in links if text[link.start] != " "]
    links += _links(_MARKDOWN_LINK, text[:body_start])
    if "[[" in text:
        quoted = ((span.start, span.end) for span in document.spans if span.kind == "code")
        links += _links(_WIKI_LINK, blanked(text, quoted))
    # Fields above a rule of dashes parse as one heading of several lines.
    headings = [
        heading for heading in document.headings if text.count("\n", heading.start, heading.end - 1) < 2
    ]
    return Outline(text, body_start, headings, sorted(links, key=lambda link: link.start))


def _restructured_text(source: str) -> Outline:
    lines = [(0, ""), *lines_of(source), (len(source), "")]
    headings: list[Heading] = []
    levels: dict[tuple[str, bool], int] = {}
    hidden = []
    hidden_below: int | None = None
    for (above_start, above), (start, line), (below_start, below) in zip(
        lines, lines[1:], lines[2:], strict=False
    ):
        words = line.strip()
        indent = len(line) - len(line.lstrip())
        if not words:
            continue
        if _RST_RULE.fullmatch(line) or (hidden_below is not None and indent > hidden_below):
            hidden.append((start, start + len(line)))
        elif _RST_HIDDEN.match(words):
            hidden.append((start, start + len(line)))
            hidden_below = indent
        else:
            hidden_below = indent if words.endswith("::") and not words.startswith("..") else None
            if _RST_RULE.fullmatch(below):
                has_overline = above.strip() == below.strip() and not (
                    headings and headings[-1].end > above_start
                )
                level = levels.setdefault((below[0], has_overline), len(levels) + 1)
                headings.append(Heading(level, plain(words), slugify(words), start, below_start + len(below)))
    text = blanked(source, hidden)
    return Outline(text, 0, headings, _links(_RST_LINK, text))


def _asciidoc(source: str) -> Outline:
    headings, hidden = [], []
    fence = ""
    for start, line in lines_of(source):
        opening = _ADOC_FENCE.match(line)
        if fence or opening or line.startswith("//"):
            hidden.append((start, start + len(line)))
            if opening and fence in ("", opening[0]):
                fence = "" if fence else opening[0]
        elif match := _ADOC_HEADING.match(line):
            headings.append(
                Heading(len(match[1]), plain(match[2]), slugify(match[2]), start, start + len(line))
            )
    text = blanked(source, hidden)
    return Outline(text, 0, headings, _links(_ADOC_LINK, text))


def _links(pattern: re.Pattern[str], text: str) -> list[OutlineLink]:
    return [
        OutlineLink(match[match.lastindex or 0].strip(), *match.span()) for match in pattern.finditer(text)
    ]
