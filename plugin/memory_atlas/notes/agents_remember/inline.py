"""Inline notes: those written in a comment inside their source file."""

import hashlib
import re
from dataclasses import dataclass

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agents_remember.tables import Cell
from memory_atlas.notes.records import Note

MARKER = "@ar-onboarding"
DIGEST = "sourceDigest"
DATE = "verifiedAt"

_END = f"{MARKER}-end"
_CLOSERS = {"/*": "*/", "<!--": "-->", '"""': '"""', "'''": "'''", "=begin": "=end", "{-": "-}", "(*": "*)"}
_COMMENT = re.compile(r"\s*(?:#+|//+!?|\*|--+|;+|%+)? ?")
_MARKER_ONLY_LINE = re.compile(rf"[^\w@]*{MARKER}\W*")
_FIELDS = (DIGEST, DATE, "format", "scope", "governingOverview")


@dataclass(frozen=True, slots=True, kw_only=True)
class InlineBlock:
    """An inline note. Offsets count in the file's text, with LF line ends."""

    first_line: int
    """The line after the opening marker."""
    start: int
    """The offset of that line."""
    prefix: str
    """The comment prefix of each line, such as `# `, taken from the closing marker's line."""
    text: str
    """The lines between the markers, without the comment prefix, and with field lines left blank."""
    fields: dict[str, Cell]
    digest: str
    """The SHA-256 of the file without the block."""

    @property
    def recorded(self) -> str:
        return self.fields[DIGEST].text.removeprefix("sha256:") if DIGEST in self.fields else ""


def is_inline(note: Note) -> bool:
    """Whether a note lies in its own source file."""
    return not note.external and note.kind is Kind.FILE_NOTE and note.path in note.scope.files


def read_block(data: bytes) -> InlineBlock | None:
    """The first inline note of a file, if it has one. Raises `UnicodeDecodeError` unless it is UTF-8."""
    lines = _text_of(data).split("\n")
    marked = [at for at, line in enumerate(lines) if MARKER in line]
    first = next((at for at in marked if _END not in lines[at]), len(lines))
    last = next((at for at in marked if at > first and _END in lines[at]), None)
    if last is None:
        return None
    prefix = _comment_prefix(lines[last])
    # The byte-order mark is hashed, but offsets do not count it.
    start = sum(len(line) + 1 for line in lines[: first + 1]) - lines[0].startswith("\ufeff")
    fields, body, at = {}, [], start
    for line in lines[first + 1 : last]:
        key, colon, value = line[len(_comment_prefix(line)) :].partition(":")
        if is_field := colon and key.strip() in _FIELDS:
            fields[key.strip()] = Cell(value.strip(), at + len(line) - len(value.lstrip()))
        body.append("" if is_field or line.strip() == prefix.strip() else line.removeprefix(prefix))
        at += len(line) + 1
    if DIGEST not in fields and not _MARKER_ONLY_LINE.fullmatch(lines[first]):
        return None  # Code or prose that only mentions the markers.
    return InlineBlock(
        first_line=first + 2,
        start=start,
        prefix=prefix,
        text="\n".join(body) + "\n",
        fields=fields,
        digest=_digest(lines, first, last),
    )


def inline_digest(data: bytes) -> str | None:
    """The digest that an inline note in this file would hold, whether or not it has one yet."""
    try:
        block = read_block(data)
        return block.digest if block else hashlib.sha256(_text_of(data).encode()).hexdigest()
    except UnicodeDecodeError:
        return None


def _text_of(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", data.decode("utf-8"))


def _comment_prefix(line: str) -> str:
    return match[0] if (match := _COMMENT.match(line)) else ""


def _digest(lines: list[str], first: int, last: int) -> str:
    if first and (closer := _CLOSERS.get(lines[first - 1].strip())):
        first -= 1
        if last + 1 < len(lines) and lines[last + 1].strip() == closer:
            last += 1
    rest = "".join(f"{line}\n" for line in lines[:first]) + "\n".join(lines[last + 1 :])
    return hashlib.sha256(rest.encode()).hexdigest()
