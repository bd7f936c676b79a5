"""Ignore comments: the findings that they silence, and the comments that silence nothing."""

import difflib
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from memory_atlas.atlas.unresolved import unresolved_hints
from memory_atlas.checks.ignores import UNUSED_IGNORE
from memory_atlas.checks.registry import RULES
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.core.vocabulary import Category
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding, Unchecked, suggest
from memory_atlas.notes.records import Note
from memory_atlas.text.frontmatter import read_front_matter
from memory_atlas.text.markdown import Block, Document

_MAX_COMMENTS = 1000
_MAX_BLOCKS = 2000  # In the list or table that one comment covers.
_OUR_NAME = re.compile(r"memory[-_ ]?atlas", re.IGNORECASE)
_COMMENT = re.compile(
    r"<!--\s{0,9}(?:memory-atlas:\s{0,9}ignore\b(?P<rules>[\w\s,-]{0,300}?)(?::.{0,300}?)?"
    rf"|(?i:{_OUR_NAME.pattern})[\s:-]{{1,9}}(?P<verb>[A-Za-z]{{1,20}}+).{{0,600}}?)-->",
    re.DOTALL,
)
_VERBS = ("ignore", "disable")
_RULE_NAME = re.compile(r"[\w-]+")
_FORM = "`<!-- memory-atlas: ignore RULE, RULE: reason -->`"


class _Comment(NamedTuple):
    start: int
    end: int
    rules: Mapping[str, int]
    """The offset of each name that it gives. A malformed comment gives none."""
    lines: range
    """The lines that it covers."""


class IgnoreComments:
    """The ignore comments of a project's notes. It remembers which of them have silenced a finding."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_document: dict[Document, list[_Comment]] = {}
        self._used: set[tuple[str, int, str]] = set()

    def _comments(self, note: Note) -> list[_Comment]:
        """Those of a note's whole file, which its entries share."""
        if note.document not in self._by_document:
            self._by_document[note.document] = list(islice(_comments_in(note), _MAX_COMMENTS))
        return self._by_document[note.document]

    def silences(self, finding: RuleFinding) -> bool:
        """Whether a comment names a finding's rule and covers its line."""
        note = self._project.notes.get(finding.note or "")
        if note is None or note.path != finding.path:
            return False
        uses = [
            (*self._written_at(note, comment), finding.rule)
            for comment in self._comments(note)
            if finding.rule in comment.rules and (finding.line or 1) in comment.lines
        ]
        self._used.update(uses)
        return bool(uses)

    def hides_front_matter(self, note: Note) -> bool:
        """Whether a comment stands above what would otherwise be the note's front matter."""
        return any(_is_above_front_matter(note, comment) for comment in self._comments(note)[:1])

    def faults(self, unchecked: Sequence[Unchecked]) -> Iterator[RuleFinding | Unchecked]:
        """What is wrong with the comments. Call it once every finding has been through `silences`."""
        notes = [
            note
            for note in self._project.notes.values()
            if not note.alias_of and not note.is_third_party and self._comments(note)
        ]
        for hint in (hint for note in notes for hint in unresolved_hints(self._project, note)):
            self.silences(hint)  # A review would show it.
        gaps = {item.rule: item for item in unchecked}
        # A comment within an entry is that entry's, so the whole file comes last.
        owners: dict[tuple[str, int, int], tuple[Note, _Comment]] = {}
        for note in sorted(notes, key=lambda note: note.entry is None):
            comments = self._comments(note)
            bounds = (note.start, note.end or len(note.document.text))
            first, last = (bisect_left(comments, at, key=lambda comment: comment.start) for at in bounds)
            for comment in comments[first:last]:
                owners.setdefault((note.display_path, *note.position(comment.start)), (note, comment))
        for note, comment in owners.values():
            if miswritten := list(_miswritten(note, comment)):
                yield from miswritten
            else:
                yield from self._unused(note, comment, gaps)

    def _unused(
        self, note: Note, comment: _Comment, gaps: Mapping[str, Unchecked]
    ) -> Iterator[RuleFinding | Unchecked]:
        for name, offset in comment.rules.items():
            rule = RULES[name]
            if (
                (*self._written_at(note, comment), name) in self._used
                or rule is UNUSED_IGNORE
                or rule.comes_with_time
                or self._project.config.severity(name, note.path, rule.severity) is None
                or (rule.category is Category.STALE and why_unchecked(note))
            ):
                continue
            if problem := self._project.history_problem:
                yield Unchecked(UNUSED_IGNORE.name, problem, lacks_history=True)
            elif name in gaps:
                yield Unchecked(UNUSED_IGNORE.name, gaps[name].reason, gaps[name].lacks_history)
            else:
                yield UNUSED_IGNORE.in_note(
                    note,
                    offset,
                    subject=name,
                    message=f"This comment ignores `{name}`, which finds nothing here.",
                    remedy="Take the rule out of the comment."
                    if len(comment.rules) > 1
                    else "Delete the comment, or move it to the passage that it was meant for.",
                )

    def _written_at(self, note: Note, comment: _Comment) -> tuple[str, int]:
        """The file and line of a comment. One that was copied into a generated note is its source's."""
        line = note.position(comment.start)[0]
        return self._project.loading.files.generated.source_line(note, line) or (note.display_path, line)


def _miswritten(note: Note, comment: _Comment) -> Iterator[RuleFinding]:
    written = note.document.text[comment.start : comment.end].partition("\n")[0]
    if _is_above_front_matter(note, comment):
        message = "This comment stands above the front matter, which is then read as plain text."
        remedy = "Move it to the line after the closing `---`."
        yield UNUSED_IGNORE.in_note(note, comment.start, subject=written, message=message, remedy=remedy)
    elif not comment.rules:
        message = "This comment silences nothing, since it is malformed or names no rule."
        yield UNUSED_IGNORE.in_note(
            note, comment.start, subject=written, message=message, remedy=f"Write it as {_FORM}."
        )
    # A reason with no colon before it would otherwise give a finding for each word.
    for name in islice((name for name in comment.rules if name not in RULES), 1):
        close = next(iter(difflib.get_close_matches(name.lower(), RULES, n=1, cutoff=0.7)), None)
        yield UNUSED_IGNORE.in_note(
            note,
            comment.rules[name],
            subject=name,
            message=f"This comment ignores `{name}`, which is not a rule.",
            remedy=f"Write `{close}`, if that is meant." if close else f"Write it as {_FORM}.",
            fix=suggest(close),
        )


def _is_above_front_matter(note: Note, comment: _Comment) -> bool:
    text = note.document.text
    return not text[: comment.start].strip() and bool(read_front_matter(text[comment.end :].lstrip()).end)


def _comments_in(note: Note) -> Iterator[_Comment]:
    document = note.document
    if "<!--" not in document.text or not _OUR_NAME.search(document.text):
        return
    for span in document.spans:
        for match in _COMMENT.finditer(span.text) if span.kind == "html" else ():
            if match["verb"] and not difflib.get_close_matches(match["verb"].lower(), _VERBS, cutoff=0.75):
                continue
            start, end = span.start + match.start(), span.start + match.end()
            names = _RULE_NAME.finditer(match["rules"] or "")
            rules = {name[0]: span.start + match.start("rules") + name.start() for name in names}
            yield _Comment(start, end, rules, _covered_lines(note, start, end))


def _covered_lines(note: Note, start: int, end: int) -> range:
    document = note.document
    first = last = note.position(start)[0]
    before = document.text[document.text.rfind("\n", 0, start) + 1 : start]
    line_end = document.text.find("\n", end)
    if (
        not before.replace(">", "").strip()
        and not document.text[end : line_end if line_end >= 0 else None].strip()
    ):
        last = note.position(_end_of_next_block(note, end))[0]
        # A finding about a whole note stands at its first line, above any front matter.
        if not document.text[document.front_matter.end : start].strip():
            first = 1
    return range(first, last + 1)


def _is_comment(note: Note, block: Block) -> bool:
    text = note.document.text[block.start : block.end].strip() if block.kind == "html" else ""
    return text.startswith("<!--") and text.endswith("-->")


def _end_of_next_block(note: Note, offset: int) -> int:
    """The end of the paragraph, heading, code block, list or table that follows an offset and any comments."""
    at = bisect_left(note.document.blocks, offset, key=lambda block: block.start)
    # A comment that follows a paragraph's first line lies inside that paragraph.
    nearby = note.document.blocks[max(0, at - 1) : at + _MAX_BLOCKS]
    blocks = (b for b in nearby if b.end > offset + 1 and (b.kind != "html" or b.start >= offset))
    end, kind = offset, None
    for block in blocks:
        end, kind = block.end, block.kind
        if not _is_comment(note, block):
            break
    for block in blocks if kind in ("item", "header") else ():
        if block.parent is None and block.kind != ("item" if kind == "item" else "row"):
            break
        end = max(end, block.end)
    return offset + max(0, len(note.document.text[offset:end].rstrip()) - 1)
