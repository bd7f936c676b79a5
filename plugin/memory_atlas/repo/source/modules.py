"""Which of the repository's own files an import means, through its aliases, packages and module names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from memory_atlas.core.structured import read_toml
from memory_atlas.repo.manifests.records import strings_in, table_at, text_at
from memory_atlas.repo.paths import PathIndex, extension_of, folders_above, join, name_of, parent_of
from memory_atlas.repo.roles import foreign_role
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text import jsonc

_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts", ".vue", ".svelte", ".json")
_FILE_ENDINGS = {
    "javascript": ("", *_SCRIPT_ENDINGS, *(f"/index{ending}" for ending in _SCRIPT_ENDINGS)),
    "python": (".py", "/__init__.py", ".pyi", ".pyx", ""),
}
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "kotlin": "java", "scala": "java", "cpp": "c"}
_MAX_EXTENDS = 5


def family_of(language: str) -> str:
    """One name for the languages that import each other's files."""
    return _FAMILIES.get(language, language)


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

    def in_(self, paths: PathIndex) -> str | None:
        """The module's file or folder among some paths."""
        if self.root.is_package:
            return self.stem if self.stem in paths.folders else None
        stems = dict.fromkeys((self.stem, re.sub(r"\.[mc]?jsx?$", "", self.stem)))
        places = [stem + ending for stem in stems for ending in _FILE_ENDINGS.get(self.family, ("",))]
        found = (place for index in (paths.files, paths.folders) for place in places if place in index)
        return next(found, None)


class Modules:
    """The roots of each language are read on first use."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._roots: dict[str, dict[str, list[Root]]] = {}

    def locate(self, module: str, language: str) -> list[Location]:
        """Every place where an absolute import could lead. There is none for another project's module."""
        family = family_of(language)
        path = (
            module if family in ("javascript", "go", "dart") else re.sub(r"::|[.\\]", "/", module).strip("/")
        )
        for prefix in (path, *folders_above(path)):  # The longest wins.
            if roots := self.roots(family).get(prefix):
                rest = path[len(prefix) :].lstrip("/")
                stems = ((root.path if root.is_package else join(root.path, rest), root) for root in roots)
                return [Location(stem.rstrip("/"), family, root) for stem, root in stems if stem is not None]
        return []

    def roots(self, family: str) -> dict[str, list[Root]]:
        """The roots of one family of languages, by prefix."""
        if family not in self._roots:
            self._roots[family] = defaultdict(list)
            for root in self._readers.get(family, tuple)():
                self._roots[family][root.prefix].append(root)
        return self._roots[family]

    @cached_property
    def _readers(self) -> dict[str, Callable[[], Iterator[Root]]]:
        return {
            "javascript": self._javascript,
            "python": self._python,
            "go": self._go,
            "rust": self._rust,
            "java": self._java,
            "php": self._php,
            "dart": self._dart,
        }

    def _javascript(self) -> Iterator[Root]:
        for path in self._files(r"[tj]sconfig(?:\.[\w-]+)?\.json"):
            yield from self._path_aliases(path, parent_of(path))
        for path in self._files(r"package\.json"):
            package, folder = self._json(path), parent_of(path)
            if name := text_at(package, "name"):
                yield Root(name, folder, is_package=True)
            yield from _aliases(table_at(package, "imports"), folder, folder)

    def _path_aliases(self, path: str, home: str) -> Iterator[Root]:
        for _ in range(_MAX_EXTENDS):
            config = self._json(path)
            if aliases := table_at(config, "compilerOptions", "paths"):
                base = join(parent_of(path), text_at(config, "compilerOptions", "baseUrl") or ".")
                yield from _aliases(aliases, base or "", home)
                return
            path = join(parent_of(path), text_at(config, "extends").removesuffix(".json") + ".json") or ""

    def _python(self) -> Iterator[Root]:
        packages = set(map(parent_of, self._files(r"__init__\.py")))
        for folder in sorted(packages - {""}):
            above = parent_of(folder)
            if above not in packages or not above:
                yield Root(name_of(folder), folder)
                if above:  # It may lie in a package with no `__init__.py`, as in `src.shop`.
                    yield Root(f"{name_of(above)}/{name_of(folder)}", folder)

    def _go(self) -> Iterator[Root]:
        for path in self._files(r"go\.mod"):
            if match := re.search(r'^module\s+"?([^\s"]+)', self._snapshot.text(path) or "", re.MULTILINE):
                yield Root(match[1], parent_of(path))

    def _rust(self) -> Iterator[Root]:
        for path in self._files(r"Cargo\.toml"):
            try:
                manifest = read_toml(self._snapshot.text(path) or "")
            except ValueError:
                continue
            if name := text_at(manifest, "lib", "name") or text_at(manifest, "package", "name"):
                # A crate's modules may be inline or re-exported, so only its words can be looked for.
                yield Root(name.replace("-", "_"), parent_of(path), is_package=True)
                yield Root("crate", parent_of(path), parent_of(path), is_package=True)

    def _java(self) -> Iterator[Root]:
        for folder in sorted(self._snapshot.paths.folders):
            match = re.search(r"(?:^|/)src/\w+/(?:java|kotlin|scala)/(\w+/\w+/\w+)$", folder)
            if match and not foreign_role(folder):
                yield Root(match[1], folder)

    def _php(self) -> Iterator[Root]:
        for path in self._files(r"composer\.json"):
            for key in ("autoload", "autoload-dev"):
                for prefix, folders in table_at(self._json(path), key, "psr-4").items():
                    places = filter(None, (join(parent_of(path), folder) for folder in strings_in(folders)))
                    yield from (Root(prefix.replace("\\", "/").strip("/"), place) for place in places)

    def _dart(self) -> Iterator[Root]:
        for path in self._files(r"pubspec\.yaml"):
            if match := re.search(r"^name:\s*[\"']?(\w+)", self._snapshot.text(path) or "", re.MULTILINE):
                yield Root(f"package:{match[1]}", join(parent_of(path), "lib") or "")

    def _files(self, name: str) -> list[str]:
        found = self._snapshot.paths.files_called(re.compile(name).fullmatch)
        return [path for path in found if not foreign_role(parent_of(path))]

    def _json(self, path: str) -> object:
        try:
            return jsonc.read(self._snapshot.text(path) or "") if extension_of(path) == ".json" else None
        except ValueError:
            return None


def _aliases(table: dict[str, object], base: str, home: str) -> Iterator[Root]:
    """The roots of a table such as `{"@/*": ["src/*"]}`. One for `*` would take in every package."""
    for alias, targets in table.items():
        prefix = alias.removesuffix("*").rstrip("/")
        for target in strings_in(targets) if prefix else ():
            if (path := join(base, target.partition("*")[0] or ".")) is not None:
                yield Root(prefix, path, home)
