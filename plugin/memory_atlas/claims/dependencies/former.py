"""The dependencies that the manifests once had.

Manifests change too often to read every version. So a sample of them is searched for words that no manifest has
now, and a version is parsed only when a note uses one of its words.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.claims.packages.index import DeclaredRequirement, depth_of, governs, manifest_index
from memory_atlas.claims.packages.names import keys_of
from memory_atlas.repo.history import Change, History
from memory_atlas.repo.manifests import Ecosystem, RequirementRole, manifests_in, read_manifest
from memory_atlas.repo.manifests.formats import ecosystem_of

_MAX_MANIFESTS = 60
_MAX_VERSIONS = 200
_MAX_ON_BRANCH = 20
_WORD = re.compile(r"@?[A-Za-z][\w./:-]{1,100}")
_VERSION_SUFFIX = re.compile(r":[\d$].*|:$|\.git$")


class PackageRemoval(NamedTuple):
    """The change that took a package out of a manifest."""

    package: str
    change: Change


class FormerDependencies:
    """Looks for packages in the earlier versions of manifests. A branch goes by the sample of its `main` line."""

    def __init__(self, code: Codebase, main: "FormerDependencies | None" = None) -> None:
        self._code, self._main = code, main
        self._packages = cache(self._read)
        self.package = cache(self._find_package)
        """For a key that no manifest holds now, the name that one had. None if none is known to have."""

    def departure(self, key: str) -> PackageRemoval | None:
        """How a package left the last manifest that had it, along this line of history."""
        found = filter(None, (self._departure_from(sample, key) for sample in self._suspects.get(key, ())))
        return min(found, key=lambda item: item.change.commit.age, default=None)

    def _departure_from(self, sample: Change, key: str) -> PackageRemoval | None:
        def had(change: Change) -> bool:
            return key in self._packages(change.path, change.old_blob)

        changes = list(self._code.history.changes_to(sample.path)) if had(sample) else []
        # A merged branch may lack the sampled version, so there only its own latest changes are tried.
        last = next((at for at, change in enumerate(changes) if change.old_blob == sample.old_blob), None)
        if last is None:
            last = next((at for at, change in enumerate(changes[:_MAX_ON_BRANCH]) if had(change)), None)
        if last is None:
            return None
        change = changes[bisect_left(changes, True, hi=last, key=had)]
        return PackageRemoval(self._packages(change.path, change.old_blob)[key], change)

    def _find_package(self, key: str) -> str | None:
        names = (self._packages(item.path, item.old_blob).get(key) for item in self._suspects.get(key, ()))
        return next(filter(None, names), None)

    def _read(self, path: str, blob: str) -> dict[str, str]:
        """The dependencies in one version of a manifest, by each of their keys."""
        manifest = read_manifest(path, self._code.text_history.text(blob))
        direct = (item for item in manifest.requirements if item.role is RequirementRole.DEPENDENCY)
        return {
            key: item.name
            for item in direct
            for key in DeclaredRequirement(path, manifest.ecosystem, item).keys
        }

    @cached_property
    def _suspects(self) -> dict[str, list[Change]]:
        return self._main._suspects if self._main else _find_suspects(self._code)


def _find_suspects(code: Codebase) -> dict[str, list[Change]]:
    """For the key of each word that has left the manifests, the newest sampled change of each that had it."""
    found = defaultdict(list)
    paths = [path for path in manifest_index(code.snapshot).paths if governs(path, "")]
    lines = {line for path in paths for line in (code.snapshot.text(path) or "").splitlines()}
    present = _words(lines)
    gone = [path for path in manifests_in(code.history.gone) if governs(path, "")]
    for path, changes in _samples(code.history, paths + gone):
        seen_lines: set[str] = set()
        seen_words: set[str] = set()
        for change in changes:
            with suppress(MissingVersionError):
                new_lines = set(code.text_history.text(change.old_blob).splitlines()) - lines - seen_lines
                new_words = _words(new_lines) - present - seen_words
                seen_lines |= new_lines
                seen_words |= new_words
                for key in {key for word in new_words for key in keys_of(ecosystem_of(path), word)}:
                    found[key].append(change)
    return dict(found)


def _samples(history: History, paths: list[str]) -> Iterator[tuple[str, list[Change]]]:
    """Some changes of each of the main manifests, newest first, and closer together the newer they are."""
    paths = sorted((path for path in paths if ecosystem_of(path) is not Ecosystem.TOOLS), key=depth_of)
    edits = {
        path: [item for item in history.changes_to(path) if item.old_blob] for path in paths[:_MAX_MANIFESTS]
    }
    weights = {path: len(changes) ** 0.5 / (1 + depth_of(path)) for path, changes in edits.items() if changes}
    total = sum(weights.values())
    for path, weight in weights.items():
        count, changes = max(1, int(_MAX_VERSIONS * weight / total)), edits[path]
        places = {int(len(changes) * (step / count) ** 1.5) for step in range(count)}
        yield path, [changes[place] for place in sorted(places)]


def _words(lines: set[str]) -> set[str]:
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("#", "//")))
    return {_VERSION_SUFFIX.sub("", word) for word in set(_WORD.findall(code))}
