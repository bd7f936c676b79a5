"""Repository paths: plain strings with forward slashes, where the root folder is ""."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice

from memory_atlas.core.globs import Budget, Glob, compile_glob, trigrams_of

MAX_PATH = 4096
"""In characters. Linux opens no longer path, and listing its folders takes the square of its length."""

_NEEDS_TIDYING = re.compile(r"/\.{0,2}/").search
_MANY_NAMESAKES = 200
_FEW_FILES = 10_000  # Searching each of so many for a glob's text is quicker than building an index.
# A budget counts tries of a glob on a path. These convert the rest of the work to that unit.
_COST_OF_A_GLOB = 20
_SEARCHES_PER_TRY = 50


def parent_of(path: str) -> str:
    """The folder that holds a path. For a path over `MAX_PATH`, it is the deepest folder within that limit."""
    return path[:MAX_PATH].rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def extension_of(path: str) -> str:
    """The last suffix in lower case, with its dot. A dot file such as `.env` has none."""
    stem, dot, extension = name_of(path).rpartition(".")
    return dot + extension.lower() if stem else ""


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, from the nearest up to the root."""
    while path:
        path = parent_of(path)
        yield path


def is_within(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies inside it."""
    return not folder or path == folder or path.startswith(folder + "/")


def inside(folder: str, name: str) -> str:
    """The path of a name in a folder."""
    return f"{folder}/{name}" if folder else name


def join(folder: str, relative: str) -> str | None:
    """Where a relative path leads from a folder, or None if it leaves the repository."""
    path = inside(folder, relative)
    if not _NEEDS_TIDYING(f"/{path}/"):
        return path
    path = posixpath.normpath(path)
    if path == ".." or path.startswith(("../", "/")):
        return None
    return "" if path == "." else path


def relative_to(path: str, folder: str) -> str:
    """The relative path from a folder to a path."""
    return posixpath.relpath("/" + path, "/" + folder)


class PathIndex:
    """A set of files, with the folders that they imply and quick ways to look either up."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)
        self._unmatched: set[tuple[str, ...]] = set()
        """The segments of globs that cover nothing. Proving that takes a full search, so it is done once."""

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def ordered(self) -> list[str]:
        """The files, sorted."""
        return sorted(self.files)

    @cached_property
    def folders(self) -> frozenset[str]:
        found = {""}
        for folder in {parent_of(path) for path in self.files}:
            while folder not in found:
                found.add(folder)
                folder = parent_of(folder)
        return frozenset(found)

    def under(self, folder: str) -> list[str]:
        """The files inside a folder, at any depth."""
        if not folder:
            return self.ordered
        positions = self._positions_under(folder)
        return self.ordered[positions.start : positions.stop]

    def named(self, name: str) -> list[str]:
        """The files and folders with this name."""
        return self._by_name.get(name, [])

    def files_called(self, is_wanted: Callable[[str], object]) -> list[str]:
        """The files whose name passes a test, sorted."""
        named = (path for name in filter(is_wanted, self._by_name) for path in self._by_name[name])
        return sorted(self.files.intersection(named))

    def ending_in(self, suffix: str) -> list[str]:
        """The files and folders whose last segments are these."""
        tail = "/" + suffix
        namesakes = self.named(name_of(suffix))
        if len(namesakes) > _MANY_NAMESAKES and "/" in suffix:
            namesakes = self._by_last_two.get(_last_two(suffix), [])
        return [path for path in namesakes if path == suffix or path.endswith(tail)]

    def matching(self, pattern: str, *, most: int | None = None, budget: Budget | None = None) -> list[str]:
        """The files that a glob from the root matches. Raises `GlobError` or `BudgetError` past the limits."""
        return sorted(set(islice(self._matches(pattern, budget), most)))

    def any_covered(self, globs: Iterable[Glob]) -> bool:
        """Whether any of the globs matches a file, or a folder above one."""
        return any(path for glob in globs for path in self._covered(glob))

    def covered(self, glob: Glob, budget: Budget | None = None) -> set[str]:
        """The files that a glob matches, or that lie in a folder that it matches."""
        return set(self._covered(glob, budget))

    def candidates(self, glob: Glob, budget: Budget | None = None) -> Iterator[str]:
        """The files that a glob may cover, in any letter case below its base. One may come more than once."""
        positions = self._positions_under(glob.base)
        found: Iterable[str]
        if glob.base in self.files:
            found, searched = [glob.base], 0
        elif len(positions) > _FEW_FILES and (trigram := self._rarest_trigram(glob, len(positions))):
            named = (path for name in self._names_by_trigram.get(trigram, ()) for path in self._by_name[name])
            found, searched = (file for path in named for file in self._at_or_under(path)), 0
        else:
            text, folded, ordered = glob.substring.casefold(), self._folded, self.ordered
            found, searched = [ordered[at] for at in positions if text in folded[at]], len(positions)
        return (
            budget.charged(found, _COST_OF_A_GLOB + searched // _SEARCHES_PER_TRY) if budget else iter(found)
        )

    def _covered(self, glob: Glob, budget: Budget | None = None) -> Iterator[str]:
        # A budget is always charged, so that what it allows does not depend on earlier searches.
        if budget or glob.segments not in self._unmatched:
            path = None
            for path in filter(glob.covers, self.candidates(glob, budget)):
                yield path
            if path is None:
                self._unmatched.add(glob.segments)

    def _matches(self, pattern: str, budget: Budget | None = None) -> Iterator[str]:
        for glob in compile_glob(pattern):
            yield from filter(glob.matches, self.candidates(glob, budget))

    def _positions_under(self, folder: str) -> range:
        if not folder:
            return range(len(self.files))
        # "0" is the character after "/".
        return range(bisect_left(self.ordered, folder + "/"), bisect_left(self.ordered, folder + "0"))

    def _at_or_under(self, path: str) -> list[str]:
        inside = self.under(path) if path in self.folders else []
        return [path, *inside] if path in self.files else inside  # Among removed files, a path can be both.

    def _rarest_trigram(self, glob: Glob, under_base: int) -> str | None:
        """The glob's trigram that the fewest files have, if they are fewer than those under its base."""
        rarest = min(sorted(glob.trigrams()), key=self._count_with, default=None)
        return rarest if rarest and self._count_with(rarest) < under_base else None

    @cached_property
    def _folded(self) -> list[str]:
        return [path.casefold() for path in self.ordered]

    @cached_property
    def _count_with(self) -> Callable[[str], int]:
        """Gives the number of files at or under the names that have a trigram."""
        sizes = {name: len(paths) for name, paths in self._by_name.items()}
        for folder in self.folders - {""}:
            sizes[name_of(folder)] += len(self._positions_under(folder)) - (folder not in self.files)
        names = self._names_by_trigram
        return cache(lambda trigram: sum(map(sizes.__getitem__, names.get(trigram, ()))))

    @cached_property
    def _names_by_trigram(self) -> dict[str, list[str]]:
        by_trigram = defaultdict(list)
        for name in self._by_name:
            for trigram in trigrams_of(f"/{name}/"):
                by_trigram[trigram].append(name)
        return by_trigram

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self.ordered, *sorted(self.folders - {""})):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    @cached_property
    def _by_last_two(self) -> dict[str, list[str]]:
        """The paths that have a common name, such as `index.ts`, by their last two segments."""
        by_last_two = defaultdict(list)
        for namesakes in self._by_name.values():
            for path in namesakes if len(namesakes) > _MANY_NAMESAKES else ():
                by_last_two[_last_two(path)].append(path)
        return by_last_two


def _last_two(path: str) -> str:
    return "/".join(path.rsplit("/", 2)[-2:])
