"""Finding names in a note's code spans, prose and fences, with the file or class that each is tied to."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Form
from memory_atlas.claims.code_search import may_define_names
from memory_atlas.repo.paths import extension_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, MARKDOWN_EXTENSIONS, is_code, words
from memory_atlas.text.markdown import Block, Document, Span

_WORD = r"[A-Za-z_]\w{0,79}"
_WHOLE_SPAN = re.compile(
    rf"(?:[<@#.$:]|#\[|\[|new |await )?(?:(?:{_WORD}(?:\.|::|\\)){{0,5}}({_WORD})(?:\.|::|#|->))?({_WORD})[?!]?"
    r"(?:<[^<>]{1,80}>)?(\(.{0,200}\))?(?: ?/?>|\]|;)?",
    re.ASCII,
)
_KEY = re.compile(r"[a-z][a-z\d]{0,30}(?:-[a-z\d]{1,30}){1,5}")
# One plain word is too common to follow. A name of several words is somebody's choice.
_SEVERAL_WORDS = re.compile(r"[a-z\d][A-Z][a-z]|[a-z]{2}[A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]")
_IN_TEXT = re.compile(
    r"(?<![\w/\\*{}%-])(?![A-Z]?[a-z]{1,80}\b)[A-Za-z_]\w{5,79}(?![\w/*{-]|\.[a-z]{1,4}\b(?!\())", re.ASCII
)
_AFTER_FILE = re.compile(
    rf"(?<![\w./@-])([\w./@-]{{1,200}}\.\w{{1,6}})(?:::?|#)((?:{_WORD}(?:::|\.)){{0,3}}{_WORD})(?![\w*<{{/-])",
    re.ASCII,
)
_VARIABLE = re.compile(
    r"\b(?:const|let|var|val) (?:mut )?(\w{2,80})|^[ \t]{0,40}(\w{2,80})(?: :?= |=\$)", re.MULTILINE
)
_OWNER = re.compile(r"(?<![\w.])([a-z]\w{1,79})(?:\.|::)\Z")
_LINE_NUMBER = re.compile(r"L\d+")
_PLACEHOLDER = re.compile(
    r"(?:^|_)(?i:my|your|some|foo|bar|baz|x{3}|example)(?:_|$)|^(?:[Mm]y|your|[Ss]ome|foo)[A-Z]|(?:Your|Foo|Baz|Xx+|Xyz)(?![a-z])"
    r"|(?i:(?:test|class|method|func(?:tion)?|case)_?name)$|^test_(?:function|method|case|something|specific\w*)$"
    r"|^Test(?:Class|Function|Something)$|[a-z]X$|_$"
)
_FILE_ENDINGS = (
    CODE_EXTENSIONS | MARKDOWN_EXTENSIONS | words(".json .yml .yaml .toml .xml .html .css .txt .lock")
)
_LIST_GAP = re.compile(r"[`*\s]*(?:[,/、+&]|,? ?(?:and|or))[`*\s]*")
_SORT = (
    r"(?:function|method|class|type|struct|interface|trait|enum|constant|variable|helper|hook|component|macro"
    r"|fixture|decorator|schema|model|array|list|map|dict|object|table|field|key|option|setting|job|test)(?:e?s)?"
)
_NAME_IN_FILE = re.compile(
    rf"[`*]+(?: {_SORT})? \(?(?:(?:is|are) )?(?:(?:defined|declared|implemented|lives?|located|exported) )?"
    r"(?:in|from) (?:the )?[`*\[@]*(?:[^\[\]\n]{1,80}\]\()?"
)
_FILE_IN_BRACKETS = re.compile(rf"[`*]+(?: {_SORT})? \((?:see )?[`*\[]*")
_FILE_HAS_NAME = re.compile(
    r"[`*]*(?:['’]s| (?:defines|declares|exports|contains|provides|has)(?: the)?) [`*]+"
)
_LINE_START = re.compile(r"[-*+\d.|\s`\[]*")


class Tie(Enum):
    """How a note says that a name is in a file."""

    ADDRESS = auto()
    """`file::name`, or a test's node id."""
    SENTENCE = auto()
    """"`name` in `file`"."""
    PAIRING = auto()
    """A table row with one file, a list item that opens with its only file, or "`name` (`file`)"."""


class NameMention(NamedTuple):
    """A name, where a note's text holds it."""

    start: int
    end: int
    block: Block
    form: Form = Form.CODE
    owner: str = ""
    """The class or module that qualifies it."""
    is_call: bool = False
    tie: Tie | None = None
    file: str = ""
    """The file that it is tied to: as written for an address, and otherwise its path."""
    siblings: tuple[str, ...] = ()
    """The names that are listed beside it."""

    @property
    def is_word(self) -> bool:
        """Whether it may be just a word: it is neither all of a code span nor an address."""
        return self.form is not Form.CODE and not self.tie

    @property
    def has_class(self) -> bool:
        """Whether what qualifies it is written as a class is."""
        return self.owner[:1].isupper() and not self.owner.isupper()

    @property
    def names_beside(self) -> list[str]:
        """Its class and its siblings, as far as they are worth a search."""
        return [*([self.owner] if self.has_class else []), *filter(is_distinctive, self.siblings)]


def is_distinctive(name: str) -> bool:
    """Whether a name is too particular to be in the code by chance."""
    return is_key(name) or (len(name) >= 6 and bool(_SEVERAL_WORDS.search(name)))


def is_key(name: str) -> bool:
    """Whether a name has hyphens, as keys in configuration do and names in code do not."""
    return "-" in name


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.search(name))


def find_names(document: Document, paths: Sequence[Claim], *, spans_only: bool) -> list[NameMention]:
    """The names in a document, in order. `paths` are its path claims."""
    files = sorted((path for path in paths if _names_file(path)), key=lambda path: path.start)
    found: dict[int, NameMention] = {}
    for block, group in groupby(document.spans, key=lambda span: span.block):
        spans = [span for span in group if span.kind in ("code", "text", "fence") and not span.struck]
        first, last = (bisect_left(files, at, key=lambda path: path.start) for at in (block.start, block.end))
        whole = [mention for span in spans if span.kind == "code" and (mention := _whole_span(span))]
        mentions = [mention for span in spans for mention in _addresses(span)]
        for run in _runs(document.text, spans, whole):
            mentions += _in_context(document.text, run, files[first:last])
        for mention in mentions if spans_only else (*mentions, *_words(spans)):
            found.setdefault(mention.start, mention)
    return [found[start] for start in sorted(found)]


def _names_file(path: Claim) -> bool:
    return bool(extension_of(path.target or path.written.partition(":")[0]))


def _whole_span(span: Span) -> NameMention | None:
    if _KEY.fullmatch(span.text):
        return NameMention(span.start, span.end, span.block)
    match = _WHOLE_SPAN.fullmatch(span.text)
    if not match or (match[1] and not match[3] and f".{match[2]}" in _FILE_ENDINGS):
        return None
    start, end = match.span(2)
    return NameMention(
        span.start + start, span.start + end, span.block, owner=match[1] or "", is_call=bool(match[3])
    )


def _addresses(span: Span) -> Iterator[NameMention]:
    form = Form.FENCE if span.kind == "fence" else Form.CODE
    for match in _AFTER_FILE.finditer(span.text) if ":" in span.text or "#" in span.text else ():
        if extension_of(match[1]) in CODE_EXTENSIONS and not _LINE_NUMBER.fullmatch(match[2]):
            for part in re.finditer(r"\w+", match[2]):
                start = span.start + match.start(2) + part.start()
                yield NameMention(
                    start, start + len(part[0]), span.block, form, tie=Tie.ADDRESS, file=match[1]
                )


def _words(spans: Sequence[Span]) -> Iterator[NameMention]:
    """The first use in a block of each distinctive word, but for the variables that an example sets."""
    seen = {
        match[1] or match[2]
        for span in spans
        if span.kind == "fence"
        for match in _VARIABLE.finditer(span.text)
    }
    for span in spans:
        form = {"code": Form.COMMAND, "fence": Form.FENCE}.get(span.kind, Form.PROSE)
        for match in _IN_TEXT.finditer(span.text):
            if match[0] not in seen and _SEVERAL_WORDS.search(match[0]):
                seen.add(match[0])
                owner = _OWNER.search(span.text, max(0, match.start() - 82), match.start())
                yield NameMention(
                    span.start + match.start(),
                    span.start + match.end(),
                    span.block,
                    form,
                    owner=owner[1] if owner and owner[1] not in seen else "",
                    is_call=span.text.startswith("(", match.end()),
                )


class _Run(NamedTuple):
    """Code spans that list names, such as "`a`, `b` and `c`"."""

    start: int
    end: int
    mentions: list[NameMention]


def _runs(text: str, spans: Sequence[Span], mentions: Sequence[NameMention]) -> list[_Run]:
    runs: list[_Run] = []
    for mention in mentions:
        span = spans[bisect_left(spans, mention.end, key=lambda span: span.end)]
        if runs and span.start - runs[-1].end < 16 and _LIST_GAP.fullmatch(text, runs[-1].end, span.start):
            runs[-1].mentions.append(mention)
            runs[-1] = runs[-1]._replace(end=span.end)
        else:
            runs.append(_Run(span.start, span.end, [mention]))
    return runs


def _in_context(text: str, run: _Run, files: Sequence[Claim]) -> Iterator[NameMention]:
    tie, file = _tie(text, run, files)
    names = [text[mention.start : mention.end] for mention in run.mentions]
    for index, (name, mention) in enumerate(zip(names, run.mentions, strict=True)):
        siblings = (*names[max(0, index - 4) : index], *names[index + 1 : index + 5])
        is_specific = is_distinctive(name) or (mention.is_call and tie and not mention.owner)
        if is_specific or mention.has_class:
            yield mention._replace(tie=tie if is_specific else None, file=file, siblings=siblings)


def _tie(text: str, run: _Run, files: Sequence[Claim]) -> tuple[Tie | None, str]:
    block = run.mentions[0].block
    at = bisect_left(files, run.end, key=lambda path: path.start)
    tie, file = None, None
    if at < len(files) and _NAME_IN_FILE.fullmatch(text, run.end, files[at].start):
        is_one = at + 1 == len(files) or not _LIST_GAP.fullmatch(text, files[at].end, files[at + 1].start)
        tie, file = Tie.SENTENCE, files[at].target if is_one else None
    elif at < len(files) and _FILE_IN_BRACKETS.fullmatch(text, run.end, files[at].start):
        tie, file = Tie.PAIRING, files[at].target
    elif at and _FILE_HAS_NAME.fullmatch(text, files[at - 1].end, run.start):
        tie, file = Tie.SENTENCE, files[at - 1].target
    elif len(files) == 1 and is_code(files[0].target or ""):
        opens_item = block.kind == "item" or (block.kind == "paragraph" and block.parent)
        if block.kind == "row" or (opens_item and _LINE_START.fullmatch(text, block.start, files[0].start)):
            tie, file = Tie.PAIRING, files[0].target
    return (tie, file) if file and may_define_names(file) else (None, "")
