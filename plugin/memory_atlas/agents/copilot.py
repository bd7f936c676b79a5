"""GitHub Copilot, as its command line loads: every agent's instruction files, in no defined order.

VS Code reads rules differently, so a flaw in one says which of the two it concerns.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from memory_atlas.agents.files import AgentFiles, remembered, way_to
from memory_atlas.agents.imports import ImportMention, Syntax, expand
from memory_atlas.agents.records import Cause
from memory_atlas.agents.scoped import (
    Flaw,
    Mode,
    RuleFile,
    RuleMatch,
    RuleSet,
    globs_of,
    patterns_in,
    unread_front_matter,
    unreadable_rule,
)
from memory_atlas.agents.trace import Agent, LoadStep
from memory_atlas.core.globs import MATCH_ALL, Glob, at_any_depth
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.repo.paths import inside, name_of
from memory_atlas.text.imports import find_imports
from memory_atlas.text.markdown import Document

_NAMES = agent_paths(Role.INSTRUCTIONS, "copilot")
_CLAUDES_RULES, _RULES = agent_paths(Role.RULE_FOLDER, "copilot")
_SUFFIX = ".instructions.md"
_OWN_NAMES = frozenset(("coding-agent", "cloud-agent"))
_UNSCOPED = "VS Code does not attach it, and Copilot CLI loads it everywhere"
_IMPORT = re.compile(r"""(?<!\w)@([^\s`'"]+)""")


class CopilotRules(RuleSet):
    """Patterns count from the root, wherever the rule lies, and are also tried on a file's name alone.

    Any match is enough, so one that opens with `!` switches the rule on nearly everywhere.
    """

    is_from_root = True

    def globs(self, pattern: str) -> tuple[Glob, ...]:
        return globs_of("**") if pattern.startswith("!") else _globs(pattern)

    def match(self, rule: RuleFile, pattern: str, glob: Glob, paths: Sequence[str]) -> RuleMatch | None:
        if pattern.startswith("!"):
            forms = (form for path in paths for form in (path, name_of(path)))
            is_on = not all(any(each.matches(form) for each in globs_of(pattern[1:])) for form in forms)
        else:
            is_on = any(map(glob.matches, paths))
        return RuleMatch(rule, pattern, True) if is_on else None


def _globs(pattern: str) -> tuple[Glob, ...]:
    return () if _has_outer_slash(pattern) else globs_of(at_any_depth(pattern))


def _has_outer_slash(pattern: str) -> bool:
    return pattern != pattern.strip("/")


def _launch(step: LoadStep) -> None:
    way = way_to(step.cwd)
    if nested := next(filter(step.files.is_repository, way[1:]), None):
        for path in filter(step.files.real, (inside(folder, name) for folder in way for name in _NAMES)):
            step.guess(
                path, f"`{nested}` is a repository of its own, and what Copilot does there is unknown."
            )
        return
    for folder in way:
        is_between = folder not in ("", step.cwd)
        for name in _NAMES:
            if is_between or name != ".claude/CLAUDE.md":
                _read(step, inside(folder, name))
        if not is_between:
            _add_rules(step, folder)


def _enter(step: LoadStep, folder: str) -> None:
    for name in _NAMES:
        _read(step, inside(folder, name))
    _add_rules(step, folder)


def _add_rules(step: LoadStep, folder: str) -> None:
    for rule in step.always_on(_rules(step.files, folder)):
        step.load(rule.path, step.files.real(rule.path) or rule.path)


def _read(step: LoadStep, name: str) -> None:
    path = step.files.in_any_case(name)
    if not (real := step.find(path)):
        return
    text = ("copilot", step.files.data(real) or real)
    if step.files.is_blank(real):
        step.skip(path, Cause.BLANK, "It is blank.")
    elif not step.is_repeat(path, real) and not step.is_repeat(path, text):
        step.marks[text] = path
        load = step.load(path, real)
        if name_of(name) != "GEMINI.md":
            expand(step, load, _IMPORTS)


@remembered
def _mentions(files: AgentFiles, real: str) -> list[ImportMention]:
    """Only backticks and fences protect an `@`: indentation and HTML comments do not."""
    document = files.document(real)
    if "@" not in document.text:
        return []
    characters = list(document.text)
    for span in document.spans:
        is_fenced = span.kind == "fence" and document.text.startswith(("```", "~~~"), span.block.start)
        if span.kind == "code" or is_fenced:
            characters[span.start : span.end] = " " * (span.end - span.start)
    meant = {(found.written, found.start) for found in find_imports(document) if not found.in_html}
    found = ((match[1], match.start(1)) for match in _IMPORT.finditer("".join(characters)))
    return [ImportMention(*each, is_incidental=each not in meant) for each in found]


@remembered
def _rules(files: AgentFiles, home: str) -> RuleSet:
    rules = []
    for folder in (_RULES, _CLAUDES_RULES):
        for path in (path for path in files.walk(inside(home, folder)) if path.endswith(".md")):
            if folder == _CLAUDES_RULES:
                rule = _rule(files, path)
                rules.append(
                    replace(rule, flaw=rule.flaw if rule.mode is Mode.UNKNOWN else None, is_borrowed=True)
                )
            elif path.endswith(_SUFFIX):
                rules.append(_rule(files, path))
            elif name_of(path).lower() != "readme.md":
                problem = f"Copilot reads only `{_SUFFIX}` files as rules."
                flaw = Flaw(problem, f"Rename it to end in `{_SUFFIX}`.")
                rules.append(RuleFile(path, Mode.NEVER, flaw=flaw))
    return CopilotRules(home, rules)


def _rule(files: AgentFiles, path: str) -> RuleFile:
    if unreadable := unreadable_rule(files, path):
        return unreadable
    document = files.document(files.real(path) or path)
    front_matter = document.front_matter
    if not _OWN_NAMES.isdisjoint(front_matter.strings("excludeAgent")):
        return RuleFile(path, Mode.EXCLUDED)
    key = next((key for key in ("applyTo", "paths") if front_matter.strings(key)), "")
    if not key:
        return RuleFile(path, Mode.ALWAYS, flaw=_why_unscoped(document))
    if not front_matter.is_yaml and not front_matter.text(key):  # Broken YAML is read a line at a time.
        problem = "Its front matter is not valid YAML, so Copilot CLI loads the rule everywhere."
        return RuleFile(path, Mode.ALWAYS, flaw=Flaw(problem, "Write one quoted string, with commas.", key))
    patterns = patterns_in(front_matter.strings(key))
    flaw = _flaw_in(patterns, key, is_list=not front_matter.text(key))
    if MATCH_ALL.issuperset(patterns):
        return RuleFile(path, Mode.ALWAYS, flaw=flaw)
    return RuleFile(path, Mode.SCOPED, patterns, flaw)


def _why_unscoped(document: Document) -> Flaw | None:
    front_matter = document.front_matter
    if unread := unread_front_matter(document, _UNSCOPED):
        return unread
    key = next((key for key in ("globs", "applyto", "applies_to") if front_matter.strings(key)), "")
    if not key and front_matter.text("description"):
        return None
    remedy = f"Write `applyTo` in place of `{key}`." if key else 'Add `applyTo: "**"`, or a narrower pattern.'
    return Flaw(f"With no `applyTo`, {_UNSCOPED}.", remedy, key)


def _flaw_in(patterns: Sequence[str], key: str, *, is_list: bool) -> Flaw | None:
    if key == "paths":
        problem = "With no `applyTo`, VS Code does not attach it. Copilot CLI goes by `paths`."
        return Flaw(problem, "Write `applyTo` in place of `paths`.", key)
    if patterns and all(map(_has_outer_slash, patterns)):
        problem = "For Copilot CLI, a pattern that opens or ends with `/` matches nothing."
        return Flaw(problem, "Write a folder as `folder/**`.", key)
    if is_list:
        problem = "`applyTo` is a list, which VS Code is reported to discard. Copilot CLI reads it."
        return Flaw(problem, "Write one quoted string, with commas.", key, is_sure=False)
    return None


_IMPORTS = Syntax(find=_mentions, max_hops=8, path_in=lambda written: written.rstrip(".,:;!?)]}>"))

COPILOT = Agent(
    name="copilot",
    title="Copilot",
    version="Copilot CLI 1.0.102",
    variant="Copilot CLI",
    is_ordered=False,
    signs=(".github/copilot-instructions.md", _RULES),
    launch=_launch,
    enter=_enter,
    looks_beside=True,
)
