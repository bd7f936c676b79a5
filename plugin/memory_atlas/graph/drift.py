"""Drift: which edges are stale or orphaned."""

from collections.abc import Sequence
from typing import Protocol

from memory_atlas.core.vocabulary import Category, State
from memory_atlas.graph.model import ABOUT, Edge, EdgeType
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.pins.passages.records import Mark
from memory_atlas.repo.paths import is_within


class CheckedProject(Protocol):
    """A project after the rules have run, which is what an `Atlas` is."""

    @property
    def project(self) -> Project: ...
    def state(self, note: Note) -> State: ...
    def evidence_in(self, note: Note) -> Sequence[RuleFinding]: ...


def drift(atlas: CheckedProject, edge: Edge) -> State | None:
    """`orphaned` if a note's subject is gone; `stale` if it changed since the pin, or a claim is reported false."""
    if not edge.source.is_note:
        return None
    note, path = atlas.project.notes[edge.source.key], edge.target.key
    if edge.type is EdgeType.PINNED_TO:
        verdict = State(edge.evidence["verdict"])
        return verdict if verdict in (State.STALE, State.ORPHANED) else None
    if edge.type is EdgeType.JUDGED_AGAINST:
        return State.STALE if edge.evidence["verdict"] in (Mark.REFUTED, Mark.LAPSED) else None
    if edge.type in ABOUT:
        is_gone = edge.glob or path not in atlas.project.snapshot.paths
        if is_gone and atlas.state(note) is State.ORPHANED:
            return State.ORPHANED
        pins = atlas.project.graph.edges_from(edge.source, EdgeType.PINNED_TO)
        if any(is_within(pin.target.key, path) and drift(atlas, pin) is State.STALE for pin in pins):
            return State.STALE
    # An old decision may name a file that has gone since, and still be right: only a finding counts.
    lines = {note.position(claim.start)[0] for claim in edge.claims if claim.fault}
    if lines and any(
        finding.category is Category.STALE and (path in finding.about or finding.line in lines)
        for finding in atlas.evidence_in(note)
    ):
        return State.STALE
    return None
