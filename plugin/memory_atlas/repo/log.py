"""Git's list of commits and their changes: asking for it, and indexing it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from memory_atlas.core import cache
from memory_atlas.repo.git import from_git
from memory_atlas.repo.snapshot import Snapshot

HEADER = "\x01"
RAW = ("--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "-z")
_FORMAT = f"--format={HEADER}%H %ct %P%n%an%n%s"


def cached_output(snapshot: Snapshot, *arguments: str, stdin: bytes = b"") -> bytes:
    """The output of a git command that names its commits by id, so that it can never change."""
    key = ("git", *arguments, from_git(stdin))
    is_cacheable = cache.is_worthwhile(len(snapshot.entries)) and not snapshot.git.is_shallow
    if is_cacheable and (output := cache.load(*key)) is not None:
        return output
    output = snapshot.git.run(*arguments, stdin=stdin)
    if is_cacheable:
        cache.store(*key, data=output)
    return output


def log_command(*revisions: str) -> tuple[str, ...]:
    """The arguments that list commits along first parents, with what each changed."""
    return ("log", "--first-parent", "-m", "--root", *RAW, _FORMAT, *revisions, "--")


def rows_in(output: bytes) -> list[str]:
    """A header for each commit, and then two rows for each change: its blobs and its path."""
    return from_git(output).split("\0")[:-1]


class Log:
    """Commits by their position, newest first. Logs are long and few rows are asked for, so none is parsed."""

    def __init__(self, rows: list[str], prefix: str = "") -> None:
        self.rows = rows
        self.prefix = prefix
        """What was put before each path: the folder, with its slash, that the commits were imported into."""
        self.rows_of: dict[str, list[int]] = defaultdict(list)
        self._headers: list[int] = []
        numbered = enumerate(rows)
        for number, row in numbered:
            if row[0] == HEADER:
                self._headers.append(number)
            else:
                path = next(numbered)[1]
                if prefix:
                    path = rows[number + 1] = prefix + path
                self.rows_of[path].append(number)
        self._headers.append(len(rows))

    def __len__(self) -> int:
        return len(self._headers) - 1

    def header(self, position: int) -> str:
        return self.rows[self._headers[position]]

    @cached_property
    def positions(self) -> dict[str, int]:
        """By commit id."""
        ids = (self.header(position)[1:].partition(" ")[0] for position in range(len(self)))
        return {commit_id: position for position, commit_id in enumerate(ids) if commit_id}

    def position_of(self, row: int) -> int:
        """The commit that a row belongs to."""
        return bisect_right(self._headers, row) - 1

    def changes_in(self, position: int) -> range:
        """The first row of each change in a commit."""
        return range(self._headers[position] + 1, self._headers[position + 1], 2)

    def paths_in(self, position: int) -> list[str]:
        """The files that a commit changed."""
        return [self.rows[row + 1] for row in self.changes_in(position)]

    def rows_between(self, start: int, stop: int) -> range:
        """The rows of a range of commits."""
        return range(self._headers[start], self._headers[stop])

    def changes_to(self, path: str, start: int, stop: int) -> Sequence[int]:
        """The first row of each change to a file, in a range of commits."""
        rows = self.rows_of.get(path, ())
        return rows and rows[bisect_left(rows, self._headers[start]) : bisect_left(rows, self._headers[stop])]
