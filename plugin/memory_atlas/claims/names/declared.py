"""Whether one version of a file uses or declares a name. A look at the bytes comes first, to spare the parser."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from memory_atlas.claims.names.mentions import is_key
from memory_atlas.repo.paths import extension_of, name_of, parent_of
from memory_atlas.repo.roles import MANIFESTS, is_code, is_test_folder, words
from memory_atlas.repo.source import parse

_CONFIGURATION = words(".yml .yaml .toml .ini .cfg .properties")
_SCHEMAS = words(".prisma .graphql .gql")
_REACH = 200
_MAX_LOOKS = 10
_WORD_BYTE = re.compile(rb"\w")
_KEY_BYTE = re.compile(rb"[\w-]")
_PERHAPS_COMMENT = re.compile(rb"//|/\*|#|-- |^\s*\*|`$|\"\"\"")
_KEYWORD = re.compile(
    rb"(?:\b(?:class|interface|struct|enum|trait|protocol|record|object|module|model|type|typealias|def|defp|fn|fun"
    rb"|function|func(?: \([^()]*\))?|(?:export|pub) (?:const|static))|^(?:const|var|let|val)) (?:\w+\.)?$"
)
_ONLY_A_USE = re.compile(
    rb"^\s*(?:import|from|use|return|await|assert|if|#|//) |[a-z)]\.$|(?:= |await |[(\[`])$"
)
_KEY_START = re.compile(rb"(?:\s*|export )[\"']?")
_KEY_END = re.compile(rb"[\"']?\s*[:=]")
_STRING_START = re.compile(rb"[\"'](?:\w{1,40}\.){0,3}$")
_STRING_END = re.compile(rb"[\"']|,omitempty")
_TABLE_OR_VARIABLE = re.compile(rb"(?:(?i:create table(?: if not exists)?) |\benv\.)$")
_BORROWED = re.compile(r"\b(?:require|import)\(|\boverride\b|@Override")


def plainly_uses(data: bytes, name: str) -> bool:
    """Whether a name stands where nothing before it on its line could open a comment."""
    return any(not _PERHAPS_COMMENT.search(before) for before, _ in _occurrences(data, name))


def uses(path: str, data: bytes, name: str) -> bool:
    """Whether a file has a name outside its comments."""
    return plainly_uses(data, name) or (any(_occurrences(data, name)) and parse(path, data).has_word(name))


def seems_to_declare(data: bytes, name: str) -> bool:
    """Whether a name follows a keyword such as `class`. This misses the declarations that have none."""
    return any(
        before.endswith((b" ", b".")) and _KEYWORD.search(before) and not _PERHAPS_COMMENT.search(before)
        for before, _ in islice(_occurrences(data, name), _MAX_LOOKS)
    )


def spells_out(data: bytes, name: str) -> bool:
    """Whether code has a name as a string or a table's name, as it has its own events, tools and settings."""
    return any(
        (_STRING_START.search(before) and _STRING_END.match(after) and not _PERHAPS_COMMENT.search(before))
        or _TABLE_OR_VARIABLE.search(before)
        for before, after in _occurrences(data, name)
    )


@lru_cache(maxsize=65_536)
def may_declare(path: str) -> bool:
    """Whether a file is the team's own code, schema or configuration. What manifests name are dependencies."""
    return is_code(path) or extension_of(path) in _SCHEMAS or is_configuration(path)


def declares(path: str, data: bytes, name: str) -> bool:
    """Whether a file declares a name as its own, or has it as a key of configuration."""
    if is_configuration(path):
        return any(
            _KEY_START.fullmatch(before) and _KEY_END.match(after)
            for before, after in _occurrences(data, name)
        )
    if is_key(name) or not may_declare(path):
        return False
    if all(
        _ONLY_A_USE.search(before) and not _KEYWORD.search(before) for before, _ in _occurrences(data, name)
    ):
        return False
    source = parse(path, data)
    if not source.is_parsed:
        return seems_to_declare(data, name) or extension_of(path) in _SCHEMAS | {".sql", ".proto"}
    lines = source.text.split("\n")
    return any(not _BORROWED.search(lines[item.first_line - 1]) for item in source.find(name))


@lru_cache(maxsize=65_536)
def is_configuration(path: str) -> bool:
    """Whether a file is a list of keys that the team chose. Among tests, such files are mostly recorded responses."""
    name = name_of(path)
    if is_test_folder(parent_of(path)):
        return False
    return name.startswith(".env") or (
        extension_of(path) in _CONFIGURATION and name not in MANIFESTS and "lock" not in name
    )


def _occurrences(data: bytes, name: str) -> Iterator[tuple[bytes, bytes]]:
    """What stands before and after each use of a whole name, on its line."""
    word, joins = name.encode(), _KEY_BYTE if is_key(name) else _WORD_BYTE
    at = data.find(word)
    while at >= 0:
        end = at + len(word)
        if not joins.match(data, end) and not (at and joins.match(data, at - 1)):
            yield (
                data[max(0, at - _REACH) : at].rpartition(b"\n")[2],
                data[end : end + _REACH].partition(b"\n")[0],
            )
        at = data.find(word, end)
