"""Data in small files, of which a page loads only those that it needs. `base.js` reads them.

They are scripts and not JSON because a site opened from disk may run a file but not fetch one.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

_Key = TypeVar("_Key", str, int)
_SHARD_SIZE = 60_000  # Characters.
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def as_json(data: object) -> str:
    """Compact JSON, all of it ASCII."""
    return _ENCODER.encode(data)


def as_script(text: str) -> str:
    """The script that hands some JSON to `loadData`."""
    return f"document.currentScript.data = {text};\n"


def script_order(key: str) -> bytes:
    """A sort key that orders strings as JavaScript does."""
    return key.encode("utf-16-be", "surrogatepass")


class ShardedTable(Generic[_Key]):
    """Rows in the order of their keys, cut into files. A reader finds a key's file in `first_keys`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.first_keys: list[_Key] = []

    def files(self, rows: Iterable[tuple[_Key, object]]) -> Iterator[tuple[str, str]]:
        """The name and text of each file. The rows must be sorted, and no two may share a key."""
        waiting: list[str] = []
        size = 0
        for row in rows:
            text = as_json(row)
            if waiting and size + len(text) > _SHARD_SIZE:
                yield self._file(waiting)
                waiting, size = [], 0
            if not waiting:
                self.first_keys.append(row[0])
            waiting.append(text)
            size += len(text)
        if waiting:
            yield self._file(waiting)

    def _file(self, rows: list[str]) -> tuple[str, str]:
        return f"{self.name}-{len(self.first_keys) - 1}.js", as_script(f"[{','.join(rows)}]")
