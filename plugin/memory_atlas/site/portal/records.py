"""What the portal knows of each repository. Every URL counts from the portal's root."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from memory_atlas.core.vocabulary import Category, Level, Severity, State

SITES = "sites"
"""The folder of the portal that holds the repositories' own sites."""


class Member(NamedTuple):
    """A folder that the user named: a repository, a built site, or neither."""

    folder: Path
    name: str
    place: str
    """The name of its site's folder in the portal."""


class Failure(NamedTuple):
    """A repository of which nothing is known."""

    name: str
    label: Literal["absent", "unreadable", "build failed"]
    reason: str


class ListedNote(NamedTuple):
    id: str
    title: str
    kind: str
    state: str
    status: str
    """Empty unless it is a decision."""
    owners: Sequence[str]
    page: str | None
    """The file of its page, within its own site."""
    url: str


class ListedFinding(NamedTuple):
    rule: str
    category: Category
    severity: Severity
    note: str
    path: str
    line: int
    message: str
    remedy: str
    owners: Sequence[str]
    url: str


class TrendPoint(NamedTuple):
    date: str
    faults: int
    """What was stale, orphaned or missing."""


@dataclass(frozen=True, kw_only=True)
class MemberSite:
    """A repository whose site was read."""

    name: str
    url: str
    """Its dashboard."""
    commit: str
    commit_date: str
    built: str
    """The day on which its report was written."""
    notes: Sequence[ListedNote]
    """Without the pointers to other notes."""
    findings: Sequence[ListedFinding]
    levels: Mapping[Level, int]
    unchecked_rules: int
    trend: Sequence[TrendPoint]
    has_owners: bool
    """Whether its report says who owns what, if only that nobody does."""
    is_standalone: bool
    """Whether `build` made it, and not the plugin in a site with a theme of its own."""
    gaps: Sequence[str]
    """What the portal cannot show of it."""

    def count(self, category: Category) -> int:
        """As on its dashboard, stale and orphaned count notes, and the others count findings."""
        if category in (Category.STALE, Category.ORPHANED):
            return sum(note.state == State(category) for note in self.notes)
        return sum(finding.category is category for finding in self.findings)

    def suspected(self, category: Category) -> int:
        """How many notes or paths have a warning or error in a category, and are not in that state."""
        findings = (f for f in self.findings if f.category is category and f.severity is not Severity.HINT)
        certain = {note.id for note in self.notes if note.state == category}
        return len({finding.note or finding.path for finding in findings} - certain)

    @property
    def coverage(self) -> float | None:
        total = sum(self.levels.values())
        return (self.levels[Level.OWN] + self.levels[Level.AREA]) / total if total else None
