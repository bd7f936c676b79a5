"""Health over time: the headline figures at the end of earlier weeks, and the age of each finding."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import NamedTuple

from memory_atlas.atlas.earlier import PARTLY_JUDGED_RULES, EarlierScans
from memory_atlas.atlas.result import Atlas
from memory_atlas.core import cache
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Category, State
from memory_atlas.core.workers import running
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.repo.history import DAY, Commit, History
from memory_atlas.reports.causes import breaking_commit
from memory_atlas.reports.escaping import as_json
from memory_atlas.reports.json import SCHEMA
from memory_atlas.reports.totals import real_notes, totals_of
from memory_atlas.text.progress import Progress

MAX_POINTS = 104


@dataclass(frozen=True, kw_only=True)
class Point:
    """The memory at one commit. Each figure counts what the one in `Totals` does."""

    commit: str
    date: str
    notes: int
    stale: Sequence[str]
    """Like `orphaned`, the ids of the notes in that state."""
    orphaned: Sequence[str]
    missing: Sequence[str]
    """The subject of each finding in that category."""
    source_files: int
    covered_source_files: int
    fingerprints: Sequence[str]

    @property
    def coverage(self) -> float | None:
        """The share of the source files that are covered, if there are any."""
        return self.covered_source_files / self.source_files if self.source_files else None


class Age(NamedTuple):
    """How long a finding had stood at the scanned commit."""

    days: int
    is_exact: bool
    """Otherwise it has stood at least that long: since the oldest point that has it, or 0 if none does."""


class Trend:
    """An atlas, and the last commit of each of the `weeks` latest earlier weeks that had one."""

    def __init__(self, atlas: Atlas, weeks: int = 0, step: Progress | None = None) -> None:
        self._atlas = atlas
        self.problem = _obstacle(atlas) if weeks else None
        """Why there are no earlier points, with the remedy."""
        self.earlier = [] if self.problem else _earlier_points(atlas, weeks, step or Progress(""))
        """The newest first."""

    @cached_property
    def points(self) -> list[Point]:
        """The oldest first, and the scan itself last. There is none before the first commit."""
        history = self._atlas.project.history
        return [*reversed(self.earlier), _point(self._atlas, history.commit(1))] if len(history) > 1 else []

    def age(self, finding: RuleFinding) -> Age:
        """From the commit that caused a finding where git names it, or else from the points."""
        if day := self._first_day(finding):
            return Age(self._days_since(day), is_exact=True)
        having = list(takewhile(lambda known: finding.fingerprint in known, self._fingerprints))
        return Age(self._days_since(self.earlier[len(having) - 1].date) if having else 0, is_exact=False)

    def as_json(self) -> str:
        """The points, for other programs."""
        points = [
            {
                "commit": point.commit,
                "date": point.date,
                "notes": point.notes,
                "stale": len(point.stale),
                "orphaned": len(point.orphaned),
                "missing": len(point.missing),
                "source_files": point.source_files,
                "covered_source_files": point.covered_source_files,
            }
            for point in self.points
        ]
        return as_json({"schema": SCHEMA, "points": points})

    @cached_property
    def _fingerprints(self) -> list[frozenset[str]]:
        return [frozenset(point.fingerprints) for point in self.earlier]

    def _first_day(self, finding: RuleFinding) -> str | None:
        project = self._atlas.project
        if commit := breaking_commit(project, finding):
            return commit.date
        note = project.notes.get(finding.note or "")
        if not (note and finding.line and finding.column and finding.rule in PARTLY_JUDGED_RULES):
            return None
        # No commit is known to have broken this claim, so it counts from when it was written.
        start = note.document.offset(finding.line - note.first_line + 1, finding.column)
        origin = project.text_history.origin(note, start, start + len(finding.subject))
        return origin.commit.date if origin else None

    def _days_since(self, day: str) -> int:
        try:
            return max(0, (date.fromisoformat(self.points[-1].date) - date.fromisoformat(day)).days)
        except ValueError:  # A commit's time may be no date at all.
            return 0


def _obstacle(atlas: Atlas) -> str | None:
    project = atlas.project
    if project.history.history_problem or project.snapshot.git.is_partial:
        remedy = "Clone it with no `--depth` or `--filter`, or check out with `fetch-depth: 0` in CI."
        return f"Health over time needs all of the history. {remedy}"
    if project.memory and project.memory.external:
        return "Health over time is not shown for external memory, whose past is not in this history."
    return None


def _earlier_points(atlas: Atlas, weeks: int, step: Progress) -> list[Point]:
    project, scans = atlas.project, EarlierScans(atlas.project)
    settings = (project.config.merged, project.memory.folder if project.memory else "")

    def scan(commit: Commit) -> bytes | None:
        with suppress(AtlasError):  # That commit's own settings were broken, so it has no figures.
            data = json.dumps(asdict(_point(scans.at(commit), commit))).encode()
            cache.store("trend", commit.id, *settings, data=data)
            return data
        return None

    commits = islice(_week_ends(project.history), weeks)
    stored = {commit: cache.load("trend", commit.id, *settings) for commit in commits}
    new = [commit for commit, data in stored.items() if data is None]
    with running([partial(scan, commit) for commit in new], in_parallel=len(new) > 1) as results:
        for commit, result in zip(new, step.through("Checking earlier weeks", results), strict=True):
            stored[commit] = result()
    return [Point(**json.loads(data)) for data in stored.values() if data]


def _week_ends(history: History) -> Iterator[Commit]:
    """The last commit of each earlier week. The next build picks the same ones, and so finds them cached."""
    latest = _week(history.now)
    for commit in map(history.commit, range(2, len(history))):
        if _week(commit.time) < latest:
            latest = _week(commit.time)
            yield commit


def _week(time: int) -> int:
    return (time // DAY + 3) // 7  # From Monday, in UTC. Day 0 was a Thursday.


def _point(atlas: Atlas, commit: Commit) -> Point:
    totals, notes = totals_of(atlas), real_notes(atlas)
    return Point(
        commit=commit.id,
        date=commit.date,
        notes=totals.notes,
        stale=[note.id for note in notes if atlas.state(note) is State.STALE],
        orphaned=[note.id for note in notes if atlas.state(note) is State.ORPHANED],
        missing=[finding.subject for finding in atlas.findings if finding.category is Category.MISSING],
        source_files=totals.source_files,
        covered_source_files=totals.covered_source_files,
        fingerprints=[finding.fingerprint for finding in atlas.findings],
    )
