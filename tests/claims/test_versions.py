"""`outdated-version`: versions in notes against the manifests."""

import json

import pytest

from memory_atlas.core.vocabulary import Severity

RULE = "outdated-version"
MANIFESTS = {
    "package.json": json.dumps(
        {
            "name": "harbour",
            "engines": {"node": ">=22"},
            "packageManager": "pnpm@10.2.0",
            "dependencies": {
                "next": "^16.1.0",
                "react": "^19.1.0",
                "@mui/material": "^7.0.0",
                "tailwindcss": "^4.1.0",
                "@tanstack/react-query": "^5.0.0",
                "redis": "^4.0.0",
                "retry": "^1.0.0",
                "zod": "catalog:",
            },
        },
        indent=2,
    ),
    "pnpm-workspace.yaml": "catalog:\n  zod: ^4.0.0\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["django>=5.1", "sqlalchemy>=2.1"]',
    "go.mod": "go 1.25.0\nrequire github.com/labstack/echo/v5 v5.0.0\n",
    "Cargo.toml": '[package]\nedition = "2024"\n[dependencies]\naxum = "0.8"\n',
    "build.gradle.kts": 'id("org.springframework.boot") version "3.4.1"\njvmToolchain(21)\n',
    "App.csproj": "<Project><PropertyGroup><TargetFramework>net9.0</TargetFramework></PropertyGroup></Project>",
    "Gemfile": "gem 'rails', '~> 8.0'\n",
    "Gemfile.lock": "GEM\n  specs:\n    rails (8.2.1)\n",
    "composer.json": '{\n"name": "laravel/laravel", "require": {"php": "^8.3", "laravel/framework": "^12.0"}}',
    "Package.swift": "// swift-tools-version: 6.0\nplatforms: [.iOS(.v18)]\n",
    "Makefile": "KUSTOMIZE_VERSION ?= v5.4.0\n",
}
WRONG = {
    "Built on Next.js 15 (App Router).": ("Next.js 15", "Next.js 16"),
    "- **React**: 18.2": ("React**: 18.2", "React**: 19.1"),
    "| Tailwind CSS | v3 | Styles |": ("Tailwind CSS | v3", "Tailwind CSS | v4"),
    "Use Material-UI (MUI) v5 components.": ("Material-UI (MUI) v5", "Material-UI (MUI) v7"),
    "- tailwindcss (TAILWINDCSS) - v3": ("tailwindcss (TAILWINDCSS) - v3", "tailwindcss (TAILWINDCSS) - v4"),
    "Fetch with TanStack Query v4.": ("TanStack Query v4", "TanStack Query v5"),
    "Validate with `zod@3`.": ("zod@3", "zod@4"),
    "Requires Node.js 18 or later.": ("Node.js 18", "Node.js 22"),
    "This is a pnpm 9.x workspace.": ("pnpm 9.x", "pnpm 10.x"),
    "Supports Python 3.9-3.13.": ("Python 3.9", "Python 3.11"),
    "- Language: Go 1.21+": ("Go 1.21+", "Go 1.25+"),
    "后端使用Django 4.2框架。": ("Django 4.2", "Django 5.1"),
    "Routes use Echo v4.": ("Echo v4", "Echo v5"),
    "Written in Rust 2021.": ("Rust 2021", "Rust 2024"),
    "The server is Axum 0.7.": ("Axum 0.7", "Axum 0.8"),
    "A Spring Boot 2.7 service.": ("Spring Boot 2.7", "Spring Boot 3.4"),
    "Needs Next.js 17+.": ("Next.js 17+", "Next.js 16+"),
    "Install JDK 17.": ("JDK 17", "JDK 21"),
    "Targets .NET 8.": (".NET 8", ".NET 9"),
    "A Ruby on Rails 8.1 monolith.": ("Ruby on Rails 8.1", "Ruby on Rails 8.2"),
    "A Laravel 11 application.": ("Laravel 11", "Laravel 12"),
    "Minimum deployment target: iOS 16.0": ("iOS 16.0", "iOS 18.0"),
    "Run `kustomize build .` (v5.3.0).": ("kustomize build .` (v5.3.0", "kustomize build .` (v5.4.0"),
}
FINE = """Next.js 16, React 19.1 and Tailwind v3/v4.
Requires Node.js 24+.
Needs React 18+.
Run it on Python 3.13.
Redis 7 holds the queue.
On failure, retry 3 times, then go 2 folders up and read the next 15.
Compatibility with Python 3.9 is not needed.
Do not use Tailwind v3 syntax.
We migrated from React 17.
React 18 introduced transitions.
Prefer `b.Loop()` (Go 1.24+).
Use PHP 8 constructor promotion.
Use SQLAlchemy 2.0 style.
~~Laravel 10~~
React Native 0.72 is another package.
Next.js 15 → 16
Release 1 runs on Java 8, release 2 on Java 11, and release 3 on Java 21.
Tailwind (2 themes) and the Python SDK v2."""


def test_versions_that_the_manifests_contradict(repo):
    repo.commit(MANIFESTS | {"AGENTS.md": "\n\n".join([*WRONG, *FINE.splitlines()])})
    warnings = [finding for finding in repo.findings(RULE) if finding.severity is Severity.WARNING]
    assert [(finding.subject, finding.suggestion) for finding in warnings] == list(WRONG.values())
    assert not any(finding.fixable for finding in warnings)


def package(version, **more):
    return json.dumps({"dependencies": {"vue": version}, **more})


def test_a_version_that_held_names_its_commit_and_is_fixed(repo):
    repo.commit({"package.json": package("^2.6.0"), "AGENTS.md": "A Vue 2.6 app.\n"})
    repo.commit({"package.json": package("^2.6.9")})
    broke = repo.commit({"package.json": package("^3.0.0")})
    repo.commit({"package.json": package("^3.4.1")})
    [finding] = repo.findings(RULE)
    assert (finding.evidence["commit"], finding.is_proven) == (broke, True)
    assert repo.run("fix").returncode == 0
    assert (repo.root / "AGENTS.md").read_text() == "A Vue 3.4 app.\n"


def test_a_shallow_clone_still_reports_it(repo, tmp_path):
    repo.commit({"package.json": package("^2.6.0"), "AGENTS.md": "A Vue 2 app.\n"})
    repo.commit({"package.json": package("^3.0.0")})
    [finding] = repo.clone(tmp_path / "shallow", "--depth=1").findings(RULE)
    assert (finding.severity, finding.fixable) == (Severity.WARNING, False)


def test_the_nearest_package_governs(repo):
    notes = dict.fromkeys(("AGENTS.md", "old/AGENTS.md", "new/src/AGENTS.md"), "A Vue 2 app.\n")
    old = dict.fromkeys(("old/package.json", "new/examples/a/package.json"), package("^2.0.0"))
    repo.commit(notes | old | {"new/package.json": package("^3.0.0")})
    assert [finding.path for finding in repo.findings(RULE)] == ["new/src/AGENTS.md"]


@pytest.mark.parametrize(("first", "expected"), [("20", [Severity.WARNING]), ("21", [])])
def test_a_pin_contradicts_an_allowed_version_only_if_it_was_that_one(repo, first, expected):
    manifest = package("3", engines={"node": ">=18"})
    repo.commit({"package.json": manifest, ".nvmrc": first, "AGENTS.md": "We run Node 20.\n"})
    repo.commit({".nvmrc": "22"})
    assert [finding.severity for finding in repo.findings(RULE)] == expected


def test_general_advice_and_broken_manifests_give_no_finding(repo):
    skill = "---\nname: vue\ndescription: Advice.\n---\nMixins suit Vue 2.\n"
    repo.commit({"package.json": package("^3.0.0"), ".claude/skills/vue/SKILL.md": skill})
    assert not repo.findings(RULE)
    repo.commit({"AGENTS.md": "A Vue 2 app.\n", "old/package.json": "{"})
    assert not repo.findings(RULE)


@pytest.mark.parametrize(
    ("note", "declared", "count"),
    [
        ("`@acme/ai` 1.2", {"@other/acme-ai": "3.0.0"}, 0),
        ("`@acme/ai` 1.2", {"@other/acme-ai": "1.2.0", "@acme/ai": "3.0.0"}, 1),
        ("Acme AI 1.2", {"@other/acme-ai": "1.2.0", "@acme/ai": "3.0.0"}, 1),
        ("Acme AI 1.2", {"@other/acme-ai": "3.0.0"}, 1),
    ],
)
def test_a_scoped_package_is_not_taken_for_its_adapter(repo, note, declared, count):
    repo.commit(
        {"package.json": json.dumps({"dependencies": declared}), "AGENTS.md": f"## Stack\n\n- {note}\n"}
    )
    assert len(repo.findings(RULE)) == count
