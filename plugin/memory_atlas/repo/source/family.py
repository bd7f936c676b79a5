"""What all families of languages share in following an import to a file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, NamedTuple

from memory_atlas.repo.paths import (
    PathIndex,
    extension_of,
    folders_above,
    is_within,
    join,
    name_of,
    parent_of,
)
from memory_atlas.repo.roles import foreign_role
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.repo.source.imports import Import
from memory_atlas.text import jsonc


class Root(NamedTuple):
    """Modules whose names start with `prefix` lie under `path`, for the code inside `home`."""

    prefix: str
    path: str
    home: str = ""
    is_package: bool = False
    """Whether it is a built package, whose modules cannot be told from its folders."""


class Location(NamedTuple):
    """Where a module would lie, as a path that may lack its file's ending."""

    stem: str
    family: str
    root: Root
    endings: tuple[str, ...]

    def in_(self, paths: PathIndex) -> str | None:
        """The module's file or folder among some paths."""
        if self.root.is_package:
            return self.stem if self.stem in paths.folders else None
        stems = dict.fromkeys((self.stem, re.sub(r"\.[mc]?jsx?$", "", self.stem)))
        places = [stem + ending for stem in stems for ending in self.endings]
        found = (place for index in (paths.files, paths.folders) for place in places if place in index)
        return next(found, None)


class Target(NamedTuple):
    """What an import leads to, and the names that it takes from there."""

    path: str
    names: tuple[str, ...]
    by_name: bool = False
    """Whether only the name fits: a search path or a build setting, which is not read, may lead elsewhere."""


class Clues(NamedTuple):
    """The words by which a file may be imported, the roots that may stand for it, and a folder that needs no word."""

    words: set[str]
    places: set[str]
    near: str | None = None


class Family:
    """Languages that import each other's files, within one snapshot. This base follows no import."""

    languages: ClassVar[tuple[str, ...]]
    """The first gives the family its name."""
    endings: ClassVar[tuple[str, ...]] = ("",)
    """What may be added to a module's path to give its file."""
    folder_modules: ClassVar[tuple[str, ...]] = ()
    """The files that are imported by their folder's name."""
    writes_paths: ClassVar[bool] = False
    """Whether a module's name has slashes between its parts."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._paths = snapshot, snapshot.paths

    def follow(self, importer: str, item: Import) -> Iterable[Target]:
        """Where an import leads."""
        return ()

    def locate(self, module: str) -> list[Location]:
        """Every place where an absolute import could lead. There is none for another project's module."""
        path = module if self.writes_paths else re.sub(r"::|[.\\]", "/", module).strip("/")
        for prefix in (path, *folders_above(path)):  # The longest wins.
            if roots := self._roots.get(prefix):
                rest = path[len(prefix) :].lstrip("/")
                stems = ((root.path if root.is_package else join(root.path, rest), root) for root in roots)
                return [self._location(stem.rstrip("/"), root) for stem, root in stems if stem is not None]
        return []

    def clues(self, path: str) -> tuple[set[str], str | None]:
        """A file that imports this path holds one of these words, or else lies in this folder."""
        stem = name_of(path).lstrip(".").partition(".")[0]
        words, places, near = (
            ({stem}, {path}, None) if path in self._paths.folders else self._clues(path, stem)
        )
        roots = (root for group in self._roots.values() for root in group)
        words.update(name_of(root.prefix) for root in roots if root.path in places and root.prefix != "crate")
        return words - {""}, near

    def _clues(self, file: str, stem: str) -> Clues:
        places = {file, file.rpartition(".")[0]}
        if stem not in self.folder_modules:
            return Clues({stem}, places)
        near = parent_of(file)
        # A package's entry may lie in its `src`.
        return Clues({stem, name_of(near)}, places | {near, parent_of(near)}, near)

    def _read_roots(self) -> Iterable[Root]:
        return ()

    @cached_property
    def _roots(self) -> dict[str, list[Root]]:
        roots = defaultdict(list)
        for root in self._read_roots():
            roots[root.prefix].append(root)
        return roots

    def _location(self, stem: str, root: Root) -> Location:
        return Location(stem, self.languages[0], root, self.endings)

    def _located(self, importer: str, module: str) -> list[Location]:
        """The places for an absolute import that hold for this file, nearest first."""
        found = [each for each in self.locate(module) if is_within(importer, each.root.home)]
        return sorted(found, key=lambda each: (-len(each.root.home), -_shared_depth(importer, each.stem)))

    def _file(self, stem: str | None) -> str | None:
        found = None if stem is None else self._location(stem, Root("", "")).in_(self._paths)
        return found if found in self._paths.files else None

    def _searched(self, importer: str, beside: str | None, *endings: str) -> list[Target]:
        """The file at a relative path, else the nearest whose path has one of some endings."""
        if beside and (path := join(parent_of(importer), beside)) and path in self._paths.files:
            return [Target(path, ())]
        found = [path for end in endings for path in self._paths.ending_in(end) if path in self._paths.files]
        return [Target(nearest(importer, found), (), by_name=True)] if found else []

    def _files(self, name: str) -> list[str]:
        found = self._paths.files_called(re.compile(name).fullmatch)
        return [path for path in found if not foreign_role(parent_of(path))]

    def _json(self, path: str) -> object:
        try:
            return jsonc.read(self._snapshot.text(path) or "") if extension_of(path) == ".json" else None
        except ValueError:
            return None


def nearest(importer: str, paths: list[str]) -> str:
    return max(paths, key=lambda path: _shared_depth(importer, path))


def _shared_depth(path: str, other: str) -> int:
    return sum(is_within(other, folder) for folder in folders_above(path))
