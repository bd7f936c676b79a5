"""`package.json`, pnpm's catalogs and `deno.json`."""

import re
from collections.abc import Iterator

from memory_atlas.core.structured import read_json
from memory_atlas.repo.manifests.records import Requirement, RequirementRole, entries, pin, table_at, text_at
from memory_atlas.text import jsonc
from memory_atlas.text.frontmatter import parse_yaml

_SECTIONS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_DENO_IMPORT = re.compile(r"(?:npm|jsr):/?(@?[^@]+)@?([^/]*)")


def read_package(text: str) -> Iterator[Requirement]:
    package = read_json(text)
    for section in _SECTIONS:
        yield from entries(table_at(package, section))
    yield from entries(table_at(package, "engines"), RequirementRole.PLATFORM)
    yield from entries(table_at(package, "volta"), RequirementRole.PIN)
    manager, _, version = text_at(package, "packageManager").partition("@")
    yield from pin(manager, version.partition("+")[0])
    yield from _catalogs(package)
    yield from _catalogs(table_at(package, "workspaces"))


def read_pnpm_workspace(text: str) -> Iterator[Requirement]:
    if "catalog" in text:
        yield from _catalogs(parse_yaml(text))


def read_deno(text: str) -> Iterator[Requirement]:
    for source in table_at(jsonc.read(text), "imports").values():
        if match := _DENO_IMPORT.match(text_at(source)):
            yield Requirement(match[1], match[2])


def _catalogs(holder: object) -> Iterator[Requirement]:
    for catalog in (table_at(holder, "catalog"), *table_at(holder, "catalogs").values()):
        yield from entries(table_at(catalog), RequirementRole.CONSTRAINT)
