"""The verdict on a library or tool that a note names."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from memory_atlas.claims.claim import Claim, Fault, Verdict
from memory_atlas.claims.cues import Cue, explain, may_hide_a_cue, sentence_around
from memory_atlas.claims.dependencies.former import FormerDependencies, PackageRemoval
from memory_atlas.claims.dependencies.mentions import PackageMention, find_packages, is_said_to_be_used
from memory_atlas.claims.dependencies.usage import Usage, spellings_of
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.claims.packages.index import DeclaredRequirement, manifest_index
from memory_atlas.claims.packages.names import NOT_PACKAGES, PLATFORMS, key_of
from memory_atlas.claims.packages.well_known import WELL_KNOWN
from memory_atlas.claims.packages.wording import describes_project, introduction, is_in_stack, line_around
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.notes.findings import Rule
from memory_atlas.notes.records import Note
from memory_atlas.repo.manifests import Ecosystem
from memory_atlas.repo.source.languages import LANGUAGES

DEAD_DEPENDENCY = Rule(
    name="dead-dependency",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A note names a library or tool that the project does not have.",
)

_LANGUAGES = PLATFORMS.union(language.name for language in LANGUAGES)
"""A project may be written in TypeScript with no package of that name."""
_REACH = 40
_MAX_TRIES = 200
"""A name that is passed over this often is left out of the batch, and searched for if need be."""
_MAX_FINDINGS = 3
"""For one package in one note."""
_NOT_ITS_OWN = re.compile(
    r"(?i)\b(?:if|e\.g|i\.e|etc|like|such as|examples?|compar\w+|similar|inspired|compatib\w+|consider|unlike|over|vs"
    r"|than|alternatives?|equivalent|replac\w+|migrat(?:e|ed|ing)|supports?|integrat(?:es|ions?)|users?|global(?:ly)?"
    r"|planned|future|ported|based on|(?:not|no) need(?:ed)?)\b|无需|不再|不使用|ない|ません|않|대신|\bне\b"
)
_OTHERS_SECTION = re.compile(
    r"(?i)\b(?:integrations|compar\w+|alternatives|supported|related|competitors?|inspir\w+|ecosystem)\b"
)
_CHOICE_BEFORE = re.compile(r"(?i)\b(?:or|either)\W{1,5}$")
_CHOICE_AFTER = re.compile(r"(?i)\W{0,4}(?:, [\w.§-]{1,30}){0,4},? ?or\b|\W{0,3}(?:style|like)\b")


class Dependencies(ClaimKind[PackageMention]):
    """A dependency is dead if no manifest declares it, and nothing else shows that the project uses it."""

    name = "dependency"
    rules = (DEAD_DEPENDENCY,)

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._index = manifest_index(code.snapshot)
        self._former = FormerDependencies(code)
        self._usage = Usage(code.snapshot)
        self._reason = cache(self._why_passed)
        self._faulted = cache(
            lambda note: {
                at for claim in code.claims[note.id] if claim.fault for at in range(claim.start, claim.end)
            }
        )

    @cached_property
    def _own_keys(self) -> set[str]:
        return {
            key_of(part)
            for name in self._index.own_packages
            for part in (name, name.lstrip("@"), *name.split("/"))
        }

    def find(self, note: Note) -> list[PackageMention]:
        def is_package(key: str) -> bool:
            is_named = key in WELL_KNOWN or key in declared.by_key or self._former.package(key)
            return bool(is_named) and key not in NOT_PACKAGES and key not in _LANGUAGES

        if not self._index.paths:
            return []
        declared = self._index.declared_for(note)
        return find_packages(note, is_package)

    def prepare(self, candidates: Sequence[Candidate[PackageMention]]) -> None:
        with suppress(MissingVersionError):  # Each claim meets it again, and says so.
            doubted: dict[str, PackageMention] = {}
            tries: Counter[str] = Counter()
            for item in candidates:
                name = item.mention.name
                tries[name] += 1
                is_new = name not in doubted and tries[name] <= _MAX_TRIES
                if is_new and not self._declaration(item) and not self._reason(item):
                    doubted[name] = item.mention
            self._usage.prepare({name for mention in doubted.values() for name in self._spellings(mention)})

    def along(self, code: Codebase, candidates: Sequence[Candidate[PackageMention]]) -> "Dependencies":
        other = Dependencies(code)
        other._usage, other._former = self._usage, FormerDependencies(code, self._former)
        return other

    def judge(self, candidate: Candidate[PackageMention]) -> Claim | None:
        mention = candidate.mention
        if declaration := self._declaration(candidate):
            return candidate.holds(declaration.path)
        if reason := self._reason(candidate):
            is_blocked = reason == self._index.declared_for(candidate.note).problem
            return candidate.blocked(reason) if is_blocked else candidate.skip(reason)
        if user := self._usage.file_using(self._spellings(mention), is_well_known=mention.key in WELL_KNOWN):
            return candidate.unresolved(f"No manifest declares it, but `{user}` may use it.")
        if self._former.package(mention.key):
            departure = self._former.departure(mention.key)
            return candidate.fails(_removal(candidate, departure)) if departure else None
        if fault := self._absence(candidate):
            return candidate.fails(fault)
        return candidate.unresolved(
            "No manifest declares it, but the note may not say that the project uses it."
        )

    def reconsider(self, claims: list[Claim]) -> list[Claim]:
        counts: Counter[str] = Counter()
        kept = []
        for claim in claims:
            counts[key_of(claim.written)] += bool(claim.fault and claim.fault.severity is Severity.WARNING)
            is_repeated = claim.fault and counts[key_of(claim.written)] > _MAX_FINDINGS
            reason = "It is reported earlier in the note."
            kept.append(
                replace(claim, verdict=Verdict.UNRESOLVED, fault=None, reason=reason)
                if is_repeated
                else claim
            )
        return kept

    def _declaration(self, candidate: Candidate[PackageMention]) -> DeclaredRequirement | None:
        key = candidate.mention.key
        for declared in (self._index.declared_for(candidate.note), self._index.declared_under("")):
            if found := declared.by_key.get(key) or declared.by_family.get(key):
                return found[0]
        return None

    def _why_passed(self, candidate: Candidate[PackageMention]) -> str | None:
        """Why a package that no manifest declares is not looked into."""
        mention, declared = candidate.mention, self._index.declared_for(candidate.note)
        if mention.start in self._faulted(candidate.note):
            return "It is reported as another kind of claim."
        if declared.problem:
            return declared.problem
        if mention.key in self._own_keys:
            return "It is a package of this repository."
        if not self._former.package(mention.key):
            ecosystem = Ecosystem.PYTHON if mention.is_flag else WELL_KNOWN[mention.key].ecosystem
            if not describes_project(candidate.note) or ecosystem not in declared.ecosystems:
                return "It may speak of another project."
        if cues := candidate.cues & (Cue.FORBIDDEN | Cue.GONE | Cue.ELSEWHERE | Cue.OPTIONAL):
            return explain(cues)
        if not mention.is_run and _is_about_others(candidate):
            return "The words around it do not say that the project uses it."
        if path := self._usage.file_named_for(mention.key):
            return f"No manifest declares it, but `{path}` is named for it."
        return None

    def _spellings(self, mention: PackageMention) -> set[str]:
        if mention.is_flag:
            return {mention.name, mention.name.replace("-", "_")}
        former, known = self._former.package(mention.key), WELL_KNOWN.get(mention.key)
        return spellings_of(mention.name, *filter(None, (former, known and known.name)))

    def _absence(self, candidate: Candidate[PackageMention]) -> Fault | None:
        """The fault of a well-known package that no manifest is known to have had."""
        note, mention = candidate.note, candidate.mention
        declared = self._index.declared_for(note).by_key
        rivals = () if mention.is_flag else sorted(WELL_KNOWN[mention.key].rivals & declared.keys())
        rival = declared[rivals[0]][0] if rivals else None
        in_stack = is_in_stack(note.document, mention.block, mention.start, mention.end)
        is_used = mention.is_run or is_said_to_be_used(note.document, mention)
        is_unread = may_hide_a_cue(note.document, mention.start, mention.end)
        line = " ".join(line_around(note.document, mention.start, mention.end))
        is_among_rivals = any(key_of(word) in rivals for word in re.split(r"[\s,/]", line))
        if is_among_rivals or not (in_stack or is_used):
            return None
        is_sure = mention.is_flag or in_stack or (rival and (mention.is_run or not is_unread))
        other = f" `{rival.path}` has `{rival.requirement.name}`." if rival else ""
        return Fault(
            rule=DEAD_DEPENDENCY,
            severity=Severity.WARNING if is_sure else Severity.HINT,
            message=f"{_subject(candidate)} is in no manifest, and nothing in the repository uses it.{other}",
            remedy="Name what the project uses, or add the dependency.",
            evidence={"package": mention.name, "rival": rival and rival.requirement.name},
        )


def _is_about_others(candidate: Candidate[PackageMention]) -> bool:
    """Whether its sentence offers a choice, draws a comparison or speaks of what users have."""
    mention = candidate.mention
    before, after = sentence_around(candidate.note.document, mention.block, mention.start, mention.end)
    is_choice = _CHOICE_BEFORE.search(before) or _CHOICE_AFTER.match(after)
    is_in_section = _OTHERS_SECTION.search(introduction(candidate.note.document, mention.block))
    return bool(is_choice or is_in_section or _NOT_ITS_OWN.search(f"{before} {after[:_REACH]}"))


def _subject(candidate: Candidate[PackageMention]) -> str:
    mention = candidate.mention
    return f"`{candidate.written}` needs `{mention.name}`, which" if mention.is_flag else f"`{mention.name}`"


def _removal(candidate: Candidate[PackageMention], departure: PackageRemoval) -> Fault:
    change, origin = departure.change, candidate.origin
    held_when_written = origin is not None and origin.commit.age > change.commit.age
    return Fault(
        rule=DEAD_DEPENDENCY,
        severity=Severity.WARNING
        if held_when_written or describes_project(candidate.note)
        else Severity.HINT,
        message=f"{_subject(candidate)} is no longer a dependency: `{departure.package}` left `{change.path}` "
        f"in {change.commit.label}.",
        remedy="Name what took its place, or delete the claim.",
        evidence={"package": departure.package, "manifest": change.path, "commit": change.commit.id or None},
        removed=change.commit if held_when_written else None,
        was=change.path,
    )
