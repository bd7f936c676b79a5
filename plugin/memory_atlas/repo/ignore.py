"""The repository's `.gitignore` files, read from the snapshot.

`git check-ignore` would add each user's own excludes and look at the disk, so one commit would give
different findings on different machines. Libraries turn a pattern into one regular expression, which a
line of thirty characters can keep busy for hours.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.globs import MAX_LENGTH, Glob, GlobError, GlobList
from memory_atlas.repo.paths import folders_above, inside, name_of

MAX_FOLDERS = 50
"""Folders below this depth are left out of a path, because matching takes the square of its depth."""

# A line without the spaces at its end, unless a backslash keeps one.
_PATTERN = re.compile(r"(?P<negation>!?+)(?P<glob>(?: *+(?:\\.|[^\\ ]))++) *+")


class _Options(NamedTuple):
    is_negated: bool
    is_for_folders: bool
    is_anchored: bool
    """Whether it matches a path from the folder of its `.gitignore`. Otherwise it matches a name at any depth."""


class IgnoreRules:
    """Tells whether git would ignore a path that need not exist."""

    def __init__(self, read: Callable[[str], str | None]) -> None:
        self._read = read
        self._patterns = cache(self._patterns_in)
        self._matches = lru_cache(maxsize=4096)(self._match)

    def ignores(self, path: str) -> bool:
        """Whether a path is ignored, as a file or as a folder."""
        path = path.rstrip("/")
        if not path:
            return False
        if path.count("/") > MAX_FOLDERS:
            path = "/".join([*path.split("/")[:MAX_FOLDERS], name_of(path)])
        # A pattern such as `out/*` leaves the folder itself alone, yet git will never hold it.
        content = f"{path}/_"
        return (
            any(self._matches(folder, is_folder=True) for folder in folders_above(content) if folder)
            or self._matches(path, is_folder=False)
            or self._matches(content, is_folder=False)
        )

    def _match(self, path: str, *, is_folder: bool) -> bool:
        """Whether the last pattern that matches, in the nearest file that has one, ignores the path itself."""
        name = name_of(path)
        for folder in folders_above(path):
            relative = path[len(folder) :].lstrip("/")
            candidates = self._patterns(folder).candidates(relative)
            for glob, (is_negated, is_for_folders, is_anchored) in candidates:
                if (is_folder or not is_for_folders) and glob.matches(relative if is_anchored else name):
                    return not is_negated
        return False

    def _patterns_in(self, folder: str) -> GlobList[_Options]:
        file = inside(folder, ".gitignore")
        try:
            return GlobList(_parse(self._read(file) or ""))
        except GlobError as error:
            raise AtlasError(f"in `{file}`, {error}; use fewer") from None


def _parse(text: str) -> list[tuple[Glob, _Options]]:
    """A file's patterns, last first. Git passes over a malformed one, and so do we."""
    patterns = []
    for line in dict.fromkeys(reversed(text.split("\n"))):
        match = len(line) <= MAX_LENGTH and not line.startswith("#") and _PATTERN.fullmatch(line)
        if not match:
            continue
        written = match["glob"].removesuffix("/")
        if {"", "."}.isdisjoint(written.removeprefix("/").split("/")):
            glob = Glob(re.sub(r"\\(.)", _literal, written.replace("[^", "[!")))
            patterns.append(
                (glob, _Options(bool(match["negation"]), written != match["glob"], "/" in written))
            )
    return patterns


def _literal(escaped: re.Match[str]) -> str:
    return f"[{escaped[1]}]" if escaped[1] in "*?[" else escaped[1]
