"""JSON and TOML that someone else wrote, read within limits. Whatever is wrong with one raises `ValueError`."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any

MAX_DEPTH = 50
MAX_LENGTH = 2_000_000
"""Of a manifest or any other TOML, whose parser reads about that much in a few seconds."""

_TOO_DEEP = f"It is nested over {MAX_DEPTH} levels deep"
_LINE_END = re.compile(r"\r\n?")
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"[\n\[{{,](?:{_KEY_PART}){{{MAX_DEPTH}}}")


def read_json(text: str) -> Any:
    return _within_limits(json.loads, text)


def read_toml(text: str) -> dict[str, Any]:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"It is over the limit of {MAX_LENGTH:,} characters")
    text = _LINE_END.sub("\n", text)
    if _DEEP_KEY.search(f"\n{text}"):  # The parser would take the square of its length, in memory too.
        raise ValueError(_TOO_DEEP)
    return dict(_within_limits(tomllib.loads, text))


def _within_limits(load: Callable[[str], Any], text: str) -> Any:
    """A value that is shallow enough to be compared and written out."""
    try:
        level = [value := load(text)]
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    for _ in range(MAX_DEPTH):
        if not (
            level := [item for outer in level for item in _items(outer) if isinstance(item, dict | list)]
        ):
            return value
    raise ValueError(_TOO_DEEP)


def _items(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
