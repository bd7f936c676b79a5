"""The table of manifests: which file is read by which reader, and which folder it speaks for."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial

from memory_atlas.repo.manifests import (
    bundler,
    cargo,
    composer,
    dart,
    dotnet,
    go,
    jvm,
    npm,
    python,
    swift,
    tools,
)
from memory_atlas.repo.manifests.records import Ecosystem, Manifest, Requirement, read_or_problem
from memory_atlas.repo.paths import PathIndex, name_of, parent_of
from memory_atlas.text.secrets import find_secrets, mask

Reader = Callable[[str], Iterable[Requirement]]

_REQUIREMENTS = r"(?:[\w.-]{0,40}[-_.])?requirements[\w.-]{0,40}\.(?:txt|in)"
_ONE_TOOL = ("node", "python", "ruby", "go", "java", "bun", "php", "swift", "terraform")
_FORMATS: tuple[tuple[str, Ecosystem, Reader], ...] = (
    (r"package\.json", Ecosystem.NPM, npm.read_package),
    (r"pnpm-workspace\.yaml", Ecosystem.NPM, npm.read_pnpm_workspace),
    (r"deno\.jsonc?", Ecosystem.NPM, npm.read_deno),
    (r"pyproject\.toml", Ecosystem.PYTHON, python.read_pyproject),
    (_REQUIREMENTS, Ecosystem.PYTHON, python.read_requirements),
    (r"setup\.cfg", Ecosystem.PYTHON, python.read_setup_cfg),
    (r"setup\.py", Ecosystem.PYTHON, python.read_setup_py),
    (r"Pipfile", Ecosystem.PYTHON, python.read_pipfile),
    (r"go\.(?:mod|work)", Ecosystem.GO, go.read_module),
    (r"Cargo\.toml", Ecosystem.CARGO, cargo.read_cargo),
    (r"rust-toolchain(?:\.toml)?", Ecosystem.TOOLS, cargo.read_toolchain),
    (r"pom\.xml", Ecosystem.MAVEN, jvm.read_pom),
    (r".+\.gradle(?:\.kts)?", Ecosystem.MAVEN, jvm.read_gradle),
    (r".+\.versions\.toml", Ecosystem.MAVEN, jvm.read_catalog),
    (r"gradle\.properties", Ecosystem.MAVEN, jvm.read_properties),
    (r"(?:gradle|maven)-wrapper\.properties", Ecosystem.TOOLS, jvm.read_wrapper),
    (r".+\.(?:cs|fs|vb)proj|Directory\.\w+\.(?:props|targets)", Ecosystem.NUGET, dotnet.read_project),
    (r"global\.json", Ecosystem.TOOLS, dotnet.read_global),
    (r"dotnet-tools\.json", Ecosystem.NUGET, dotnet.read_tools),
    (r"Gemfile|gems\.rb|.+\.gemspec", Ecosystem.BUNDLER, bundler.read_gems),
    (r"composer\.json", Ecosystem.COMPOSER, composer.read_composer),
    (r"Package\.swift", Ecosystem.SWIFT, swift.read_package),
    (r"project\.pbxproj", Ecosystem.SWIFT, swift.read_xcode_project),
    (r"Podfile", Ecosystem.SWIFT, swift.read_podfile),
    (r"pubspec\.yaml", Ecosystem.DART, dart.read_pubspec),
    (r"\.tool-versions|\.sdkmanrc", Ecosystem.TOOLS, tools.read_tool_versions),
    (r"\.?mise\.toml|\.rtx\.toml", Ecosystem.TOOLS, tools.read_mise),
    (r"\.fvmrc", Ecosystem.TOOLS, tools.read_fvm),
    (r"\.nvmrc", Ecosystem.TOOLS, partial(tools.read_version_file, "node")),
    *((rf"\.{tool}-version", Ecosystem.TOOLS, partial(tools.read_version_file, tool)) for tool in _ONE_TOOL),
    (r"(?:GNUm|M|m)akefile|.+\.mk|\.?[Jj]ustfile", Ecosystem.TOOLS, tools.read_variables),
)
_NAME = re.compile("|".join(f"({pattern})" for pattern, _, _ in _FORMATS))
_SETTINGS_FOLDER = re.compile(
    r"(?:^|/)(?:(?:gradle|\.mvn)(?:/wrapper)?|\.config|requirements|[^/]+\.xcodeproj)$"
)


def is_manifest(path: str) -> bool:
    """Whether a file, by its path, says what a project requires."""
    return _format_of(path) is not None


def manifests_in(paths: PathIndex) -> list[str]:
    """The manifests among some files, sorted. Those of fixtures and vendored code are included."""
    return [path for path in paths.files_called(_may_be_manifest) if is_manifest(path)]


def read_manifest(path: str, text: str) -> Manifest:
    """What a text requires, in the format that its path implies. Raises `ValueError` if that is no manifest's."""
    ecosystem, read = _required_format(path)
    found = read_or_problem(path, text, lambda: dict.fromkeys(read(text)))
    if isinstance(found, str):
        return Manifest(ecosystem, problem=found)
    return Manifest(ecosystem, tuple(map(_masked, found) if find_secrets(text) else found))


def ecosystem_of(path: str) -> Ecosystem:
    """The ecosystem of a manifest. Raises `ValueError` for any other file."""
    return _required_format(path)[0]


def governed_folder(path: str) -> str:
    """The folder that a manifest speaks for: `gradle/libs.versions.toml` speaks for the root."""
    return _SETTINGS_FOLDER.sub("", parent_of(path))


def _masked(requirement: Requirement) -> Requirement:
    return requirement._replace(name=mask(requirement.name), version=mask(requirement.version))


def _required_format(path: str) -> tuple[Ecosystem, Reader]:
    if (found := _format_of(path)) is None:
        raise ValueError(f"{path} is not a manifest.")
    return found


def _may_be_manifest(name: str) -> bool:
    return name.endswith((".txt", ".in")) or _NAME.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def _format_of(path: str) -> tuple[Ecosystem, Reader] | None:
    if name_of(parent_of(path)) == "requirements" and path.endswith((".txt", ".in")):
        return Ecosystem.PYTHON, python.read_requirements
    match = _NAME.fullmatch(name_of(path))
    return _FORMATS[match.lastindex - 1][1:] if match and match.lastindex else None
