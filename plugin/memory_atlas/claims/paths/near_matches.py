"""What a path that never existed most likely means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from memory_atlas.claims.paths import path_syntax
from memory_atlas.claims.paths.resolver import Resolver, bare
from memory_atlas.repo.paths import PathIndex, extension_of, is_within, name_of, parent_of
from memory_atlas.repo.roles import CODE_EXTENSIONS, MARKDOWN_EXTENSIONS, is_code
from memory_atlas.text.similar import CloseMatches

_TYPO_LIKENESS = 0.88
_SEVERAL_WORDS = re.compile(r"[a-z](?:[-_][a-zA-Z]|[A-Z])")


class NearMatch(NamedTuple):
    """Paths that are nearly what was written, and how they differ."""

    paths: Sequence[str]
    difference: str
    is_case: bool = False
    is_typo: bool = False


class NearMatches:
    """Looks for near matches among the files of one snapshot."""

    def __init__(self, paths: PathIndex) -> None:
        self._paths = paths
        self._children = cache(self._list_children)

    def by_case(self, path: str, resolver: Resolver, *, in_full: bool) -> NearMatch | None:
        """The paths that differ in letter case alone. Unless `in_full`, `path` may be just their ending."""
        tail = "/" + bare(path).casefold()
        found = [
            other for other in self._folded.get(name_of(tail), ()) if f"/{other.casefold()}".endswith(tail)
        ]
        found = [other for other in found if not f"/{other}".endswith("/" + bare(path))]
        if found and in_full:
            places = {place.path.casefold() for place in resolver.places(path)}
            found = [other for other in found if other.casefold() in places]
        return NearMatch(found, "in another letter case", is_case=True) if found else None

    def find(self, path: str, resolver: Resolver, *, is_link: bool, is_run: bool) -> NearMatch | None:
        """`is_run` says that a command runs or checks the path."""
        segments = bare(path).split("/")
        if len(segments) > 2 and (found := resolver.by_ending("/".join([*segments[:-2], *segments[:-3:-1]]))):
            return NearMatch(found, "with two folders the other way round")
        namesakes = self._paths.named(segments[-1])
        namesakes = [other for other in namesakes if is_within(other, resolver.area)] or namesakes
        # A left-out or extra folder tells only where the path starts the same way.
        starts = [match.path for match in resolver.places(segments[0]) if match.path in self._paths.folders]
        # `cmd/server/server` is what is built in `cmd/server`, and no slip for it.
        namesakes = [other for other in namesakes if not bare(path).startswith(f"{other}/")]
        inside = [other for other in namesakes if any(is_within(other, start) for start in starts)]
        if found := _fewest([other for other in inside if _is_subsequence(segments, other.split("/"))]):
            return NearMatch(found, "with a folder that is left out here")
        is_long = len(segments) > 2
        if found := [
            o for o in inside if is_long and _is_subsequence(o.split("/")[1 - len(segments) :], segments)
        ]:
            return NearMatch(found, "with fewer folders")
        # Any repository may hold one `settings.json`. A name of several words is no coincidence.
        is_distinctive = len(namesakes) == 1 and (
            is_run or _SEVERAL_WORDS.search(_stem(segments[-1])) or (inside and is_code(path))
        )
        if path_syntax.has_file_name(path) and namesakes and (is_link or is_distinctive):
            return NearMatch(namesakes, "in another folder")
        return self._sibling(path, resolver)

    def _sibling(self, path: str, resolver: Resolver) -> NearMatch | None:
        folder = resolver.exact(parent_of(path.rstrip("/")) or ".")
        if folder is None:
            return None
        name = name_of(bare(path))
        by_stem, stems = self._children(folder.path)
        if found := [other for other in by_stem.get(_stem(name), ()) if is_convertible(other, name)]:
            return NearMatch(found, "with another ending")
        alike = () if any(map(str.isdigit, name)) else stems.find(_stem(name), cutoff=_TYPO_LIKENESS)
        found = sorted(
            {other for stem in alike for other in by_stem[stem] if extension_of(other) == extension_of(name)}
        )
        return NearMatch(found, "with nearly this name", is_typo=True) if found else None

    def _list_children(self, folder: str) -> tuple[dict[str, list[str]], CloseMatches]:
        """The files and folders directly in a folder by their names' stems, and those stems."""
        prefix = f"{folder}/" if folder else ""
        names = sorted({path[len(prefix) :].partition("/")[0] for path in self._paths.under(folder)})
        by_stem = defaultdict(list)
        for name in names:
            by_stem[_stem(name)].append(prefix + name)
        return by_stem, CloseMatches(map(_stem, names))

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded = defaultdict(list)
        for path in (*self._paths.ordered, *sorted(self._paths.folders)):
            folded[name_of(path).casefold()].append(path)
        return folded


def _stem(name: str) -> str:
    return name[: len(name) - len(extension_of(name))]


def is_convertible(one: str, other: str) -> bool:
    """Whether one file could have been converted to the other, or a module to a package."""
    endings = {extension_of(one), extension_of(other)}
    return any(
        endings <= family for family in (CODE_EXTENSIONS | {""}, MARKDOWN_EXTENSIONS, {".yml", ".yaml"})
    )


def _fewest(paths: list[str]) -> list[str]:
    depth = min((path.count("/") for path in paths), default=0)
    return [path for path in paths if path.count("/") == depth]


def _is_subsequence(some: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(segment in rest for segment in some)
