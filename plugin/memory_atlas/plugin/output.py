"""The folder that a site is built into."""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.utils import write_file

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.lock import locked
from memory_atlas.pins.working import OWN_FOLDER
from memory_atlas.site.records import Download

MARKER = ".memory-atlas-site"
_LOCK = "lock"


def choose_output(root: Path, named: Path | None) -> Path:
    """The folder to build into. Raises `AtlasError` if a build there would delete the user's files."""
    default = root / OWN_FOLDER / "site"
    out = (named or default).resolve()
    if named is None and out != default:
        raise AtlasError(
            f"{default} leads elsewhere through a symlink. Remove it, or name a folder with --out."
        )
    if root.is_relative_to(out):
        raise AtlasError(f"{out} holds the repository, and a build would empty it. Name another with --out.")
    if out.exists() and not out.is_dir():
        raise AtlasError(f"{out} is a file. Name a new or empty folder with --out.")
    if out.is_dir() and not (out / MARKER).is_file() and any(out.iterdir()):
        raise AtlasError(
            f"{out} is not empty and is not a site that this command built, and a build would empty it."
            " Name a new or empty folder with --out."
        )
    return out


def write_downloads(folder: Path | str, downloads: Iterable[Download]) -> None:
    for download in downloads:
        write_file(download.data, f"{folder}/{download.path}")


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """An empty folder to write into, whose content replaces that of `out` only if the block finishes."""
    out.mkdir(parents=True, exist_ok=True)
    prefix = f".{out.name}{MARKER}-"
    # Staged beside `out`, so that moving the site into place only renames.
    with (
        TemporaryDirectory(
            prefix=prefix, dir=out.parent if os.access(out.parent, os.W_OK) else None
        ) as stage,
        locked(Path(stage, _LOCK), out),
    ):
        for other in set(out.parent.glob(f"{glob.escape(prefix)}*")) - {Path(stage)}:
            _remove_leftover(other, out)
        new, old = Path(stage, "new"), Path(stage, "old")
        Path(stage, ".gitignore").write_text("*\n")
        new.mkdir()
        old.mkdir()
        yield new
        (out / MARKER).unlink(missing_ok=True)
        (out / MARKER).write_text("`memory-atlas build` replaces all in this folder but its dot-files.\n")
        # Ignore only `out`: its parent also holds the pins, which must be committed.
        if out.parent.name == OWN_FOLDER and not os.path.lexists(ignore := out / ".gitignore"):
            ignore.write_text("*\n")
        _move_all([*_moves(out, old), *_moves(new, out)])


def _remove_leftover(stage: Path, out: Path) -> None:
    """Delete what a killed build left. Raises `AtlasError` if that build is still running."""
    with locked(stage / _LOCK, out) if (stage / _LOCK).is_file() else nullcontext():
        shutil.rmtree(stage, ignore_errors=True)


def _moves(source: Path, destination: Path) -> list[tuple[Path, Path]]:
    """Move the contents and not the folder, which may be a mount point or a server's working directory."""
    return [(item, destination / item.name) for item in source.iterdir() if not item.name.startswith(".")]


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, destination in moves:
            begun.append((source, destination))
            shutil.move(source, destination)
    except BaseException:
        for source, destination in reversed(begun):
            if not os.path.lexists(source):
                shutil.move(destination, source)
        raise
