"""Telling whether a file has changed without reading it. The hook uses this, so it imports nothing of the engine."""

import os
from pathlib import Path

GONE = "gone"
_CONFIG_VARIABLE = "MEMORY_ATLAS_CONFIG"  # As in `core.config`, which is slow to import.


def file_stamp(file: Path) -> str:
    """A text that changes when the file does."""
    try:
        status = file.lstat()
    except OSError:
        return GONE
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def shared_config_stamp() -> str:
    """The stamp of the file that `--config` names, whose edits git does not report."""
    named = os.environ.get(_CONFIG_VARIABLE)
    return file_stamp(Path(os.path.realpath(named))) if named else ""
