"""Running the rules, then applying the configured severities and the notes' own ignore comments."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from memory_atlas.atlas.generated import point_at_sources
from memory_atlas.atlas.ignores import IgnoreComments
from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.states import NoteStates
from memory_atlas.checks.registry import FAMILIES, RULES
from memory_atlas.core.config import Config
from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding, Unchecked
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of


def run_checks(project: Project, *, obeys_comments: bool = True) -> Atlas:
    """Run every rule. Ignore comments remove findings; severities decide only what is reported."""
    evidence, findings, silenced = [], [], 0
    problem, config = project.history.history_problem, project.config
    unchecked = [
        Unchecked(rule.name, problem, lacks_history=True)
        for rule in RULES.values()
        if problem and rule.needs_history
    ]
    comments = IgnoreComments(project)
    # `faults` is a generator, so it starts only when every rule has run.
    for item in chain(*(family.check(project) for family in FAMILIES), comments.faults(unchecked)):
        if isinstance(item, Unchecked):
            unchecked.append(item)
            continue
        note = project.notes.get(item.note or "")
        if note and _may_be_about_another_project(project, note, item):
            continue
        if item.severity is Severity.ERROR and note and _is_advisory(project, note):
            item = replace(item, severity=Severity.WARNING)
        severity = config.severity(item.rule, item.path, item.severity)
        if comments.silences(item) and obeys_comments:
            silenced += severity is not None
            continue
        evidence.append(item)
        if severity:
            findings.append(item if severity is item.severity else replace(item, severity=severity))
    wanted = {item for item in unchecked if config.rules.get(item.rule, True)}.union(turned_off(config))
    return Atlas(
        project=project,
        findings=sorted(point_at_sources(project, findings), key=_place),
        states=NoteStates(project, sorted(evidence, key=_place)),
        silenced=silenced,
        unchecked=sorted(wanted, key=lambda item: (item.rule, item.reason)),
    )


def _is_advisory(project: Project, note: Note) -> bool:
    """Whether a note's findings are warnings at most. A linked note goes by the rules that name it."""
    citing = project.graph.backlinks(note) if note.kind is Kind.LINKED else ()
    rules = [other for other in citing if other.traits.layer is Layer.RULES]
    return all(rule.is_advisory for rule in rules) if rules else note.is_advisory


def _may_be_about_another_project(project: Project, note: Note, finding: RuleFinding) -> bool:
    """Whether a finding is an unproven hint in an installed skill or a skill's page. Most such are wrong."""
    if finding.category is not Category.STALE or finding.severity is not Severity.HINT or finding.is_proven:
        return False
    is_page = note.kind is Kind.LINKED and project.loading.files.is_in_skill(parent_of(note.path))
    return note.is_third_party or (is_page and _is_advisory(project, note))


def _place(finding: RuleFinding) -> tuple[str, int, int, str, str]:
    return finding.path, finding.line or 0, finding.column or 0, finding.rule, finding.subject


def turned_off(config: Config) -> Iterator[Unchecked]:
    """The rules that the configuration turns off, everywhere or for some paths."""
    for rule, paths, file in config.turned_off:
        where = f" for `{'`, `'.join(paths)}`" if paths else ""
        yield Unchecked(rule, f"Turned off{where} in `{file}`.")
