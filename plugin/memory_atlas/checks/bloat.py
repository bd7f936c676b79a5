"""More text, or more rules, than an agent follows well."""

from collections.abc import Iterator

from memory_atlas.agents.chains import walk
from memory_atlas.core.vocabulary import Category, Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding

LONG_NOTE = Rule(
    name="long-note",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="An instruction file or rule is longer than its agent's makers advise.",
)
TOO_MANY_RULES = Rule(
    name="too-many-rules",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="The files that an agent holds at once give more than 150 rules.",
)
RULES = (LONG_NOTE, TOO_MANY_RULES)

_INSTRUCTION_LINES = 200
_CURSOR_RULE_LINES = 500
_MOST_RULES = 150


def check(project: Project) -> Iterator[RuleFinding]:
    yield from _long_notes(project)
    yield from _crowded_chains(project)


def _long_notes(project: Project) -> Iterator[RuleFinding]:
    for note in project.notes.values():
        is_cursor_rule = note.kind is Kind.RULE and ".cursor" in note.path
        if note.kind is not Kind.INSTRUCTIONS and not is_cursor_rule:
            continue
        most = _CURSOR_RULE_LINES if is_cursor_rule else _INSTRUCTION_LINES
        lines = note.text.rstrip().count("\n") + 1
        if lines > most:
            yield LONG_NOTE.in_note(
                note,
                subject=note.path,
                message=f"It has {lines:,} lines. Agents follow a file of more than {most} less well.",
                remedy="Move what concerns one folder or task into a note of its own.",
                evidence={"lines": lines, "limit": most},
            )


def _crowded_chains(project: Project) -> Iterator[RuleFinding]:
    """One finding where a chain first has too many rules, and none for the longer chains that begin with it."""
    files = project.loading.files
    chain: list[str] = []
    total, crowded_at, blamed = 0, None, set()
    for link, is_descending in walk(project.loading.chains):
        if not is_descending:
            total -= len(files.directives(chain.pop()))
            crowded_at = None if crowded_at is link else crowded_at
            continue
        chain.append(link.real)
        total += len(files.directives(link.real))
        if crowded_at or not link.is_last or total <= _MOST_RULES or link.agent is None:
            continue
        crowded_at = link
        counts = {real: len(files.directives(real)) for real in chain}
        largest = max(counts, key=counts.__getitem__)
        if largest not in blamed and (note := files.note(largest)):
            blamed.add(largest)
            share = f" from {len(counts):,} files, {counts[largest]:,} of them from this one"
            share = share if len(counts) > 1 else ", all from this file"
            yield TOO_MANY_RULES.in_note(
                note,
                subject=note.path,
                message=f"{link.agent.title} holds {total:,} rules at once{share}.",
                remedy="Drop the rules that a linter enforces, and scope the rest to the files that they concern.",
                evidence={"agent": link.agent.name, "rules": total, "limit": _MOST_RULES, "files": counts},
            )
