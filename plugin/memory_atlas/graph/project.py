"""All that a scan read, from which the graph is built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from memory_atlas.agents.loading import Loading
from memory_atlas.claims.claim import Claim, Obstacle
from memory_atlas.claims.origins import TextHistory
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.core.config import Config
from memory_atlas.graph.edges import build_edges
from memory_atlas.graph.model import EdgeType, Graph, Node
from memory_atlas.notes.agents_remember.root import MemoryRoot
from memory_atlas.notes.records import Note, SetAside, note_id
from memory_atlas.pins.passages.store import VerdictStore
from memory_atlas.pins.records import PinVerdict
from memory_atlas.repo.attributes import generated_or_vendored
from memory_atlas.repo.history import History
from memory_atlas.repo.moves import Moves
from memory_atlas.repo.owners import Owners
from memory_atlas.repo.paths import PathIndex
from memory_atlas.repo.roles import is_code
from memory_atlas.repo.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True, eq=False)
class Project:
    """A repository's files, history, notes, claims and pins, with the graph that joins them."""

    snapshot: Snapshot
    text_history: TextHistory
    config: Config
    memory: MemoryRoot | None
    mirrors: Sequence[str]
    """The folders of plain mirrored notes."""
    notes: Mapping[str, Note]
    """By id, sorted."""
    set_aside: Sequence[SetAside]
    claims: Mapping[str, Sequence[Claim]]
    """By note id, in the order written."""
    pins: Mapping[str, PinVerdict]
    loading: Loading

    @property
    def history(self) -> History:
        return self.text_history.history

    @property
    def moves(self) -> Moves:
        return self.text_history.moves

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.notes, self.snapshot.paths, build_edges(self))

    @cached_property
    def verdicts(self) -> VerdictStore:
        """What readers found of single passages."""
        return VerdictStore(self.notes, self.moves)

    @cached_property
    def references(self) -> dict[str, list[Claim]]:
        """By note id, the claims that name a path and were found or found at fault."""
        return {
            key: [claim for claim in claims if claim.kind == Paths.name and claim.is_checked]
            for key, claims in self.claims.items()
        }

    def entries_of(self, note: Note) -> list[Note]:
        """The entities or decisions within a note's file, in the order written."""
        return sorted(self.graph.targets(note, EdgeType.CONTAINS), key=lambda entry: entry.start)

    @cached_property
    def sources(self) -> PathIndex:
        """The files whose coverage counts."""
        snapshot, config = self.snapshot, self.config
        if config.sources:
            files = [path for path in snapshot.entries if path in config.sources]
        elif (by_path_rules := self.memory.sources(snapshot) if self.memory else None) is not None:
            files = by_path_rules
        else:
            files = list(filter(is_code, snapshot.entries.keys() - generated_or_vendored(snapshot)))
        kept = set(files) - snapshot.untracked - snapshot.symlinks - snapshot.submodules
        kept = {path for path in kept if config.sources.selects(path, default=True)}
        return PathIndex((path for path in kept if path not in config.exclude) if config.exclude else kept)

    @cached_property
    def owners(self) -> Owners:
        return Owners(self.snapshot)

    @cached_property
    def history_problem(self) -> str | None:
        """Why dead claims may have been missed, with the remedy."""
        claims = (claim for claims in self.claims.values() for claim in claims)
        reasons = (claim.reason for claim in claims if claim.obstacle is Obstacle.HISTORY)
        return self.history.history_problem or next(reasons, None)

    def note_at(self, path: str) -> Note | None:
        """The note that a whole file of the repository makes."""
        return self.notes.get(note_id(path))

    def resolve_alias(self, note: Note) -> Note:
        """The note that a pointer leads to, or the note itself."""
        seen = {note.id}
        while note.alias_of and (target := self.note_at(note.alias_of)) and target.id not in seen:
            note = target
            seen.add(note.id)
        return note

    def node_at(self, path: str) -> Node:
        """The file or folder node for a path, which may be gone."""
        paths = self.snapshot.paths
        is_folder = path in paths.folders or (path not in paths.files and path in self.history.gone.folders)
        return Node("folder" if is_folder else "file", path)
