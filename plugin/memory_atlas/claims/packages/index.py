"""The manifests that govern each note, and what they declare under each name."""

import re
from collections import defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from memory_atlas.claims.note_scope import area_of
from memory_atlas.claims.packages.names import PLATFORMS, family_of, key_of, keys_of
from memory_atlas.core.memo import once_for_each
from memory_atlas.notes.records import Note
from memory_atlas.repo.manifests import (
    Ecosystem,
    Manifest,
    Requirement,
    RequirementRole,
    governed_folder,
    manifests_in,
    read_manifest,
)
from memory_atlas.repo.paths import folders_above, is_within
from memory_atlas.repo.roles import foreign_role, is_example_folder
from memory_atlas.repo.snapshot import Snapshot

_OWN_NAME = re.compile(r"""^(?:[ \t]{0,4}"?name"? ?[:=] ?["']?|module )([\w@./-]+)""", re.MULTILINE)


class DeclaredRequirement(NamedTuple):
    """A requirement, and the manifest that has it."""

    path: str
    ecosystem: Ecosystem
    requirement: Requirement

    @property
    def keys(self) -> frozenset[str]:
        keys = keys_of(self.ecosystem, self.requirement.name)
        is_tool = self.requirement.role in (RequirementRole.PLATFORM, RequirementRole.PIN)
        return keys if is_tool or keys.isdisjoint(PLATFORMS) else keys - PLATFORMS


class DeclaredPackages:
    """What some manifests declare, by the key of each name."""

    def __init__(self, manifests: dict[str, Manifest]) -> None:
        self.ecosystems = {manifest.ecosystem for manifest in manifests.values() if manifest.dependencies}
        """Those in which any dependency is declared."""
        self.unreadable = {each.ecosystem: each.problem for each in manifests.values() if each.problem}
        """The ecosystems in which something may be declared unseen, each with the reason."""
        self.problem = next(iter(self.unreadable.values()), "")
        self.by_key: dict[str, list[DeclaredRequirement]] = defaultdict(list)
        self.by_family: dict[str, list[DeclaredRequirement]] = defaultdict(list)
        for path, manifest in manifests.items():
            for requirement in manifest.requirements:
                declaration = DeclaredRequirement(path, manifest.ecosystem, requirement)
                self.by_family[family_of(requirement.name)].append(declaration)
                for key in declaration.keys:
                    self.by_key[key].append(declaration)
        # "Acme AI" is `@acme/ai` where that is declared, and not an adapter such as `@other/acme-ai`.
        for key, found in self.by_key.items():
            found[:] = [item for item in found if key_of(item.requirement.name) == f"@{key}"] or found


class ManifestIndex:
    """The manifests of one snapshot, each read on first use. Get it from `manifest_index`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._read = cache(lambda path: read_manifest(path, snapshot.text(path) or ""))
        self._declared = cache(lambda paths: DeclaredPackages({path: self._read(path) for path in paths}))
        self._governing = cache(lambda home: tuple(path for path in self.paths if governs(path, home)))

    @cached_property
    def paths(self) -> list[str]:
        """Every manifest, those nearest to the root first."""
        return sorted(manifests_in(self._snapshot.paths), key=depth_of)

    def home_of(self, note: Note) -> str:
        """The folder of the package that a note belongs to."""
        area = area_of(note)
        return next((folder for folder in (area, *folders_above(area)) if folder in self._packages), "")

    def declared_for(self, note: Note) -> DeclaredPackages:
        """What the manifests that govern a note declare."""
        return self.declared_under(self.home_of(note))

    def declared_under(self, home: str) -> DeclaredPackages:
        """What the manifests above and within a package's folder declare."""
        return self._declared(self._governing(home))

    @cached_property
    def own_packages(self) -> set[str]:
        """The names of the packages that this repository makes."""
        found = (_OWN_NAME.search(self._snapshot.text(path) or "") for path in self._governing(""))
        return {match[1] for match in found if match}

    @cached_property
    def _packages(self) -> set[str]:
        return {governed_folder(path) for path in self.paths}


def depth_of(manifest: str) -> int:
    """How far below the root a manifest's package lies."""
    return sum(1 for _ in folders_above(governed_folder(manifest)))


def governs(manifest: str, home: str) -> bool:
    """Whether a manifest lies above a package or within it, other than in its examples and fixtures."""
    folder = governed_folder(manifest)
    if is_within(home, folder):
        return True
    inner = folder.removeprefix(home).lstrip("/")
    return is_within(folder, home) and not foreign_role(inner) and not is_example_folder(inner)


manifest_index = once_for_each(ManifestIndex)
"""The one index of a snapshot, which the kinds of claim share."""
