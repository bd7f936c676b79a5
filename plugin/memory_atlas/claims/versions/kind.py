"""The verdict on a version that a note gives."""

import re
from functools import cached_property

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.kind import Candidate, ClaimKind
from memory_atlas.claims.packages.index import manifest_index
from memory_atlas.claims.packages.names import NOT_PACKAGES, PLATFORMS
from memory_atlas.claims.packages.well_known import WELL_KNOWN
from memory_atlas.claims.packages.wording import describes_project, introduction, is_in_stack, line_around
from memory_atlas.claims.versions.comparison import Comparison, Source, VersionLookup
from memory_atlas.claims.versions.mentions import VersionMention, find_versions
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.notes.findings import Replace, Rule
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change
from memory_atlas.repo.manifests import is_manifest
from memory_atlas.repo.manifests.ranges import format_version
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.roles import LOCK_FILES, words
from memory_atlas.text.english import NEGATION, OUTDATED, PAST_TENSE, SENTENCE_END

OUTDATED_VERSION = Rule(
    name="outdated-version",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A note gives a version that the manifest contradicts.",
)

_MAX_MAJORS = 20
_MAX_MAJORS_AHEAD = 5
_ALWAYS_DOTTED = words("go python ruby rust")
_REQUIRED = re.compile(
    r"(?i)\b(?:requir\w+|needs?|minimum|msrv|support\w*|target\w*|install|language|runtime|versions?|environment)\b"
)
_CLAUSE_END = re.compile(rf"{SENTENCE_END}|;| [—–] ")
_ANOTHER_BEFORE = re.compile(
    rf"(?i)(?:{NEGATION}|{OUTDATED}|{PAST_TENSE}|\b(?:no|without|if|when|unless|once|e\.g|example|such as|like)\b)"
    r"[^,:()]{0,40}$|\b(?:since|from|before|until|after|unlike|than|as of|prior to|pre|between|vs\.?|starting with"
    r"|(?:added|introduced|new|available|fixed|removed|changed) in)[ `*-]{1,4}$|❌"
    r"|\b(?:migrat|upgrad|downgrad|backward|backport|bump)\w*"
)
_ANOTHER_AFTER = re.compile(
    rf"(?i)^[^,:(]{{0,25}}(?:{NEGATION}|{OUTDATED}|{PAST_TENSE}|\b(?:introduced|added|removed|dropped|changed"
    r"|compat\w*|migration|upgrade|unsupported|will)\b)|^[ `*]{0,4}(?:→|->|=>|(?:or|and) (?:older|earlier|below))"
)
_ANOTHER_SECTION = re.compile(
    r"(?i)\b(?:migrat\w+|upgrad\w+|changelog|history|recent changes|roadmap|legacy)\b"
)


class Versions(ClaimKind[VersionMention]):
    """A version is outdated if no manifest that governs the note agrees with it."""

    name = "version"
    rules = (OUTDATED_VERSION,)

    @cached_property
    def _lookup(self) -> VersionLookup:
        return VersionLookup(self.code)

    def find(self, note: Note) -> list[VersionMention]:
        def is_package(key: str) -> bool:
            declared = manifest_index(self.code.snapshot).declared_for(note)
            return key in declared.by_key or (
                bool(declared.problem) and (key in WELL_KNOWN or key in PLATFORMS)
            )

        return find_versions(note.document, lambda key: key not in NOT_PACKAGES and is_package(key))

    def reads(self, path: str) -> bool:
        return is_manifest(path) or name_of(path) in LOCK_FILES

    def judge(self, candidate: Candidate[VersionMention]) -> Claim | None:
        note, mention = candidate.note, candidate.mention
        declared = manifest_index(self.code.snapshot).declared_for(note)
        if (comparison := self._lookup.compare(note, mention)) is None:
            if declared.problem:
                return candidate.blocked(declared.problem)
            return candidate.skip("No manifest gives its version.") if mention.is_marked else None
        path = comparison.sources[0].path
        if comparison.agrees:
            return candidate.holds(path)
        if not _is_plausible(candidate, comparison):
            return None
        if problem := declared.unreadable.get(comparison.sources[0].declaration.ecosystem):
            return candidate.blocked(problem)
        if reason := self._why_not_a_claim(candidate, comparison):
            return candidate.skip(reason)
        change = self._lookup.last_agreement(comparison.sources, mention)
        origin = candidate.origin if change else None
        held_when_written = bool(change and origin and origin.commit.age > change.commit.age)
        severity = _severity(candidate, comparison, held_when_written)
        if severity is None:
            return candidate.unresolved("The manifest differs, but the note may not speak of this project.")
        return candidate.fails(_fault(candidate, comparison, severity, change, held_when_written), path)

    def _why_not_a_claim(self, candidate: Candidate[VersionMention], comparison: Comparison) -> str | None:
        mention, document = candidate.mention, candidate.note.document
        index, declaration = manifest_index(self.code.snapshot), comparison.sources[0].declaration
        if mention.key not in PLATFORMS and declaration.requirement.name in index.own_packages:
            return "It names a release of this repository's own package."
        before, after = line_around(document, mention.start, mention.end)
        before, after = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
        heading = document.heading_at(mention.start)
        if (
            _ANOTHER_BEFORE.search(before)
            or _ANOTHER_AFTER.search(after)
            or (heading and _ANOTHER_SECTION.search(heading.text))
            or any(span.struck for span in document.spans_between(mention.start - 2, mention.end))
        ):
            return "The words around it speak of another version than the one in use."
        if mention.is_minimum and not _states_requirement(candidate):
            is_aside = before.count("(") > before.count(")") or mention.block.kind in ("heading", "fence")
            return "It may say since when a feature exists." if is_aside else None
        return None


def _is_plausible(candidate: Candidate[VersionMention], comparison: Comparison) -> bool:
    """Whether the number is a version at all, and not a count, as in "retry 3" or "go 2 folders up"."""
    mention = candidate.mention
    (major, *minor), given = mention.versions[0], comparison.sources[0].versions[0]
    behind = given[0] - major if given else 0
    if abs(behind) > _MAX_MAJORS or (not minor and mention.key in _ALWAYS_DOTTED):
        return False
    if mention.is_marked:
        return True
    is_famous = (mention.key in WELL_KNOWN or mention.key in PLATFORMS) and mention.name != "next"
    return behind > -_MAX_MAJORS_AHEAD and (is_famous or _is_in_stack(candidate))


def _is_in_stack(candidate: Candidate[VersionMention]) -> bool:
    mention = candidate.mention
    return is_in_stack(candidate.note.document, mention.block, mention.start, mention.end)


def _states_requirement(candidate: Candidate[VersionMention]) -> bool:
    document, mention = candidate.note.document, candidate.mention
    around = (*line_around(document, mention.start, mention.end), introduction(document, mention.block))
    return _is_in_stack(candidate) or any(map(_REQUIRED.search, around))


def _severity(
    candidate: Candidate[VersionMention], comparison: Comparison, held_when_written: bool
) -> Severity | None:
    mention, is_own_note = candidate.mention, describes_project(candidate.note)
    in_stack = _is_in_stack(candidate)
    if mention.form is Form.FENCE and not is_own_note:
        return None
    if held_when_written:
        return Severity.WARNING
    if mention.is_one_of_many:
        return None
    if not is_own_note or (mention.form is Form.FENCE and not in_stack):
        return Severity.HINT if in_stack and not comparison.is_allowed else None
    if comparison.is_allowed:
        return Severity.HINT if in_stack else None
    wanted, given = mention.versions[0], comparison.sources[0].versions[0]
    is_series = wanted == (*given[:1], 0)  # "SQLAlchemy 2.0" often means all of version 2.
    is_named = (
        mention.key in WELL_KNOWN or mention.key in PLATFORMS or not mention.name.islower() or len(wanted) > 2
    )
    return Severity.WARNING if in_stack or (is_named and not is_series) else Severity.HINT


def _fault(
    candidate: Candidate[VersionMention],
    comparison: Comparison,
    severity: Severity,
    change: Change | None,
    held_when_written: bool,
) -> Fault:
    mention = candidate.mention
    source = next(
        (item for item in comparison.sources if change and item.path == change.path), comparison.sources[0]
    )
    number = candidate.note.document.text[mention.number_start : mention.end]
    since = f" The version changed in {change.commit.label}." if change else ""
    current = _current_number(mention, comparison.sources)
    written, start = candidate.written, mention.start
    replacement = (
        current and written[: mention.number_start - start] + current + written[mention.number_end - start :]
    )
    return Fault(
        rule=OUTDATED_VERSION,
        severity=severity,
        message=f"It gives `{mention.name}` as `{number}`, but `{source.path}` has "
        f"`{source.declaration.requirement.name} {source.written}`.{since}",
        remedy=f"Write `{current}`, or leave the version to the manifest."
        if current
        else "Correct the version, or leave it to the manifest.",
        evidence={
            "manifest": source.path,
            "version": source.written,
            "commit": (change and change.commit.id) or None,
        },
        fix=Replace(replacement, is_proven=held_when_written) if replacement else None,
        removed=change.commit if change and held_when_written else None,
        was=change.path if change else None,
    )


def _current_number(mention: VersionMention, sources: list[Source]) -> str | None:
    """Today's version at the note's precision, if the files agree on one."""
    precision = len(mention.versions[0])
    current = {
        (*version, 0, 0, 0)[:precision] if version else () for item in sources for version in item.versions
    }
    return format_version(current.pop()) or None if len(current) == len(mention.versions) == 1 else None
