"""Rule files as one agent reads them, and the paths that switch them on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from memory_atlas.agents.files import AgentFiles
from memory_atlas.core.globs import MAX_EXPANSIONS, Glob, GlobError, compile_glob, split_patterns
from memory_atlas.notes.rules import anchored
from memory_atlas.repo.paths import folders_above
from memory_atlas.text.markdown import Document

_HEAD = 2000
_DASHES = re.compile(r"[-–—+]{2,}|[–—]")
_SCOPE_FIELD = re.compile(r"(?:paths|globs|applyTo|alwaysApply):(?:\s|$)")
_BEFORE_A_FIELD = re.compile(r"$|#|<!--|- |[a-z]\w{0,40}:")


class Mode(Enum):
    """When a rule is on."""

    ALWAYS = auto()
    SCOPED = auto()
    ON_REQUEST = auto()
    NEVER = auto()
    EXCLUDED = auto()
    UNKNOWN = auto()


class Flaw(NamedTuple):
    """Why a rule does not behave as its author meant."""

    problem: str
    remedy: str
    key: str = ""
    """The field of the front matter that is at fault."""
    is_sure: bool = True


@dataclass(frozen=True, slots=True)
class RuleFile:
    """One file of a rules folder."""

    path: str
    mode: Mode
    patterns: tuple[str, ...] = ()
    flaw: Flaw | None = None
    is_borrowed: bool = False
    """Whether it was written for another agent, by whose reading alone it is judged."""


class RuleMatch(NamedTuple):
    """A rule that a path switches on. It is sure if it holds however the pattern is anchored."""

    rule: RuleFile
    pattern: str
    is_sure: bool


class RuleSet:
    """The rules that one folder owns, indexed so that a path is tried against few of them.

    A subclass reads patterns as one agent is known to. This class allows for any anchoring.
    """

    is_from_root = False
    """Whether patterns count from the repository's root alone."""

    def __init__(self, home: str, rules: Iterable[RuleFile]) -> None:
        self.home = home
        self.rules = tuple(rules)
        self._by_base: dict[str, list[tuple[RuleFile, str, Glob]]] = defaultdict(list)
        for rule in self.rules:
            for pattern in rule.patterns:
                for glob in self.globs(pattern):
                    self._by_base[glob.base].append((rule, pattern, glob))

    def globs(self, pattern: str) -> tuple[Glob, ...]:
        """Globs from the repository's root that cover all that a pattern may switch on."""
        return globs_of(anchored(pattern, self.home))

    def match(self, rule: RuleFile, pattern: str, glob: Glob, paths: Sequence[str]) -> RuleMatch | None:
        """The match, if one of a pattern's globs switches its rule on for any of the files."""
        if path := next(filter(glob.matches, paths), None):
            is_anchored = "/" in pattern or pattern == "**"
            return RuleMatch(rule, pattern, is_anchored or "/" not in path[len(self.home) :].lstrip("/"))
        return RuleMatch(rule, pattern, False) if glob.covers(paths[0]) else None

    def matches(self, paths: Sequence[str]) -> list[RuleMatch]:
        """The rules for some files, all of one folder."""
        found: dict[str, RuleMatch] = {}
        for base in (*paths, *folders_above(paths[0])) if self._by_base else ():
            for candidate in self._by_base.get(base, ()):
                match = self.match(*candidate, paths)
                if match and (match.rule.path not in found or match.is_sure > found[match.rule.path].is_sure):
                    found[match.rule.path] = match
        return [found[path] for path in sorted(found)]


def unreadable_rule(files: AgentFiles, path: str) -> RuleFile | None:
    """A rule whose note cannot be read, or is past a limit. Its globs are never tried."""
    note = files.note(files.real(path) or path)
    if note is None or note.problem is None:
        return None
    return RuleFile(path, Mode.UNKNOWN, flaw=Flaw(note.problem.cause, note.problem.remedy))


def unread_front_matter(document: Document, effect: str) -> Flaw | None:
    """Fields that were meant as front matter, and that no agent takes for it."""
    if document.front_matter.end:
        return None
    lines = document.text[:_HEAD].split("\n")
    is_opened = False
    for at, line in enumerate(map(str.strip, lines)):
        if _SCOPE_FIELD.match(line) and (is_opened or not at):
            if lines[0].rstrip() == "---":
                return Flaw(f"Its front matter is never closed, so {effect}.", "End it with a line of `---`.")
            problem = f"Its front matter does not open with `---` on the first line, so {effect}."
            return Flaw(problem, "Put it at the very top, between two lines of `---`.")
        if _DASHES.fullmatch(line):
            is_opened = True
        elif not _BEFORE_A_FIELD.match(line):
            break
    return None


def patterns_in(values: Iterable[str]) -> tuple[str, ...]:
    """The patterns in the values of a rule's field, as far as their braces are within the limit together."""
    patterns, expansions = [], 0
    for pattern in (pattern for value in values for pattern in split_patterns(value)):
        if "{" not in pattern:
            patterns.append(pattern)
        elif expansions <= MAX_EXPANSIONS:  # Past it, the rule is reported as unreadable.
            patterns.append(pattern)
            expansions += len(globs_of(pattern)) or MAX_EXPANSIONS + 1
    return tuple(patterns)


def globs_of(pattern: str) -> tuple[Glob, ...]:
    """The compiled globs of a pattern, or none if it is past the limits."""
    try:
        return compile_glob(pattern)
    except GlobError:
        return ()
