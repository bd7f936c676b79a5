"""Reading each ecosystem's manifests and version constraints."""

import pytest

from memory_atlas.repo.manifests import governed_folder, is_manifest, manifests_in, read_manifest
from memory_atlas.repo.manifests.ranges import parse_ranges, parse_version
from memory_atlas.repo.paths import PathIndex

MANIFESTS = {
    "package.json": (
        '{"dependencies": {"vue": "^3.4.0"}, "engines": {"node": ">=20"}, "packageManager": "pnpm@9.1.0+sha1.0",'
        ' "workspaces": {"catalog": {"zod": "4.0.0"}}}',
        "dependency vue ^3.4.0; platform node >=20; pin pnpm 9.1.0; constraint zod 4.0.0",
    ),
    "pnpm-workspace.yaml": ("catalogs:\n  old:\n    react: 17.10\n", "constraint react 17.10"),
    "deno.jsonc": ('{"imports": {"h": "npm:hono@^4"}} // Web', "dependency hono ^4"),
    "pyproject.toml": (
        '[project]\nrequires-python = ">=3.11"\ndependencies = ["Django[argon2]>=5,<6; os_name==\'nt\'"]\n'
        '[dependency-groups]\ndev = ["ruff", {include-group = "x"}]\n',
        "platform python >=3.11; dependency ruff; dependency Django >=5,<6",
    ),
    "poetry/pyproject.toml": (
        '[tool.poetry.dependencies]\npython = "^3.9"\n[tool.poetry.group.dev.dependencies]\nblack = {version = "24.1"}',
        "dependency black 24.1; platform python ^3.9",
    ),
    "requirements/dev.txt": (
        "-r base.txt\n# mypy\nflask==3.0.1 \\\n  --hash=x\n",
        "dependency flask ==3.0.1",
    ),
    "setup.cfg": (
        "[options]\npython_requires = >=3.8\ninstall_requires =\n  attrs>=22\n",
        "platform python >=3.8; dependency attrs >=22",
    ),
    "setup.py": (
        'setup(install_requires=["six>=1"], extras_require={"test": ["tox"]}, name="harbour")',
        "dependency six >=1; dependency tox",
    ),
    "Pipfile": (
        '[packages]\nrich = "*"\n[requires]\npython_version = "3.12"',
        "pin python 3.12; dependency rich *",
    ),
    "go.mod": (
        "go 1.22\ntoolchain go1.23.1\nrequire (\n\ta.io/b v1.2.0\n\ta.io/c v0.1.0 // indirect\n)\nexclude a.io/d v1",
        "platform go 1.22; pin go 1.23.1; dependency a.io/b v1.2.0; constraint a.io/c v0.1.0",
    ),
    "Cargo.toml": (
        '[workspace.package]\nedition = "2021"\n[dependencies]\naxum = {version = "0.7"}',
        "platform rust edition 2021; dependency axum 0.7",
    ),
    "rust-toolchain.toml": ('[toolchain]\nchannel = "1.80"', "pin rust 1.80"),
    "pom.xml": (
        '<project xmlns="urn:pom"><properties><java.version>1.8</java.version><v>5.1</v></properties><dependency>'
        "<groupId>a</groupId><artifactId>b</artifactId><version>${v}</version></dependency></project>",
        "dependency a:b 5.1; platform java 8",
    ),
    "build.gradle.kts": (
        'kotlin("jvm") version "2.0.0"\njvmToolchain(21)\nval v = "3.1"\napi("io.a:b:$v")\n// api("io.a:c:1")',
        "dependency io.a:b 3.1; dependency org.jetbrains.kotlin.jvm 2.0.0; platform java 21",
    ),
    "gradle/libs.versions.toml": (
        '[versions]\nktor = "3.0"\n[libraries]\na = {module = "io:a", version.ref = "ktor"}\nb = "io:b:1.1"',
        "dependency io:a 3.0; dependency io:b 1.1; constraint ktor 3.0",
    ),
    "gradle/wrapper/gradle-wrapper.properties": ("distributionUrl=d/gradle-8.5-bin.zip", "pin gradle 8.5"),
    "App.csproj": (
        "<Project><PropertyGroup><TargetFrameworks>net48;net8.0-ios</TargetFrameworks></PropertyGroup>"
        '<ItemGroup><PackageReference Include="xunit" Version="2.9.0"/></ItemGroup></Project>',
        "platform dotnet framework 4.8; platform dotnet 8.0; dependency xunit 2.9.0",
    ),
    "global.json": ('{"sdk": {"version": "9.0.100"}}', "pin dotnet 9.0.100"),
    "Gemfile": (
        "ruby '3.3.0'\ngem 'rails', '~> 8.0', '>= 8.0.1', require: 'x'\n# gem 'pry'",
        "platform ruby 3.3.0; dependency rails ~> 8.0, >= 8.0.1",
    ),
    "composer.json": (
        '{"require": {"php": "^8.2", "a/b": "~1.2"}}',
        "platform php ^8.2; dependency a/b ~>1.2",
    ),
    "Package.swift": (
        '// swift-tools-version: 5.9\n[.iOS(.v17)]\n.package(url: "https://example.com/Nuke.git", from: "12.0.0")',
        "platform swift 5.9; platform ios 17; dependency Nuke 12.0.0",
    ),
    "A.xcodeproj/project.pbxproj": ("IPHONEOS_DEPLOYMENT_TARGET = 18.0;", "platform ios 18.0"),
    "pubspec.yaml": (
        "environment:\n  sdk: ^3.5.0\ndependencies:\n  dio: 5.0",
        "platform dart ^3.5.0; dependency dio 5.0",
    ),
    ".tool-versions": ("nodejs 22.1.0 # LTS\njava temurin-21.0.2\n", "pin node 22.1.0; pin java 21.0.2"),
    "mise.toml": ('[tools]\n"aqua:a/buf" = ["1.5"]\ngo = {version = "1.24"}', "pin buf 1.5; pin go 1.24"),
    ".nvmrc": ("lts/jod\r\n", "pin node 22"),
    "Makefile": ("GOLANGCI_LINT_VERSION ?= v2.6.1\nVERSION = 1.0\n", "pin golangci-lint v2.6.1"),
}


@pytest.mark.parametrize("path", MANIFESTS)
def test_each_format_is_read(path):
    text, expected = MANIFESTS[path]
    found = read_manifest(path, text).requirements
    assert "; ".join(f"{entry.role} {entry.name} {entry.version}".strip() for entry in found) == expected


@pytest.mark.parametrize("text", ["", "[]", '{"dependencies": [1]}', "[" * 5000, "<a", "project = 1", "\0"])
def test_a_malformed_manifest_has_no_dependencies(text):
    assert not any(read_manifest(path, text).dependencies for path in MANIFESTS)


def test_a_broken_manifest_is_told_from_an_empty_one():
    assert not read_manifest("package.json", "{}").problem
    assert "line 2" in read_manifest("package.json", "{\n").problem
    assert "line 2" in read_manifest("pubspec.yaml", "a: b\n\tc").problem
    assert "entities" in read_manifest("pom.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>').problem


def test_setup_cfg_may_be_indented_commented_and_faulty():
    text = "[options] # a\n  Python_Requires: >=3.9\n  install_requires = a\n\n# b\n    c\n  d = e\nfault\n"
    text += "[options.extras_require]\nf =\n\tg>=1\n[flake8]\ninstall_requires = h\n"
    assert [entry.name for entry in read_manifest("setup.cfg", text).requirements] == [
        "python",
        "a",
        "c",
        "g",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{,}", "line 1 column 2"),
        ("[" * 60 + "]" * 60, "50 levels"),
        (" " * 2_000_001, "2,000,000 characters"),
    ],
    ids=("broken", "deep", "long"),
)
def test_what_an_unreadable_manifest_leaves_unchecked_is_said(repo, text, cause):
    good = '{"scripts": {"seed": "a"}, "dependencies": {"react": "18.0.0"}}'
    repo.commit({"AGENTS.md": "Run `npm run seed`. We use React 18.", "package.json": good})
    repo.commit({"package.json": text.encode()})
    atlas = repo.scan()
    assert [finding for finding in atlas.findings if finding.category == "stale"] == []
    assert {item.rule for item in atlas.unchecked} >= {"dead-command", "dead-dependency", "outdated-version"}
    assert all("`package.json`" in item.reason and cause in item.reason for item in atlas.unchecked)
    assert not any(claim.verdict == "holds" for claim in atlas.project.claims["AGENTS.md"])


def test_manifests_are_known_by_path():
    assert manifests_in(PathIndex([*MANIFESTS, "notes.txt", "src/main.py"])) == sorted(MANIFESTS)
    assert not is_manifest("package-lock.json")
    assert governed_folder("app/gradle/wrapper/gradle-wrapper.properties") == "app"
    assert governed_folder("requirements/dev.txt") == ""


@pytest.mark.parametrize(
    ("constraint", "allowed", "refused"),
    [
        ("^16.1.6", "16 16.1 16.9", "15 16.0 17"),
        ("^0.7", "0 0.7.3", "0.6 0.8"),
        ("~1.2.3", "1.2", "1.3"),
        ("~> 8.0", "8.4", "7 9"),
        ("~=2.1.0", "2.1.9", "2.2"),
        (">=3.10,<3.15,!=3.12.1", "3 3.10 3.14", "3.9 3.15"),
        ("^18 || 20.x", "18 20.4", "19 21"),
        ("1.2 - 2.3", "2.3.9", "2.4"),
        ("[1.0,2.0)", "1.9", "2"),
        ("v2.8.0-rc.1", "2.8", "2.6.1"),
        ("workspace:*", "", "1"),
        ("a/b#v2", "", "2"),
    ],
)
def test_constraints(constraint, allowed, refused):
    versions = f"{allowed} {refused}".split()
    found = [
        text for text in versions if any(r.allows(parse_version(text)) for r in parse_ranges(constraint))
    ]
    assert found == allowed.split()
