"""The notes that apply to a file or folder: those that `context` gives, in reading order."""

import hashlib
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from memory_atlas.answers.context import gather_context
from memory_atlas.core.vocabulary import Kind, Layer
from memory_atlas.graph.model import Edge, EdgeType
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import folders_above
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

    def pieces(self, path: str) -> list[Markup]:
        project = self._site.project
        edges = project.graph.edges_over(path)
        if (key := _answer_key(project, path, edges)) is None:
            return list(self._render(path, edges))
        if key not in self._answers:
            self._answers[key] = list(self._render(path, edges))
        return self._answers[key]

    def _render(self, path: str, edges: Sequence[Edge]) -> Iterator[Markup]:
        project, macros = self._site.project, self._macros
        context = gather_context(self._site.atlas, [path])
        reasons = {project.notes[entry.id]: entry.why for entry in context.notes}
        chain = _from_the_root(project, edges, list(reasons))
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


def _answer_key(project: Project, path: str, edges: Sequence[Edge]) -> Hashable:
    """Equal for paths with the same answer: those that no note names, under the same folders and globs.

    A path with an answer of its own has none.
    """
    network, snapshot = project.graph.network, project.snapshot
    if not path or project.node_at(path) in network or project.note_at(path) or path in snapshot.symlinks:
        return None
    known = next((folder for folder in folders_above(path) if project.node_at(folder) in network), "")
    over = tuple((edge.source, edge.target, edge.glob, edge.covers(path)) for edge in edges)
    return known, path in snapshot.paths.folders, over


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
