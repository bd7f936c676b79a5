"""Rules, their findings, and the fixes that findings propose."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Required, TypedDict, Unpack

from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.notes.records import Note


@dataclass(frozen=True, slots=True)
class Replace:
    """A fix that writes `to` in place of the finding's subject. `fix` applies only the proven ones."""

    to: str
    is_proven: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """A fix that moves the finding's file to the path `to`. `fix` applies only the proven ones."""

    to: str
    is_proven: bool = False
    source: str = ""
    """For a note that follows its source file or folder, the new path of that source."""


def suggest(text: str | None) -> Replace | None:
    """An unproven replacement, if there is any text to suggest."""
    return Replace(text) if text else None


class Details(TypedDict, total=False):
    """The fields of a `RuleFinding` that its rule fills in."""

    subject: Required[str]
    message: Required[str]
    remedy: Required[str]
    severity: Severity
    note: str | None
    line: int | None
    column: int | None
    evidence: Mapping[str, Any]
    fix: Replace | Move | None
    about: tuple[str, ...]
    dead_path: str | None
    is_proven: bool
    comes_with_time: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """One kind of finding."""

    name: str
    category: Category
    severity: Severity
    """The default. A rule may give a lower one, by the evidence or the kind of note."""
    summary: str
    needs_history: bool = False
    comes_with_time: bool = False
    """The default for its findings."""

    def in_note(self, note: Note, offset: int | None = None, /, **details: Unpack[Details]) -> "RuleFinding":
        """A finding at an offset in a note's document, or about the whole note."""
        line, column = (note.line, None) if offset is None else note.position(offset)
        details.setdefault("note", note.id)
        details.setdefault("line", line)
        details.setdefault("column", column)
        return self.at_path(note.path, **details)

    def at_path(self, path: str, **details: Unpack[Details]) -> "RuleFinding":
        """A finding about a file or folder, which need not be a note."""
        details.setdefault("severity", self.severity)
        details.setdefault("comes_with_time", self.comes_with_time)
        return RuleFinding(rule=self.name, category=self.category, path=path, **details)


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleFinding:
    """One thing that is wrong, with its evidence. In `message` and `remedy`, backticks mark code."""

    rule: str
    category: Category
    severity: Severity
    path: str
    """Where to edit."""
    subject: str
    """The thing at fault, as the note wrote it. Where there is a `column`, it stands there."""
    message: str
    remedy: str
    note: str | None = None
    line: int | None = None
    column: int | None = None
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """Facts for programs that read the JSON."""
    fix: Replace | Move | None = None
    about: tuple[str, ...] = ()
    """The paths in the code that it concerns, which may be gone."""
    dead_path: str | None = None
    """The path that its subject once led to, however the note spells it."""
    is_proven: bool = False
    """Whether it proves a claim false. As a warning or an error, that makes its note stale."""
    comes_with_time: bool = False
    """Whether churn or a date brought it about, so that no branch is to blame."""

    @property
    def suggestion(self) -> str | None:
        """The new text or path that its fix proposes."""
        return self.fix.to if self.fix else None

    @property
    def fixable(self) -> bool:
        """Whether git proves its fix."""
        return self.fix is not None and self.fix.is_proven

    @property
    def fingerprint(self) -> str:
        """An id that stays the same when the finding's line moves."""
        parts = "\0".join((self.rule, self.note or self.path, self.subject))
        return hashlib.sha256(parts.encode("utf-8", "surrogateescape")).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Unchecked:
    """A rule that was not applied, and why."""

    rule: str
    reason: str
    lacks_history: bool = False
    """Whether a fuller clone would have let it run, which is what `--strict` asks."""
