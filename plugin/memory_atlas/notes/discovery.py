"""Finding every note, one format after another."""

from pathlib import Path

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.advisory import add_advisory_notes
from memory_atlas.notes.agents_remember.root import MemoryRoot, add_memory
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.decisions.logs import add_decisions
from memory_atlas.notes.instructions import add_configured_instructions, add_instructions, follow_pointers
from memory_atlas.notes.plain import add_entities, add_file_notes, add_overviews
from memory_atlas.notes.rule_limits import limit_rule_globs
from memory_atlas.notes.rules import add_linked_rules, add_rules
from memory_atlas.notes.skills import add_skills, mark_third_party
from memory_atlas.notes.tasks import add_tasks_and_history
from memory_atlas.repo.roles import is_markdown

# A file that `[notes]` gives one of these kinds needs no reader of its own.
_READ_AS_THEY_ARE = (
    *(Kind.SYSTEM, Kind.LINKED, Kind.HISTORY, Kind.TASK, Kind.ENTITY),
    *(Kind.COMMAND, Kind.SUBAGENT, Kind.SPEC),
)


def discover_notes(collector: NoteCollector, memory: Path | MemoryRoot | None) -> MemoryRoot | None:
    """Find all notes but the linked ones, which references lead to. The least ambiguous formats go first."""
    add_instructions(collector)
    memory_root = add_memory(collector, memory)
    for add in (
        add_rules,
        add_skills,
        add_file_notes,
        add_decisions,
        add_tasks_and_history,
        add_overviews,
        add_entities,
        add_configured_instructions,
        add_linked_rules,
    ):
        add(collector)
    for kind in _READ_AS_THEY_ARE:
        for path in collector.claimed(kind):
            if is_markdown(path) and collector.is_free(path):
                collector.put(collector.read(path, kind))
    follow_pointers(collector, collector.notes.values())
    add_advisory_notes(collector)
    mark_third_party(collector)
    limit_rule_globs(collector)
    return memory_root
