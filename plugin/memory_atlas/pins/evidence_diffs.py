"""The diff of cited code alone, computed on demand."""

import difflib
from dataclasses import replace
from itertools import islice

from memory_atlas.notes.collector import is_personal
from memory_atlas.pins.drift import diff_of_lines, masked_lines
from memory_atlas.pins.evidence import AbsenceEvidence, CodeEvidence, FolderEvidence, Lines
from memory_atlas.pins.locator import EvidenceLocator, LocatedEvidence, index_of
from memory_atlas.pins.records import FileDiff
from memory_atlas.repo.source import MAX_SOURCE_LENGTH
from memory_atlas.text.secrets import mask

_MAX_VERSIONS = 20
_MAX_HOLDERS = 10
_MAX_COMPARED_LINES = 10_000


def evidence_diff(locator: EvidenceLocator, located: LocatedEvidence) -> FileDiff:
    """What changed in some evidence, with secrets masked. Its `path` is the evidence as it is cited."""
    cited, ref = located.cited, located.ref
    if isinstance(cited, AbsenceEvidence):
        holders = locator.holders(cited)[:_MAX_HOLDERS]
        places = ", ".join(f"{path}:{line}" for path, line in holders)
        return FileDiff(path=ref, remark=f"The text is now at {places}." if holders else "No file matches.")
    if isinstance(cited, FolderEvidence):
        names = [] if located.path is None else locator.listing(located.path)
        removed = [f"-{name}" for name in cited.entries if name not in names]
        added = [f"+{name}" for name in sorted(set(names) - set(cited.entries))]
        return FileDiff(path=ref, lines=tuple(map(mask, removed + added)))
    if is_personal(cited.path) or is_personal(located.path or ""):
        return FileDiff(path=ref, remark="Its content is not shown.")
    old = _as_cited(locator, cited)
    if old is None:
        remark = (
            "This clone does not have the code as it was cited, so there is no diff. Read it as it is now."
        )
        return FileDiff(path=ref, remark=remark)
    index = locator.index(located.path) if located.path else None
    if located.path and index is None:
        return FileDiff(path=ref, remark="It is too large to compare, or this clone lacks its content.")
    before, old_lines = old
    after = masked_lines(index.source.text) if index else []
    if old_lines is None:
        return diff_of_lines(ref, before, after)
    first, last = old_lines
    start, end = located.lines or ((1, 0) if cited.name else _lines_now(before, after, old_lines))
    return diff_of_lines(ref, before[first - 1 : last], after[start - 1 : end], (first - 1, start - 1))


def relocated(locator: EvidenceLocator, located: LocatedEvidence) -> LocatedEvidence:
    """Changed evidence, with the lines that took the place of the cited ones where those can be told."""
    cited = located.cited
    if not isinstance(cited, CodeEvidence) or cited.name or located.lines or not located.path:
        return located
    old, index = _as_cited(locator, cited), locator.index(located.path)
    if old is None or old[1] is None or index is None:
        return located
    first, last = _lines_now(old[0], masked_lines(index.source.text), old[1])
    return replace(located, lines=(first, last)) if first <= last else located


def _as_cited(locator: EvidenceLocator, cited: CodeEvidence) -> tuple[list[str], Lines | None] | None:
    """The lines of a version of the file that has the cited code, and where that stands in it."""
    changes = islice(locator.moves.history.changes_to(cited.path), _MAX_VERSIONS)
    # A squash drops the very version that was cited, but a later one may have the same code.
    for blob in dict.fromkeys([cited.blob, *(change.old_blob for change in changes)]):
        data = locator.snapshot.git.read_object(blob, limit=MAX_SOURCE_LENGTH + 1) if blob.isascii() else None
        if index := index_of(cited.path, data):
            is_same, lines = index.locate(cited)
            if is_same:
                return masked_lines(index.source.text), lines
    return None


def _lines_now(before: list[str], after: list[str], lines: Lines) -> Lines:
    """The lines that took the place of some old ones."""
    first, last = lines
    if max(len(before), len(after)) > _MAX_COMPARED_LINES:
        return lines
    matcher = difflib.SequenceMatcher(None, [*map(str.strip, before)], [*map(str.strip, after)])
    places = []
    for action, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if old_from < last and old_to >= first:
            if action == "equal" or old_to - old_from == new_to - new_from:
                shift = new_from - old_from
                places.append((max(first, old_from + 1) + shift, min(last, old_to) + shift))
            else:
                places.append((new_from + 1, new_to))
    return (places[0][0], places[-1][1]) if places else lines
