"""The files that the snapshot's `.gitattributes` mark as generated or vendored.

`git check-attr` would add the attributes of the user and of the clone, so one commit would give different
results on different machines.
"""

import re

from memory_atlas.core.errors import AtlasError
from memory_atlas.core.globs import MAX_LENGTH, Budget, BudgetError, Glob, at_any_depth, escape
from memory_atlas.repo.paths import inside, is_within, parent_of
from memory_atlas.repo.snapshot import Snapshot

_PATTERN = re.compile(r'\s*(?:"([^"]*)"|([^\s#!]\S*))')
_SETTING = re.compile(r"([-!]?)linguist-(generated|vendored)(=\S*)?")


def generated_or_vendored(snapshot: Snapshot) -> set[str]:
    """The files with `linguist-generated` or `linguist-vendored`. A later line, or a deeper file, wins."""
    marked: dict[str, set[str]] = {"generated": set(), "vendored": set()}
    files = {path for path in snapshot.entries if f"/{path}".endswith("/.gitattributes")} - snapshot.symlinks
    budget = Budget.for_files(len(snapshot.entries))
    for file in sorted(files, key=len):
        for line in (snapshot.text(file) or "").split("\n"):
            if "linguist-" not in line or not (pattern := _PATTERN.match(line)):
                continue
            try:
                paths = _matching(snapshot, parent_of(file), pattern[1] or pattern[2] or "", budget)
            except BudgetError:
                raise AtlasError(
                    f"the `linguist-` patterns up to `{file}` must be tried on too many files; use fewer"
                ) from None
            for setting in filter(None, map(_SETTING.fullmatch, line[pattern.end() :].split())):
                if setting[1] or setting[3] == "=false":
                    marked[setting[2]].difference_update(paths)
                else:
                    marked[setting[2]].update(paths)
    return marked["generated"] | marked["vendored"]


def _matching(snapshot: Snapshot, folder: str, pattern: str, budget: Budget) -> list[str]:
    # Unlike in `.gitignore`, a pattern that matches a folder says nothing of the files in it.
    if pattern.endswith("/") or len(pattern) > MAX_LENGTH:
        return []
    glob, start = Glob(at_any_depth(pattern)), len(folder) + 1 if folder else 0
    candidates = snapshot.paths.candidates(Glob(inside(escape(folder), glob.pattern)), budget)
    return [path for path in candidates if is_within(path, folder) and glob.matches(path[start:])]
