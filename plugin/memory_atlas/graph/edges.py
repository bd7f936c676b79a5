"""Building the graph's edges from what a scan read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memory_atlas.claims.claim import Claim, Verdict
from memory_atlas.claims.names import Names
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.core.globs import compile_globs
from memory_atlas.core.vocabulary import Kind, State
from memory_atlas.graph.model import Edge, EdgeType, Node
from memory_atlas.notes.decisions.records import Verb
from memory_atlas.notes.records import Note, Scope
from memory_atlas.pins.evidence import AbsenceEvidence
from memory_atlas.pins.passages.records import Mark
from memory_atlas.pins.records import PinVerdict
from memory_atlas.repo.paths import PathIndex, folders_above

if TYPE_CHECKING:
    from memory_atlas.graph.project import Project

_WORST_FIRST = (Verdict.DEAD, Verdict.UNRESOLVED, Verdict.HOLDS)
_RELATION_TYPES = {
    Verb.SUPERSEDES: (EdgeType.SUPERSEDES, False),
    Verb.SUPERSEDED_BY: (EdgeType.SUPERSEDES, True),
    Verb.AMENDS: (EdgeType.AMENDS, False),
    Verb.AMENDED_BY: (EdgeType.AMENDS, True),
    Verb.RELATES_TO: (EdgeType.REFERENCES, False),
}


def build_edges(project: "Project") -> Iterator[Edge]:
    """Every edge but those from a folder to its contents, which the graph adds."""
    for note in project.notes.values():
        yield from _note_edges(project, note)
        yield from _claim_edges(project, note)
        if pin := project.pins.get(note.id):
            yield from _pin_edges(project, note, pin)
        yield from _verdict_edges(project, note)
        yield from _relation_edges(project, note)
    for agent, loaded, when in project.loading.loads():
        yield Edge(Node("agent", agent), Node.of(project.notes[loaded]), EdgeType.LOADS, {"when": when})


def _note_edges(project: "Project", note: Note) -> Iterator[Edge]:
    node, real = Node.of(note), project.resolve_alias(note)
    if real is not note:
        yield Edge(node, Node.of(real), EdgeType.IMPORTS, {"alias": True})
        if real.scope != note.scope:  # The pointer's target also applies where the pointer stands.
            yield from _scope_edges(project, real, note.scope)
    elif not note.alias_of:
        yield from _scope_edges(project, note, note.scope)
        yield from (Edge(node, Node.of(project.notes[other]), EdgeType.IMPORTS, {}) for other in note.imports)
    if note.entry is not None and (whole := project.notes.get(note.file_id)):
        yield Edge(Node.of(whole), node, EdgeType.CONTAINS, {})


def _scope_edges(project: "Project", note: Note, scope: Scope) -> Iterator[Edge]:
    node, edge_type = Node.of(note), EdgeType(note.traits.scope_edge)
    if scope.folder is not None:
        yield Edge(node, Node("folder", scope.folder), edge_type, {})
    for path in scope.files:
        yield Edge(node, project.node_at(path), edge_type, {})
    for glob in compile_globs(scope.globs):
        base = glob.base if glob.base in project.snapshot.paths.files else None
        yield Edge(node, Node("file" if base else "folder", glob.base), edge_type, {"glob": glob.pattern})


def _claim_edges(project: "Project", note: Note) -> Iterator[Edge]:
    """One edge for all of a note's claims of one kind about one thing, with the worst of their verdicts."""
    grouped: dict[tuple[str, Node, EdgeType], list[Claim]] = defaultdict(list)
    for claim in project.claims[note.id]:
        for target, edge_type in _subjects(project, note, claim):
            grouped[claim.kind, target, edge_type].append(claim)
    for (kind, target, edge_type), claims in grouped.items():
        verdict = min((claim.verdict for claim in claims), key=_WORST_FIRST.index)
        evidence = {"line": note.position(claims[0].start)[0], "claim": kind, "verdict": verdict.value}
        if kind == Paths.name and claims[0].target is None:
            evidence["dead"] = True
        yield Edge(Node.of(note), target, edge_type, evidence, tuple(claims))


def _subjects(project: "Project", note: Note, claim: Claim) -> Iterator[tuple[Node, EdgeType]]:
    """What a claim is about: the name that it gives, and the path that bears it out or once did."""
    if claim.kind == Names.name and claim.verdict is not Verdict.UNCHECKED:
        yield Node("symbol", claim.written), EdgeType.RELIES_ON
    path = claim.target or (claim.fault.was if claim.fault else None)
    if not path or not claim.is_checked:
        return
    if claim.kind != Paths.name:
        yield project.node_at(path), EdgeType.RELIES_ON
    elif cited := project.note_at(path):
        yield Node.of(cited), EdgeType.REFERENCES
    else:
        defines = note.kind is Kind.ENTITY and not note.in_memory_root
        yield project.node_at(path), EdgeType.DEFINED_BY if defines else EdgeType.REFERENCES


def _pin_edges(project: "Project", note: Note, pin: PinVerdict) -> Iterator[Edge]:
    """An edge to each path that a pin covers. Where it is known what changed, only those edges are stale."""
    changed, pinned = PathIndex(pin.changed), set(pin.pinned_to)
    # A pin that holds only a digest does not list the files that have gone since.
    pinned.update([path for path in pin.changed if pinned.isdisjoint(folders_above(path))])
    for path in sorted(pinned):
        is_intact = pin.state is State.STALE and changed.files and path not in changed
        verdict = State.CURRENT if is_intact else pin.state
        yield Edge(Node.of(note), project.node_at(path), EdgeType.PINNED_TO, {"verdict": verdict.value})


def _verdict_edges(project: "Project", note: Note) -> Iterator[Edge]:
    """An edge to each file or folder that a reader cited. Of a lapsed verdict's, only the changed ones say so."""
    for item in project.verdicts.judged.get(note.id, ()):
        for located in item.evidence:
            cited = located.cited
            if isinstance(cited, AbsenceEvidence):
                paths = [glob.base for glob in compile_globs(cited.covers)]
            else:
                paths = [cited.path if located.path is None else located.path]
            verdict = Mark.LAPSED if located.change else item.verdict.mark
            for path in dict.fromkeys(paths):
                evidence = {"line": item.line, "verdict": verdict.value, "cited": located.ref}
                yield Edge(Node.of(note), project.node_at(path), EdgeType.JUDGED_AGAINST, evidence)


def _relation_edges(project: "Project", note: Note) -> Iterator[Edge]:
    for relation in note.decision.relations if note.decision else ():
        if relation.target and relation.target in project.notes:
            edge_type, is_passive = _RELATION_TYPES[relation.verb]
            one, other = Node.of(note), Node.of(project.notes[relation.target])
            evidence = {"claimed_by": note.id, "line": note.position(relation.start)[0]}
            yield Edge(*((other, one) if is_passive else (one, other)), edge_type, evidence)
