"""Coverage: the nearest note to each source file, and whether a path has a note of its own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property

from memory_atlas.core.vocabulary import Kind, Level
from memory_atlas.graph.model import ABOUT, Edge, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note

COVERED = (Level.OWN, Level.AREA)
_Scope = tuple[Level, str, frozenset[str]]  # With the path that it is tied to, and its source files.


def covered_share(tally: Counter[Level]) -> float:
    """The share of a tally that is at `own` or `area`."""
    return sum(tally[level] for level in COVERED) / tally.total()


def level_of(project: Project, edge: Edge) -> Level:
    """The level that a scope edge gives, by its place: `area` where it names a path below the root."""
    if project.notes[edge.source.key].kind is Kind.FILE_NOTE:
        return Level.OWN
    # `**/migrations/*.sql` names a folder, and `**/*.sql` does not.
    names_folder = edge.glob and edge.glob.pattern.rpartition("/")[0].strip("*./")
    return Level.AREA if edge.target.key or names_folder else Level.ROOT


def has_own_note(project: Project, path: str) -> bool:
    """Whether a file is covered or is itself a note, or a note that matches something is tied to that folder."""
    graph = project.graph
    edges = [edge for edge in graph.edges_over(path) if edge.type in ABOUT]
    if path in project.snapshot.paths.folders:
        return any(edge.target.key == path for edge in edges)
    return project.note_at(path) is not None or any(level_of(project, edge) in COVERED for edge in edges)


def governed_files(project: Project, note: Note) -> set[str]:
    """The source files that a note applies to."""
    edges = project.graph.edges_from(Node.of(note), *ABOUT)
    return {path for edge in edges for path in project.graph.reach(edge).files & project.sources.files}


def _nearness(scope: _Scope) -> tuple[int, int, int]:
    """Of two scopes over one file, the nearer has the better level, else the deeper place, else fewer files."""
    level, place, files = scope
    return -tuple(Level).index(level), len(place), -len(files)


class Coverage:
    """The level and the nearest note of every source file. The notes whose ids are in `excluded` cover nothing."""

    def __init__(self, project: Project, excluded: Collection[str] = ()) -> None:
        self._project = project
        self.levels = dict.fromkeys(project.sources.ordered, Level.NONE)
        self.nearest: dict[str, tuple[Note, ...]] = {}
        """For each file with a note, the nearest one, or all of those that have the very same scope."""
        scopes: dict[_Scope, list[Note]] = defaultdict(list)
        sources_in = cache(lambda reach: reach.files & project.sources.files)  # Many rules share a glob.
        for note in project.notes.values():
            for edge in () if note.id in excluded else project.graph.edges_from(Node.of(note), *ABOUT):
                files = sources_in(project.graph.reach(edge))
                scopes[level_of(project, edge), edge.target.key, files].append(note)
        for scope in sorted(scopes, key=_nearness):
            level, _, files = scope
            self.levels.update(dict.fromkeys(files, level))
            self.nearest.update(dict.fromkeys(files, tuple(dict.fromkeys(scopes[scope]))))

    def sharing(self, path: str) -> int:
        """How many source files have the same nearest note as this one, itself included. 0 if it has none."""
        return self._files_by_note[self.nearest[path][0]] if path in self.nearest else 0

    @cached_property
    def median_sharing(self) -> int | None:
        """The median of `sharing` over the covered files, if there are any."""
        counts = sorted(self.sharing(path) for path, level in self.levels.items() if level in COVERED)
        return counts[(len(counts) - 1) // 2] if counts else None

    @cached_property
    def _files_by_note(self) -> Counter[Note]:
        return Counter(note for notes in self.nearest.values() for note in notes)

    @cached_property
    def counts(self) -> dict[Level, int]:
        """The number of source files at each level."""
        return dict.fromkeys(Level, 0) | self.tally(self.levels)

    def tally(self, paths: Iterable[str]) -> Counter[Level]:
        """How many of some source files are at each level."""
        return Counter(self.levels[path] for path in paths)

    @cached_property
    def commits(self) -> Counter[str]:
        """How many of the recent commits touched each source file."""
        return Counter(
            path for paths in self._project.history.recent_work for path in paths if path in self.levels
        )

    @property
    def share(self) -> float | None:
        """The share of source files at `own` or `area`. None where there are no source files."""
        return covered_share(self.tally(self.levels)) if self.levels else None

    @property
    def share_of_recent_work(self) -> float | None:
        """The same share, with each file weighted by its recent commits."""
        return covered_share(self.tally(self.commits.elements())) if self.commits else None
