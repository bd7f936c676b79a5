"""Building the hook's index: the packet for each place and glob that any note is tied to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from memory_atlas.agents.loading import AGENTS
from memory_atlas.answers.budget import fit
from memory_atlas.answers.hook.index import StoredIndex, StoredNote
from memory_atlas.answers.matches import Match, matches_for, nearest_first
from memory_atlas.answers.records import Context, ContextNote
from memory_atlas.answers.selection import Selector
from memory_atlas.answers.text import note_text
from memory_atlas.atlas.scan import scan
from memory_atlas.graph.model import ABOUT, Edge, EdgeType, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import inside
from memory_atlas.text.terminal import one_line

_NOTE_TOKENS = 1_500
_MOST_BYTES = 6_500
_ANY_NAME = "_"
_WILDCARDS = re.compile(r"\*\*/|[*?]+")


def build_index(root: Path, agent: str, cwd: str, memory: Path | None) -> StoredIndex:
    """Scan the repository, and select for an agent that started in `cwd`."""
    atlas = scan(root, memory=memory)
    project, selector = atlas.project, Selector(atlas, AGENTS[agent], cwd)
    numbers: dict[tuple[ContextNote, int], int] = {}

    def select(path: str, glob: str) -> list[int]:
        matches = nearest_first(match for match in matches_for(project, [path]) if match.glob == glob)
        by_id: dict[str, Match] = {match.note.id: match for match in matches}
        entries, _ = selector.select(matches, [path])
        return [numbers.setdefault((entry, by_id[entry.id].relevance), len(numbers)) for entry in entries]

    edges = list(_edges_to_code(project))
    places = {Node("folder", ""), *(edge.target for edge in edges if not edge.glob)}
    by_place = {
        place.key: select(place.key if place.type == "file" else inside(place.key, _ANY_NAME), "")
        for place in sorted(places)
    }
    globs = {edge.evidence["glob"]: edge for edge in edges if edge.glob}
    by_glob = {glob: select(_example(project, edge), glob) for glob, edge in globs.items()}
    found = project.memory
    return StoredIndex(
        notes=[_stored(project.notes[entry.id], entry, relevance) for entry, relevance in numbers],
        by_place=by_place,
        by_glob=by_glob,
        rests_on={entry.id: _rests_on(project, project.notes[entry.id]) for entry, _ in numbers},
        notices=list(map(one_line, atlas.notices)),
        memory=str(found.snapshot.root) if found and found.external else None,
        note_folders=[found.folder] if found and not found.external else [],
    )


def _edges_to_code(project: Project) -> Iterator[Edge]:
    for note in project.notes.values():
        edges = project.graph.edges_from(Node.of(note), *ABOUT, EdgeType.PINNED_TO, EdgeType.REFERENCES)
        yield from (edge for edge in edges if not edge.target.is_note)


def _example(project: Project, edge: Edge) -> str:
    """A path that an edge's glob matches, which tells whether the agent loads the rule by itself."""
    files: Iterable[str] = project.snapshot.paths.under(edge.target.key)
    made_up = _WILDCARDS.sub(lambda match: "" if match[0] == "**/" else _ANY_NAME, edge.evidence["glob"])
    return next(filter(edge.covers, files), made_up)


def _rests_on(project: Project, note: Note) -> list[str]:
    """What a note is pinned to or judged against, the files that bear out its claims, and its own file."""
    watched = (EdgeType.PINNED_TO, EdgeType.JUDGED_AGAINST, EdgeType.RELIES_ON)
    targets = (edge.target for edge in project.graph.edges_from(Node.of(note), *watched))
    return sorted({note.path, *(target.key for target in targets if target.type != "symbol")})


def _stored(note: Note, entry: ContextNote, relevance: int) -> StoredNote:
    fitted = fit(Context(paths=(), notes=(entry,), left_out=(), notices=()), _NOTE_TOKENS).notes
    # Where its faults leave no room, none of its text is given, so no refuted passage lacks its correction.
    text = note_text(fitted[0] if fitted else replace(entry, text="", lines=(), cut_at=entry.line))
    return StoredNote(
        id=entry.id,
        part=repr((entry.lines, bool(entry.text), entry.corrections)),
        is_whole=bool(entry.text) and not entry.lines,
        rank=[relevance, note.traits.context_rank],
        text=text.encode("utf-8", "backslashreplace")[:_MOST_BYTES].decode("utf-8", "ignore"),
    )
