"""YAML front matter, read leniently: every scalar stays a string, and broken YAML is read by line."""

import re
from dataclasses import dataclass, field

from memory_atlas.core.structured import MAX_DEPTH

MAX_LENGTH = 100_000
_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIELD = re.compile(r"([\w-][\w -]{0,80}):(?:\s+(.*))?$")


@dataclass(frozen=True, slots=True)
class FrontMatter:
    """The block at the top of a note. `end` is where the body starts, and 0 when there is no block."""

    source: str = ""
    end: int = 0
    fields: dict[str, object] = field(default_factory=dict)
    is_yaml: bool = True
    """False when the block is not valid YAML, and `fields` comes from reading its lines."""

    def text(self, key: str) -> str:
        """A field's value if it is a string, and otherwise empty."""
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""

    def strings(self, key: str) -> list[str]:
        """A field that may be one string or a list of them."""
        value = self.fields.get(key)
        items = value if isinstance(value, list) else [value]
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def line_of(self, key: str) -> int:
        """The line of the note at which a field stands, or 1."""
        match = re.search(rf"^{re.escape(key)}\s*:", self.source, re.MULTILINE)
        return self.source.count("\n", 0, match.start()) + 2 if match else 1


def read_front_matter(text: str) -> FrontMatter:
    """The front matter at the top of a text, which is empty if there is none."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end(), MAX_LENGTH)
    if not opening or not closing:
        return FrontMatter()
    source = text[opening.end() : closing.start()]
    fields = read_yaml(source)
    if fields is not None:
        return FrontMatter(source, closing.end(), fields)
    fields = _by_line(source)
    # With no field at all, the dashes are two horizontal rules.
    return FrontMatter(source, closing.end(), fields, is_yaml=False) if fields else FrontMatter()


def read_yaml(source: str) -> dict[str, object] | None:
    """A mapping of strings, or None for YAML that is broken, too deep, or has aliases."""
    try:
        return parse_yaml(source)
    except ValueError:
        return None


def parse_yaml(source: str) -> dict[str, object]:
    """Like `read_yaml`, but raises `ValueError` with the cause."""
    import yaml  # Slow to import, and many repositories have no front matter.

    # The base loaders keep `0123456` and `no` as text, and build no objects.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(source, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            # Aliases can multiply without end.
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise ValueError(f"It has an alias, or is nested over {MAX_DEPTH} levels deep")
        value = yaml.load(source, loader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError("It is not valid YAML" + (f" at line {mark.line + 1}" if mark else "")) from None
    if not isinstance(value, dict):
        raise ValueError("It is not a mapping")
    return {str(key): item for key, item in value.items()}


def _by_line(source: str) -> dict[str, object]:
    fields: dict[str, object] = {}
    items: list[str] = []
    key = ""
    for line in source.split("\n"):
        if match := _FIELD.match(line):
            key, items = match[1].strip(), []
            fields[key] = _unquoted(match[2] or "")
        elif key and line.lstrip().startswith("- "):
            items.append(_unquoted(line.lstrip()[2:]))
            fields[key] = items
    return fields


def _unquoted(value: str) -> str:
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" and value[0] not in value[1:-1]
    return value[1:-1] if is_quoted else value
