"""A memory root's settings: where each source file's note is stored, and which neighbours it may read."""

import fnmatch
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

from memory_atlas.core.errors import ConfigError
from memory_atlas.core.globs import MAX_LENGTH
from memory_atlas.repo.paths import extension_of, is_within
from memory_atlas.text.frontmatter import read_front_matter

MIRRORED = ("repo-sidecar", "memory-repo")
INLINE = "inline"
DISABLED = "disabled"
JSON_FILE = "system/settings.json"
MARKDOWN_FILE = "system/settings.md"

_HYBRID = "hybrid"
_MAX_GLOBSTARS = 6
_MAX_EXPANDED_LENGTH = 500_000
_SECTIONS = {"onboarding", "storage", "pathRules", "crossRepo"}
_BARE_GLOB = re.compile(r"^( *- +)(\*[^\s']*) *$", re.MULTILINE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """The `include` or `exclude` of a rule."""

    globs: tuple[str, ...]
    paths: re.Pattern[str]
    types: frozenset[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class PathRule:
    """Which files under a folder get notes."""

    base: str
    storage: str
    include: Filter
    exclude: Filter


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """What `system/settings.json` or `system/settings.md` says."""

    mode: str = MIRRORED[0]
    default: str = ""
    rules: tuple[PathRule, ...] = ()
    neighbours: tuple[object, ...] = ()
    """The entries of `crossRepo.allow`, as written."""

    @property
    def has_inline(self) -> bool:
        by_rule = (self.default, *(rule.storage for rule in self.rules))
        return self.mode == INLINE or (self.mode == _HYBRID and INLINE in by_rule)

    def storage_of(self, path: str) -> str:
        """The storage mode of a source file's note. Under `hybrid`, it is empty if nothing sets it."""
        is_hybrid = self.mode == _HYBRID
        file_type = extension_of(path)
        for rule in self.rules:
            inside = path[len(rule.base) :].lstrip("/")
            if not is_within(path, rule.base) or not rule.include.paths.match(inside):
                continue
            if rule.include.types and file_type not in rule.include.types:
                continue
            if rule.exclude.paths.match(inside) or file_type in rule.exclude.types:
                return DISABLED
            return (rule.storage or self.default) if is_hybrid else self.mode
        if is_hybrid:
            return self.default
        return DISABLED if self.rules else self.mode


def read_settings(read: Callable[[str], str | None], code_name: str) -> Settings:
    """Read the settings through `read`, which gives the text of a file in the memory root, or None."""
    text = read(JSON_FILE)
    top = _from_markdown(read(MARKDOWN_FILE) or "") if text is None else _from_json(text)
    onboarding = top | _as_dict(top.get("onboarding"))
    storage = _as_dict(onboarding.get("storage"))
    rules = [_as_dict(rule) for rule in _as_list(onboarding.get("pathRules")) if rule]
    _require_within_limits(rules)
    return Settings(
        mode=_as_str(storage.get("mode") or storage.get("layout")) or MIRRORED[0],
        default=_as_str(storage.get("default")),
        rules=tuple(_rule(rule, code_name) for rule in rules),
        neighbours=tuple(_as_list(_as_dict(top.get("crossRepo")).get("allow"))),
    )


def _from_json(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"The memory root's {JSON_FILE} is not valid JSON: {error}. Correct it.") from None
    if not isinstance(value, dict):
        raise ConfigError(f"The memory root's {JSON_FILE} must hold one JSON object. Correct it.")
    return value


def _from_markdown(text: str) -> dict[str, Any]:
    """The last fenced block that holds settings."""
    found: dict[str, Any] = {}
    for fenced in re.split(r"^ {0,9}```", text, flags=re.MULTILINE)[1::2]:
        language, _, source = fenced.partition("\n")
        if language.strip() in ("yaml", "yml", ""):
            # To YAML, a glob that opens with `*` is an alias.
            quoted = _BARE_GLOB.sub(r"\1'\2'", source)
            block = read_front_matter(f"---\n{quoted}---\n")
            if _SECTIONS.isdisjoint(block.fields):
                continue
            if not block.is_yaml:
                raise ConfigError(
                    f"The settings in the memory root's {MARKDOWN_FILE} are not YAML. Correct them."
                )
            found = block.fields
    return found


def _require_within_limits(rules: list[dict[str, Any]]) -> None:
    tables = (_as_dict(rule.get(key)) for rule in rules for key in ("include", "exclude"))
    globs = [_as_str(glob) for table in tables for glob in _as_list(table.get("paths"))]
    expanded = sum(len(glob) << min(glob.count("**/"), _MAX_GLOBSTARS) for glob in globs)
    if expanded > _MAX_EXPANDED_LENGTH or any(len(glob) > MAX_LENGTH for glob in globs):
        raise ConfigError(
            f"The memory root's `pathRules` pass the limit of {MAX_LENGTH:,} characters in a glob, "
            f"or {_MAX_EXPANDED_LENGTH:,} in all once `**/` is expanded. Shorten them."
        )


def _rule(rule: dict[str, Any], code_name: str) -> PathRule:
    segments = _as_str(rule.get("path") or rule.get("repo")).replace("\\", "/").strip("/").split("/")
    return PathRule(
        base="/".join(segments[1:] if segments[0] in (code_name, ".") else segments),
        storage=_as_str(rule.get("storage")),
        include=_filter(_as_dict(rule.get("include")), default=["*"]),
        exclude=_filter(_as_dict(rule.get("exclude")), default=[]),
    )


def _filter(table: dict[str, Any], *, default: list[str]) -> Filter:
    globs = tuple(default if table.get("paths") is None else map(_as_str, _as_list(table["paths"])))
    patterns = [fnmatch.translate(variant) for glob in globs for variant in _expand_globstars(glob)]
    types = (_as_str(item).lower().removeprefix(".") for item in _as_list(table.get("fileTypes")))
    return Filter(
        globs=globs,
        paths=re.compile("|".join(patterns) or "(?!)"),
        types=frozenset(f".{name}" for name in types if name),
    )


def _expand_globstars(glob: str) -> set[str]:
    """Every variant of a glob with each `**/` kept or dropped, since fnmatch cannot match it to nothing."""
    first, *parts = glob.split("**/", _MAX_GLOBSTARS)
    return {first + "".join(choice) for choice in product(*((part, f"**/{part}") for part in parts))}


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _as_str(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
