"""For each family of languages, where its modules lie and where an import leads."""

import re
import sys
from collections.abc import Iterator

from memory_atlas.core.structured import read_toml
from memory_atlas.repo.manifests.records import strings_in, table_at, text_at
from memory_atlas.repo.paths import (
    folders_above,
    is_within,
    join,
    name_of,
    parent_of,
)
from memory_atlas.repo.roles import foreign_role
from memory_atlas.repo.source.family import Clues, Family, Root, Target, nearest
from memory_atlas.repo.source.imports import Import

_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts", ".vue", ".svelte", ".json")
_RUST_ROOTS = ("lib.rs", "main.rs")
_MAX_EXTENDS = 5


class _JavaScript(Family):
    languages = ("javascript", "typescript", "tsx")
    endings = ("", *_SCRIPT_ENDINGS, *(f"/index{ending}" for ending in _SCRIPT_ENDINGS))
    folder_modules = ("index",)
    writes_paths = True

    def follow(self, importer: str, item: Import) -> Iterator[Target]:
        module = item.module.partition("?")[0]
        if module.startswith("."):
            stem = join(parent_of(importer), module)
            if path := self._file("index" if stem == "" else stem):
                yield Target(path, item.names)
            return
        for location in self._located(importer, module):
            if location.root.is_package:
                # Its `exports` name built files, so the source is looked for where it usually lies.
                rest = module[len(location.root.prefix) :].strip("/") or "index"
                files = (self._file(join(location.stem, each)) for each in (f"src/{rest}", rest))
                path = next(filter(None, files), None)
                yield Target(path or location.stem, item.names, by_name=path is not None)
                return
            if path := self._file(location.stem):
                yield Target(path, item.names)
                return

    def _read_roots(self) -> Iterator[Root]:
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


class _Python(Family):
    languages = ("python",)
    endings = (".py", "/__init__.py", ".pyi", ".pyx", "")
    folder_modules = ("__init__",)

    def follow(self, importer: str, item: Import) -> Iterator[Target]:
        for stem, by_name in self._stems(importer, item.module):
            submodules = {name: self._module_file(join(stem, name)) for name in item.names}
            found = [Target(path, (), by_name) for path in submodules.values() if path]
            rest = tuple(name for name, path in submodules.items() if not path)
            if (rest or not found) and (path := self._module_file(stem)):
                found.append(Target(path, rest, by_name))
            if found:
                yield from found
                return

    def _stems(self, importer: str, module: str) -> Iterator[tuple[str, bool]]:
        dots = len(module) - len(module.lstrip("."))
        relative = module[dots:].replace(".", "/")
        if dots:
            if (stem := join(parent_of(importer), "../" * (dots - 1) + (relative or "."))) is not None:
                yield stem, False
        elif module.partition(".")[0] not in sys.stdlib_module_names:
            locations = self._located(importer, module)
            yield from ((location.stem, len(locations) > 1) for location in locations)
            # A script's folder is on the search path, and often a folder above it. A package's is not.
            for folder in folders_above(importer):
                if join(folder, "__init__.py") not in self._paths.files:
                    # A dotted name that spells out a path from the root is no coincidence.
                    by_name = bool(folder) or "/" not in relative
                    yield from ((join(folder, each) or "", by_name) for each in (relative, f"src/{relative}"))

    def _module_file(self, stem: str | None) -> str | None:
        path = self._file(stem)
        return path if path != stem else None  # A file with no ending is no module.

    def _read_roots(self) -> Iterator[Root]:
        packages = set(map(parent_of, self._files(r"__init__\.py")))
        for folder in sorted(packages - {""}):
            above = parent_of(folder)
            if above not in packages or not above:
                yield Root(name_of(folder), folder)
                if above:  # It may lie in a package with no `__init__.py`, as in `src.shop`.
                    yield Root(f"{name_of(above)}/{name_of(folder)}", folder)


class _Go(Family):
    languages = ("go",)
    writes_paths = True

    def follow(self, importer: str, item: Import) -> list[Target]:
        folders = (each.stem for each in self._located(importer, item.module))
        return [Target(folder, ()) for folder in folders if folder in self._paths.folders][:1]

    def _read_roots(self) -> Iterator[Root]:
        for path in self._files(r"go\.mod"):
            if match := re.search(r'^module\s+"?([^\s"]+)', self._snapshot.text(path) or "", re.MULTILINE):
                yield Root(match[1], parent_of(path))

    def _clues(self, file: str, stem: str) -> Clues:
        return Clues({name_of(parent_of(file))}, {parent_of(file)})


class _Rust(Family):
    languages = ("rust",)
    folder_modules = ("mod", "lib", "main")

    def follow(self, importer: str, item: Import) -> Iterator[Target]:
        for name in item.names or ("self",):
            first, *parts = (*item.module.split("::"), name)
            if (start := self._start(importer, first)) is None:
                start, parts = _rust_folder(importer), [first, *parts]
                if not self._module_file(join(start, first)):
                    continue
            steps = [".." if part == "super" else part for part in parts if part != "self"]
            for length in range(len(steps), -1, -1):  # The rest are items, or modules within that file.
                if path := self._module_file(join(start, "/".join(steps[:length]) or ".")):
                    yield Target(path, tuple(steps[length : length + 1]))
                    break

    def _start(self, importer: str, first: str) -> str | None:
        """The folder of the modules within the one that a path starts with."""
        if first in ("self", "super"):
            return _rust_folder(importer) if first == "self" else parent_of(_rust_folder(importer))
        crates = self._located(importer, first)
        if crates and first == "crate":
            inside = (folder for folder in folders_above(importer) if is_within(folder, crates[0].stem))
            has_root = (f for f in inside if any(join(f, name) in self._paths.files for name in _RUST_ROOTS))
            return next(has_root, parent_of(importer))
        return join(crates[0].stem, "src") if crates else None

    def _module_file(self, folder: str | None) -> str | None:
        files = [f"{folder}.rs", *(join(folder or "", name) for name in ("mod.rs", *_RUST_ROOTS))]
        return None if folder is None else next((file for file in files if file in self._paths.files), None)

    def _read_roots(self) -> Iterator[Root]:
        for path in self._files(r"Cargo\.toml"):
            try:
                manifest = read_toml(self._snapshot.text(path) or "")
            except ValueError:
                continue
            if name := text_at(manifest, "lib", "name") or text_at(manifest, "package", "name"):
                # A crate's modules may be inline or re-exported, so only its words can be looked for.
                yield Root(name.replace("-", "_"), parent_of(path), is_package=True)
                yield Root("crate", parent_of(path), parent_of(path), is_package=True)

    def _clues(self, file: str, stem: str) -> Clues:
        clues = super()._clues(file, stem)
        # `use super::name` reaches `a.rs` from `a/b.rs`.
        return clues._replace(near=file.rpartition(".")[0]) if clues.near is None else clues


class _Java(Family):
    languages = ("java", "kotlin", "scala")

    def follow(self, importer: str, item: Import) -> Iterator[Target]:
        package = item.module.replace(".", "/")
        for name in item.names:
            # The module is itself a class where a member or an inner class is imported.
            files = [
                stem + end for stem in (f"{package}/{name}", package) for end in (".java", ".kt", ".scala")
            ]
            found = [path for file in files for path in self._paths.ending_in(file)]
            folders = (each.stem for each in self._located(importer, item.module))
            if found := found or [folder for folder in folders if folder in self._paths.folders]:
                yield Target(nearest(importer, found), (name,), by_name=len(found) > 1)

    def _read_roots(self) -> Iterator[Root]:
        for folder in sorted(self._paths.folders):
            match = re.search(r"(?:^|/)src/\w+/(?:java|kotlin|scala)/(\w+/\w+/\w+)$", folder)
            if match and not foreign_role(folder):
                yield Root(match[1], folder)


class _Php(Family):
    languages = ("php",)

    def follow(self, importer: str, item: Import) -> Iterator[Target]:
        if not item.names:
            yield from self._searched(importer, item.module.lstrip("/"), item.module.lstrip("/"))
        for name in item.names:
            files = (f"{each.stem}.php" for each in self._located(importer, f"{item.module}\\{name}"))
            yield from [Target(file, (name,)) for file in files if file in self._paths.files][:1]

    def _read_roots(self) -> Iterator[Root]:
        for path in self._files(r"composer\.json"):
            for key in ("autoload", "autoload-dev"):
                for prefix, folders in table_at(self._json(path), key, "psr-4").items():
                    places = filter(None, (join(parent_of(path), folder) for folder in strings_in(folders)))
                    yield from (Root(prefix.replace("\\", "/").strip("/"), place) for place in places)


class _Dart(Family):
    languages = ("dart",)
    writes_paths = True

    def follow(self, importer: str, item: Import) -> list[Target]:
        files = [each.stem for each in self._located(importer, item.module)]
        files.append(join(parent_of(importer), item.module) or "")
        return [Target(file, ()) for file in files if file in self._paths.files][:1]

    def _read_roots(self) -> Iterator[Root]:
        for path in self._files(r"pubspec\.yaml"):
            if match := re.search(r"^name:\s*[\"']?(\w+)", self._snapshot.text(path) or "", re.MULTILINE):
                yield Root(f"package:{match[1]}", join(parent_of(path), "lib") or "")


class _C(Family):
    languages = ("c", "cpp")

    def follow(self, importer: str, item: Import) -> list[Target]:
        return self._searched(importer, item.module, item.module)


class _Ruby(Family):
    languages = ("ruby",)

    def follow(self, importer: str, item: Import) -> list[Target]:
        file = item.module.removesuffix(".rb") + ".rb"
        return self._searched(importer, file, f"lib/{file}")


class _Lua(Family):
    languages = ("lua",)
    folder_modules = ("init",)

    def follow(self, importer: str, item: Import) -> list[Target]:
        stem = item.module.replace(".", "/")
        return self._searched(importer, None, f"{stem}.lua", f"{stem}/init.lua")


class _Bash(Family):
    languages = ("bash",)

    def follow(self, importer: str, item: Import) -> list[Target]:
        """A path counts from wherever the script is run, or from a variable."""
        return self._searched(importer, None, re.sub(r"^(?:.*\$[^/]*/)?(?:\.\.?/)*", "", item.module))


FAMILIES: dict[str, type[Family]] = {
    language: family
    for family in (_JavaScript, _Python, _Go, _Rust, _Java, _Php, _Dart, _C, _Ruby, _Lua, _Bash)
    for language in family.languages
}
"""By language. One whose imports name namespaces, and not files, has none."""


def _aliases(table: dict[str, object], base: str, home: str) -> Iterator[Root]:
    """The roots of a table such as `{"@/*": ["src/*"]}`. One for `*` would take in every package."""
    for alias, targets in table.items():
        prefix = alias.removesuffix("*").rstrip("/")
        for target in strings_in(targets) if prefix else ():
            if (path := join(base, target.partition("*")[0] or ".")) is not None:
                yield Root(prefix, path, home)


def _rust_folder(file: str) -> str:
    """The folder of the modules that a file declares."""
    return parent_of(file) if name_of(file) in ("mod.rs", *_RUST_ROOTS) else file.removesuffix(".rs")
