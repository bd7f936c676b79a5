"""Reading JSON that may hold comments and trailing commas, and adding to it without rewriting the rest."""

import json
import re
from collections.abc import Sequence
from typing import Any

from memory_atlas.core.structured import read_json

# Strings are matched only so that nothing inside one is taken for a comment or a comma.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[}}\]])")
_TOKEN = re.compile(r"[^\s,:]")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)


def read(text: str, *, trailing_commas: bool = True) -> Any:
    """The value of a text, which is an empty object where it holds only comments. Raises `ValueError`."""
    plain = _blank(_COMMENT, text)
    if trailing_commas:
        plain = _blank(_TRAILING_COMMA, plain)
    return read_json(plain) if plain.strip() else {}


def insertions(text: str, keys: Sequence[str], value: object) -> list[tuple[int, int, str]]:
    """What to splice into the text of an object so that `keys`, of which the last is new, lead to `value`."""
    uncommented = _blank(_COMMENT, text)
    plain = _blank(_TRAILING_COMMA, uncommented)
    indent = match[1] if (match := _INDENT.search(plain)) else "  "
    if not plain.strip():
        gap = "\n" if text and not text.endswith("\n") else ""
        return [(len(text), len(text), gap + json.dumps(_nest(keys, value), indent=indent) + "\n")]

    depth = 0
    members, close = _members(plain, plain.index("{"))
    while keys[depth] in members:
        members, close = _members(plain, members[keys[depth]])
        depth += 1
    lines = json.dumps(_nest(keys[depth:], value), indent=indent).splitlines()[1:-1]
    added = "".join(f"\n{indent * depth}{line}" for line in lines)
    last_token, last_comment = (len(source[:close].rstrip()) for source in (uncommented, text))
    if "\n" not in text[last_comment:close]:
        added += f"\n{indent * depth}"
    comma = "" if uncommented[last_token - 1] in "{," else ","
    if last_token == last_comment:
        return [(last_token, last_token, comma + added)]
    return [(last_token, last_token, comma), (last_comment, last_comment, added)]


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Turn each match of the pattern's group into spaces, so that every position stays."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text)


def _members(plain: str, start: int) -> tuple[dict[str, int], int]:
    """Where each value of the object at `start` begins, and where the object closes."""
    decoder, members = json.JSONDecoder(), {}
    at = _next_token(plain, start + 1)
    while plain[at] != "}":
        key, at = decoder.raw_decode(plain, at)
        members[key] = _next_token(plain, at)
        at = _next_token(plain, decoder.raw_decode(plain, members[key])[1])
    return members, at


def _next_token(plain: str, start: int) -> int:
    return next(_TOKEN.finditer(plain, start)).start()


def _nest(keys: Sequence[str], value: object) -> object:
    return {keys[0]: _nest(keys[1:], value)} if keys else value
