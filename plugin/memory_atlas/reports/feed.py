"""What changed in the memory, commit by commit, from the history that the scan has already read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from heapq import merge
from itertools import groupby, islice

from memory_atlas.atlas.result import Atlas
from memory_atlas.claims.note_scope import max_severity, why_unchecked
from memory_atlas.claims.origins import MissingVersionError, may_be_note
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.agent_files import Role, place_of
from memory_atlas.notes.collector import is_personal
from memory_atlas.notes.decisions.catalog import record_name
from memory_atlas.notes.decisions.entries import split_entries
from memory_atlas.notes.decisions.layout import Layout
from memory_atlas.notes.decisions.outline import outline_of
from memory_atlas.notes.decisions.reader import Reading
from memory_atlas.notes.decisions.records import Status
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.passages import Passage, passages_of
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change, Commit
from memory_atlas.repo.paths import is_within, join, name_of, parent_of
from memory_atlas.repo.roles import foreign_role, is_code, is_markdown
from memory_atlas.reports.causes import BreakingCommit, breaking_commit
from memory_atlas.text.markdown import Document

MAX_COMMITS = 60
MAX_FILES = 25
"""Of one commit, this many notes are read. The rest are counted."""
_MAX_CHARACTERS = 6_000_000
_MAX_NAMED_PATHS = 200


class Happening(StrEnum):
    """What a commit did to the memory, in the order in which that is news."""

    BROKEN = "broken"
    MENDED = "mended"
    DECIDED = "decided"
    PROPOSED = "proposed"
    RETIRED = "retired"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    REWORDED = "reworded"


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One thing that happened to one note."""

    happening: Happening
    path: str
    """The note's file at the time."""
    note: Note | None
    """What it is today, if it is still a note."""
    subject: str = ""
    """The claim that broke or was mended, a retired decision's status, or the path that a note moved from."""
    finding: RuleFinding | None = None
    """For a claim that is still broken."""
    gained: int = 0
    lost: int = 0
    """Like `gained`, a number of passages."""
    standing: Sequence[Passage] = ()
    """The gained passages that the note still has. Text that was taken out again is never published."""


@dataclass(slots=True)
class FeedEntry:
    """A commit, and what it did."""

    commit: Commit
    events: list[Event] = field(default_factory=list)
    unread: int = 0
    """How many more notes it changed."""


class Feed:
    """The latest commits that changed the memory or broke it, newest first."""

    def __init__(self, atlas: Atlas) -> None:
        self._project = project = atlas.project
        self._entries: dict[str, FeedEntry] = {}
        self._characters = 0
        self._files: dict[str, list[Note]] = defaultdict(list)
        for note in project.notes.values():
            if not (note.external or note.alias_of or note.first_line > 1 or is_code(note.path)):
                self._files[note.path].append(note)
        self.is_cut = False
        """Whether history holds more than the entries tell."""
        self.entries = [] if project.history.history_problem else self._read(atlas.findings)

    def _read(self, findings: Sequence[RuleFinding]) -> list[FeedEntry]:
        project, history = self._project, self._project.history
        runs = map(history.changes_to, sorted({*self._files, *_removed_notes(project)}))
        changes = (change for change in merge(*runs, key=lambda each: each.commit.age) if change.commit.id)
        since = 0
        for count, (commit, group) in enumerate(groupby(changes, key=lambda change: change.commit)):
            if count == MAX_COMMITS or self._characters > _MAX_CHARACTERS:
                self.is_cut, since = True, commit.time
                break
            self._add_commit(commit, list(group))
        for finding in (finding for finding in findings if finding.severity is not Severity.HINT):
            if (note := project.notes.get(finding.note or "")) and (by := breaking_commit(project, finding)):
                event = Event(
                    happening=Happening.BROKEN,
                    path=note.path,
                    note=note,
                    subject=finding.subject,
                    finding=finding,
                )
                self._entry(self._dated(by)).events.append(event)
        entries = [each for each in self._entries.values() if each.events and each.commit.time >= since]
        for entry in entries:
            entry.events.sort(key=lambda event: list(Happening).index(event.happening))
        self.is_cut |= len(entries) > MAX_COMMITS
        return sorted(entries, key=lambda entry: (-entry.commit.time, entry.commit.age))[:MAX_COMMITS]

    def _entry(self, commit: Commit) -> FeedEntry:
        return self._entries.setdefault(commit.id, FeedEntry(commit))

    def _dated(self, commit: BreakingCommit) -> Commit:
        """Of a commit on a merged branch, only the day is known."""
        if age := self._project.history.age_of(commit.id):
            return self._project.history.commit(age)
        time = 0
        with suppress(ValueError):
            time = int(datetime.fromisoformat(commit.date).replace(tzinfo=UTC).timestamp())
        return Commit(0, commit.id, time, commit.author, commit.subject)

    def _add_commit(self, commit: Commit, changes: list[Change]) -> None:
        entry, place = self._entry(commit), self._project.moves.last_place
        shown = sorted(changes, key=lambda change: (change.status == "D", change.path.count("/")))[:MAX_FILES]
        added = {place(change.path): change for change in shown if change.status == "A"}
        removed = (c for c in self._project.history.changes_in(commit) if c.status == "D") if added else ()
        sources = islice((c for c in removed if may_be_note(c.path) and not is_personal(c.path)), MAX_FILES)
        moved = {added[place(c.path)]: c for c in sources if place(c.path) in added}
        entry.unread = len(set(changes).difference(shown, moved.values()))
        for change in (change for change in shown if change not in moved.values()):
            note = self._note_of(place(change.path))
            if source := moved.get(change):
                events = [Event(happening=Happening.MOVED, path=change.path, note=note, subject=source.path)]
            elif change.status == "D":
                events = [Event(happening=Happening.REMOVED, path=change.path, note=None)]
            else:
                try:
                    events = list(self._edits(change, note))
                except MissingVersionError:
                    happening = Happening.ADDED if change.status == "A" else Happening.REWORDED
                    events = [Event(happening=happening, path=change.path, note=note)]
            entry.events += events

    def _note_of(self, path: str) -> Note | None:
        return next(iter(self._files.get(path, ())), None)

    def _edits(self, change: Change, note: Note | None) -> Iterator[Event]:
        decisions = list(self._decisions(change, note))
        yield from decisions
        if change.status == "A" and not decisions:
            yield Event(happening=Happening.ADDED, path=change.path, note=note)
        if change.status == "A" or decisions:
            return
        old, new = (self._version(change.path, blob) for blob in (change.old_blob, change.new_blob))
        if old.text.split() == new.text.split():
            return
        before, after = ({passage.id for passage in passages_of(each)} for each in (old, new))
        gained = after - before
        standing = [passage for passage in passages_of(note) if passage.id in gained] if note else []
        if note and not why_unchecked(note) and max_severity(note) is not Severity.HINT:
            yield from self._mended(change, note, old, new)
        yield Event(
            happening=Happening.REWORDED,
            path=change.path,
            note=note,
            gained=len(gained),
            lost=len(before - after),
            standing=standing,
        )

    def _version(self, path: str, blob: str) -> Note:
        text = self._project.text_history.text(blob)
        self._characters += len(text)
        return Note(
            id=path,
            path=path,
            kind=Kind.LINKED,
            title="",
            document=Document(text),
            is_markdown=may_be_note(path),
        )

    def _decisions(self, change: Change, note: Note | None) -> Iterator[Event]:
        """The records in a file that appeared, or whose status changed."""
        records = [each for each in self._files[note.path] if each.decision] if note else []
        if not records:
            return
        is_log = records[0].entry is not None
        before, after = (
            _statuses(self._version(change.path, blob), is_log=is_log) if blob else {}
            for blob in (change.old_blob, change.new_blob)
        )
        for record in records:
            key = record.title if is_log else ""
            if key not in after or (key in before and before[key] == after[key]):
                continue
            if (status := after[key]) and status.is_retired:
                yield Event(happening=Happening.RETIRED, path=change.path, note=record, subject=status)
            elif key not in before or status in (Status.ACCEPTED, Status.PROPOSED):
                happening = Happening.PROPOSED if status is Status.PROPOSED else Happening.DECIDED
                yield Event(happening=happening, path=change.path, note=record)

    def _mended(self, change: Change, note: Note, old: Note, new: Note) -> Iterator[Event]:
        """The paths that an edit took out, which an earlier commit had removed while the note named them."""
        history, written = self._project.history, self._project.text_history.text
        named = (span.text for span in old.document.spans if span.kind in ("code", "link"))
        dropped = (
            text for text in islice(dict.fromkeys(named), 10 * _MAX_NAMED_PATHS) if text not in new.text
        )
        for text in islice(dropped, _MAX_NAMED_PATHS):
            paths = [path for base in (parent_of(change.path), "") if (path := join(base, text))]
            if any(path in self._project.snapshot.paths for path in paths):
                continue
            removal = next(filter(None, map(history.removal, paths)), None)
            if removal is None or removal.age <= change.commit.age:
                continue
            if (blob := history.blob_at(change.path, removal.age + 1)) and text in written(blob):
                broken = Event(happening=Happening.BROKEN, path=change.path, note=note, subject=text)
                self._entry(removal).events.append(broken)
                yield Event(happening=Happening.MENDED, path=change.path, note=note, subject=text)


def _statuses(version: Note, *, is_log: bool) -> dict[str, Status | None]:
    """The status of each record in a file: by its title in a log of entries, and else under the empty key."""
    outline = outline_of(version.document, version.path)
    readings = split_entries(outline) if is_log else [Reading(Layout(outline), record_name(version.path))]
    return {
        reading.title if is_log else "": reading.statement.status if reading.statement else None
        for reading in readings
    }


def _removed_notes(project: Project) -> Iterator[str]:
    """The files that are gone and that, by their name and place, were notes."""
    config, memory = project.config, project.memory
    folders = [*project.mirrors, *([memory.folder] if memory and not memory.external else [])]
    logs = {note.decision.log for note in project.notes.values() if note.decision}
    for path in filter(may_be_note, project.history.gone.files):
        if is_personal(path) or path in config.exclude or foreign_role(parent_of(path)):
            continue
        if place := place_of(path):
            is_note = place.row.role is not Role.SKILL_FOLDER or name_of(path) == "SKILL.md"
        else:
            is_note = (parent_of(path) in logs and record_name(path).is_formal) or (
                is_markdown(path) and any(is_within(path, folder) for folder in folders)
            )
        if is_note or config.claimed_kind(path):
            yield path
