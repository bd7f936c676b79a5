"""Package managers as a kind of claim: the one that a note says to use must have the lock file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.kind import Candidate, ClaimKind
from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity
from memory_atlas.notes.findings import Rule
from memory_atlas.notes.records import Note
from memory_atlas.notes.rules import rule_home
from memory_atlas.repo.paths import folders_above, is_within, parent_of
from memory_atlas.repo.roles import PACKAGE_MANAGERS, foreign_role, is_example_folder
from memory_atlas.text.english import NEGATION, SENTENCE_END
from memory_atlas.text.markdown import Block

WRONG_PACKAGE_MANAGER = Rule(
    name="wrong-package-manager",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A note names a package manager that the lock file refutes.",
)

_COMMAND = (
    r"(?<![\w/.-])(?P<run>{0}) (?:(?:install|ci|i|sync)(?=$|[`.,)]| +[-#&a-z]{{0,3}}(?: |$)| --)"
    r"|(?P<lesser>add|run|test)\b)"
)
_ADVICE = (
    r"(?i:\b(?:uses?(?: only)?|package manager(?: is|:)?"
    r"|(?:install|manage) (?:(?:the|all|our) )?(?:dependencies|deps|packages) (?:with|using|via)"
    r"|(?:dependencies|deps|packages) are (?:installed|managed) (?:with|using|via|by))[*: ]{{1,5}}`?(?P<named>{0})"
    # "Uses npm packages" and "uses Bun's test runner" choose no manager.
    r"(?=[`*]{{0,3}}(?:$|[,;:!)]|\.(?!\w)|@| +(?:[^\w\s]|v?\d|(?:for|as|to|in|with|and|instead|rather|not|only|always"
    r"|exclusively|here|everywhere|workspaces|classic|berry|commands)\b)))"
    r"|(?<![\w/.-])(?P<subject>{0})[`*]{{0,3}} (?:is|as) (?:the|our|its) package manager)"
)
_MANAGERS = r"[`*]{0,3}(?:p?npm|yarn|bun|uv|poetry|pdm|pipenv|pip)\b[`*]{0,3}"
_CONTRAST = re.compile(
    rf"(?:{NEGATION}|\bno)[*_]{{0,2}} (?:(?:use|run|with) )?"
    rf"{_MANAGERS}(?:(?:,? n?or |, (?!\w+ (?:is|only))| ?/ ?){_MANAGERS}){{0,4}}",
    re.IGNORECASE,
)
_NEGATION = re.compile(rf"{NEGATION}|\b(?:no longer|forbidden|wrong|bad)\b", re.IGNORECASE)
_FOR_OTHERS = re.compile(r"\b(?:users?|consumers?|global(?:ly)?|or|if you use)\b|\s-g\b", re.IGNORECASE)
_SENTENCE_END = re.compile(SENTENCE_END)
_NEW_ORDER = re.compile(
    r"(?:[,;:–—]| -) (?:(?:always|just|only|instead),? )?(?:use|run)[ `*]{1,4}$", re.IGNORECASE
)
_NEXT_CLAUSE = re.compile(r";|\b(?:and|then|so)\b")
_CONDITION = re.compile(r"\b(?:if|unless|when)\b", re.IGNORECASE)
# These also run what another manager installs, as in "the server uses Bun" and "use uv for scripts".
_RUNNER = re.compile(r"bun|uv[`*]{0,3},? ", re.IGNORECASE)
_ABOUT_PACKAGES = re.compile(r"packag|install|dependenc|\bdeps\b", re.IGNORECASE)
_LINE_REACH = 300


class ManagerAdvice(NamedTuple):
    """A place where a note says to use a manager, and the nearest lock file of that language."""

    start: int
    end: int
    block: Block
    is_sure: bool
    lock: str
    lock_owner: str
    form: Form = Form.PROSE


class PackageManagers(ClaimKind[ManagerAdvice]):
    """Only a manager that has no lock file here is looked for, and only its first use."""

    name = "package manager"
    rules = (WRONG_PACKAGE_MANAGER,)
    is_cached = False

    def find(self, note: Note) -> Iterator[ManagerAdvice]:
        for family in PACKAGE_MANAGERS if note.traits.layer is Layer.RULES else ():
            yield from self._find_in_family(note, family)

    def _find_in_family(self, note: Note, family: dict[str, tuple[str, ...]]) -> Iterator[ManagerAdvice]:
        snapshot = self.code.snapshot
        home = rule_home(note.path) if note.kind is Kind.RULE else note.scope.folder or ""
        found = (
            (path, tool) for tool in family for name in family[tool] for path in snapshot.paths.named(name)
        )
        locks = {path: tool for path, tool in found if path not in snapshot.untracked}
        above = (
            path for folder in (home, *folders_above(home)) for path in locks if parent_of(path) == folder
        )
        if (lock := next(above, None)) is None:
            return
        for manager in sorted(family.keys() - {locks[path] for path in locks if _applies_to(path, home)}):
            if use := _first_use(note.document.text, manager, locks[lock], parent_of(lock) == home):
                start, is_sure = use
                block = note.document.block_at(start)
                yield ManagerAdvice(start, start + len(manager), block, is_sure, lock, locks[lock])

    def judge(self, candidate: Candidate[ManagerAdvice]) -> Claim:
        advice, manager = candidate.mention, candidate.written.lower()
        fault = Fault(
            rule=WRONG_PACKAGE_MANAGER,
            severity=Severity.WARNING if advice.is_sure else Severity.HINT,
            message=f"It says to use `{manager}`, but `{advice.lock}` belongs to `{advice.lock_owner}`, "
            f"and `{manager}` has no lock file.",
            remedy=f"Give the commands for `{advice.lock_owner}`.",
            evidence={"lock_file": advice.lock},
        )
        return candidate.fails(fault, advice.lock)


def _applies_to(lock: str, home: str) -> bool:
    folder = parent_of(lock)
    return is_within(home, folder) or (
        is_within(folder, home) and not foreign_role(folder) and not is_example_folder(folder)
    )


def _first_use(text: str, manager: str, right: str, is_beside_lock: bool) -> tuple[int, bool] | None:
    """Where a text says to use a manager, and whether that surely concerns this project. Sure ones come first."""
    # Those patterns are slow, and many a text has `npm` only within `pnpm`.
    if not re.search(rf"{manager}\b(?<![a-z]{manager})", text.lower()):
        return None
    matches = list(re.finditer(f"{_COMMAND}|{_ADVICE}".format(manager), text, re.MULTILINE))
    names_right_one = bool(matches) and _favours(text, right)
    doubtful = None
    for match in matches:
        start = max(map(match.start, ("run", "named", "subject")))
        before = text[max(0, start - _LINE_REACH) : start].rpartition("\n")[2]
        after = text[start : start + _LINE_REACH].partition("\n")[0]
        line = before + after
        if _favours(line, right) or not _is_advised(before, after) or (names_right_one and match["lesser"]):
            continue
        may_only_run = _RUNNER.match(after) and not (
            match["run"] or _ABOUT_PACKAGES.search(line) or _CONTRAST.search(line)
        )
        # Below the lock file's folder, an install command is mostly an example, or what the package itself runs.
        may_be_quoted = match["run"] and not is_beside_lock
        if not (names_right_one or match["lesser"] or may_only_run or may_be_quoted):
            return start, True
        doubtful = doubtful or (start, False)
    return doubtful


def _favours(text: str, manager: str) -> bool:
    """Whether a text names a manager other than to rule it out."""
    return bool(re.search(rf"\b{manager}\b", _CONTRAST.sub("", text), re.IGNORECASE))


def _is_advised(before: str, after: str) -> bool:
    """Whether the manager at the start of `after` is what its sentence asks for."""
    if "❌" in before + after or _FOR_OTHERS.search(_CONTRAST.sub("", before)):
        return False
    lead = _SENTENCE_END.split(before)[-1]
    # "Never use yarn, use npm" starts afresh. "If that does not work, use npm" gives a fallback.
    if _NEGATION.search(lead) and (_CONDITION.search(lead) or not _NEW_ORDER.search(lead)):
        return False
    rest = _CONTRAST.sub("", _SENTENCE_END.split(after)[0])
    return not _FOR_OTHERS.search(rest) and not _NEGATION.search(_NEXT_CLAUSE.split(rest)[0])
