"""Holding a version against the manifests: whether they agree, and when they stopped."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.packages.index import DeclaredRequirement, manifest_index
from memory_atlas.claims.versions.mentions import VersionMention
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change
from memory_atlas.repo.manifests import Ecosystem, RequirementRole, governed_folder, read_manifest
from memory_atlas.repo.manifests.locks import LOCK_FORMATS, locked_versions
from memory_atlas.repo.manifests.ranges import Version, format_version
from memory_atlas.repo.paths import folders_above, is_within, name_of

_MAX_SOURCES = 4


class Source(NamedTuple):
    """A manifest or lock file that gives a package's version."""

    path: str
    declaration: DeclaredRequirement
    written: str
    versions: tuple[Version, ...]
    """The exact versions that it gives, or the lowest that it allows."""


class Comparison(NamedTuple):
    """The files that agree with a version, or else those that contradict it."""

    agrees: bool
    sources: list[Source]
    is_allowed: bool = False
    """Whether the project allows that version, though its developers use another."""


class VersionLookup:
    """Compares versions with the manifests of one scan."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._index = manifest_index(code.snapshot)
        self._lock_text = cache(lambda path: code.snapshot.text(path) or "")
        self._in_lock = cache(self._find_in_lock)
        self._in_blob = cache(self._read_blob)

    def compare(self, note: Note, mention: VersionMention) -> Comparison | None:
        """None where nothing gives a version."""
        declared, home = self._index.declared_for(note), self._index.home_of(note)
        named = declared.by_key.get(mention.key, [])
        sources = _nearest([_source(item) for item in named if item.requirement.ranges], home)
        if mention.is_minimum:
            return _compare_minimum(sources, min(mention.versions), home)
        relatives = [_source(item) for item in declared.by_family.get(mention.key, [])]
        stating = [item for item in (*sources, *relatives) if _states(item.versions, mention)]
        # A Gemfile's `~> 8.0` is seldom raised: its lock file says what runs.
        if stating and stating[0].declaration.ecosystem is not Ecosystem.BUNDLER:
            return Comparison(True, stating)
        sources = _without_inner_platforms(sources, home)
        allowing = [item for item in sources if any(_allows(item, version) for version in mention.versions)]
        if sources and not allowing:
            return Comparison(False, sources)
        pins = [item for item in sources if item.declaration.requirement.role is RequirementRole.PIN]
        if pins and not any(item in allowing for item in pins):
            return Comparison(False, pins, is_allowed=True)
        if locked := list(filter(None, map(self._in_lock, named[:_MAX_SOURCES]))):
            agreeing = [item for item in locked if _states(item.versions, mention)]
            return Comparison(bool(agreeing), agreeing or locked)
        return Comparison(True, allowing) if allowing else None

    def last_agreement(self, sources: list[Source], mention: VersionMention) -> Change | None:
        """The newest change that took a file away from the note's version."""
        changes = filter(None, (self._departure(source, mention) for source in sources[:_MAX_SOURCES]))
        return min(changes, key=lambda change: change.commit.age, default=None)

    def _departure(self, source: Source, mention: VersionMention) -> Change | None:
        """A manifest may have thousands of versions, and mostly moves one way, so this bisects."""

        def before(change: Change) -> tuple[Version, ...]:
            return self._in_blob(source.path, source.declaration, mention.key, change.old_blob)

        def is_past(change: Change) -> bool:
            versions = before(change)
            is_same_side = versions and (min(versions) > wanted) == (min(source.versions) > wanted)
            return not is_same_side or _states(versions, mention)

        wanted, changes = mention.versions[0], list(self._code.history.changes_to(source.path))
        place = bisect_left(changes, True, key=is_past)
        return changes[place] if place < len(changes) and _states(before(changes[place]), mention) else None

    def _read_blob(
        self, path: str, declaration: DeclaredRequirement, key: str, blob: str
    ) -> tuple[Version, ...]:
        text, ecosystem = self._code.text_history.text(blob), declaration.ecosystem
        if path != declaration.path:
            return tuple(locked_versions(ecosystem, name_of(path), text, declaration.requirement.name))
        then = (DeclaredRequirement(path, ecosystem, item) for item in read_manifest(path, text).requirements)
        return tuple(version for item in then if key in item.keys for version in _source(item).versions)

    def _find_in_lock(self, declaration: DeclaredRequirement) -> Source | None:
        ecosystem, requirement = declaration.ecosystem, declaration.requirement
        for folder in (
            folders_above(declaration.path) if requirement.role is RequirementRole.DEPENDENCY else ()
        ):
            for name in LOCK_FORMATS.get(ecosystem, ()):
                path = f"{folder}/{name}".lstrip("/")
                if versions := locked_versions(ecosystem, name, self._lock_text(path), requirement.name):
                    return Source(
                        path, declaration, ", ".join(map(format_version, versions)), tuple(versions)
                    )
        return None


def _source(declaration: DeclaredRequirement) -> Source:
    requirement = declaration.requirement
    return Source(
        declaration.path, declaration, requirement.version, tuple(r.low for r in requirement.ranges)
    )


def _nearest(sources: list[Source], home: str) -> list[Source]:
    """A package's own entries hide those above it, but a pinned tool applies to all below."""
    own = [item for item in sources if is_within(governed_folder(item.path), home)]
    outer = [item for item in reversed(sources) if item not in own]
    return own + [
        item for item in outer if not own or item.declaration.requirement.role is RequirementRole.PIN
    ]


def _compare_minimum(sources: list[Source], minimum: Version, home: str) -> Comparison | None:
    """A minimum is wrong only where the project cannot run on it, or does not reach it."""
    sources = _without_inner_platforms(sources, home)
    demands = [item for item in sources if _is_platform(item)]
    if demands and all(min(item.versions) > minimum and not _allows(item, minimum) for item in demands):
        return Comparison(False, demands)
    is_reached = any(_allows(item, minimum) or max(item.versions) > minimum for item in sources)
    return Comparison(is_reached, demands or sources) if sources else None


def _without_inner_platforms(sources: list[Source], home: str) -> list[Source]:
    """Where a package sets its own platform, it does not matter that one inside it asks for less."""
    own = [item for item in sources if is_within(home, governed_folder(item.path))]
    return own if any(map(_is_platform, own)) else sources


def _is_platform(source: Source) -> bool:
    return source.declaration.requirement.role is RequirementRole.PLATFORM


def _allows(source: Source, version: Version) -> bool:
    return any(item.allows(version) for item in source.declaration.requirement.ranges)


def _states(versions: tuple[Version, ...], mention: VersionMention) -> bool:
    """Whether one of some versions is the note's, at the note's precision."""
    return any(
        (*given, 0, 0, 0)[: len(wanted)] == wanted for given in versions for wanted in mention.versions
    )
