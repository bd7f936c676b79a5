"""Maven's `pom.xml`, and Gradle's scripts, version catalogs, properties and wrapper."""

import re
from collections.abc import Iterator

from memory_atlas.core.structured import read_toml
from memory_atlas.repo.manifests.records import (
    Requirement,
    RequirementRole,
    entries,
    parse_xml,
    pin,
    platform,
    table_at,
    text_at,
)

_PROPERTY = re.compile(r"\$\{?([\w.-]+)\}?")
_JAVA_PROPERTIES = ("maven.compiler.release", "maven.compiler.source", "maven.compiler.target")
_COMMENT = re.compile(r"^[ \t]*(?://|/?\*).*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"""(?<![\w.])([\w.]++)[ \t]*+=[ \t]*+["']?(\d[\w.-]*)""")
_COORDINATES = re.compile(r"""["']([\w-]++\.[\w.-]++:[\w.-]++|junit:junit)(?::([^"':@\s]++))?["':@]""")
_PLUGIN = re.compile(r"""\b(id|kotlin)[ (]{1,2}["']([\w.-]+)["']\)?(?: version[ (]{1,2}["']([^"'\n]+))?""")
_JAVA = re.compile(
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|JvmTarget\.JVM_|release\.set\("
    r"""|(?:(?:source|target)Compatibility|jvmTarget|options\.release) ?=? ?["']?)(?:1[._])?(\d+)"""
)
_WRAPPER = re.compile(r"^distributionUrl.{0,300}?(gradle|maven)-(\d[\d.]*)-", re.MULTILINE)
_VERSION_NAME = re.compile(r"(.+?)[._-]?[vV]ersion")


def read_pom(text: str) -> Iterator[Requirement]:
    root = parse_xml(text)
    properties = {element.tag: (element.text or "").strip() for element in root.iterfind(".//properties/*")}
    managed = set(root.iterfind("dependencyManagement//dependency"))
    for element in root.iter():
        if element.tag in ("parent", "dependency", "plugin"):
            group, artifact, version = (
                element.findtext(tag, "").strip() for tag in ("groupId", "artifactId", "version")
            )
            role = RequirementRole.CONSTRAINT if element in managed else RequirementRole.DEPENDENCY
            yield Requirement(f"{group}:{artifact}".lstrip(":"), _expand(version, properties), role)
    compiler = [
        element.text or "" for tag in ("release", "source") for element in root.iterfind(f".//plugin//{tag}")
    ]
    for version in (*(properties.get(name, "") for name in _JAVA_PROPERTIES), *compiler):
        yield from _java(_expand(version, properties))
    yield from _named_versions(properties)


def read_gradle(text: str) -> Iterator[Requirement]:
    """Only what is written out: the script is never run."""
    text = _COMMENT.sub("", text)
    variables = {name.removeprefix("ext."): value for name, value in _ASSIGNMENT.findall(text)}
    for name, version in _COORDINATES.findall(text):
        yield Requirement(name, _expand(version, variables))
    for function, name, version in _PLUGIN.findall(text):
        plugin = f"org.jetbrains.kotlin.{name}" if function == "kotlin" else name
        yield Requirement(plugin, _expand(version, variables))
    for version in dict.fromkeys(_JAVA.findall(text)):
        yield from _java(version)
    yield from _named_versions(variables)


def read_catalog(text: str) -> Iterator[Requirement]:
    data = read_toml(text)
    versions = table_at(data, "versions")
    for entry in (*table_at(data, "libraries").values(), *table_at(data, "plugins").values()):
        version = text_at(entry, "version") or text_at(versions, text_at(entry, "version", "ref"))
        name = text_at(entry, "module") or text_at(entry, "id") or text_at(entry)
        if (parts := name.rpartition(":"))[2][:1].isdigit():
            name, _, version = parts
        yield Requirement(name or f"{text_at(entry, 'group')}:{text_at(entry, 'name')}", version)
    for entry in entries(versions, RequirementRole.CONSTRAINT):
        yield from _java(entry.version) if entry.name in ("java", "jdk") else [entry]


def read_properties(text: str) -> Iterator[Requirement]:
    return _named_versions(dict(_ASSIGNMENT.findall(text)))


def read_wrapper(text: str) -> Iterator[Requirement]:
    for tool, version in _WRAPPER.findall(text):
        yield from pin(tool, version)


def _named_versions(properties: dict[str, str]) -> Iterator[Requirement]:
    """Properties such as `kotlin.version` and `springBootVersion`, which other files may use."""
    for name, version in properties.items():
        if match := _VERSION_NAME.fullmatch(name[:100]):
            is_java = match[1] in ("java", "jdk")
            yield from (
                _java(version) if is_java else [Requirement(match[1], version, RequirementRole.CONSTRAINT)]
            )


def _java(version: str) -> list[Requirement]:
    return platform("java", version.removeprefix("1."), ">=") if version[:1].isdigit() else []


def _expand(text: str, properties: dict[str, str]) -> str:
    match = _PROPERTY.fullmatch(text)
    return properties.get(match[1], text) if match else text
