"""Files that pin tools: asdf's, mise's, those of one tool such as `.nvmrc`, and a Makefile's variables."""

import re
from collections.abc import Iterator

from memory_atlas.core.structured import read_json, read_toml
from memory_atlas.repo.manifests.records import Requirement, pin, strings_in, table_at, text_at

_NAMES = {"nodejs": "node", "golang": "go", "dotnet-core": "dotnet"}
_NODE_RELEASES = (
    "argon",
    "boron",
    "carbon",
    "dubnium",
    "erbium",
    "fermium",
    "gallium",
    "hydrogen",
    "iron",
    "jod",
    "krypton",
)
_LTS = {f"lts/{name}": str(4 + 2 * place) for place, name in enumerate(_NODE_RELEASES)}
_DISTRIBUTION = re.compile(r"^(?:ruby|python|temurin|(?:adopt)?openjdk|corretto|zulu|liberica)-")
_VARIABLE = re.compile(
    r"""^(?:export )?(\w{1,60}?)_(?:VERSION|version)[ \t]*+[:?]{0,2}=[ \t]*+["']?(v?\d[\w.-]*)""",
    re.MULTILINE,
)
_GO_INSTALL = re.compile(r"/([\w-]++)(?:/v\d+)?@(v\d+\.[\w.-]+)")


def read_tool_versions(text: str) -> Iterator[Requirement]:
    """`.tool-versions`, and `.sdkmanrc`, which has an equals sign in place of the space."""
    for line in text.splitlines():
        words = line.partition("#")[0].replace("=", " ").split()
        for version in words[1:]:
            yield from _pin(words[0], version)


def read_mise(text: str) -> Iterator[Requirement]:
    for name, value in table_at(read_toml(text), "tools").items():
        for version in strings_in(value) or [text_at(value, "version")]:
            yield from _pin(re.split(r"[:/]", name)[-1], version)


def read_version_file(tool: str, text: str) -> Iterator[Requirement]:
    """A file that holds only the versions of one tool."""
    for line in text.splitlines():
        yield from _pin(tool, line.partition("#")[0].strip())


def read_fvm(text: str) -> list[Requirement]:
    return pin("flutter", text_at(read_json(text), "flutter"))


def read_variables(text: str) -> Iterator[Requirement]:
    """A Makefile's or justfile's `TOOL_VERSION = 1.2`, and the Go tools that it installs at a version."""
    for name, version in (*_VARIABLE.findall(text), *_GO_INSTALL.findall(text)):
        yield from _pin(name.lower().replace("_", "-"), version)


def _pin(tool: str, version: str) -> list[Requirement]:
    return pin(_NAMES.get(tool, tool), _LTS.get(version.lower()) or _DISTRIBUTION.sub("", version))
