"""Answers that took long to work out, kept in the user's cache folder.

A key names all that its answer depends on, and an entry carries its own checksum. So the cache can be
deleted, damaged or shared at any time, and never changes a result.
"""

import contextlib
import hashlib
import os
import tempfile
import time
import zlib
from functools import cache, lru_cache
from pathlib import Path

from memory_atlas.core.version import VERSION

WORTHWHILE_FILES = 300
"""A smaller repository is scanned about as fast with no cache."""
_KEEP_SECONDS = 14 * 86_400
_PRUNE_SECONDS = 60
_MAX_BYTES = 512 * 1024 * 1024


def is_worthwhile(files: int) -> bool:
    """Whether to keep the answers about this many files. If not, there is no need to prepare keys or entries."""
    return files >= WORTHWHILE_FILES and _is_on()


def _is_on() -> bool:
    return os.environ.get("MEMORY_ATLAS_CACHE") != "off"


def load(*key: str) -> bytes | None:
    """The stored bytes, or None if the entry is absent or damaged."""
    file = _file(key)
    try:
        data = file.read_bytes() if file else b""
    except OSError:
        return None
    return data[4:] if file and data[:4] == _checksum(file, data[4:]) else None


def store(*key: str, data: bytes) -> None:
    """Keep an answer if that is possible. A cache that cannot be written is no error."""
    if (file := _file(key)) is None:
        return
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, suffix=".entry", delete=False) as draft:
            draft.write(_checksum(file, data) + data)
        Path(draft.name).replace(file)
        _prune(file.parent, int(time.time()) // _PRUNE_SECONDS)


def _file(key: tuple[str, ...]) -> Path | None:
    if not _is_on():
        return None
    if not (folder := os.environ.get("MEMORY_ATLAS_CACHE")):
        from platformdirs import user_cache_dir  # Slow to import, and small repositories never get here.

        folder = user_cache_dir("memory-atlas", appauthor=False)
    name = hashlib.sha256("\0".join((_release(), *key)).encode("utf-8", "surrogateescape")).hexdigest()
    return Path(folder, f"{name}.entry")


@cache
def _release() -> str:
    """The version, and a digest of the code: copies installed from git share one version across commits."""
    digest = hashlib.sha256()
    for module in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(module.read_bytes())
    return f"{VERSION}+{digest.hexdigest()}"


def _checksum(file: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(file.name.encode())).to_bytes(4)


@lru_cache(maxsize=1)
def _prune(folder: Path, _period: int) -> None:
    """Remove old entries. Listing them is slow, so a process does it once in each period."""
    entries = sorted(
        ((file.stat(), file) for file in folder.glob("*.entry")), key=lambda pair: -pair[0].st_mtime
    )
    size = 0
    for status, file in entries:
        size += status.st_size
        if size > _MAX_BYTES or status.st_mtime < time.time() - _KEEP_SECONDS:
            file.unlink()
