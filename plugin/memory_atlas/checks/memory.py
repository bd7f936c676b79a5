"""Findings about a memory root as a whole: whether it could be read, and what its ledger says."""

from collections.abc import Iterator

from memory_atlas.checks.pins import DRIFTED_NOTE, UNSUPPORTED_NOTE
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember.ledger import LEDGER_FILE
from memory_atlas.notes.agents_remember.place import LAYOUT_FILE
from memory_atlas.notes.agents_remember.reader import CONVERTED
from memory_atlas.notes.findings import Rule, RuleFinding, Unchecked
from memory_atlas.notes.records import EXTERNAL_PREFIX

INVALID_LEDGER = Rule(
    name="invalid-ledger",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="The ledger of an external memory repository is missing or malformed.",
)
LEDGER_MISMATCH = Rule(
    name="ledger-mismatch",
    category=Category.STALE,
    severity=Severity.HINT,
    summary="External memory is not what its ledger gives for this code.",
    comes_with_time=True,
)
RULES = (INVALID_LEDGER, LEDGER_MISMATCH)


def check(project: Project) -> Iterator[RuleFinding | Unchecked]:
    if (memory := project.memory) is None:
        return
    if memory.problem:
        message, remedy = f"The memory root was not read: {memory.problem.cause}", memory.problem.remedy
        yield UNSUPPORTED_NOTE.at_path(memory.folder, subject=memory.folder, message=message, remedy=remedy)
        yield Unchecked(DRIFTED_NOTE.name, message)
    elif memory.is_converted:
        path = memory.name(memory.locate(LAYOUT_FILE))
        yield UNSUPPORTED_NOTE.at_path(
            path, subject=LAYOUT_FILE, message=CONVERTED.reason, remedy=CONVERTED.remedy
        )
        yield Unchecked(DRIFTED_NOTE.name, CONVERTED.reason)
    if memory.ledger and memory.match and not memory.match.holds:
        rule, remedy = (
            LEDGER_MISMATCH,
            "Bring the notes up to date, and run `memory-atlas ledger record`.",
        )
        if memory.ledger.problem:
            rule, remedy = INVALID_LEDGER, "Restore the ledger from the memory's history, or correct it."
        path = EXTERNAL_PREFIX + LEDGER_FILE
        yield rule.at_path(path, subject=LEDGER_FILE, message=memory.match.reason, remedy=remedy)
