"""Which of the repository's own files an import means, in any language."""

import re

from memory_atlas.repo.paths import (
    extension_of,
)
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.repo.source.families import FAMILIES
from memory_atlas.repo.source.family import Family, Location, Target
from memory_atlas.repo.source.file import SourceFile, parse
from memory_atlas.repo.source.imports import Import
from memory_atlas.repo.source.languages import language_of

_SCRIPT_TAG = re.compile(r"(</?script\b[^<>]*>)")
_SCRIPT_BOUNDS = {".vue": _SCRIPT_TAG, ".svelte": _SCRIPT_TAG, ".astro": re.compile(r"(?m)^(---)[ \t\r]*$")}
"""What opens and closes the JavaScript within a component's file."""


def family_at(path: str) -> str:
    """The name of the family of a file's language, which is empty where it has no parser."""
    language = language_of("script.ts" if extension_of(path) in _SCRIPT_BOUNDS else path)
    name = language.name if language else ""
    return FAMILIES[name].languages[0] if name in FAMILIES else name


def imports_from(path: str, source: SourceFile) -> list[Import] | None:
    """A file's imports, ready to be followed, or None if it cannot be parsed."""
    if bounds := _SCRIPT_BOUNDS.get(extension_of(path)):
        pieces = bounds.split(source.text)
        scripts = (piece if at % 4 == 2 else "\n" * piece.count("\n") for at, piece in enumerate(pieces))
        source = parse("script.ts", "".join(scripts))
    return [_as_from_file(item, source) for item in source.imports] if source.is_parsed else None


def _as_from_file(item: Import, source: SourceFile) -> Import:
    """In Rust, `super` within an inline module, such as `mod tests`, means the file itself."""
    is_inline = item.module.partition("::")[0] == "super" and any(
        each.kind == "module" and each.first_line <= item.line <= each.last_line
        for each in source.declarations
    )
    return item._replace(module=item.module.replace("super", "self", 1)) if is_inline else item


class Modules:
    """Follows imports within one snapshot. The roots of each family are read on first use."""

    def __init__(self, snapshot: Snapshot) -> None:
        made = {family: family(snapshot) for family in FAMILIES.values()}
        self._families = {language: made[family] for language, family in FAMILIES.items()}
        self._plain = Family(snapshot)

    def can_follow(self, path: str) -> bool:
        """False for a language with no parser, and for one whose imports name namespaces and not files."""
        return family_at(path) in FAMILIES

    def of(self, importer: str, item: Import) -> list[Target]:
        """Where an import leads. One of another project's modules leads nowhere."""
        targets = self._family(family_at(importer)).follow(importer, item)
        return [target for target in targets if target.path != importer]

    def locate(self, module: str, language: str) -> list[Location]:
        """Every place where an absolute import could lead."""
        return self._family(language).locate(module)

    def clues(self, path: str, language: str) -> tuple[set[str], str | None]:
        """A file that imports this path holds one of these words, or else lies in this folder."""
        return self._family(language).clues(path)

    def _family(self, language: str) -> Family:
        return self._families.get(language, self._plain)
