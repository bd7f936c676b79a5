"""Finding the notes that bear on some paths, and how closely each does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from memory_atlas.core.vocabulary import Kind
from memory_atlas.graph.model import ABOUT, Edge, EdgeType, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import folders_above, parent_of


class Relevance(IntEnum):
    """How a note bears on a path, from the closest way to the loosest."""

    SCOPE = auto()
    INSIDE = auto()
    PINNED = auto()
    NAMED = auto()
    TASK = auto()
    EVERYWHERE = auto()
    CITED = auto()
    MENTION = auto()


@dataclass(frozen=True, slots=True)
class Match:
    """One reason to put a note in the packet."""

    note: Note
    why: str
    relevance: Relevance
    distance: int
    """How many folders lie between the path and what the note is about."""
    glob: str = ""
    """The glob through which it applies, if it does not apply to a whole file or folder."""

    @property
    def rank(self) -> tuple[int, int, int, str]:
        return self.relevance, self.distance, self.note.traits.context_rank, self.note.id


def nearest_first(matches: Iterable[Match]) -> list[Match]:
    """The closest match of each note."""
    nearest: dict[str, Match] = {}
    for match in sorted(matches, key=lambda match: match.rank):
        nearest.setdefault(match.note.id, match)
    return list(nearest.values())


def matches_for(project: Project, paths: Sequence[str]) -> Iterator[Match]:
    """Every match for one of the paths, and for what the matching notes link to."""
    # To edit a symlink's content is to edit its target.
    places = dict.fromkeys(place for path in paths for place in (path, project.snapshot.follow(path) or path))
    waiting = [
        match for place in places for find in (_over, _inside, _naming) for match in find(project, place)
    ]
    followed: set[tuple[str, Relevance, int, str]] = set()
    for match in waiting:  # Grows as it is read.
        if (key := (match.note.id, match.relevance, match.distance, match.glob)) not in followed:
            followed.add(key)
            waiting.extend(replace(linked, glob=match.glob) for linked in _linked(project, match))
            yield match


def places_near(project: Project, path: str) -> Iterator[str]:
    """A path and the folders above it, short of one that holds most of the code, and so says nothing of it."""
    yield path
    for folder in folders_above(path):
        if not folder or len(project.sources.under(folder)) * 2 > len(project.sources.files):
            return
        yield folder


def _over(project: Project, path: str) -> Iterator[Match]:
    """The notes whose scope or pin holds the path."""
    places = (path, *folders_above(path))
    for edge in project.graph.edges_over(path):
        note, distance = project.notes[edge.source.key], places.index(edge.target.key)
        if edge.type is EdgeType.PINNED_TO and edge.target.key:
            yield Match(note, _about(edge), Relevance.PINNED, distance)
        elif not edge.covers(path):
            yield Match(note, _about(edge), Relevance.INSIDE, 0)
        else:
            relevance = Relevance.SCOPE if edge.target.key or edge.glob or not path else Relevance.EVERYWHERE
            yield Match(note, _about(edge), relevance, distance, edge.evidence.get("glob", ""))


def _inside(project: Project, folder: str) -> Iterator[Match]:
    """For a folder, the notes about its parts. File notes are taken only from the folder itself."""
    for node in project.graph.nodes_within(folder) if folder in project.snapshot.paths.folders else ():
        depth = node.key.count("/")
        for edge in project.graph.edges_to(node, *ABOUT, EdgeType.PINNED_TO, EdgeType.REFERENCES):
            note = project.notes[edge.source.key]
            if edge.type is EdgeType.REFERENCES:
                if note.kind is Kind.DECISION:
                    yield Match(note, f"Names {_name(node)}.", Relevance.NAMED, depth)
            elif note.kind is not Kind.FILE_NOTE or parent_of(node.key) == folder:
                relevance = Relevance.PINNED if edge.type is EdgeType.PINNED_TO else Relevance.INSIDE
                yield Match(note, _about(edge), relevance, depth)


def _naming(project: Project, path: str) -> Iterator[Match]:
    """The decisions that name the path or a folder above it, and the other notes that name the path."""
    for distance, place in enumerate(places_near(project, path)):
        for note in project.graph.citing(place):
            if note.kind is Kind.DECISION:
                yield Match(note, f"Names {_name(project.node_at(place))}.", Relevance.NAMED, distance)
            elif not distance and not note.alias_of:
                yield Match(note, f"Only mentions {place or '.'}.", Relevance.MENTION, 0)


def _linked(project: Project, match: Match) -> Iterator[Match]:
    """What a note imports, the decisions that it cites, and the decisions that replace or amend it."""
    note, node = match.note, Node.of(match.note)
    if match.relevance is Relevance.MENTION:
        return
    if note.kind is Kind.DECISION:
        for successor in project.graph.successors(note):
            yield Match(successor, f"Supersedes {note.id}.", match.relevance, match.distance)
        for amendment in project.graph.sources(node, EdgeType.AMENDS):
            yield Match(amendment, f"Amends {note.id}.", match.relevance, match.distance)
        return
    for edge in project.graph.edges_from(node, EdgeType.IMPORTS, EdgeType.REFERENCES):
        other = project.notes.get(edge.target.key) if edge.target.type == "note" else None
        if other and edge.type is EdgeType.IMPORTS:
            yield Match(
                project.resolve_alias(other), f"Imported by {note.id}.", match.relevance, match.distance
            )
        elif other and other.kind is Kind.DECISION:
            yield Match(project.resolve_alias(other), f"Cited by {note.id}.", Relevance.CITED, match.distance)
        elif other and other.kind is Kind.LINKED:
            yield Match(other, f"Further reading from {note.id}.", Relevance.MENTION, match.distance + 1)


def _about(edge: Edge) -> str:
    verb = "Pinned to" if edge.type is EdgeType.PINNED_TO else "About"
    return f"{verb} {edge.evidence.get('glob') or _name(edge.target)}."


def _name(node: Node) -> str:
    if node.type == "file":
        return node.key
    return f"{node.key}/" if node.key else "the whole repository"
