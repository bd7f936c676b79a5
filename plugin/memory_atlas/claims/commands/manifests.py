"""Reading the targets that each format of manifest defines. No manifest is ever run."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from memory_atlas.core.structured import read_json, read_toml
from memory_atlas.repo.manifests.records import strings_in
from memory_atlas.repo.paths import name_of
from memory_atlas.text import jsonc
from memory_atlas.text.frontmatter import read_yaml

_MAKE_RULE = re.compile(r"^ {0,8}([^\s:#=][^:#=\n]{0,500})::?(?!=)", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^ {0,8}[-s]?include +([^#\n]+)", re.MULTILINE)
_MAKE_WILDCARD = re.compile(r"%|\$[({].*[)}]|\$.*")
_HOLDS_NO_RULES = re.compile(r"env|\.d$|\.local|local\.", re.IGNORECASE)
_JUST_RECIPE = re.compile(
    r"^(?:@?([\w-]+)(?: [^\n]{0,500})?:(?!=)|alias +([\w-]+) *:=|mod\?? +([\w-]+))", re.MULTILINE
)
_JUST_IMPORT = re.compile(r"""^import\?? +['"]([^'"\n]+)""", re.MULTILINE)
_MISE_ALIAS = re.compile(r"^(?:#|//) ?\[?mise\]? alias(?:es)?=(.*)", re.MULTILINE | re.IGNORECASE)
MISE_TASK_FILE = re.compile(r"(?:^|/)\.?mise[-/]tasks/(.+)")
_TOX_ENVIRONMENTS = re.compile(
    r"^\[testenv:([^\]\n]+)|^(?i:env_?list|labels) *=(.*(?:\n[ \t#].*)*+)|^[ \t]++([\w{},!.-]++): ",
    re.MULTILINE,
)
_NOX_SESSION = re.compile(r"""^def (\w+)|\bname ?= ?["']([\w:.-]+)["']""", re.MULTILINE)
_RAKE_ENTRY = re.compile(
    r"""^( *+)(?:(namespace)|(?:multi)?task|[\w:]{1,60}Task\.new)[ (]++:?["']?(\w++(?:[:-]\w++)*+)""",
    re.MULTILINE,
)
_GRADLE_TASK = re.compile(
    r"""\b(?:tasks\.(?:register|create)|task)(?:<[\w.]{1,80}>)?\(? ?["']([\w-]+)["']|^ *+task +(\w+)"""
    r"|\bval (\w+)(?:: \w+)? by (?:tasks\.)?(?:registering|creating)",
    re.MULTILINE,
)
_CRATE_NAME = re.compile(r"""^[ \t]*+name *= *["']([\w-]+)""", re.MULTILINE)
_QUOTED_NAME = re.compile(r"""["']([\w:./-]+)["']""")
_COMPUTED_SETTINGS = re.compile(r"forEach|\.each|\bfor ?\(|\bapply\b|(?:include|name =)[^\n]{0,200}\$")
_WORD = re.compile(r"[\w.-]+")
_PROGRAM_OF = {"typescript": "tsc", "@changesets/cli": "changeset", "npm-run-all": "run-p"}


@dataclass(frozen=True, slots=True)
class Targets:
    """What one manifest lets a user run."""

    definitions: Mapping[str, object] = field(default_factory=dict)
    """By name: the target's lines, its parsed value, or None where only the name is known."""
    patterns: tuple[tuple[str, str], ...] = ()
    """The start and end of the names that each rule with a wildcard takes."""
    programs: frozenset[str] = frozenset()
    """Dependencies, which the tool may run by name."""
    includes: tuple[str, ...] = ()
    """Files that define more, as the manifest writes them."""
    is_partial: bool = False
    """Whether it computes some names, so that one which is not found may yet be defined."""
    is_open: bool = False
    """Whether any name may be defined: it is broken, or has a rule for any name."""
    problem: str = ""
    """Why it was not read, with the remedy."""


Reader = Callable[[str, str], Targets]
"""Takes a manifest's path and text. Raises `ValueError` if that is malformed."""


def read_makefile(path: str, text: str) -> Targets:
    text = text.replace("\\\n", " ")
    definitions = _sections(text, _MAKE_RULE, lambda match: match[1].split())
    computed = [_MAKE_WILDCARD.split(name) for name in definitions if "$" in name or "%" in name]
    # A target that is computed is still spelled out somewhere: in `.PHONY`, or in a list of names.
    spelled = _WORD.findall(re.sub(r"(?m)^(?:\t|#).*", "", text)) if computed else ()
    included = (name for line in _MAKE_INCLUDE.findall(text) for name in line.split())
    return Targets(
        dict.fromkeys(spelled) | definitions,
        patterns=tuple((parts[0], parts[-1]) for parts in computed if parts[0] or parts[-1]),
        includes=tuple(name for name in included if not _HOLDS_NO_RULES.search(name)),
        is_partial=bool(computed) and ("$(eval" in text or "$(wildcard" in text),
        is_open="%" in definitions or ".DEFAULT" in definitions,
    )


def read_justfile(path: str, text: str) -> Targets:
    definitions = _sections(text, _JUST_RECIPE, lambda match: filter(None, match.groups()))
    return Targets(definitions, includes=tuple(_JUST_IMPORT.findall(text)))


def read_taskfile(path: str, text: str) -> Targets:
    if path.endswith(".toml"):  # Taskipy's command is `task` too.
        return in_tables("tool.taskipy.tasks")(path, text)
    fields = read_yaml(text)
    if fields is None:
        return Targets(dict.fromkeys(re.findall(r"(?m)^ +([\w:-]+):", text)), is_partial=True)
    tasks = _with_aliases(_table(fields, "tasks"), "aliases")
    includes = (
        str(_table(each).get("taskfile", each)).rstrip("/") for each in _table(fields, "includes").values()
    )
    return Targets(
        tasks,
        patterns=tuple((name.partition("*")[0], name.rpartition("*")[2]) for name in tasks if "*" in name),
        includes=tuple(name if name.endswith(("yml", "yaml")) else f"{name}/Taskfile.*" for name in includes),
    )


def _structured(read: Callable[[str, Any], Targets]) -> Reader:
    """A reader of JSON or TOML, from a function of the path and the parsed value."""

    def parse(path: str, text: str) -> Targets:
        load = read_json if name_of(path) == "package.json" else jsonc.read
        return read(path, load(text) if path.endswith((".json", ".jsonc")) else read_toml(text))

    return parse


def in_tables(*keys: str) -> Reader:
    """A reader for a format whose targets are the entries of some tables, given as dotted keys."""
    return _structured(lambda _, data: Targets(_merged(data, keys)))


@_structured
def read_scripts(path: str, data: Any) -> Targets:
    dependencies = _merged(data, ("dependencies", "devDependencies", "bin"))
    programs = (part for name in dependencies for part in _PROGRAM_OF.get(name, name).lstrip("@").split("/"))
    return Targets(_table(data, "scripts"), programs=frozenset(programs).union(dependencies))


@_structured
def read_package_name(path: str, data: Any) -> Targets:
    name = str(_table(data).get("name", ""))
    return Targets(dict.fromkeys(filter(None, (name, name_of(name)))))


def read_crate_name(path: str, text: str) -> Targets:
    """Without a TOML parser, which is too slow for a workspace of hundreds. Any key may be a dependency."""
    name = _CRATE_NAME.search(text.partition("[package]")[2])
    keys = re.findall(r"(?m)^(?:\[[\w.-]*dependencies\.)?([\w-]+)", text)
    return Targets({name[1]: None} if name else {}, programs=frozenset(keys))


@_structured
def read_composer(path: str, data: Any) -> Targets:
    aliases = (name for names in _table(data, "scripts-aliases").values() for name in strings_in(names))
    return Targets(dict.fromkeys(aliases) | _table(data, "scripts"))


@_structured
def read_turbo(path: str, data: Any) -> Targets:
    tasks = _merged(data, ("tasks", "pipeline"))
    return Targets({name.rpartition("#")[2]: task for name, task in tasks.items()} | tasks)


@_structured
def read_poe(path: str, data: Any) -> Targets:
    poe = _table(data, "tool.poe") or ({} if name_of(path) == "pyproject.toml" else data)
    groups = (_table(group, "tasks") for group in _table(poe, "groups").values())
    tasks = {name: task for table in (_table(poe, "tasks"), *groups) for name, task in table.items()}
    return Targets(tasks, is_partial=any(key.startswith("include") for key in poe))


@_structured
def read_hatch(path: str, data: Any) -> Targets:
    environments = _merged(data, ("tool.hatch.envs", "envs")).values()
    scripts = (_merged(environment, ("scripts", "extra-scripts")) for environment in environments)
    return Targets({name: script for table in scripts for name, script in table.items()})


@_structured
def _read_mise_toml(path: str, data: Any) -> Targets:
    tasks = data if MISE_TASK_FILE.search(path) else _table(data, "tasks")
    return Targets(_with_aliases(tasks, "alias"), is_partial="includes" in _table(data, "task_config"))


def read_mise(path: str, text: str) -> Targets:
    script = MISE_TASK_FILE.search(path)
    if not script or path.endswith(".toml"):
        return _read_mise_toml(path, text)
    name = script[1].replace("/", ":")
    aliases = (alias for line in _MISE_ALIAS.findall(text) for alias in _QUOTED_NAME.findall(line))
    short = re.sub(r"\.\w+$", "", name).removesuffix(":_default")
    return Targets(dict.fromkeys((short, name, *aliases), text))


@_structured
def _read_tox_toml(path: str, data: Any) -> Targets:
    tox = data if name_of(path) == "tox.toml" else _table(data, "tool.tox")
    if isinstance(legacy := tox.get("legacy_tox_ini"), str):
        return read_tox("tox.ini", legacy)
    environments = _table(tox, "env")
    return Targets(_factors([str(tox.get("env_list", "")), *environments]) | environments)


def read_tox(path: str, text: str) -> Targets:
    """The environments, and the factors that their names are made of."""
    if path.endswith(".toml"):
        return _read_tox_toml(path, text)
    sections = (section.partition("]") for section in f"\n{text}".split("\n[testenv:")[1:])
    named = {name: body.partition("\n[")[0].strip() for name, _, body in sections}
    factors = _factors("".join(groups) for groups in _TOX_ENVIRONMENTS.findall(text))
    # `django{42,50}` makes names that are spelled nowhere.
    return Targets(factors | named, patterns=tuple((start, "") for start in re.findall(r"\b(\w++)\{", text)))


def read_noxfile(path: str, text: str) -> Targets:
    definitions = _sections(text, _NOX_SESSION, lambda match: filter(None, match.groups()))
    return Targets(definitions, is_partial=True)


def read_rakefile(path: str, text: str) -> Targets:
    """Namespaces are told by indentation."""
    namespaces: list[tuple[int, str]] = []

    def names(match: re.Match[str]) -> Iterator[str]:
        while namespaces and namespaces[-1][0] >= len(match[1]):
            namespaces.pop()
        if match[2]:
            namespaces.append((len(match[1]), match[3]))
        else:
            yield ":".join([*(name for _, name in namespaces), match[3]])

    return Targets(_sections(text, _RAKE_ENTRY, names))


def read_gradle_build(path: str, text: str) -> Targets:
    return Targets(_sections(text, _GRADLE_TASK, lambda match: filter(None, match.groups())))


def read_gradle_settings(path: str, text: str) -> Targets:
    """Every part of every quoted name, since settings include modules through functions of their own."""
    parts = (part for name in _QUOTED_NAME.findall(text) for part in re.split("[:/]", name))
    return Targets(dict.fromkeys(filter(None, parts)), is_partial=bool(_COMPUTED_SETTINGS.search(text)))


def _sections(
    text: str, opening: re.Pattern[str], names: Callable[[re.Match[str]], Iterable[str]]
) -> dict[str, object]:
    """For each name, the line that opens it and the indented lines that follow."""
    found: dict[str, list[str]] = {}
    for match, following in pairwise([*opening.finditer(text), None]):
        if match:
            rest = text[match.start() : following.start() if following else None]
            body = re.split(r"\n(?=[^\s#])", rest, maxsplit=1)[0]
            body = "\n".join(line for line in body.split("\n") if not line.startswith("#")).strip()
            for name in dict.fromkeys(names(match)):
                found.setdefault(name, []).append(body)
    return {name: "\n".join(bodies) for name, bodies in found.items()}


def _factors(texts: Iterable[str]) -> dict[str, object]:
    return dict.fromkeys(factor for text in texts for factor in re.findall(r"[\w.]+", text))


def _with_aliases(tasks: Mapping[str, Any], key: str) -> dict[str, object]:
    return {name: task for task in tasks.values() for name in strings_in(_table(task).get(key))} | dict(tasks)


def _table(value: object, dotted_key: str = "") -> dict[str, Any]:
    for key in filter(None, dotted_key.split(".")):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _merged(data: object, keys: Iterable[str]) -> dict[str, Any]:
    return {name: value for key in keys for name, value in _table(data, key).items()}
