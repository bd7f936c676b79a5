"""The code of a place, or what changed in it, cut to a length that a reader takes in at once."""

from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.answers.audit.places import CodePlace
from memory_atlas.answers.records import Excerpt
from memory_atlas.core.vocabulary import counted
from memory_atlas.notes.collector import is_personal
from memory_atlas.pins.drift import masked_lines
from memory_atlas.pins.evidence import AbsenceEvidence, CodeEvidence, code_ref
from memory_atlas.pins.evidence_diffs import evidence_diff, relocated
from memory_atlas.pins.locator import EvidenceLocator, LocatedEvidence
from memory_atlas.pins.records import FileDiff
from memory_atlas.reports.escaping import clip
from memory_atlas.text.secrets import mask

MAX_SHOWN = 3
MAX_NAMED = 10

_MAX_LINES = 16
_MAX_DIFF_LINES = 40
_MAX_WIDTH = 160
_MAX_ENTRIES = 50
_MAX_DECLARATIONS = 16


def excerpts_of(locator: EvidenceLocator, places: Sequence[CodePlace]) -> list[Excerpt]:
    """The code of the first few places. The next are only named."""
    named = [Excerpt(ref=ref_of(locator, place)) for place in places[MAX_SHOWN:MAX_NAMED]]
    return [excerpt_at(locator, place) for place in places[:MAX_SHOWN]] + named


def ref_of(locator: EvidenceLocator, place: CodePlace) -> str:
    return mask(code_ref(*place) if place.path in locator.snapshot.entries else f"{place.path or '.'}/")


def excerpt_at(locator: EvidenceLocator, place: CodePlace) -> Excerpt:
    """A folder's names, the outline of a long file, or numbered lines."""
    ref = ref_of(locator, place)
    if place.path not in locator.snapshot.entries:
        names = locator.listing(place.path)
        remark = _more(len(names) - _MAX_ENTRIES, "more name")
        return Excerpt(ref=ref, text=mask(" ".join(names[:_MAX_ENTRIES])), remark=remark)
    index = None if is_personal(place.path) else locator.index(place.path)
    if index is None or "\0" in index.source.text:
        return Excerpt(ref=ref, remark="Its content is not shown.")
    lines = masked_lines(index.source.text)
    first, last = place.lines or (1, len(lines))
    if not place.lines and len(lines) > _MAX_LINES:
        outer = [item for item in index.source.declarations if item.kind not in ("method", "field")]
        outline = ", ".join(f"{item.qualified_name}:{item.first_line}" for item in outer[:_MAX_DECLARATIONS])
        remark = f"It has {counted(len(lines), 'line')}. {_more(len(outer) - _MAX_DECLARATIONS, 'more name')}"
        return Excerpt(ref=ref, text=mask(f"Declares {outline}") if outline else "", remark=remark.strip())
    shown = lines[first - 1 : min(last, first - 1 + _MAX_LINES)]
    text = "\n".join(
        clip(f"{number} {line}".rstrip(), _MAX_WIDTH) for number, line in enumerate(shown, first)
    )
    return Excerpt(
        ref=ref, text=text, remark=f"It runs to line {last}." if first + len(shown) <= last else ""
    )


def excerpt_of_cited(locator: EvidenceLocator, located: LocatedEvidence) -> Excerpt:
    """A verdict's evidence: its diff if it changed, and today's code where there is no diff to give."""
    if not located.change:
        return Excerpt(ref=located.ref, remark="It has not changed.")
    located, cited = relocated(locator, located), located.cited
    diff = evidence_diff(locator, located)
    if diff.lines or located.path is None or isinstance(cited, AbsenceEvidence):
        return with_diff(Excerpt(ref=located.ref), diff)
    now = excerpt_at(
        locator,
        CodePlace(
            located.path, lines=located.lines or (cited.lines if isinstance(cited, CodeEvidence) else None)
        ),
    )
    return with_diff(replace(now, ref=located.ref), diff)


def with_diff(excerpt: Excerpt, diff: FileDiff) -> Excerpt:
    cut = _more(len(diff.lines) - _MAX_DIFF_LINES, "more line of the diff", "more lines of the diff")
    return replace(
        excerpt,
        diff="\n".join(clip(line, _MAX_WIDTH) for line in diff.lines[:_MAX_DIFF_LINES]),
        remark=" ".join(filter(None, (mask(diff.remark), cut, excerpt.remark))),
    )


def _more(number: int, noun: str, plural: str = "") -> str:
    return f"Not shown: {counted(number, noun, plural)}." if number > 0 else ""
