"""The result of comparing a branch with its base."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from memory_atlas.graph.risk import Risk
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note

INSTRUCTIONS_HEADING = "Edits to instructions, which steer every agent"
AT_RISK_HEADING = "Passages at risk: are they still true?"
UNTOUCHED_HEADING = "Untouched notes on the changed files"
SILENCED_HEADING = "Silenced, and still there"

_FILES_NAMED = 2


class Action(StrEnum):
    """What a branch does to a file."""

    ADDS = "adds"
    EDITS = "edits"
    RENAMES = "renames"
    DELETES = "deletes"


_OUTCOMES = {Action.ADDS: "added", Action.EDITS: "edited", Action.DELETES: "deleted"}


@dataclass(frozen=True, slots=True)
class FileChange:
    """The net change to one file over the whole branch. For a deleted file, `path` is its old path."""

    action: Action
    path: str
    renamed_from: str | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.renamed_from, self.path) if self.renamed_from else (self.path,)

    @property
    def phrase(self) -> str:
        """The rest of a sentence that opens with "This branch"."""
        return f"{self.action} " + " to ".join(f"`{path}`" for path in self.paths)

    @property
    def outcome(self) -> str:
        """What became of the file, to follow its old path."""
        return f"renamed to `{self.path}`" if self.renamed_from else _OUTCOMES[self.action]


@dataclass(frozen=True, slots=True, kw_only=True)
class Untouched:
    """A note that the branch does not edit, with the changed files that it cites or governs."""

    note: Note
    named: Mapping[str, FileChange]
    """By the path that the note gives, which for a renamed file is usually the old one."""
    governs: tuple[str, ...]

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(self.named)

    @property
    def phrase(self) -> str:
        """The rest of a sentence that opens with the note."""
        files = [f"`{path}` ({change.outcome})" for path, change in self.named.items()]
        parts = [f"names {_abbreviated_list(files)}"] if files else []
        if len(self.governs) == 1:
            parts.append(f"governs `{self.governs[0]}`")
        elif self.governs:
            parts.append(f"governs {len(self.governs):,} {'others' if self.cites else 'of them'}")
        return "; ".join(parts)


@dataclass(frozen=True, slots=True, kw_only=True)
class InstructionEdit:
    """A change to an instruction file or rule, with the lines that it gains and loses."""

    change: FileChange
    added: tuple[str, ...]
    removed: tuple[str, ...]

    @property
    def phrase(self) -> str:
        counts = f" (+{len(self.added):,} −{len(self.removed):,})" if self.added or self.removed else ""
        return self.change.phrase + counts


@dataclass(frozen=True, kw_only=True)
class Review:
    """How a branch affects the notes and their findings."""

    base: str
    """The name of the base, with `auto` resolved."""
    merge_base: str
    changes: Sequence[FileChange]
    new: Sequence[RuleFinding]
    existing: Sequence[RuleFinding]
    """The findings that the base also has, or that only the passing of time caused."""
    fixed: Sequence[RuleFinding]
    """The findings of the merge base that are gone."""
    silenced: Sequence[RuleFinding]
    """The findings that are still there, and that the branch hides with a comment or the baseline."""
    at_risk: Sequence[Risk]
    causes: Mapping[str, str]
    """For each new finding's fingerprint, a sentence that names the change that caused it."""
    untouched: Sequence[Untouched]
    """The most specific notes first."""
    instruction_edits: Sequence[InstructionEdit]
    code_without_memory: bool
    """Whether the branch changes source files and no note."""
    reminder: str | None
    """A sentence that asks for memory, where the branch is likely to have taught something."""

    @property
    def has_news(self) -> bool:
        """Whether there is anything that a reviewer should read."""
        return bool(self.new or self.at_risk or self.instruction_edits)

    @property
    def base_label(self) -> str:
        """The base as a message names it."""
        short = self.merge_base[:10]
        return f"`{short}`" if self.merge_base.startswith(self.base) else f"`{self.base}` at `{short}`"


def _abbreviated_list(items: Sequence[str]) -> str:
    named, more = ", ".join(items[:_FILES_NAMED]), len(items) - _FILES_NAMED
    return f"{named} and {more:,} more" if more > 0 else named
