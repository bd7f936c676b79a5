"""The mark of each passage on a note's page, with its evidence, and how much of the memory bears which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from markupsafe import Markup

from memory_atlas.atlas.marks import MarkedPassage, mark_passages
from memory_atlas.claims.note_scope import why_unchecked
from memory_atlas.notes.collector import is_personal
from memory_atlas.notes.records import Note
from memory_atlas.pins.drift import masked_lines
from memory_atlas.pins.evidence import CodeEvidence
from memory_atlas.pins.evidence_diffs import evidence_diff
from memory_atlas.pins.locator import LocatedEvidence
from memory_atlas.pins.passages.records import Mark
from memory_atlas.pins.records import FileDiff
from memory_atlas.reports.totals import real_notes
from memory_atlas.site.anchors import passage_anchors
from memory_atlas.site.site import Site

_MOST_QUOTED_LINES = 15
_MOST_EXPLAINED = 500
_MOST_KEPT_PARSED = 2500


def passage_marks(site: Site, note: Note) -> Markup:
    """A key to the marks, and the evidence that `passages.js` opens beside each passage."""
    marked = _marked(site, note)
    if not marked:
        return Markup()
    anchors = passage_anchors(note)
    return site.render(
        "passage_marks.html",
        counts=_tally(marked),
        marked=[(anchors[each.passage.block.start], each) for each in marked if each.mark is not Mark.UNREAD],
        most_explained=_MOST_EXPLAINED,
        code_of=partial(_code_of, site),
    )


def marks_in_all(site: Site) -> dict[Mark, int]:
    """How many passages bear each mark, in the notes that speak of today's code."""
    return _tally(_all_marked(site))


def _all_marked(site: Site) -> Iterator[MarkedPassage]:
    notes = site.project.notes
    for note in real_notes(site.atlas):
        if note.entry is None or note.file_id not in notes:  # An entry's passages are counted in its file's.
            yield from _marked(site, note)
        if len(notes) > _MOST_KEPT_PARSED:
            site.atlas.passages(note)  # The JSON report wants these, and would parse the note again.
            site.release(note)


def _marked(site: Site, note: Note) -> list[MarkedPassage]:
    """The passages that are held against the code. History is not, unless a reader chose to."""
    # Not `atlas.marks`, which keeps every passage for good.
    marked = mark_passages(site.project, site.project.resolve_alias(note), site.atlas.evidence_in)
    return marked if not why_unchecked(note) or any(each.judged for each in marked) else []


def _tally(marked: Iterable[MarkedPassage]) -> dict[Mark, int]:
    counts = Counter(each.mark for each in marked)
    return {mark: counts[mark] for mark in Mark if counts[mark]}


def _code_of(site: Site, located: LocatedEvidence) -> FileDiff | None:
    """What changed in some evidence or, while it stands, the few lines that it cites."""
    locator = site.project.verdicts.locator
    if located.change:
        return evidence_diff(locator, located)
    if not (isinstance(located.cited, CodeEvidence) and located.path and located.lines):
        return None
    first, last = located.lines
    if last - first >= _MOST_QUOTED_LINES or is_personal(located.path):
        return None
    index = locator.index(located.path)
    lines = masked_lines(index.source.text)[first - 1 : last] if index else []
    return FileDiff(path=located.ref, lines=tuple(f" {line}" for line in lines))
