"""The networkx graph of notes, code and agents, and the queries that follow its edges."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from memory_atlas.claims.claim import Claim
from memory_atlas.core.globs import MAX_RULE_GLOBS, Glob
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.decisions.records import Status
from memory_atlas.notes.records import Note, note_id
from memory_atlas.repo.paths import PathIndex, folders_above, parent_of

if TYPE_CHECKING:
    import networkx as nx


class Node(NamedTuple):
    """A note or entity by its id, a file or folder by its path, or a symbol or agent by its name."""

    type: Literal["note", "entity", "file", "folder", "symbol", "agent"]
    key: str

    @classmethod
    def of(cls, note: Note) -> "Node":
        """The node of a note."""
        return cls("entity" if note.kind is Kind.ENTITY else "note", note.id)

    @property
    def is_note(self) -> bool:
        return self.type in ("note", "entity")


class EdgeType(StrEnum):
    """The type of an edge."""

    CONTAINS = "contains"
    GOVERNS = "governs"
    DESCRIBES = "describes"
    REFERENCES = "references"
    IMPORTS = "imports"
    SUPERSEDES = "supersedes"
    AMENDS = "amends"
    DEFINED_BY = "defined_by"
    RELIES_ON = "relies_on"
    PINNED_TO = "pinned_to"
    JUDGED_AGAINST = "judged_against"
    LOADS = "loads"


class Edge(NamedTuple):
    """A typed edge. One that comes from claims, a pin or a reader has a `verdict` in its evidence."""

    source: Node
    target: Node
    type: EdgeType
    evidence: Mapping[str, Any]
    """Published as it is: `docs/exports.md` lists the keys."""
    claims: tuple[Claim, ...] = ()
    """The claims that it stands for, in the order written."""

    @property
    def glob(self) -> Glob | None:
        """The glob that limits it to some of its target's files."""
        return _glob(self.evidence["glob"]) if "glob" in self.evidence else None

    def covers(self, path: str) -> bool:
        """Whether it applies to the whole of a path that lies in its target."""
        return self.glob is None or self.glob.covers(path)


ABOUT = (EdgeType.GOVERNS, EdgeType.DESCRIBES, EdgeType.DEFINED_BY)
"""The edges from a note to the code that it is about."""
_glob = lru_cache(maxsize=MAX_RULE_GLOBS)(Glob)
_LINKS = (EdgeType.REFERENCES, EdgeType.IMPORTS)
_NOT_ADOPTED = (Status.PROPOSED, Status.REJECTED)


class Graph:
    """Notes, entities, files, folders, symbols and agents. A file is a node only where an edge leads to it."""

    def __init__(self, notes: Mapping[str, Note], paths: PathIndex, edges: Iterable[Edge]) -> None:
        import networkx as nx  # Slow to import. A large scan does it while it waits for other processes.

        self.notes = notes
        self._paths = paths
        self._reaches: dict[tuple[str, Glob | None], PathIndex] = {}
        self.network: nx.MultiDiGraph[Node] = nx.MultiDiGraph()
        """Each edge's data are the other fields of an `Edge`."""
        self.network.add_nodes_from(map(Node.of, notes.values()))
        for source, target, edge_type, evidence, claims in edges:
            self.network.add_edge(source, target, type=edge_type, evidence=evidence, claims=claims)
        placed = {Node("folder", "")}
        for node in [node for node in self.network if node.type in ("file", "folder")]:
            while node not in placed:
                placed.add(node)
                folder = Node("folder", parent_of(node.key))
                self.network.add_edge(folder, node, type=EdgeType.CONTAINS, evidence={})
                node = folder
        # The network's own views wrap each dictionary again on every use.
        self._succ = dict(self.network.adjacency())
        self._pred = dict(self.network.reverse(copy=False).adjacency())

    def edges_from(self, node: Node, *types: EdgeType) -> list[Edge]:
        """The edges that leave a node, of some types or of all."""
        return [Edge(node, other, **data) for other, data in _of_types(self._succ.get(node, {}), types)]

    def edges_to(self, node: Node, *types: EdgeType) -> list[Edge]:
        """The edges that reach a node, of some types or of all."""
        return [Edge(other, node, **data) for other, data in _of_types(self._pred.get(node, {}), types)]

    def sources(self, node: Node, *types: EdgeType) -> list[Note]:
        """The notes with an edge of these types to a node, by id."""
        return by_id(self.notes[edge.source.key] for edge in self.edges_to(node, *types))

    def targets(self, note: Note, *types: EdgeType) -> list[Note]:
        """The notes that a note has an edge of these types to, in the order written."""
        nodes = dict.fromkeys(edge.target for edge in self.edges_from(Node.of(note), *types))
        return [self.notes[node.key] for node in nodes if node.is_note]

    def nodes_within(self, folder: str) -> list[Node]:
        """A folder and the files and folders inside it that an edge leads to, nearest first."""
        nodes = [Node("folder", folder)]
        for node in nodes:  # Grows as it is read.
            if node.type == "folder":
                nodes += sorted(edge.target for edge in self.edges_from(node, EdgeType.CONTAINS))
        return nodes

    def edges_over(self, path: str) -> list[Edge]:
        """The scope and pin edges that apply to a file or folder, nearest first. The path need not exist.

        A glob applies to a folder if it matches any file in it.
        """
        nodes = (Node("file", path), *(Node("folder", step) for step in (path, *folders_above(path))))
        # At one folder, a rule for some of its files is nearer than a note for all of them.
        return [
            edge
            for node in nodes
            for edge in sorted(
                self.edges_to(node, *ABOUT, EdgeType.PINNED_TO), key=lambda edge: not edge.glob
            )
            if edge.covers(path) or (path in self._paths.folders and self.reach(edge).under(path))
        ]

    def governing(self, path: str) -> list[Note]:
        """The notes over a file or folder, nearest first."""
        return list(dict.fromkeys(self.notes[edge.source.key] for edge in self.edges_over(path)))

    def reach(self, edge: Edge) -> PathIndex:
        """The files that an edge to a file or folder applies to."""
        path = edge.target.key
        if (path, edge.glob) not in self._reaches:
            if edge.glob:
                files: Iterable[str] = self._paths.covered(edge.glob)
            else:
                files = [path] if path in self._paths.files else self._paths.under(path)
            self._reaches[path, edge.glob] = PathIndex(files)
        return self._reaches[path, edge.glob]

    def citing(self, path: str) -> list[Note]:
        """The notes that name a file or folder, or that named it before it was removed."""
        if note := self.notes.get(note_id(path)):
            return self.backlinks(note)
        nodes = (Node("file", path), Node("folder", path))
        return [note for node in nodes for note in self.sources(node, EdgeType.REFERENCES)]

    def backlinks(self, note: Note) -> list[Note]:
        """The notes that name, import or point at a note."""
        return [n for n in self.sources(Node.of(note), *_LINKS) if n is not note]

    def successors(self, note: Note) -> list[Note]:
        """The decisions that directly supersede a note, by id."""
        return by_id(self.supersession.succ.get(note, ()))

    @cached_property
    def supersession(self) -> "nx.DiGraph[Note]":
        """The supersessions in effect, from old record to new. A proposal counts only if the old one names it."""
        import networkx as nx

        return nx.DiGraph(
            (old, new)
            for old in self.notes.values()
            if old.decision
            for new in self.sources(Node.of(old), EdgeType.SUPERSEDES)
            if new.id in old.decision.superseded_by
            or (new.decision and new.decision.status not in _NOT_ADOPTED)
        )


def _of_types(
    neighbours: Mapping[Node, Mapping[Any, Any]], types: tuple[EdgeType, ...]
) -> list[tuple[Node, dict[str, Any]]]:
    return [
        (other, data)
        for other, keyed in neighbours.items()
        for data in keyed.values()
        if not types or data["type"] in types
    ]


def by_id(notes: Iterable[Note]) -> list[Note]:
    """The distinct notes, sorted by id."""
    return sorted(set(notes), key=lambda note: note.id)
