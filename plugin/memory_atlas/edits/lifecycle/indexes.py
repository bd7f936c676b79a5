"""The route indexes: the `overview.index.json` beside each overview, from which agents find the notes."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from memory_atlas.edits.plan import Edit, read_for_edit
from memory_atlas.notes.agents_remember.place import NOTES_FOLDER, MemoryFolder
from memory_atlas.repo.paths import folders_above, inside, is_within, name_of, parent_of
from memory_atlas.repo.snapshot import Snapshot

INDEX_FILE = "overview.index.json"

_OVERVIEW = "overview.md"
# The limits are those of the format.
_MAX_TERMS, _MAX_SUMMARY, _MAX_CANDIDATES, _MAX_ANCHORS = 80, 600, 24, 48
_WORD = re.compile(r"[A-Za-z]\w{2,}", re.ASCII)
_SPAN = re.compile(r"`([^`\n]{2,120})`")
_FILE_NAME = re.compile(r"(?<![\w./-])(?:[\w.-]{1,200}/){0,20}[\w-]{1,200}\.[\w+-]{1,12}(?![\w.-])", re.ASCII)
_SUMMARY = re.compile(
    r"^## Hot Path Summary[ \t]*$(.*?)(?=^## |\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL
)


def plan_indexes(place: MemoryFolder, code: Snapshot, repository: str) -> list[Edit]:
    """The edits that bring every index up to date, and delete those whose overview is gone."""
    memory, prefix = place.snapshot, f"{NOTES_FOLDER}/"
    files = [path.removeprefix(prefix) for path in place.files if path.startswith(prefix)]
    routes = {parent_of(path) for path in files if name_of(path) == _OVERVIEW}
    sources = {path for path in code.entries if place.external or not is_within(path, place.folder)}
    counts = Counter(folder for path in sources for folder in {"", *folders_above(path)} & routes)
    notes = (
        path for path in files if path.endswith(".md") and name_of(path) not in (_OVERVIEW, "entities.md")
    )
    covered = _by_nearest_route(
        sorted(sources.intersection(path.removesuffix(".md") for path in notes)), routes
    )
    children = _by_nearest_route(sorted(routes - {""}, key=lambda route: (route.count("/"), route)), routes)
    wanted: dict[str, str | None] = {path: None for path in files if name_of(path) == INDEX_FILE}
    for route in routes:
        overview = place.text(prefix + inside(route, _OVERVIEW)) or ""
        index = _index(repository, route, overview, covered[route], children[route], counts[route])
        wanted[inside(route, INDEX_FILE)] = json.dumps(index, indent=2) + "\n"
    located = {place.locate(prefix + path): text for path, text in sorted(wanted.items())}
    return [
        Edit(memory.root, path, read_for_edit(memory.root, path), None if text is None else text.encode())
        for path, text in located.items()
        if memory.text(path) != text and not memory.is_ignored(path)
    ]


def _by_nearest_route(paths: Iterable[str], routes: set[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path in paths:
        groups[max(routes.intersection(folders_above(path)), key=len, default="")].append(path)
    return groups


def _place_of(route: str) -> dict[str, str]:
    return {"route": route, "overview": inside(route, _OVERVIEW), "index": inside(route, INDEX_FILE)}


def _index(
    repository: str, route: str, overview: str, covered: list[str], children: list[str], in_scope: int
) -> dict[str, object]:
    words = _WORD.findall(" ".join([route, *children, *covered]).lower())
    terms = {term for word in words for term in (word, *word.split("_")) if len(term) > 2}
    summary = _summary(overview)
    candidates = [route, *children, *(hint for path in covered for hint in (parent_of(path), path))]
    anchors = [hint for path in covered for hint in (name_of(path), PurePosixPath(path).stem)]
    anchors += [*map(name_of, children), *_names_in(summary), *_names_in(overview)]
    return {
        "schemaVersion": 1,
        "kind": "agents-remember-route-index",
        "repository": repository,
        **_place_of(route),
        "sourceScope": [inside(route, "**")],
        "childRoutes": [_place_of(child) for child in children],
        "coveredFiles": covered,
        "coverageCounts": {
            "sourceFilesInScope": in_scope,
            "fileSidecars": len(covered),
            "childRoutes": len(children),
        },
        "routingTerms": sorted(terms)[:_MAX_TERMS],
        "hotPath": {
            "summary": summary,
            "candidateHints": _distinct(candidates)[:_MAX_CANDIDATES],
            "anchorHints": _distinct(anchors)[:_MAX_ANCHORS],
        },
        "fallback": {
            "governingOverview": inside(route, _OVERVIEW),
            "sidecarAbsence": "inferFromCoveredFiles",
        },
    }


def _summary(overview: str) -> str:
    lines = section[1].split("\n") if (section := _SUMMARY.search(overview)) else []
    text = " ".join(word for line in lines if not line.lstrip().startswith("<!--") for word in line.split())
    return text if len(text) <= _MAX_SUMMARY else f"{text[: _MAX_SUMMARY - 3].rstrip()}..."


def _names_in(text: str) -> Iterator[str]:
    """What an agent could search the code for: code spans, file names, and words spelled like identifiers."""
    yield from (span for span in _SPAN.findall(text) if not span.startswith("<"))
    yield from _FILE_NAME.findall(text)
    yield from (word for word in _WORD.findall(text) if not (word.isalpha() and word[1:].islower()))


def _distinct(hints: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for hint in filter(None, (hint.strip(" .,;:()[]{}\"'") for hint in hints)):
        first.setdefault(hint.lower(), hint)
    return list(first.values())
