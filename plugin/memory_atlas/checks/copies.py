"""The same text kept in two places, which then drift apart."""

from collections import defaultdict
from collections.abc import Iterator

from memory_atlas.agents.chains import meetings
from memory_atlas.agents.copies import Copy, copy_of
from memory_atlas.agents.directives import Directive
from memory_atlas.core.vocabulary import Category, Layer, Severity, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import name_of, parent_of, relative_to

PARALLEL_COPY = Rule(
    name="parallel-copy",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A tool's file repeats `AGENTS.md` in place of pointing at it.",
)
REPEATED_RULE = Rule(
    name="repeated-rule",
    category=Category.HYGIENE,
    severity=Severity.HINT,
    summary="An agent holds the same rule twice.",
)
RULES = (PARALLEL_COPY, REPEATED_RULE)

_LEAST_WORDS = 4
_LINES_SHOWN = 5


def check(project: Project) -> Iterator[RuleFinding]:
    for note in project.notes.values():
        copy = copy_of(project.loading.files, note) if note.traits.layer is Layer.RULES else None
        # A generator keeps its copies in step.
        if copy and not any(map(project.loading.files.generated.is_generated, (note, copy.original))):
            yield _parallel_copy(note, copy)
    yield from _repeated_rules(project)


def _parallel_copy(note: Note, copy: Copy) -> RuleFinding:
    original = copy.original.path
    differences = [
        f"{_lines(numbers)} {where}"
        for numbers, where in ((copy.only_here, "here"), (copy.only_there, "there"))
        if numbers
    ]
    verdict = (
        f"They differ at {', and at '.join(differences)}." if differences else "They are still the same."
    )
    remedy = f"Keep the text in `{original}`, and delete it here."
    if name_of(note.path) in ("CLAUDE.md", "GEMINI.md"):
        remedy = f"Replace the shared text with the line `@{relative_to(original, parent_of(note.path))}`."
    return PARALLEL_COPY.in_note(
        note,
        line=copy.only_here[0] if copy.only_here else 1,
        subject=original,
        severity=Severity.WARNING if differences else Severity.HINT,
        message=f"It repeats {counted(copy.shared, 'line')} of `{original}`. {verdict}",
        remedy=remedy,
        evidence={"original": original, "only_here": copy.only_here, "only_there": copy.only_there},
    )


def _lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _LINES_SHOWN:,} more" if len(numbers) > _LINES_SHOWN else ""
    return f"{'lines' if len(numbers) > 1 else 'line'} {', '.join(map(str, numbers[:_LINES_SHOWN]))}{more}"


def _repeated_rules(project: Project) -> Iterator[RuleFinding]:
    files = project.loading.files

    def whole_rules(real: str) -> Iterator[tuple[str, str, Directive]]:
        for rule in files.directives(real) if files.note(real) else ():
            if rule.text.count(" ") + 1 >= _LEAST_WORDS and not rule.text.endswith(":"):
                yield rule.text, rule.text, rule

    pairs: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for link, rule, other, earlier in meetings(project.loading.chains, whole_rules):
        document = files.document(other)
        # Within one file, two sections may each need the same step.
        if other != link.real or document.heading_at(rule.start) == document.heading_at(earlier.start):
            pairs[link.real, other][rule.start] = earlier.start
    for (path, other), starts in pairs.items():
        note, first = files.note(path), files.note(other)
        # Agents that load two files in opposite orders meet each repeat from both sides.
        if (
            note
            and first
            and not (other > path and (other, path) in pairs)
            and not _are_copies(project, note, first)
        ):
            yield _repeated_rule(note, first, starts)


def _are_copies(project: Project, one: Note, other: Note) -> bool:
    copies = (copy_of(project.loading.files, note) for note in (one, other))
    originals = {copy.original if copy else note for copy, note in zip(copies, (one, other), strict=True)}
    return one is not other and len(originals) == 1


def _repeated_rule(note: Note, first: Note, starts: dict[int, int]) -> RuleFinding:
    lines = [[note.position(here)[0], first.position(there)[0]] for here, there in sorted(starts.items())]
    more = f", as {'is' if len(lines) == 2 else 'are'} {len(lines) - 1:,} more" if len(lines) > 1 else ""
    return REPEATED_RULE.in_note(
        note,
        line=lines[0][0],
        subject=first.path,
        message=f"This rule is also at line {lines[0][1]} of `{first.path}`{more}. An agent holds both at once.",
        remedy="Keep each rule in one place.",
        evidence={"other": first.path, "lines": lines},
    )
