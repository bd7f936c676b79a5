"""How the code's own files are related: by imports, and by the names that they declare and use.

No scan builds this. A question parses only the files that a text search points at, and keeps what it read.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from memory_atlas.claims.code_search import code_search
from memory_atlas.core.content_cache import ContentCache, digest_of
from memory_atlas.notes.agents_remember.search import checkout_of
from memory_atlas.repo.paths import extension_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, is_code
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.repo.source import Import, SourceFile
from memory_atlas.repo.source.family import Target
from memory_atlas.repo.source.modules import Modules, family_at, imports_from

_NAME = re.compile(r"(?:[\w$]+(?:\.|::|#|->))*([\w$]+[?!]?)")


class Dependency(NamedTuple):
    """One file's imports of one file or folder."""

    importer: str
    line: int
    target: Target


class Declared(NamedTuple):
    """One declaration of a name."""

    path: str
    qualified_name: str
    kind: str
    line: int


class Use(NamedTuple):
    """The lines of one file that hold a name, outside comments."""

    path: str
    lines: list[int]
    by_name: bool
    """False only where the file declares or imports it, so that it is known to be the same thing."""


class CodeGraph:
    """Use it in a `with` block. A question raises `MissingVersionError` where a partial clone lacks code."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._search = code_search(snapshot)
        self._modules = Modules(snapshot)
        self._cache = ContentCache("parses", str(checkout_of(snapshot)))
        self._imports: dict[str, list[Dependency]] = {}
        self.unread: set[str] = set()
        """The code files that a question led to, whose imports could not be followed."""

    def __enter__(self) -> "CodeGraph":
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.__exit__()

    def imports_of(self, path: str) -> list[Dependency]:
        """The repository's own files and packages that a file imports, each once."""
        if path not in self._imports:
            self._imports[path] = self._follow(path)
        return self._imports[path]

    def _follow(self, path: str) -> list[Dependency]:
        rows = self._read(path, "", partial(imports_from, path)) if self._modules.can_follow(path) else None
        if rows is None and extension_of(path) in CODE_EXTENSIONS:
            self.unread.add(path)
        found: dict[str, Dependency] = {}
        for module, names, line in rows or ():
            for target in self._modules.of(path, Import(module, tuple(names), line)):
                first = found.get(target.path, Dependency(path, line, target))
                merged = tuple(dict.fromkeys((*first.target.names, *target.names)))
                found[target.path] = first._replace(target=first.target._replace(names=merged))
        return list(found.values())

    def importers_of(self, path: str) -> list[Dependency]:
        """The files that import a file, or a folder as a whole. A Go file is imported with its folder."""
        paths = self._snapshot.paths
        is_go = path.endswith(".go") and not path.endswith("_test.go")
        places = {path, parent_of(path)} if is_go else {path}
        families = {family_at(file) for file in (paths.under(path) if path in paths.folders else [path])}
        candidates: set[str] = set()
        # JavaScript imports files of any type.
        for family in {family or "javascript" for family in families}:
            words, folder = self._modules.clues(path, family)
            files = chain(
                [] if folder is None else paths.under(folder), *self._search.files_holding(words).values()
            )
            candidates.update(file for file in files if family_at(file) == family and is_code(file))
        return [
            dependency
            for file in sorted(candidates - {path})
            for dependency in self.imports_of(file)
            if dependency.target.path in places
        ]

    def occurrences(self, name: str) -> tuple[list[Declared], list[Use]]:
        """Where `name` or `Class.name` is declared, and the files that use it."""
        if not (match := _NAME.fullmatch(name)):
            return [], []
        word = match[1]
        files = filter(is_code, self._search.files_holding([word])[word])
        read = {
            file: self._read(file, name, lambda source: _occurrences(source, name, word)) for file in files
        }
        declared = [Declared(file, *row) for file, (rows, _) in read.items() for row in rows]
        if word != name and not declared:
            return [], []
        # Without types, a use of a member cannot be tied to its class.
        top = [each for each in declared if "." not in each.qualified_name]
        return declared, [
            Use(file, lines, by_name=not any(self._reaches(file, lines, each) for each in top))
            for file, (_, lines) in read.items()
            if lines
        ]

    def _reaches(self, file: str, lines: list[int], declared: Declared) -> bool:
        """Whether the name on some lines means this declaration."""
        return file == declared.path or any(
            not target.names
            or not {"*", declared.qualified_name}.isdisjoint(target.names)
            or ("default" in target.names and line in lines)
            for _, line, target in self.imports_of(file)
            if not target.by_name and target.path in (declared.path, parent_of(declared.path))
        )

    def _read(self, path: str, question: str, answer: Callable[[SourceFile], Any]) -> Any:
        content = self._snapshot.entries[path].blob or digest_of(self._search.read(path))
        return self._cache.get(
            f"{content}{extension_of(path)} {question}", lambda: answer(self._search.source(path))
        )


def _occurrences(source: SourceFile, name: str, word: str) -> tuple[list[tuple[str, str, int]], list[int]]:
    """A file's declarations of a name, and the other lines that hold its last word."""
    lines = list(dict.fromkeys(source.lines_with(word)))

    def line_of(first: int) -> int:  # A declaration begins with its decorators.
        return next((line for line in lines if line >= first), first)

    declaring = {line_of(each.first_line) for each in source.find(word)}
    declared = [(each.qualified_name, each.kind, line_of(each.first_line)) for each in source.find(name)]
    return declared, [line for line in lines if line not in declaring]
