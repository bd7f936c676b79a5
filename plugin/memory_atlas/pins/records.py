"""The verdict on a pin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from memory_atlas.core.vocabulary import State

ORPHANED_PIN_REMEDY = "Delete the note, or run `memory-atlas verify` on it with another `--covers`."

_MAX_NAMED = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class FileDiff:
    """How one file changed, with secrets masked."""

    path: str
    lines: tuple[str, ...] = ()
    """The hunks of a unified diff."""
    remark: str = ""
    """Why the diff is missing or truncated."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PinVerdict:
    """Whether what a note is pinned to has changed."""

    state: State
    reason: str
    """One sentence for a reader. Backticks mark code."""
    remedy: str = ""
    pinned_to: tuple[str, ...] = ()
    """The files or folders that the pin covers."""
    before: Mapping[str, str] = field(default_factory=dict)
    """The blob id of each changed file when the note was verified, or an empty string for a new file."""
    moved: Mapping[str, str] = field(default_factory=dict)
    """Old path to new path, for the changed files that were renamed."""
    declaration_diffs: Mapping[str, FileDiff] = field(default_factory=dict)
    """For the changed files of which only some declarations are pinned, the diff of those alone."""
    commit: str | None = None
    """The commit at which the note was verified, where that is known."""
    moved_to: str | None = None
    """The new path of an orphaned note's source."""
    needs_history: bool = False
    """Whether only the clone's missing history keeps it from being checked."""
    is_shared: bool = False
    """Whether the cause affects the whole memory root, and so is reported only once."""

    @property
    def changed(self) -> tuple[str, ...]:
        return tuple(sorted(self.before))


def listed(paths: Iterable[str]) -> str:
    """Join paths for a message, as in "`a`, `b` and 5 more files"."""
    names = [f"`{path or '.'}`" for path in sorted(paths)]
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [f"{len(names) - _MAX_NAMED + 1:,} more files"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
