"""What happened to each path along one line of commits, which is the first-parent log unless a branch is asked for.

Uncommitted changes stand at the front as one more commit, so that no rule treats them apart.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from memory_atlas.core.errors import GitError
from memory_atlas.repo.log import HEADER, Log, cached_output, log_command, rows_in
from memory_atlas.repo.paths import PathIndex
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.secrets import mask

DAY = 86_400
RECENT_DAYS = 180
_SWEEPING_COMMIT = 200  # Files. A commit past this is a reformat or an import, not work on one area.
_NO_BLOB = "0" * 40
_UNSHALLOW = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in CI."


@dataclass(frozen=True, slots=True)
class Commit:
    """One step of history. `age` counts steps back; the uncommitted changes have 0 and no id."""

    age: int
    id: str
    time: int
    author: str
    subject: str
    is_merge: bool = False

    @property
    def date(self) -> str:
        try:
            return datetime.fromtimestamp(self.time, UTC).date().isoformat()
        except (OverflowError, ValueError, OSError):
            return "an unknown date"

    @property
    def label(self) -> str:
        """The commit as a message names it."""
        return f"{self.id[:10]} ({self.date})" if self.id else "uncommitted changes"

    @property
    def evidence(self) -> dict[str, str | None]:
        """The commit as a finding's evidence gives it."""
        if not self.id:
            return {"commit": None}
        return {
            "commit": self.id,
            "commit_subject": self.subject,
            "commit_author": self.author,
            "commit_date": self.date,
        }


class Change(NamedTuple):
    """What one commit did to one file. A blob is empty where it is absent or only on disk."""

    commit: Commit
    path: str
    status: str  # "A", "M", "D" or "T"
    old_blob: str
    new_blob: str


class Stretch(NamedTuple):
    """Consecutive commits of a log."""

    log: Log
    start: int
    stop: int
    hidden: tuple[str, ...] = ()
    """Folders, each with its slash, whose history another stretch gives."""


def read_log(snapshot: Snapshot) -> bytes | None:
    """The log that `History` reads, or None where git cannot list it."""
    try:
        return cached_output(snapshot, *log_command(snapshot.commit)) if snapshot.commit else b""
    except GitError:
        return None


def start_reading_history(snapshot: Snapshot) -> "Callable[[], History]":
    """Have git list the history in the background. The function that this returns waits for it."""
    pool = ThreadPoolExecutor(max_workers=1)
    log = pool.submit(read_log, snapshot)

    def wait() -> History:
        pool.shutdown()
        return History(snapshot, log.result())

    return wait


class History:
    """The changes that led to a snapshot, newest first. Each commit is compared with the next in the line."""

    def __init__(self, snapshot: Snapshot, log: bytes | None) -> None:
        self.snapshot = snapshot
        self.history_problem = _gap(snapshot, log)
        """Why history is incomplete, with the remedy. None when all of it is here."""
        whole = Log([HEADER, *_uncommitted_rows(snapshot), *rows_in(log or b"")])
        self._join([Stretch(whole, 0, len(whole))])

    def _join(self, stretches: Iterable[Stretch]) -> None:
        self._stretches = [stretch for stretch in stretches if stretch.start < stretch.stop]
        self._first_ages = [0, *accumulate(stretch.stop - stretch.start for stretch in self._stretches)]
        self._commits: dict[int, Commit] = {}
        self._change = lru_cache(maxsize=65_536)(self._parse_change)
        # Thousands of claims may ask about one large commit or folder.
        self.changes_in = lru_cache(maxsize=16)(self._list_changes_in)
        self.removal = lru_cache(maxsize=4096)(self._find_removal)
        self.existed = lru_cache(maxsize=4096)(self._find_existed)

    def __len__(self) -> int:
        return self._first_ages[-1]

    @cached_property
    def now(self) -> int:
        """The scanned commit's time, from which every age counts."""
        return self.commit(1).time if len(self) > 1 else 0

    def commit(self, age: int) -> Commit:
        """The commit that lies `age` steps back."""
        if age == 0:
            return Commit(0, "", self.now, "", "")
        if age not in self._commits:
            index, position = self._locate(age)
            self._commits[age] = Commit(age, *_parse_header(self._stretches[index].log.header(position)))
        return self._commits[age]

    def age_of(self, commit_id: str) -> int | None:
        """The age of a commit, or None if it is not on this line."""
        for (log, start, stop, _), first_age in zip(self._stretches, self._first_ages, strict=False):
            if start <= (position := log.positions.get(commit_id, -1)) < stop:
                return first_age + position - start
        return None

    def stretches(self, start: int, stop: int) -> Iterator[Stretch]:
        """The commits of a range of ages, as parts of their logs."""
        for stretch, first_age in zip(self._stretches, self._first_ages, strict=False):
            shift = stretch.start - first_age
            first, last = max(stretch.start, start + shift), min(stretch.stop, stop + shift)
            if first < last:
                yield stretch._replace(start=first, stop=last)

    def changes_to(self, path: str) -> Iterator[Change]:
        """The changes to one file, newest first."""
        return (self._change(index, row) for index, rows in self._rows(path, 0, len(self)) for row in rows)

    def old_blobs(self, path: str) -> list[str]:
        """The `old_blob` of each change to one file, newest first. This is much quicker than `changes_to`."""
        found = ((self._stretches[index].log.rows, rows) for index, rows in self._rows(path, 0, len(self)))
        return [_old_blob(log[row]) for log, rows in found for row in rows]

    def changes_since(self, path: str, commit: Commit) -> list[Change]:
        """The changes to one file that came after a commit, newest first."""
        return [self._change(index, row) for index, rows in self._rows(path, 0, commit.age) for row in rows]

    def blobs_replaced_since(self, paths: Iterable[str], commit: Commit) -> Iterator[tuple[str, str]]:
        """Of some files, each that a commit had and a later one changed, with its blob at that commit.

        This is asked of thousands of files at a time, so it parses no change.
        """
        oldest_first = [
            (log, log.rows_between(start, stop), hidden)
            for log, start, stop, hidden in self.stretches(0, commit.age)
        ][::-1]
        for path in paths:
            for log, span, hidden in oldest_first:
                rows = log.rows_of.get(path)
                at = bisect_left(rows, span.stop) if rows else 0
                if rows and at and rows[at - 1] >= span.start and not path.startswith(hidden):
                    if blob := _old_blob(log.rows[rows[at - 1]]):
                        yield path, blob
                    break

    def _list_changes_in(self, commit: Commit, is_wanted: Callable[[str], bool] = bool) -> list[Change]:
        """The changes that one commit made, to all paths or to those that are wanted."""
        index, position = self._locate(commit.age)
        log, _, _, hidden = self._stretches[index]
        changes = (
            self._change(index, row) for row in log.changes_in(position) if is_wanted(log.rows[row + 1])
        )
        return [change for change in changes if not change.path.startswith(hidden)]

    def paths_in(self, commit: Commit) -> list[str]:
        """The files that one commit changed."""
        index, position = self._locate(commit.age)
        log, _, _, hidden = self._stretches[index]
        return [path for path in log.paths_in(position) if not path.startswith(hidden)]

    def last_change(self, path: str) -> Commit | None:
        """The newest commit, uncommitted changes included, that touched a file."""
        return next((change.commit for change in self.changes_to(path)), None)

    def by_last_change(self, paths: Iterable[str]) -> list[str]:
        """Some files of this history, the most recently changed first."""

        def age(path: str) -> int:
            index, rows = self._rows(path, 0, len(self))[0]
            return self._age_of_row(index, rows[0])

        return sorted(paths, key=age)

    def blob_at(self, path: str, age: int) -> str | None:
        """A file's blob just after the commit of that age, or None if it was not there."""
        found = self._rows(path, age, len(self))
        change = self._change(found[0][0], found[0][1][0]) if found else None
        return None if change is None or change.status == "D" else change.new_blob

    def _find_existed(self, path: str, age: int) -> bool:
        """Whether a file or folder was there just after the commit of an age."""
        files = (path, *self.snapshot.paths.under(path), *self.gone.under(path))
        return any(self.blob_at(file, age) is not None for file in files)

    @cached_property
    def gone(self) -> PathIndex:
        """The files that history has and the snapshot does not. Their folders may still exist."""
        return self._find_gone()

    def _find_removal(self, path: str) -> Commit | None:
        """The commit that removed a file, or the last file of a folder. None if it is here or never was."""
        if path in self.snapshot.paths:
            return None
        return self.last_removal([path] if path in self.gone.files else self.gone.under(path))

    def last_removal(self, files: Iterable[str]) -> Commit | None:
        """The commit that removed the last of some files that are gone."""
        size = len(self)
        newest = ((index, rows[0]) for file in files for index, rows in self._rows(file, 0, size))
        found = min(newest, default=None)
        return None if found is None else self._change(*found).commit

    @cached_property
    def recent_work(self) -> list[list[str]]:
        """The paths that each commit of the last 180 days touched, on any merged branch, unless it was sweeping."""
        since = self.now - RECENT_DAYS * DAY
        work, has_merges = [], False
        for age in range(1, len(self)):
            index, position = self._locate(age)
            log = self._stretches[index].log
            _, time, is_merge = _parse_details(log.header(position))
            if time < since:
                break
            has_merges |= is_merge
            work += [] if is_merge else [log.paths_in(position)]
        if has_merges:
            merged = self._merged_since(since)
            work += map(merged.paths_in, range(len(merged)))
        return [paths for paths in work if len(paths) <= _SWEEPING_COMMIT]

    def _merged_since(self, time: int) -> Log:
        """The commits since a time that are neither merges nor on this line."""
        listing = ("rev-list", "--no-merges", f"--max-age={max(0, time)}", self.commit(1).id, "--")
        ids = cached_output(self.snapshot, *listing).split()
        wanted = b"".join(commit_id + b"\n" for commit_id in ids if self.age_of(commit_id.decode()) is None)
        command = log_command("--no-walk", "--stdin")
        return Log(rows_in(cached_output(self.snapshot, *command, stdin=wanted)) if wanted else [])

    def _find_gone(self) -> PathIndex:
        return PathIndex(self._stretches[0].log.rows_of.keys() - self.snapshot.paths.files)

    def _locate(self, age: int) -> tuple[int, int]:
        """The index of a commit's stretch, and its position in that stretch's log."""
        index = bisect_right(self._first_ages, age) - 1
        return index, self._stretches[index].start + age - self._first_ages[index]

    def _rows(self, path: str, newest: int, end: int) -> list[tuple[int, Sequence[int]]]:
        """The rows of a file's changes in a range of ages, each group with the index of its stretch."""
        found = []
        for index, (log, start, stop, hidden) in enumerate(self._stretches):
            if (first_age := self._first_ages[index]) >= end:
                break
            if path in log.rows_of and not path.startswith(hidden):
                first, last = start + max(0, newest - first_age), min(stop, start + end - first_age)
                if first < last and (rows := log.changes_to(path, first, last)):
                    found.append((index, rows))
        return found

    def _age_of_row(self, index: int, row: int) -> int:
        log, start, _, _ = self._stretches[index]
        return self._first_ages[index] + log.position_of(row) - start

    def _parse_change(self, index: int, row: int) -> Change:
        log = self._stretches[index].log
        old_blob, new_blob, status = log.rows[row].split(" ")[2:]
        commit = self.commit(self._age_of_row(index, row))
        return Change(commit, log.rows[row + 1], status, _or_empty(old_blob), _or_empty(new_blob))


@lru_cache(maxsize=65_536)  # Each merged branch has most of the main line's commits, at other ages.
def _parse_header(header: str) -> tuple[str, int, str, str, bool]:
    _, author, subject = header.split("\n", 2)
    commit_id, time, is_merge = _parse_details(header)
    return commit_id, time, mask(author), mask(subject), is_merge


def _parse_details(header: str) -> tuple[str, int, bool]:
    """A commit's id and time, and whether it is a merge."""
    commit_id, time, *parents = header[1:].partition("\n")[0].split(" ")
    return commit_id, int(time or 0), len(parents) > 1


def _old_blob(row: str) -> str:
    return _or_empty(row.split(" ", 3)[2])


def _or_empty(blob: str) -> str:
    return "" if blob.startswith(_NO_BLOB) else blob


def _uncommitted_rows(snapshot: Snapshot) -> Iterator[str]:
    for path in sorted(snapshot.dirty.keys() | snapshot.untracked):
        before, now = snapshot.dirty.get(path), snapshot.entries.get(path)
        if before or now:
            status = "M" if before and now else "D" if before else "A"
            yield f": - {before.blob if before else ''} {now.blob if now else ''} {status}"
            yield path


def _gap(snapshot: Snapshot, log: bytes | None) -> str | None:
    if log is None:
        return "Git could not list this clone's history. Clone it again, with no `--filter=tree:0`."
    if snapshot.git.is_shallow:
        return f"This is a shallow clone, so history is incomplete. {_UNSHALLOW}"
    return None
