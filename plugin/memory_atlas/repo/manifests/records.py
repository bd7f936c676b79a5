"""The record that every manifest is read into, and helpers for the readers."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from memory_atlas.core.structured import MAX_LENGTH
from memory_atlas.repo.manifests.ranges import VersionRange, parse_ranges
from memory_atlas.text.secrets import mask

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_Result = TypeVar("_Result")


class Ecosystem(StrEnum):
    """A family of packages that share a registry."""

    NPM = "npm"
    PYTHON = "Python"
    GO = "Go"
    CARGO = "Cargo"
    MAVEN = "Maven"
    NUGET = "NuGet"
    BUNDLER = "Bundler"
    COMPOSER = "Composer"
    SWIFT = "Swift"
    DART = "Dart"
    TOOLS = "tools"
    """Files that pin tools of any language, such as `.tool-versions`."""


class RequirementRole(StrEnum):
    """Why a manifest names something."""

    DEPENDENCY = "dependency"
    """A library, plugin or tool that the project installs."""
    CONSTRAINT = "constraint"
    """A version for whatever needs it: a catalog's entry, a managed version or an indirect dependency."""
    PLATFORM = "platform"
    """The language, runtime or build tool that the project cannot do without."""
    PIN = "pin"
    """The version of a tool that its developers use."""


class Requirement(NamedTuple):
    """One entry of a manifest. Platforms have one name in all formats: `node`, `python`, `java`, `dotnet`."""

    name: str
    version: str = ""
    """As written. It may be empty, or no version at all, such as `workspace:*`."""
    role: RequirementRole = RequirementRole.DEPENDENCY
    operator: str = ""
    """What a bare number means in this place: `^`, `>=`, or by default that version."""

    @property
    def ranges(self) -> tuple[VersionRange, ...]:
        """The versions that it allows. Empty where it does not say."""
        return parse_ranges(self.version, self.operator)


class Manifest(NamedTuple):
    """What one file requires."""

    ecosystem: Ecosystem
    requirements: tuple[Requirement, ...] = ()
    problem: str = ""
    """Why a malformed or huge file, which may require anything, was not read. It ends with the remedy."""

    @property
    def dependencies(self) -> dict[str, str]:
        """The version of each direct dependency, by name."""
        return {r.name: r.version for r in self.requirements if r.role is RequirementRole.DEPENDENCY}


def read_or_problem(path: str, text: str, read: Callable[[], _Result]) -> _Result | str:
    """What `read` makes of a manifest's text, or else a sentence on why it cannot be read."""
    if len(text) > MAX_LENGTH:
        return f"`{path}` is over the limit of {MAX_LENGTH:,} characters for a manifest. Split it."
    try:
        return read()
    except (ValueError, SyntaxError) as error:  # Malformed XML raises a `SyntaxError`.
        return f"`{path}` cannot be read: {mask(str(error))[:200]}. Correct it."


def table_at(value: object, *keys: str) -> dict[str, object]:
    """The mapping that some keys lead to, or an empty one."""
    value = _value_at(value, keys)
    return value if isinstance(value, dict) else {}


def text_at(value: object, *keys: str) -> str:
    """The string that some keys lead to, or an empty one."""
    value = _value_at(value, keys)
    return value.strip() if isinstance(value, str) else ""


def strings_in(value: object) -> list[str]:
    """A string, or the strings of a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def entries(
    table: dict[str, object], role: RequirementRole = RequirementRole.DEPENDENCY, operator: str = ""
) -> Iterator[Requirement]:
    """The entries of a table whose values are versions, or tables with a `version`."""
    for name, value in table.items():
        yield Requirement(name, text_at(value) or text_at(value, "version"), role, operator)


def platform(name: str, version: str, operator: str = "") -> list[Requirement]:
    """A platform's requirement, if a version is given."""
    return [Requirement(name, version, RequirementRole.PLATFORM, operator)] if version else []


def pin(name: str, version: str) -> list[Requirement]:
    """A tool's pin, if a version is given."""
    return [Requirement(name, version, RequirementRole.PIN)] if version else []


def parse_xml(text: str) -> "Element":
    """The root element, with namespaces dropped from the tags. Raises `ValueError` or `SyntaxError`."""
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise ValueError("It declares entities, which can multiply without end")
    root = ElementTree.fromstring(text.lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _value_at(value: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
