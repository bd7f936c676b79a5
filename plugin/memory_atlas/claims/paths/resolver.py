"""Finding what a path means, as a reader of the note would."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memory_atlas.claims.note_scope import area_of
from memory_atlas.claims.paths import path_syntax
from memory_atlas.core.globs import Budget, Glob, GlobError, compile_glob, escape
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import PathIndex, extension_of, folders_above, is_within, join, parent_of

_LEADING = re.compile(r"(?:\.{1,2}/|/)+")
_ALIAS = re.compile(r"[@~#$]/?")
_MODULE_ENDINGS = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".py",
    ".rs",
    ".rb",
    ".vue",
    ".svelte",
    ".md",
    ".mdx",
    ".d.ts",
)
_COMPILED = {".js": (".ts", ".tsx", ".jsx"), ".mjs": (".mts",), ".cjs": (".cts",), ".html": (".md",)}


class PathMatch(NamedTuple):
    """A path that a mention can mean. `base` is the folder that it counts from, if it is written in full."""

    path: str
    base: str | None = None


def bare(path: str) -> str:
    """A path without what says where it starts, and without a closing slash."""
    match = _LEADING.match(path)
    return path[match.end() if match else 0 :].rstrip("/")


class Resolver:
    """Looks paths up among some files, from the folders that one note's reader would try, nearest first."""

    def __init__(
        self, paths: PathIndex, bases: Sequence[str], area: str, budget: Budget | None = None
    ) -> None:
        self.paths = paths
        self._budget = budget
        self.bases = bases
        self.area = area
        """The folder that the note is about."""
        self._exact: dict[str, PathMatch | None] = {}

    def within(self, budget: Budget) -> "Resolver":
        """The same resolver, whose `by_glob` raises `BudgetError` past a budget."""
        return Resolver(self.paths, self.bases, self.area, budget)

    def places(self, path: str) -> Iterator[PathMatch]:
        """Everywhere that a path could lead if it is written in full, whether or not anything is there."""
        for base in ("",) if path.startswith("/") else self.bases:
            if (joined := join(base, path.lstrip("/"))) is not None:
                yield PathMatch(joined, base)

    def exact(self, path: str) -> PathMatch | None:
        if path not in self._exact:
            places = (place for spelling in _spellings(path) for place in self.places(spelling))
            self._exact[path] = next((place for place in places if place.path in self.paths), None)
        return self._exact[path]

    def by_ending(self, path: str) -> list[str]:
        """All that ends in a path: in the note's area if anything there does, else anywhere."""
        found = [match for spelling in _spellings(bare(path)) for match in self.paths.ending_in(spelling)]
        if path.endswith("/"):
            found = [match for match in found if match in self.paths.folders]
        return [match for match in found if is_within(match, self.area)] or found

    def as_module(self, path: str) -> list[str]:
        """What an import can mean: it may start with an alias, and lack its file's extension or name a symbol."""
        alias = _ALIAS.match(path)
        stem = bare(path[alias.end() :] if alias else path)
        extension = extension_of(stem)
        forms = [stem] if alias else []
        if extension in _COMPILED and (alias or path.startswith(".")):
            forms += [stem[: -len(extension)] + source for source in _COMPILED[extension]]
        elif "/" in path.rstrip("/") and not path_syntax.has_file_name(stem):
            owner = stem[: -len(extension)] if extension else None
            forms += [
                name + ending for name in filter(None, (stem, owner)) for ending in ("", *_MODULE_ENDINGS)
            ]
        return next((found for form in forms if form and (found := self.by_ending(form))), [])

    def by_glob(self, pattern: str, *, in_full: bool = False, most: int | None = None) -> list[str]:
        """Some files that a glob matches, or that lie in a folder that it matches."""
        try:
            globs = compile_glob(bare(pattern))
            return [path for glob in globs for path in self._by_glob(glob, in_full, most)]
        except GlobError:
            return []

    def _by_glob(self, glob: Glob, in_full: bool, most: int | None) -> list[str]:
        if in_full:
            starts = [place.path for place in self.places(glob.base or ".") if place.path in self.paths]
        else:
            starts = self.paths.ending_in(glob.base)
        rest = glob.pattern[len(glob.base) :].lstrip("/")
        if not rest:
            return starts
        anchored = (
            (f"{escape(folder)}/{rest}" for folder in starts) if glob.base or in_full else [f"**/{rest}"]
        )
        forms = (form for pattern in anchored for form in (pattern, f"{pattern}/**"))
        return next(
            filter(None, (self.paths.matching(form, most=most, budget=self._budget) for form in forms)), []
        )


def resolver_for(paths: PathIndex, note: Note, pointers: Iterable[Note]) -> Resolver:
    """Paths count from the note, from what it is about, from its pointers, and from every folder above those."""
    area = area_of(note)
    starts = [
        *([] if note.external else [parent_of(note.path)]),
        area,
        *(parent_of(p.path) for p in pointers),
    ]
    above = {folder for start in starts for folder in folders_above(start)}
    return Resolver(paths, list(dict.fromkeys([*starts, *sorted(above, key=lambda f: (-len(f), f))])), area)


def _spellings(path: str) -> tuple[str, ...]:
    """macOS saves an accent apart from its letter, and a note's no-break spaces are read as plain ones."""
    if path.isascii() and " " not in path:
        return (path,)
    forms = (
        unicodedata.normalize("NFC", path),
        unicodedata.normalize("NFD", path),
        path.replace(" ", "\xa0"),
    )
    return tuple(dict.fromkeys((path, *forms)))
