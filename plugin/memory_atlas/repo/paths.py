"""Repository paths: plain strings with forward slashes, where the root folder is ""."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from memory_atlas.core.globs import compile_glob

MAX_PATH = 4096
"""In characters. Linux opens no longer path, and listing its folders takes the square of its length."""

_NEEDS_TIDYING = re.compile(r"/\.{0,2}/").search
_MANY_NAMESAKES = 200


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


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
        # "0" is the character after "/".
        return self.ordered[bisect_left(self.ordered, folder + "/") : bisect_left(self.ordered, folder + "0")]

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

    def matching(self, pattern: str, *, most: int | None = None) -> list[str]:
        """The files that a glob from the root matches. Raises `GlobError` past the limits."""
        return sorted(set(islice(self._matches(pattern), most)))

    def any_matching(self, pattern: str) -> bool:
        return any(self._matches(pattern))

    def _matches(self, pattern: str) -> Iterator[str]:
        for glob in compile_glob(pattern):
            yield from filter(glob.matches, [glob.base] if glob.base in self.files else self.under(glob.base))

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
