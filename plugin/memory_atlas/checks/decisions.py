"""Decision records that contradict themselves or one another. Age alone is never a fault."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.decisions import decision_name, first_commit, supersession_cycles
from memory_atlas.graph.model import EdgeType, Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.decisions.catalog import decision_of, record_name
from memory_atlas.notes.decisions.finder import log_folder_of
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import IN_FORCE, Relation, Status, Verb
from memory_atlas.notes.findings import Details, Rule, RuleFinding, suggest
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of, relative_to

CONFLICTING_STATUS = Rule(
    name="conflicting-status",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A decision's status disagrees with its successor, its own front matter or the index.",
)
MISSING_DECISION = Rule(
    name="missing-decision",
    category=Category.MISSING,
    severity=Severity.WARNING,
    summary="A record or an index names a decision that does not exist.",
)
MISSING_SUCCESSOR = Rule(
    name="missing-successor",
    category=Category.MISSING,
    severity=Severity.WARNING,
    summary="A decision is superseded, and nothing says by what.",
)
DUPLICATE_NUMBER = Rule(
    name="duplicate-decision-number",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="Two decisions of one log have the same number.",
)
SUPERSESSION_CYCLE = Rule(
    name="supersession-cycle",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="Decisions supersede one another in a circle.",
)
RULES = (CONFLICTING_STATUS, MISSING_DECISION, MISSING_SUCCESSOR, DUPLICATE_NUMBER, SUPERSESSION_CYCLE)

_ADDENDUM_OR_TRANSLATION = lazy(
    r"amendment|addendum|appendix|annex|supplement|\.[a-z]{2}(?:[-_][a-z]{2})?$", re.IGNORECASE
)


def check(project: Project) -> Iterator[RuleFinding]:
    """Findings about statuses, relations, numbers and supersession cycles."""
    records = [note for note in project.notes.values() if note.decision]
    cycles = supersession_cycles(project)
    in_cycles = {note for cycle in cycles for note in cycle}
    yield from map(_cycle_finding, cycles)
    yield from _duplicates(project, records)
    for note in records:
        yield from _broken_relations(project, note)
        if note not in in_cycles and (
            found := _two_statuses(note)
            or _not_marked_superseded(project, note)
            or _without_successor(project, note)
        ):
            yield found


def _at_status(rule: Rule, note: Note, /, **details: Unpack[Details]) -> RuleFinding:
    """A finding on the line of a record's status."""
    statements = decision_of(note).statements
    line = note.position(statements[0].start)[0] if statements else note.line
    return replace(rule.in_note(note, **details), line=line)


def _two_statuses(note: Note) -> RuleFinding | None:
    stated = [statement for statement in decision_of(note).statements if statement.status is not Status.OTHER]
    if len({statement.status for statement in stated}) < 2 or all(each.status.is_retired for each in stated):
        return None
    above, below = stated
    line = note.position(below.start)[0]
    return _at_status(
        CONFLICTING_STATUS,
        note,
        subject="status",
        message=f"The front matter says `{above.text}`, but line {line} says `{below.text}`.",
        remedy="Correct the one that is out of date, or keep only one.",
        evidence={"front_matter": above.status, "body": below.status, "body_line": line},
    )


def _not_marked_superseded(project: Project, note: Note) -> RuleFinding | None:
    decision = decision_of(note)
    successors = project.graph.successors(note) if decision.status in IN_FORCE else []
    if not successors:
        return None
    successor = min(successors, key=lambda other: decision_of(other).status is not Status.ACCEPTED)
    edges = project.graph.edges_to(Node.of(note), EdgeType.SUPERSEDES)
    line = next(edge.evidence["line"] for edge in edges if edge.source.key == successor.id)
    reads = f"still says `{decision.status_text}`" if decision.status else "does not say so"
    is_adopted = decision_of(successor).status in (Status.ACCEPTED, Status.SUPERSEDED, Status.DEPRECATED)
    return _at_status(
        CONFLICTING_STATUS,
        note,
        subject="status",
        severity=Severity.WARNING if is_adopted else Severity.HINT,
        message=f"{decision_name(successor)} supersedes this decision, which {reads}.",
        remedy=f"Mark it as superseded by `{successor.id}`. If only a part was replaced, write “amends” there.",
        evidence={"superseded_by": successor.id, "claimed_at_line": line},
        about=(successor.path,),
    )


def _without_successor(project: Project, note: Note) -> RuleFinding | None:
    decision = decision_of(note)
    if decision.status is not Status.SUPERSEDED or project.graph.edges_to(
        Node.of(note), EdgeType.SUPERSEDES, EdgeType.AMENDS
    ):
        return None
    if any(relation.verb in (Verb.SUPERSEDED_BY, Verb.AMENDED_BY) for relation in decision.relations):
        return None
    # Words after the status may well say what took its place.
    statement = decision.statements[-1]
    following = note.document.text[statement.end : note.end][:400].lstrip()
    is_explained = len(decision.status_text.split()) > 2 or bool(re.match(r"(?:\w+[ ,]+){5}", following))
    return _at_status(
        MISSING_SUCCESSOR,
        note,
        subject="status",
        severity=Severity.HINT if is_explained else Severity.WARNING,
        message="This decision is superseded, but no record is named as its successor.",
        remedy="Link to the record that replaced it, or mark it as deprecated.",
    )


def _broken_relations(project: Project, note: Note) -> Iterator[RuleFinding]:
    for relation in decision_of(note).relations:
        if relation.is_broken:
            yield _broken(project, note, relation)
        elif relation.candidates and relation.verb is not Verb.RELATES_TO:
            choices = " or ".join(f"`{candidate}`" for candidate in relation.candidates[:5])
            yield MISSING_DECISION.in_note(
                note,
                relation.start,
                severity=Severity.HINT,
                subject=relation.written,
                message=f"`{relation.written}` could mean {choices}.",
                remedy="Link to the one that is meant.",
                evidence={"candidates": relation.candidates},
            )


def _broken(project: Project, note: Note, relation: Relation) -> RuleFinding:
    status = decision_of(note).status
    is_in_retired_record = relation.verb is Verb.RELATES_TO and status is not None and status.is_retired
    # Some teams delete a record once it is replaced, and its successor rightly still names it.
    is_predecessor = (
        relation.verb in (Verb.SUPERSEDES, Verb.AMENDS) and not relation.target and not relation.is_link
    )
    likely = project.notes.get(relation.target or "")
    finding = MISSING_DECISION.in_note(
        note, relation.start, **missing_record(relation.written, note.path, likely)
    )
    return replace(finding, severity=Severity.HINT) if is_predecessor or is_in_retired_record else finding


def missing_record(written: str, origin: str, likely: Note | None) -> Details:
    """The details of a finding about a name that no record has."""
    meant = relative_to(likely.path, parent_of(origin)) if likely and likely.entry is None else None
    return Details(
        subject=written,
        message=f"`{written}` names a decision record that does not exist.",
        remedy=f"Write `{meant}`, if that is meant." if meant else "Correct the name, or add the record.",
        fix=suggest(meant),
    )


def _duplicates(project: Project, records: Sequence[Note]) -> Iterator[RuleFinding]:
    sharing: dict[tuple[object, ...], list[Note]] = defaultdict(list)
    for note in records:
        decision = decision_of(note)
        is_entry = note.entry is not None
        if decision.label and not _ADDENDUM_OR_TRANSLATION.search(
            note.title if is_entry else record_name(note.path).slug
        ):
            place = note.path if is_entry else log_folder_of(note.path)
            sharing[place, decision.prefix, decision.number, decision.suffix].append(note)

    def oldest_first(note: Note) -> tuple[int, int]:
        commit = first_commit(project, note)
        return -commit.age if commit else 0, note.start

    for notes in (notes for notes in sharing.values() if len(notes) > 1):
        first, *later = sorted(notes, key=oldest_first)
        for note in later:
            label = decision_of(note).label
            yield DUPLICATE_NUMBER.in_note(
                note,
                subject=label,
                message=f"`{first.id}` has the same number, so “{label}” could mean either.",
                remedy="Give this record the next free number, and update the links to it.",
                evidence={"other": first.id},
                about=(first.path,),
            )


def _cycle_finding(cycle: list[Note]) -> RuleFinding:
    others = ", ".join(map(decision_name, cycle[1:6]))
    return _at_status(
        SUPERSESSION_CYCLE,
        cycle[0],
        subject="status",
        message=f"This decision and {others} supersede one another, so none is in force.",
        remedy="Remove the relation that points the wrong way.",
        evidence={"records": [note.id for note in cycle]},
        about=tuple(note.path for note in cycle[1:]),
    )
