"""Supersession: a decision's effective status, its final successors, and the chains and cycles."""

from collections.abc import Iterable

from memory_atlas.graph.model import by_id
from memory_atlas.graph.project import Project
from memory_atlas.notes.decisions.catalog import decision_of
from memory_atlas.notes.decisions.records import Status
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit


def effective_status(project: Project, note: Note) -> Status | None:
    """A decision's stated status, or `superseded` if it is not marked as retired and has a successor."""
    status = note.decision.status if note.decision else None
    if (status and status.is_retired) or not project.graph.successors(note):
        return status
    return Status.SUPERSEDED


def is_retired(project: Project, note: Note) -> bool:
    """Whether a note is a decision that is superseded, deprecated or rejected."""
    status = effective_status(project, note)
    return status is not None and status.is_retired


def last_successors(project: Project, note: Note) -> list[Note]:
    """The records at the ends of a decision's supersession chains. A cycle has no end."""
    import networkx as nx

    chains = project.graph.supersession
    later = nx.descendants(chains, note) if note in chains else set()
    return by_id(record for record in later if not chains.succ[record])


def supersession_cycles(project: Project) -> list[list[Note]]:
    """Each group of decisions that supersede one another."""
    import networkx as nx

    groups = nx.strongly_connected_components(project.graph.supersession)
    return [by_id(group) for group in groups if len(group) > 1]


def generations(project: Project, records: Iterable[Note]) -> list[list[Note]]:
    """Some superseded or superseding records in steps, the oldest first. A cycle is one step."""
    import networkx as nx

    groups = nx.condensation(project.graph.supersession.subgraph(records))
    return [
        by_id(note for group in step for note in groups.nodes[group]["members"])
        for step in nx.topological_generations(groups)
    ]


def first_commit(project: Project, note: Note) -> Commit | None:
    """The commit that first added a record's file, under any name. None for an entry within a file."""
    is_unknown = note.entry is not None or project.history.history_problem
    return None if is_unknown else project.moves.creation(note.path)


def decision_name(note: Note) -> str:
    """A record's label and title, for a message."""
    label = decision_of(note).label
    title = note.title.replace("`", "")
    return f"{label} ({title})" if label and label != title else f"“{title}”"
