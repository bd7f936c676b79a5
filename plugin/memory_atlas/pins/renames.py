"""Detecting and describing renames among a pin's changed files."""

from collections.abc import Iterable, Mapping
from itertools import islice

from memory_atlas.core.vocabulary import counted
from memory_atlas.pins.records import listed
from memory_atlas.repo.moves import Moves
from memory_atlas.repo.paths import PathIndex

_MAX_FOLLOWED = 20


def renames_among(paths: Iterable[str], moves: Moves) -> dict[str, str]:
    """Old path to new path, for the first `_MAX_FOLLOWED` paths that no longer exist."""
    gone = (path for path in sorted(paths) if path not in moves.history.snapshot.paths)
    return {path: moved for path in islice(gone, _MAX_FOLLOWED) if (moved := moves.destination(path))}


def what_happened(paths: Iterable[str], moved: Mapping[str, str], verb: str = "changed") -> str:
    """Such as "`a` moved to `b`, and `c` changed". The verb is for the paths that did not move."""
    clauses = [f"`{old}` moved to `{new}`" for old, new in islice(moved.items(), 1)]
    if len(moved) > 1:
        clauses[0] += f", {counted(len(moved) - 1, 'more file')} moved"
    if others := set(paths) - moved.keys() - set(moved.values()):
        clauses.append(f"{listed(others)} {verb}")
    return ", and ".join(clauses)


def what_is_uncommitted(paths: Iterable[str], present: PathIndex) -> str:
    """A sentence on some files with uncommitted changes, of which those that are not `present` were deleted."""
    changed = set(paths)
    deleted = {path for path in changed if path not in present}
    sentences = [f"There are uncommitted edits to {listed(changed - deleted)}."] if changed - deleted else []
    if deleted:
        sentences.append(f"The deletion of {listed(deleted)} is not committed.")
    return " ".join(sentences)
