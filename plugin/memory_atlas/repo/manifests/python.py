"""`pyproject.toml` in its dialects, requirements files, `setup.cfg`, `setup.py` and `Pipfile`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from memory_atlas.core.structured import read_toml
from memory_atlas.repo.manifests.records import (
    Requirement,
    entries,
    pin,
    platform,
    strings_in,
    table_at,
    text_at,
)

_MAX_LINE = 500
_TRAILER = re.compile(r"\s(?:#|--|\\)|;")
_INI_COMMENT = re.compile(r"^[ \t]*+(?:[#;].*)?\n", re.MULTILINE)
_INI_SECTION = re.compile(r"^\[([\w.]++)[^\n]*", re.MULTILINE)
_INI_OPTION = re.compile(r"^([ \t]{0,8}+)([\w.-]++)[ \t]*+[=:](.*+(?:\n\1[ \t].*+)*+)", re.MULTILINE)
# A list ends where the next argument starts.
_SETUP_LIST = re.compile(
    r"""(?i:require)\w{0,20} ?= ?[\[{]((?:"[^"\n]*+"|'[^'\n]*+'|(?!\b\w{1,40} ?=)[^"')])*+)"""
)
_SETUP_STRING = re.compile(r"""(["'])([^"'\n]*)\1(:?)""")
_SETUP_PYTHON = re.compile(r"""python_requires\s*=\s*["']([^"'\n]+)""")


def read_pyproject(text: str) -> Iterator[Requirement]:
    data = read_toml(text)
    project, tool = table_at(data, "project"), table_at(data, "tool")
    yield from platform("python", text_at(project, "requires-python"))
    yield from platform("uv", text_at(tool, "uv", "required-version"))
    environments = [table_at(environment) for environment in table_at(tool, "hatch", "envs").values()]
    lists = (
        table_at(data, "build-system").get("requires"),
        *table_at(data, "dependency-groups").values(),
        *table_at(tool, "pdm", "dev-dependencies").values(),
        *(table_at(tool, manager).get("dev-dependencies") for manager in ("uv", "rye")),
        *(
            environment.get(key)
            for environment in environments
            for key in ("dependencies", "extra-dependencies")
        ),
        *table_at(project, "optional-dependencies").values(),
        project.get("dependencies"),
    )
    yield from _parse_all(line for lines in lists for line in strings_in(lines))
    poetry = table_at(tool, "poetry")
    tables = (
        *(table_at(group, "dependencies") for group in (*table_at(poetry, "group").values(), poetry)),
        table_at(poetry, "dev-dependencies"),
        *(table_at(tool, "pixi", key) for key in ("dependencies", "pypi-dependencies")),
    )
    for entry in (entry for table in tables for entry in entries(table)):
        yield from platform("python", entry.version) if entry.name == "python" else [entry]


def read_requirements(text: str) -> Iterator[Requirement]:
    return _parse_all(text.splitlines())


def read_setup_cfg(text: str) -> Iterator[Requirement]:
    """`configparser` would take the square of the length of a file with many faults."""
    parts = _INI_SECTION.split(_INI_COMMENT.sub("", text))
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    options, extras = (
        {key.lower(): value.strip() for _, key, value in _INI_OPTION.findall(sections.get(name, ""))}
        for name in ("options", "options.extras_require")
    )
    yield from platform("python", options.get("python_requires", ""))
    lists = (options.get("install_requires", ""), options.get("tests_require", ""), *extras.values())
    yield from read_requirements("\n".join(lists))


def read_setup_py(text: str) -> Iterator[Requirement]:
    """Only what is written out in lists: the file is never run."""
    for version in _SETUP_PYTHON.findall(text):
        yield from platform("python", version)
    for body in _SETUP_LIST.findall(text):
        yield from _parse_all(string for _, string, colon in _SETUP_STRING.findall(body) if not colon)


def read_pipfile(text: str) -> Iterator[Requirement]:
    data = read_toml(text)
    yield from pin("python", text_at(data, "requires", "python_version"))
    for section in ("dev-packages", "packages"):
        yield from entries(table_at(data, section))


def _parse_all(lines: Iterable[str]) -> Iterator[Requirement]:
    return filter(None, (_parse(line.strip()[:_MAX_LINE]) for line in lines if line.lstrip()[:1].isalnum()))


@lru_cache(maxsize=4096)
def _parse(line: str) -> Requirement | None:
    from packaging import requirements  # Slow to import.

    try:
        parsed = requirements.Requirement(_TRAILER.split(line, maxsplit=1)[0])
    except requirements.InvalidRequirement:
        return None
    return Requirement(parsed.name, ",".join(sorted(map(str, parsed.specifier), reverse=True)))
