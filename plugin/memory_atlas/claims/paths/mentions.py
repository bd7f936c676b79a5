"""Everything in a note that may name a path, with its exact place."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from memory_atlas.claims.claim import Form
from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.arguments import Argument
from memory_atlas.claims.paths.listings import Listing
from memory_atlas.claims.paths.tree_listings import rows_of
from memory_atlas.text.imports import find_imports
from memory_atlas.text.markdown import Block, Document, Span

_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_BREAKS = r"""\s"'`|=;“”‘’，。、：；（）「」—→"""
_WORD_WITH_SLASH_OR_DOT = re.compile(rf"(?<![^{_BREAKS}])[^{_BREAKS}/.]*+(?:/|\.[^{_BREAKS}])[^{_BREAKS}]*+")
_HTML_LINK = re.compile(r"""<(a|img)\s[^<>]{0,500}?\b(?:href|src)=["']([^"'<>]{1,400})["']""")
_MANGLED_STARS = re.compile(r"_/_[\w.-]*")
_CALL = re.compile(r"\w+\(")
_BRANCH_MARKS = "│├└─ "
_MAX_TREE_DEPTH = 30


class PathMention(NamedTuple):
    """A word that may be a path. The document holds `written` at `start`."""

    written: str
    start: int
    path: str
    form: Form
    block: Block
    fragment: str = ""
    above: tuple[str, ...] = ()
    """For a row of a drawing, the names of the rows that it hangs from."""
    is_from_root: bool = False
    """For a link, whether it is one of Cursor's, which count from the project's root."""
    is_heading: bool = False
    """Whether what is written is the title of a section in the file at `path`."""
    listing: Listing | None = None
    """The list, column or level of a drawing in which it is an entry."""
    argument: Argument | None = None
    """Its part in a shell command."""
    is_guess: bool = False
    """Whether it is a plain word, which only history can show to be a path."""

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def is_link(self) -> bool:
        return self.form in (Form.LINK, Form.IMAGE)


def find_mentions(document: Document) -> list[PathMention]:
    """A code span with spaces comes whole, then word by word: only the repository can tell which is meant."""
    found: list[PathMention] = []
    drawn: Block | None = None
    imports = {item.start for item in find_imports(document)}
    for span in document.spans:
        if span.struck or span.block is drawn:
            continue
        if span.kind in ("link", "image"):
            found += _link(document, span)
        elif span.kind == "html":
            found += _html_links(span)
        elif span.kind == "fence" and (rows := _tree(document, span)):
            found += rows
            drawn = span.block
        elif span.kind == "code" and not span.in_link:
            found += _code(span)
        elif not span.in_link and ("/" in span.text or "." in span.text):
            span = _with_mangled_glob(document, span) if span.kind == "text" else span
            found += _words(span, Form.FENCE if span.kind == "fence" else Form.PROSE, imports)
    # A name with bytes that could not be decoded matches no file, and `not-utf8` reports the cause.
    return [mention for mention in found if "\ufffd" not in mention.written]


def _with_mangled_glob(document: Document, span: Span) -> Span:
    """A formatter takes the stars of `src/**/*.ts` in prose for emphasis, and writes `src/\\*_/_.ts`."""
    rest = _MANGLED_STARS.match(document.text, span.end) if span.text.endswith("\\*") else None
    return span._replace(text=span.text + rest[0], end=rest.end()) if rest else span


def _link(document: Document, span: Span) -> Iterator[PathMention]:
    if not span.text or (_is_address(span.text) and not span.text.startswith("mdc:")):
        return
    start = document.text.rfind(span.text, span.start, span.end)
    if start < 0 or document.text[span.end - 1] != ")":  # The destination stands in a definition.
        start = document.definitions.get(span.text, start)
    if start >= 0:
        yield from _destination(
            span.text, start, Form.LINK if span.kind == "link" else Form.IMAGE, span.block
        )


def _is_address(destination: str) -> bool:
    return bool(_SCHEME.match(destination)) and not path_syntax.is_in_home_folder(destination)


def _html_links(span: Span) -> Iterator[PathMention]:
    for match in () if span.text.lstrip().startswith("<!--") else _HTML_LINK.finditer(span.text):
        if not _SCHEME.match(match[2]):
            form = Form.LINK if match[1] == "a" else Form.IMAGE
            yield from _destination(match[2], span.start + match.start(2), form, span.block)


def _destination(destination: str, start: int, form: Form, block: Block) -> Iterator[PathMention]:
    address = destination.removeprefix("mdc:")
    start += len(destination) - len(address)
    address, _, fragment = address.partition("#")
    written, line = path_syntax.split_tail(address.partition("?")[0])
    if len(written) <= path_syntax.MAX_PATH_LENGTH and (written or fragment) and not _is_address(written):
        yield PathMention(
            written,
            start,
            unquote(written),
            form,
            block,
            unquote(fragment) or line,
            (),
            destination.startswith("mdc:"),
        )


def _tree(document: Document, span: Span) -> list[PathMention]:
    return [
        PathMention(row.name, row.start, row.name, Form.TREE, span.block, above=row.above)
        for row in rows_of(document, span)
        if path_syntax.could_be_path(row.name) and len(row.above) < _MAX_TREE_DEPTH
    ]


def _code(span: Span) -> Iterator[PathMention]:
    text = span.text.lstrip(_BRANCH_MARKS)
    written, fragment = (
        path_syntax.split_tail(text) if len(text) <= path_syntax.MAX_PATH_LENGTH else (text, "")
    )
    is_path = path_syntax.could_be_path(written)
    if is_path and ("/" in written or "." in written or written.endswith("file") or written.isupper()):
        yield PathMention(written, span.end - len(text), _normal(written), Form.CODE, span.block, fragment)
    if not is_path or len(written.split()) > 1:
        yield from _words(span, Form.COMMAND)


def _words(span: Span, form: Form, imports: Container[int] = ()) -> Iterator[PathMention]:
    for match in _WORD_WITH_SLASH_OR_DOT.finditer(span.text):
        word = match[0]
        if len(word) > path_syntax.MAX_PATH_LENGTH:
            continue
        cut, word = path_syntax.trim(word)
        if form is not Form.PROSE and _CALL.match(word):
            continue
        written, fragment = path_syntax.split_tail(word)
        if ("/" in written or path_syntax.has_file_name(written)) and path_syntax.could_be_path(written):
            start = span.start + match.start() + cut
            if start + 1 in imports and not written.startswith("@/"):  # That is a bundler's alias.
                yield PathMention(
                    written[1:], start + 1, _normal(written[1:]), Form.IMPORT, span.block, fragment
                )
            else:
                yield PathMention(written, start, _normal(written), form, span.block, fragment)


def _normal(written: str) -> str:
    """A path without Markdown's escapes, and with Windows' separators turned."""
    if "\\" not in written:
        return written
    return re.sub(r"\\([_*\[\]() ])", r"\1", written.replace("\\*_/_", "**/*")).replace("\\", "/")
