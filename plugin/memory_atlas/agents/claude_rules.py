"""Claude Code's rules: how it reads their front matter, and matches `paths` as a `.gitignore` is matched."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from memory_atlas.agents.files import AgentFiles, remembered, way_to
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
from memory_atlas.core.globs import MATCH_ALL, Glob, at_any_depth
from memory_atlas.notes.agent_files import Role, agent_paths
from memory_atlas.repo.paths import inside, is_within
from memory_atlas.text.frontmatter import FrontMatter, read_yaml

(_RULES,) = agent_paths(Role.RULE_FOLDER, "claude")
_OTHER_KEYS = ("globs", "applyTo", "path")
_FIELD = re.compile(r"^([A-Za-z_-]{1,80}):[ \t]+(\S.*)$", re.MULTILINE)
_ANYTHING = Glob("**")


class ClaudeRules(RuleSet):
    """Letter case does not count, `!` negates, and a pattern with no inner slash matches at any depth."""

    def globs(self, pattern: str) -> tuple[Glob, ...]:
        return () if pattern.startswith("!") else (_ANYTHING,)

    def match(self, rule: RuleFile, pattern: str, glob: Glob, paths: Sequence[str]) -> RuleMatch | None:
        inner = (path[len(self.home) :].lstrip("/").lower() for path in paths if is_within(path, self.home))
        covered = (path for path in inner if any(glob.covers(path) for glob in _globs(pattern)))
        return (
            RuleMatch(rule, pattern, True) if any(_is_on(rule.patterns, path) for path in covered) else None
        )


def _is_on(patterns: Sequence[str], path: str) -> bool:
    """As in git, the last match decides, and nothing in a folder that matched can be negated."""
    for step in way_to(path)[1:]:
        fitting = (pattern for pattern in reversed(patterns) if step != path or not pattern.endswith("/"))
        last = next((each for each in fitting if any(glob.matches(step) for glob in _globs(each))), "!")
        if not last.startswith("!"):
            return True
    return False


@lru_cache(maxsize=4096)
def _globs(pattern: str) -> list[Glob]:
    """Braces are expanded and a closing `/**` is dropped first, so `api/**` is any folder of that name."""
    expanded = (glob.pattern.removesuffix("/**") for glob in globs_of(pattern.removeprefix("!").lower()))
    return [glob for each in expanded if not each.startswith("./") for glob in globs_of(at_any_depth(each))]


@remembered
def rules_in(files: AgentFiles, home: str) -> RuleSet:
    """The rules in a folder's `.claude/rules`."""
    paths = files.walk(inside(home, _RULES))
    return ClaudeRules(home, (rule for path in paths if (rule := _rule(files, path))))


def _rule(files: AgentFiles, path: str) -> RuleFile | None:
    if path.endswith(".mdc"):
        flaw = Flaw("Claude Code reads only `.md` files as rules.", "Rename it to end in `.md`.")
        return RuleFile(path, Mode.NEVER, flaw=flaw)
    if not path.endswith(".md"):
        return None
    if unreadable := unreadable_rule(files, path):
        return unreadable
    document = files.document(files.real(path) or path)
    front_matter = document.front_matter
    values = _as_repaired(front_matter).strings("paths")
    patterns = patterns_in(values)
    if not patterns and not front_matter.is_yaml and front_matter.strings("paths"):
        problem = "Its front matter is not valid YAML, so Claude Code loads the rule everywhere."
        return RuleFile(path, Mode.ALWAYS, flaw=Flaw(problem, "List each pattern in quotes.", "paths"))
    if not patterns:
        unread = unread_front_matter(document, "Claude Code loads the rule everywhere")
        return RuleFile(path, Mode.ALWAYS, flaw=unread or _other_key(front_matter))
    if all(pattern.removesuffix("/**") == "**" for pattern in patterns):
        return RuleFile(path, Mode.ALWAYS)
    flaws = {pattern: _flaw_in(pattern) for pattern in patterns}
    working = tuple(pattern for pattern in patterns if not flaws[pattern])
    return (
        RuleFile(path, Mode.SCOPED, working)
        if working
        else RuleFile(path, Mode.NEVER, flaw=flaws[patterns[0]])
    )


def _as_repaired(front_matter: FrontMatter) -> FrontMatter:
    """Where the YAML is broken, Claude Code quotes the values at its top level and tries once more."""
    if front_matter.is_yaml:
        return front_matter

    def quoted(field: re.Match[str]) -> str:
        value = field[2].rstrip()
        is_kept = (value[0] in "\"'" and value[-1] == value[0]) or read_yaml(field[0]) is not None
        return field[0] if is_kept else f"{field[1]}: {json.dumps(value, ensure_ascii=False)}"

    source = _FIELD.sub(quoted, front_matter.source).replace("\t", "  ")
    return replace(front_matter, fields=read_yaml(source) or {})


def _flaw_in(pattern: str) -> Flaw | None:
    if pattern.startswith("./"):
        return Flaw(
            "For Claude Code, a pattern that opens with `./` matches nothing.", "Remove `./`.", "paths"
        )
    if "[" in pattern and "]" not in pattern.rpartition("[")[2]:
        problem = "A pattern with an unclosed `[` matches nothing."
        return Flaw(problem, "Close the bracket, or escape it.", "paths")
    return None


def _other_key(front_matter: FrontMatter) -> Flaw | None:
    if front_matter.text("alwaysApply") == "true":
        return None
    for key in _OTHER_KEYS:
        if set(front_matter.strings(key)) - MATCH_ALL:
            problem = f"Claude Code does not read `{key}`, so it loads the rule everywhere."
            return Flaw(problem, f"Write `paths` in place of `{key}`.", key)
    return None
