"""Rules whose name or front matter makes them always on or never on, and skills that are not offered."""

from collections.abc import Callable, Iterator
from functools import cache

from memory_atlas.agents.claude import CLAUDE
from memory_atlas.agents.codex import CODEX
from memory_atlas.agents.scoped import Flaw, Mode, RuleFile, RuleSet, globs_of
from memory_atlas.agents.trace import Agent
from memory_atlas.checks.symlinks import flattened_target
from memory_atlas.core.vocabulary import Category, Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.notes.rules import GLOB_KEYS, anchored
from memory_atlas.repo.paths import is_within, parent_of

MISCONFIGURED_RULE = Rule(
    name="misconfigured-rule",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A rule's name or front matter makes it always on or never on.",
)
MISCONFIGURED_SKILL = Rule(
    name="misconfigured-skill",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A skill lacks the `name` or `description` by which an agent chooses it, or lies too deep.",
)
RULES = (MISCONFIGURED_RULE, MISCONFIGURED_SKILL)


def check(project: Project) -> Iterator[RuleFinding]:
    files = project.loading.files
    has_matched = cache(lambda pattern: _has_matched(project, pattern))
    seen = set()
    for survey in project.loading.surveys:
        for rules, rule in ((each, rule) for each in survey.rule_sets for rule in each.rules):
            note = files.note(files.real(rule.path) or rule.path)
            if note is None or note.problem or note.id in seen or rule.is_borrowed:
                continue
            if (
                flaw := rule.flaw
                or _unmatched_patterns(project, note, rule, rules, has_matched)
                or _never_asked(project, note, rule)
            ):
                seen.add(note.id)
                yield _finding(project, survey.agent, note, rule, flaw)
    yield from _incomplete_skills(project)
    yield from _grouped_skills(project)


def _grouped_skills(project: Project) -> Iterator[RuleFinding]:
    """Skills that lie too deep for every agent in use that looks in their folder."""
    surveys = project.loading.surveys
    for note in project.notes.values():
        found = [each for each in surveys if note.path in each.standings] if note.kind is Kind.SKILL else []
        if not found or any(each.reaches(note.path) for each in found) or project.graph.backlinks(note):
            continue
        if not project.loading.files.is_in_skill(parent_of(parent_of(note.path))):
            yield MISCONFIGURED_SKILL.in_note(
                note,
                subject=note.path,
                message=found[0].standings[note.path].remark,
                remedy="Move its folder there.",
                evidence={"agent": found[0].agent.name},
            )


def _incomplete_skills(project: Project) -> Iterator[RuleFinding]:
    for note in project.notes.values():
        if note.kind is not Kind.SKILL or note.problem or note.alias_of:
            continue
        absent = [key for key in ("name", "description") if not note.document.front_matter.fields.get(key)]
        readers = [survey.agent for survey in project.loading.surveys if survey.reaches(note.path)]
        if not absent or not readers or flattened_target(project.snapshot, note.path):
            continue
        is_dropped = "description" in absent and CODEX in readers
        # Claude Code documents that it takes the folder's name.
        if "description" in absent or readers != [CLAUDE]:
            yield MISCONFIGURED_SKILL.in_note(
                note,
                subject=absent[-1],
                severity=Severity.WARNING if is_dropped else Severity.HINT,
                message=f"Its front matter lacks `{'` and `'.join(absent)}`, "
                + (
                    "so Codex does not offer it." if is_dropped else "which the Agent Skills format requires."
                ),
                remedy="Open the file with `name` and `description`, between two lines of `---`.",
                evidence={"missing": absent},
            )


def _unmatched_patterns(
    project: Project, note: Note, rule: RuleFile, rules: RuleSet, has_matched: Callable[[str], bool]
) -> Flaw | None:
    """Patterns that match nothing however they are anchored. If they once did, the rule is an orphan."""
    home = rules.home
    patterns = [pattern for pattern in rule.patterns if not pattern.startswith("!")]
    if not patterns or any(has_matched(anchored(pattern, home)) for pattern in patterns):
        return None
    if any(has_matched(anchored(pattern, "")) for pattern in patterns if home):
        return None
    for pattern in patterns:  # The agent may be more lenient.
        paths = _candidates(project, pattern, home)
        if paths and any(rules.match(rule, pattern, glob, paths) for glob in rules.globs(pattern)):
            return None
    # Some products put `**/` before a pattern.
    is_sure = not any(has_matched(anchored(f"**/{pattern.removeprefix('./')}", home)) for pattern in patterns)
    key = next((key for key in GLOB_KEYS if key in note.document.front_matter.fields), "")
    problem = f"`{', '.join(patterns)}` matches no file, so the rule is never on."
    if not is_sure and rules.is_from_root:
        problem = (
            f"From the root, `{', '.join(patterns)}` matches no file, so Copilot CLI never turns the rule on."
        )
    return Flaw(problem, "Correct the pattern, or delete the rule.", key, is_sure)


def _candidates(project: Project, pattern: str, home: str) -> list[str]:
    """The files in a rule's home that a pattern may match, at any depth and in any letter case."""
    globs = globs_of(anchored(f"**/{pattern}", home))
    found = (path for glob in globs for path in project.snapshot.paths.candidates(glob))
    return sorted({path for path in found if is_within(path, home)})


def _has_matched(project: Project, pattern: str) -> bool:
    globs = globs_of(pattern)
    indexes = (project.snapshot.paths, project.history.gone)
    if not globs or any(paths.any_covered(globs) for paths in indexes):
        return True
    samples = (glob.pattern.replace("**/", "").replace("*", "x") for glob in globs)
    return any(project.snapshot.is_unlisted(path) for path in samples)


def _never_asked(project: Project, note: Note, rule: RuleFile) -> Flaw | None:
    if (
        rule.mode is not Mode.ON_REQUEST
        or note.document.front_matter.text("description")
        or bool(project.graph.backlinks(note))
    ):
        return None
    problem = "It has no `globs` and no `description`, so it is on only when a user names it."
    return Flaw(problem, "Add one of them, or `alwaysApply: true`.", is_sure=False)


def _finding(project: Project, agent: Agent, note: Note, rule: RuleFile, flaw: Flaw) -> RuleFinding:
    # A file among the rules that another note names may be there only to be looked up.
    is_looked_up = rule.mode is Mode.NEVER and not flaw.key and bool(project.graph.backlinks(note))
    return MISCONFIGURED_RULE.in_note(
        note,
        line=note.document.front_matter.line_of(flaw.key) if flaw.key else 1,
        subject=flaw.key or rule.path,
        severity=Severity.WARNING if flaw.is_sure and not is_looked_up else Severity.HINT,
        message=flaw.problem,
        remedy=flaw.remedy,
        evidence={
            "agent": agent.name,
            "on": "always" if rule.mode in (Mode.ALWAYS, Mode.UNKNOWN) else "never",
        },
    )
