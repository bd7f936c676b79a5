"""The places in a note's text that are marked for a finding, or linked to what they name."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.site.text import visible

_MAX_LABEL = 60


class Annotation(NamedTuple):
    """A range of the document, with a finding or else a URL."""

    start: int
    end: int
    finding: RuleFinding | None = None
    url: str | None = None


class Annotations:
    """The annotations of one note. Where two overlap, a finding wins over a link, and else the first."""

    def __init__(self, note: Note, findings: Sequence[RuleFinding], links: Sequence[Annotation]) -> None:
        self._annotations = _without_overlaps(sorted(_finding_annotations(note, findings), key=_place))
        self._annotations = _without_overlaps(
            sorted(
                [*self._annotations, *(link for link in links if not self.within(link.start, link.end))],
                key=_place,
            )
        )
        self.by_subject = {finding.subject: finding for finding in findings}
        self.marked: dict[int, str] = {}
        """The id of each mark written so far, by the `id()` of its finding."""

    def within(self, start: int, end: int) -> list[Annotation]:
        """The annotations that overlap a range."""
        first = bisect_right(self._annotations, start, key=lambda annotation: annotation.end)
        return self._annotations[
            first : bisect_left(self._annotations, end, first, key=lambda annotation: annotation.start)
        ]

    def findings_within(self, start: int, end: int) -> list[RuleFinding]:
        """The findings that are marked within a range."""
        return [annotation.finding for annotation in self.within(start, end) if annotation.finding]

    def mark(self, html: str, finding: RuleFinding) -> str:
        """Some HTML, marked as the subject of a finding. Only the first piece of a subject is labelled."""
        details = f'class="atlas-mark atlas-{finding.severity}" title="{escape(visible(finding.message))}"'
        if id(finding) not in self.marked:
            self.marked[id(finding)] = f"atlas-mark-{len(self.marked) + 1}"
            details += f' id="{self.marked[id(finding)]}"'
            if finding.severity is not Severity.HINT:
                details += f' data-label="{escape(visible(_label(finding)))}"'
        return f"<mark {details}>{html}</mark>"


def _label(finding: RuleFinding) -> str:
    if finding.suggestion and len(finding.suggestion) <= _MAX_LABEL:
        return f"{'now' if finding.fixable else 'perhaps'} {finding.suggestion}"
    return finding.rule.replace("-", " ")


def _finding_annotations(note: Note, findings: Sequence[RuleFinding]) -> Iterator[Annotation]:
    text = note.document.text
    for finding in findings:
        if finding.line and finding.column and finding.path == note.path:
            start = note.document.offset(finding.line - note.first_line + 1, finding.column)
            # A subject that is not the text itself, such as the name of a character, marks one character.
            length = len(finding.subject) if text.startswith(finding.subject, start) else 1
            yield Annotation(start, start + max(length, 1), finding)


def _place(annotation: Annotation) -> tuple[int, int]:
    return annotation.start, -annotation.finding.severity.rank if annotation.finding else 1


def _without_overlaps(annotations: list[Annotation]) -> list[Annotation]:
    kept: list[Annotation] = []
    for annotation in annotations:
        if not kept or annotation.start >= kept[-1].end:
            kept.append(annotation)
    return kept
