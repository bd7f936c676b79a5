"""Whether the heading or the lines that a reference names are still in its file."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from memory_atlas.claims.claim import Form
from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.origins import TextHistory
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.moved_lines import moved_lines
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.target_text import TargetText
from memory_atlas.core.vocabulary import counted
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit
from memory_atlas.repo.paths import extension_of

_LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")
_MAX_VERSIONS = 100


class Fragments:
    """Checks `#heading` and `#L10-L20`."""

    def __init__(self, text_history: TextHistory, notes: Iterable[Note]) -> None:
        self._text_history = text_history
        parsed = {note.document.text: note.document for note in notes}  # Spares parsing them twice.
        self._text = lru_cache(maxsize=256)(text_history.history.snapshot.text)
        self._target = lru_cache(maxsize=256)(lambda text: TargetText(text, parsed.get(text)))

    def fault(self, candidate: Candidate[PathMention], target: str, end: int) -> PathFault | None:
        """`end` is where the reference stops in the note, its fragment included."""
        note, mention = candidate.note, candidate.mention
        fragment = mention.fragment
        is_heading = mention.is_link and extension_of(target) in (".md", ".mdc", ".markdown")
        text = self._text(target) if is_heading or _LINES.fullmatch(fragment) else None
        if text is None:
            return None
        now = self._target(text)
        if _holds(now, fragment):
            return (
                moved_lines(candidate, target, now, self._version, end)
                if _LINES.fullmatch(fragment)
                else None
            )
        removed = self._removal(note, mention, target, end)
        since = f" since {removed.label}" if removed else ""
        if _LINES.fullmatch(fragment):
            reason = f"lies past the end of `{target}`, which has {counted(now.line_count, 'line')}{since}"
            is_sample = mention.form in (Form.COMMAND, Form.FENCE)  # As in `rspec cart_spec.rb:42`.
            return PathFault(reason=reason, removed=removed, was=target, is_likely=not is_sample)
        close = now.anchors_like(fragment)
        return PathFault(
            reason=f"names a heading that `{target}` {'has not had' if removed else 'does not have'}{since}",
            removed=removed,
            was=target,
            suggestion=f"{mention.written}#{close[0]}" if len(close) == 1 else None,
            is_likely=bool(close),
        )

    def quoted_heading_fault(self, candidate: Candidate[PathMention], target: str) -> PathFault | None:
        """The fault of a quoted title that was a heading of the target, and is now nowhere in it."""
        title, text = candidate.written, self._text(target)
        if text is None or self._target(text).has_words(title) or candidate.cues:
            return None
        for change in islice(self._text_history.history.changes_to(target), _MAX_VERSIONS):
            if self._version(change.old_blob).has_words_in_a_heading(title):
                is_proven = candidate.origin is not None and candidate.origin.commit.age > change.commit.age
                return PathFault(
                    reason=f"is a heading that `{target}` has not had since {change.commit.label}",
                    removed=change.commit if is_proven else None,
                    was=target,
                    is_likely=True,
                    is_indirect=True,
                )
        return PathFault(reason=f"is no heading of `{target}`", was=target)

    def _version(self, blob: str) -> TargetText:
        return self._target(self._text_history.text(blob))

    def _removal(self, note: Note, mention: PathMention, target: str, end: int) -> Commit | None:
        origin = self._text_history.origin(note, mention.start, end)
        changes = self._text_history.history.changes_since(target, origin.commit) if origin else []
        for change in islice(changes, _MAX_VERSIONS):
            if _holds(self._version(change.old_blob), mention.fragment, is_likely=False):
                return change.commit
        return None


def _holds(target: TargetText, fragment: str, *, is_likely: bool = True) -> bool:
    if lines := _LINES.fullmatch(fragment):
        return int(lines[2] or lines[1]) <= target.line_count
    anchor = fragment.lower().removeprefix("user-content-")
    return anchor in ("top", "readme") or (
        (is_likely or target.may_have_anchor(anchor)) and target.has_anchor(anchor)
    )
