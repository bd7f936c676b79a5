"""What is scanned and checked: `memory-atlas.toml`, or `[tool.memory-atlas]` in `pyproject.toml`."""

import difflib
import json
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import webencodings

from memory_atlas.core.errors import ConfigError
from memory_atlas.core.globs import GlobError, Selection
from memory_atlas.core.structured import read_toml
from memory_atlas.core.vocabulary import AGENT_NAMES, Kind, Severity

CONFIG_FILE = "memory-atlas.toml"
CONFIG_VARIABLE = "MEMORY_ATLAS_CONFIG"
"""Names a shared file outside the repository. `--config` sets it, so that child processes have it too."""

_KEYS = (
    "extends",
    "exclude",
    "sources",
    "require",
    "agents",
    "memory",
    "linked",
    "reminder",
    "notes",
    "rules",
    "overrides",
    "forge",
)
_OFF = "off"
_ADDED_LISTS = ("exclude", "sources", "require", "overrides")
_MOST_FILES = 50
_FORGE_KINDS = ("github", "gitlab", "gitea", "bitbucket", "bitbucket-server", "azure", "none")

RuleSettings = Mapping[str, Severity | None]
"""Rule name to severity, or to None for a rule that is off."""


@dataclass(frozen=True, kw_only=True)
class Override:
    """Rule settings for some paths."""

    paths: Selection
    rules: RuleSettings


class TurnedOff(NamedTuple):
    """A rule that a file turns off, for some patterns of paths or, with none, everywhere."""

    rule: str
    paths: tuple[str, ...]
    file: str


@dataclass(frozen=True, kw_only=True)
class ForgeSettings:
    """Where the code is hosted. What is None is told from the remote."""

    url: str | None = None
    kind: str | None = None


@dataclass(frozen=True, kw_only=True)
class Config:
    """The settings of one repository."""

    path: str | None = None
    """The repository's own file, or else the name of the one from outside."""
    merged: str = ""
    """The settings of all files together, as text, for the key of a cached result."""
    exclude: Selection = field(default_factory=Selection)
    sources: Selection = field(default_factory=Selection)
    require: Selection = field(default_factory=Selection)
    agents: tuple[str, ...] | None = None
    """None leaves the choice to the signs in the repository."""
    memory: str | None = None
    linked: bool = True
    reminder: bool = True
    notes: tuple[tuple[Selection, Kind], ...] = ()
    rules: RuleSettings = field(default_factory=dict)
    overrides: tuple[Override, ...] = ()
    turned_off: tuple[TurnedOff, ...] = ()
    forge: ForgeSettings = ForgeSettings()

    def claimed_kind(self, path: str) -> Kind | None:
        """The kind that `[notes]` gives to a path. The last match wins."""
        return next((kind for paths, kind in reversed(self.notes) if path in paths), None)

    def severity(self, rule: str, path: str, default: Severity) -> Severity | None:
        """The severity of a rule at a path, or None where it is off."""
        for override in reversed(self.overrides):
            # With only `!` patterns, an override holds everywhere else.
            if rule in override.rules and override.paths.selects(path, default=not override.paths):
                return override.rules[rule]
        return self.rules.get(rule, default)


def load_config(read: Callable[[str], str | None], rule_names: Collection[str]) -> Config:
    """Read the configuration through `read`, which gives the text of a repository's file or None.

    A file applies after those that it extends, and the one from outside applies last.
    """
    tables: list[tuple[str, dict[str, Any]]] = []
    if own := _own_file(read):
        tables += _Files(read, rule_names, is_inside=True).tables(own)
    if outside := os.environ.get(CONFIG_VARIABLE):
        shared = _Files(_read_outside, rule_names, is_inside=False).tables(Path(outside).as_posix())
        tables += ((Path(file).name, table) for file, table in shared)
    if not (path := own or (outside and Path(outside).name)):
        return Config()
    config = _Reader(path, rule_names).config(_merged([table for _, table in tables]))
    return replace(config, turned_off=tuple(_turned_off(config, tables)))


def _turned_off(config: Config, tables: list[tuple[str, dict[str, Any]]]) -> Iterator[TurnedOff]:
    """`tables` holds the settings of each file, in the order in which they apply."""
    set_in = {rule: file for file, table in tables for rule in table.get("rules", ())}
    yield from (
        TurnedOff(rule, (), set_in[rule]) for rule, severity in config.rules.items() if severity is None
    )
    files = (file for file, table in tables for _ in table.get("overrides", ()))
    for file, override in zip(files, config.overrides, strict=True):
        off = (rule for rule, severity in override.rules.items() if severity is None)
        yield from (TurnedOff(rule, override.paths.patterns, file) for rule in off)


def nearest_choice(word: str, choices: Collection[str]) -> str:
    """The remedy for a word that is none of the choices."""
    close = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean `{close[0]}`?" if close else f"use one of {', '.join(sorted(choices))}"


def _parse(path: str, text: str) -> dict[str, Any]:
    try:
        return read_toml(text)
    except ValueError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}. Correct it there.") from None


def _own_file(read: Callable[[str], str | None]) -> str | None:
    if read(CONFIG_FILE) is not None:
        return CONFIG_FILE
    text = read("pyproject.toml") or ""
    # A broken pyproject.toml that says nothing to us is not ours to complain about.
    has_settings = "memory-atlas" in text and _settings_in("pyproject.toml", text) is not None
    return "pyproject.toml" if has_settings else None


def _settings_in(path: str, text: str) -> Any:
    document = _parse(path, text)
    if posixpath.basename(path) != "pyproject.toml":
        return document
    return tools.get("memory-atlas") if isinstance(tools := document.get("tool"), dict) else None


def _read_outside(path: str) -> str | None:
    try:
        return webencodings.decode(Path(path).read_bytes(), "utf-8")[0] if Path(path).is_file() else None
    except OSError as error:
        raise ConfigError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None


def _merged(tables: list[dict[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in (item for table in tables for item in table.items() if item[0] != "extends"):
        if key in _ADDED_LISTS:
            merged[key] = [*merged.get(key, ()), *value]
        elif isinstance(value, dict):  # In `[notes]` the last match wins, so a repeated key moves to the end.
            merged[key] = {
                name: each for name, each in merged.get(key, {}).items() if name not in value
            } | value
        else:
            merged[key] = value
    return merged


@dataclass(frozen=True)
class _Files:
    """Follows `extends`, either inside the repository or outside it."""

    read: Callable[[str], str | None]
    rule_names: Collection[str]
    is_inside: bool
    seen: set[str] = field(default_factory=set)

    def tables(self, path: str, chain: tuple[str, ...] = ()) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each file that `path` extends, then itself, with its valid settings. `chain` led to it."""
        if path in chain:
            raise ConfigError(f"`extends` makes a loop: {' -> '.join((*chain, path))}. Remove one of them.")
        if path in self.seen:
            return
        self.seen.add(path)
        if len(self.seen) > _MOST_FILES:
            raise ConfigError(f"{chain[0]}: `extends` leads to over {_MOST_FILES} files. Merge some of them.")
        if (text := self.read(path)) is None:
            raise ConfigError(self._absence(path, chain))
        reader, table = _Reader(path, self.rule_names), _settings_in(path, text)
        reader.config(table)  # So that an error names the file that holds it.
        for name in reader.extended(table):
            yield from self.tables(self._target(path, name), (*chain, path))
        yield path, table

    def _target(self, path: str, name: str) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name.replace("\\", "/")))
        if "://" in name or (self.is_inside and target.partition("/")[0] in ("", "..")):
            raise ConfigError(
                f"{path}: `extends` names `{name}`, which is outside the repository, and nothing is fetched. "
                "Add it as a submodule, or name a file with --config."
            )
        return target

    def _absence(self, path: str, chain: tuple[str, ...]) -> str:
        if not chain:
            return f"{path} is not a file. Correct --config, or {CONFIG_VARIABLE}."
        where = "no file that git sees" if self.is_inside else "not a file"
        return (
            f"{chain[-1]}: `extends` names {path}, which is {where}. The path counts from that file's folder."
        )


@dataclass(frozen=True)
class _Reader:
    path: str
    rule_names: Collection[str]

    def config(self, value: object) -> Config:
        table = self._table("tool.memory-atlas", value, _KEYS)
        agents = [self._choice("agent", name, AGENT_NAMES) for name in self._strings(table, "agents")]
        return Config(
            path=self.path,
            merged=json.dumps(table, default=str),
            exclude=self._selection(self._strings(table, "exclude")),
            sources=self._selection(self._strings(table, "sources")),
            require=self._selection(self._strings(table, "require")),
            agents=tuple(agents) if "agents" in table else None,
            memory=self._typed(table, "memory", "", "a folder's path in quotes") or None,
            linked=self._typed(table, "linked", True, "true or false"),
            reminder=self._typed(table, "reminder", True, "true or false"),
            notes=self._notes(self._table("notes", table.get("notes", {}))),
            rules=self._rules(table.get("rules", {})),
            forge=self._forge(self._table("forge", table.get("forge", {}), ("url", "kind"))),
            overrides=tuple(
                self._override(item)
                for item in self._typed(table, "overrides", list[object](), "written as [[overrides]]")
            ),
        )

    def extended(self, table: dict[str, Any]) -> list[str]:
        name = table.get("extends")
        return [name] if name and isinstance(name, str) else self._strings(table, "extends")

    def _forge(self, table: dict[str, Any]) -> ForgeSettings:
        expected = 'the web page of the repository, such as "https://git.example.com/team/shop"'
        url = self._typed(table, "url", "", expected)
        if url and not re.fullmatch(r"https?://[\w.-]+(?::\d+)?/[^@?#]+", url):
            self._fail(f"`url` must be {expected}")
        kind = self._choice("kind of forge", table["kind"], _FORGE_KINDS) if "kind" in table else None
        return ForgeSettings(url=url or None, kind=kind)

    def _notes(self, table: dict[str, Any]) -> tuple[tuple[Selection, Kind], ...]:
        rows = [
            (pattern, Kind(self._choice("kind of note", kind, list(Kind)))) for pattern, kind in table.items()
        ]
        notes = []
        for at, (pattern, kind) in enumerate(rows):
            exceptions = [later for later, other in rows[at:] if other is kind and later.startswith("!")]
            notes.append((self._selection([pattern, *exceptions]), kind))
        return tuple(notes)

    def _override(self, value: object) -> Override:
        table = self._table("overrides", value, ("paths", "rules"))
        if not table.get("paths"):
            self._fail('each [[overrides]] needs `paths`, such as paths = ["legacy/**"]')
        paths = self._selection(self._strings(table, "paths"))
        return Override(paths=paths, rules=self._rules(table.get("rules", {})))

    def _rules(self, value: object) -> RuleSettings:
        settings: dict[str, Severity | None] = {}
        for rule, word in self._table("rules", value).items():
            level = self._choice("severity", word, [*Severity, _OFF])
            settings[self._choice("rule", rule, self.rule_names)] = None if level == _OFF else Severity(level)
        return settings

    def _table(self, name: str, value: object, keys: Collection[str] = ()) -> dict[str, Any]:
        if not isinstance(value, dict):
            self._fail(f"`{name}` must be a table, such as [{name}]")
        for key in value if keys else ():
            self._choice("key", key, keys)
        return value

    def _strings(self, table: dict[str, Any], key: str) -> list[str]:
        value = table.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
            self._fail(f'`{key}` must be a list of strings, such as {key} = ["..."]')
        return value

    def _typed(self, table: dict[str, Any], key: str, default: object, expected: str) -> Any:
        value = table.get(key, default)
        if not isinstance(value, type(default)):
            self._fail(f"`{key}` must be {expected}")
        return value

    def _selection(self, patterns: list[str]) -> Selection:
        if garbled := [pattern for pattern in patterns if "\ufffd" in pattern]:
            self._fail(f"the pattern `{garbled[0]}` is not UTF-8; save the file as UTF-8")
        try:
            return Selection(patterns)
        except GlobError as error:
            self._fail(f"{error}; use shorter or plainer patterns")

    def _choice(self, what: str, value: object, choices: Collection[str]) -> str:
        if not isinstance(value, str) or value not in choices:
            self._fail(f"unknown {what} `{value}`; {nearest_choice(str(value), [*map(str, choices)])}")
        return value

    def _fail(self, problem: str) -> NoReturn:
        raise ConfigError(f"{self.path}: {problem}")
