"""Whether a reference such as `tax.py:120` still leads to the lines that it led to when it was written."""

import re
from collections.abc import Callable
from typing import NamedTuple

from memory_atlas.claims.claim import Form
from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.target_text import TargetText

_CITED = re.compile(r"([:#]L?)(\d{1,9})(?:([-–]L?)(\d{1,9}))?")
_NAME = re.compile(r"`(?:\w+[.:#]+)*(\w{4,})(?:\([^`]*\))?`")
_TOLERANCE = 5  # Lines. A reader who lands this near still sees what was meant.
_MAX_VERSIONS = 30


class _Place(NamedTuple):
    line: int
    is_exact: bool


def moved_lines(
    candidate: Candidate[PathMention],
    target: str,
    now: TargetText,
    version: Callable[[str], TargetText],
    end: int,
) -> PathFault | None:
    """`version` reads an earlier blob of the target, and `end` is where the reference stops in the note."""
    mention, note, past = candidate.mention, candidate.note, candidate.code.text_history
    cited = _CITED.fullmatch(note.document.text, mention.end, end)
    if cited is None or mention.form in (Form.COMMAND, Form.TREE):
        return None
    first, last = int(cited[2]), int(cited[4] or cited[2])
    origin = past.origin(note, mention.start, end) if first > 1 else None
    changes = past.history.changes_since(target, origin.commit) if origin and origin.is_exact else []
    if not changes or not changes[-1].old_blob:
        return None
    then = version(changes[-1].old_blob)
    tolerance = max(_TOLERANCE, (last - first) // 2)
    place = _follow(then, now, first)
    if place is None or abs(place.line - first) <= tolerance or candidate.cues:
        return None
    around = note.document.text[
        max(mention.block.start, mention.start - 80) : min(mention.block.end, end + 80)
    ]
    if any(name in now.lines[first - 1] for name in _NAME.findall(around) if first <= len(now.lines)):
        return None
    removed = changes[0].commit
    for change in changes[::-1][:_MAX_VERSIONS]:
        step = _follow(then, version(change.new_blob), first)
        if step and abs(step.line - first) > tolerance:
            removed = change.commit
            break
    closing = _follow(then, now, last) if cited[4] else place
    is_whole = closing is not None and 0 <= closing.line - place.line <= 2 * (last - first)
    lines = f"{cited[1]}{place.line}" + (f"{cited[3]}{closing.line}" if closing and cited[4] else "")
    return PathFault(
        reason=f"has been out of place since {removed.label}: what was on line {first} is now "
        f"{'on' if place.is_exact else 'near'} line {place.line}",
        removed=removed,
        was=target,
        suggestion=mention.written + lines if is_whole else None,
        is_fixable=bool(is_whole and place.is_exact and closing and closing.is_exact),
        is_indirect=True,
    )


def _follow(before: TargetText, after: TargetText, line: int) -> _Place | None:
    """Where a line went, by the nearest line that stands exactly once in both versions."""
    old, new, at = before.lines, after.lines, line - 1
    if line > len(old):
        return None
    for anchor in sorted(range(max(0, at - 10), min(len(old), at + 11)), key=lambda index: abs(index - at)):
        if old[anchor] in before.unique_lines and old[anchor] in after.unique_lines:
            shift, (low, high) = after.unique_lines[old[anchor]] - anchor, sorted((anchor, at))
            is_exact = low + shift >= 0 and old[low : high + 1] == new[low + shift : high + shift + 1]
            return _Place(max(1, line + shift), is_exact)
    return None
