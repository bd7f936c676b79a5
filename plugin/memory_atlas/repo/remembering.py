"""Git for a series of scans, each of which reads mostly what the one before it read."""

from collections.abc import Callable, Iterable
from pathlib import Path

from memory_atlas.repo.git import Git
from memory_atlas.repo.objects import Result

_MAX_BYTES = 256 * 1024 * 1024


class RememberingGit(Git):
    """Keeps the objects that it has read. An object's id names its content, so none goes out of date."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._used: dict[tuple[str, int | None], bytes] = {}
        self._used_bytes = 0
        self._unused: dict[tuple[str, int | None], bytes] = {}

    def forget_unused(self) -> None:
        """Drop each object that was not read since the last call."""
        self._unused, self._used, self._used_bytes = self._used, {}, 0

    def read_object(self, object_id: str, *, limit: int | None = None) -> bytes | None:
        if (key := (object_id, limit)) in self._used:
            return self._used[key]
        data = self._unused.pop(key) if key in self._unused else super().read_object(object_id, limit=limit)
        if data is not None and self._used_bytes < _MAX_BYTES:
            self._used[key] = data
            self._used_bytes += len(data)
        return data

    def map_objects(self, function: Callable[[bytes], Result], ids: Iterable[str]) -> dict[str, Result]:
        return {key: function(data) for key in ids if (data := self.read_object(key)) is not None}
