"""The notes that apply to a file or folder: those that `context` gives, in reading order."""

import hashlib
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache, partial

from markupsafe import Markup

from memory_atlas.answers.context import gather_context
from memory_atlas.core.globs import Glob
from memory_atlas.core.vocabulary import Kind, Layer
from memory_atlas.graph.model import ABOUT, Edge, EdgeType, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import folders_above, parent_of
from memory_atlas.site.site import Site

_MOST_IN_A_GROUP = 100


def text_name(note: Note) -> str:
    """The name of the data file that has a note's text."""
    return f"notes/{hashlib.sha256(ascii(note.id).encode()).hexdigest()[:20]}"


class ApplyingNotes:
    """Renders the list for each path, in pieces of HTML that many paths share."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._macros = site.macros("applying.html")
        self._row = lru_cache(maxsize=1024)(lambda note, why: self._macros.row(note, why, text_name(note)))
        self._answers: dict[Hashable, list[Markup]] = {}
        self._above = lru_cache(maxsize=64)(partial(_above, site.project))

    def pieces(self, path: str) -> list[Markup]:
        if (key := self._answer_key(path)) is None:
            return list(self._render(path))
        if key not in self._answers:
            self._answers[key] = list(self._render(path))
        return self._answers[key]

    def _answer_key(self, path: str) -> Hashable:
        """Equal for paths under the same folders and globs. A path that a note names has none."""
        project = self._site.project
        node = project.node_at(path)
        if (
            not path
            or node in project.graph.network
            or project.note_at(path)
            or path in project.snapshot.symlinks
        ):
            return None
        nearest, globs = self._above(parent_of(path))
        if node.type == "file":
            return nearest, node.type, *(glob.covers(path) for glob in globs)
        edges = project.graph.edges_over(path)
        return (
            nearest,
            node.type,
            *((edge.source, edge.target, edge.glob, edge.covers(path)) for edge in edges),
        )

    def _render(self, path: str) -> Iterator[Markup]:
        project, macros = self._site.project, self._macros
        context = gather_context(self._site.atlas, [path])
        reasons = {project.notes[entry.id]: entry.why for entry in context.notes}
        chain = _from_the_root(project, project.graph.edges_over(path), list(reasons))
        others = [note for note in reasons if note not in chain]
        is_folder = path in project.snapshot.paths.folders
        yield macros.opening(bool(reasons), "folder" if is_folder else "file")
        groups = {
            "": chain,
            "Decisions": [note for note in others if note.kind is Kind.DECISION],
            "For parts of it" if is_folder else "Related": [n for n in others if n.kind is not Kind.DECISION],
        }
        for title, notes in groups.items():
            shown = notes[:_MOST_IN_A_GROUP]
            if title and notes:
                yield macros.heading(title)
            yield from (self._row(note, reasons[note]) for note in shown)
            if len(notes) > len(shown):
                yield macros.more(len(notes) - len(shown))
        if context.left_out:
            yield macros.left_out(context.left_out[:_MOST_IN_A_GROUP], len(context.left_out))


def _above(project: Project, folder: str) -> tuple[str, list[Glob]]:
    """From a folder up: the first that the graph has, and the globs that may apply to its files."""
    graph = project.graph
    nodes = [
        node for step in (folder, *folders_above(folder)) if (node := Node("folder", step)) in graph.network
    ]
    edges = (edge for node in nodes for edge in graph.edges_to(node, *ABOUT, EdgeType.PINNED_TO))
    return nodes[0].key if nodes else "", [edge.glob for edge in edges if edge.glob]


def _from_the_root(project: Project, edges: Sequence[Edge], notes: Sequence[Note]) -> list[Note]:
    """Those of the notes that lie over the path, the widest first, each followed by what it imports."""
    wanted = set(notes)
    imports = {
        note: [project.resolve_alias(other) for other in project.graph.targets(note, EdgeType.IMPORTS)]
        for note in notes
    }
    imported = {other for others in imports.values() for other in others}
    places: dict[Note, tuple[int, bool, bool, bool]] = {}
    for edge in edges:  # Nearest first, and a note's nearest edge counts.
        if (note := project.notes[edge.source.key]) in wanted:
            is_rule = note.traits.layer is Layer.RULES
            place = len(edge.target.key), bool(edge.glob), note in imported, not is_rule
            places.setdefault(note, place)
    waiting = sorted(
        places, key=lambda note: (places[note], -note.traits.context_rank, note.id), reverse=True
    )
    chain: dict[Note, None] = {}
    while waiting:
        if (note := waiting.pop()) in wanted and note not in chain:
            chain[note] = None
            waiting += reversed(imports[note])
    return list(chain)
