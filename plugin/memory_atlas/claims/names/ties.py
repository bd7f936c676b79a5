"""Names that a note ties to a file or a class that lacks them."""

import re

from memory_atlas.claims.claim import Fault
from memory_atlas.claims.cues import Cue
from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.names import faults
from memory_atlas.claims.names.mentions import NameMention, Tie, is_distinctive, is_key
from memory_atlas.claims.names.old_code import Version
from memory_atlas.claims.names.past import Past
from memory_atlas.claims.names.present import Present, fold
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.roles import is_code

_NEED_NOT_BE_THERE = Cue.EXAMPLE | Cue.TO_BE_MADE | Cue.OPTIONAL | Cue.FORBIDDEN | Cue.ELSEWHERE
_PARENT = r"\b{}\b(?:<[^>\n]*>)?\s*(?:\(\s*\w|[:<] *[\w:]|extends\b|with\b)"
_MIXIN = re.compile(r"^\s+(?:include|extend|use) [A-Z]", re.MULTILINE)


def tied_file(candidate: Candidate[NameMention], now: Present) -> str | None:
    """The file that a name is said to be in. A key is tied to the file that has the keys listed beside it."""
    mention, code = candidate.mention, candidate.code
    if mention.tie is Tie.ADDRESS:
        resolver = code.resolver(candidate.note)
        exact = resolver.exact(mention.file)
        found = (
            [exact.path]
            if exact
            else resolver.by_ending(mention.file) or resolver.by_ending(name_of(mention.file))
        )
        file = found[0] if len(found) == 1 else None
    elif not mention.tie and is_key(candidate.written):
        file = now.configuration_of(list(filter(is_key, mention.siblings)))
    else:
        file = mention.file if mention.tie else None
    file = file and code.snapshot.follow(file)
    return file if file in code.snapshot.entries else None


def not_in_file(candidate: Candidate[NameMention], file: str, now: Present, past: Past) -> Fault | None:
    """The fault of a name that its file lacks, if the tie or the file's history is evidence enough."""
    name, tie = candidate.written, candidate.mention.tie
    is_stated = tie in (Tie.ADDRESS, Tie.SENTENCE) and not is_key(name)
    exists = not is_distinctive(name) or now.has(name)
    if fold(name) == fold(name_of(file).partition(".")[0]) and not is_stated:
        return None
    if exists and any("*" in item.names for item in now.search.source(file).imports):
        return None  # The file may pass it on from another.
    version = _version_with(candidate, file, past)
    was_declared = bool(version and past.declaration(name, [version]))
    if not is_stated and not was_declared:
        return None
    if not version and not is_code(file):
        return None
    if not is_stated and Cue.FORBIDDEN in candidate.cues:
        return None
    homes = now.declarers(name) if is_distinctive(name) else []
    home = homes[0] if len(homes) == 1 else None
    if version:
        if not exists and was_declared:
            return None  # It has left all the code, which says more.
        return faults.misplaced(
            name, file, past.departure(name, version, follows_moves=False), home, Severity.WARNING
        )
    cues = candidate.cues & (Cue.EXAMPLE if tie is Tie.ADDRESS else _NEED_NOT_BE_THERE)
    if cues or (exists and not homes and tie is not Tie.ADDRESS):
        return None
    return faults.misplaced(
        name, file, None, home, Severity.HINT if candidate.note.kind is Kind.LINKED else Severity.WARNING
    )


def not_in_class(candidate: Candidate[NameMention], now: Present, past: Past) -> Fault | None:
    """The fault of `Class.name`, where the class is this repository's, has no parent, and lacks that member."""
    name, owner = candidate.written, candidate.mention.owner
    # A type's methods may be in any file that names it, as in Go, Rust and Swift.
    if Cue.FORBIDDEN in candidate.cues or now.is_used_in(now.holders[owner], name):
        return None
    if (is_distinctive(name) and not now.has(name)) or len(homes := now.declarers(owner)) != 1:
        return None
    source = now.search.source(homes[0])
    is_type = any(item.kind == "type" for item in source.find(owner))
    if not is_type or re.search(_PARENT.format(owner), source.code) or _MIXIN.search(source.code):
        return None
    if (version := _version_with(candidate, homes[0], past)) and past.source(version).find(f"{owner}.{name}"):
        left = past.departure(name, version, follows_moves=False)
        return faults.misplaced(name, homes[0], left, None, Severity.WARNING)
    if candidate.mention.is_call and not candidate.cues:
        return faults.misplaced(name, homes[0], None, None, Severity.HINT)
    return None


def _version_with(candidate: Candidate[NameMention], file: str, past: Past) -> Version | None:
    """An old version of a file that used the name: by preference, the one that the note's writer saw."""
    written = candidate.origin.commit if candidate.origin else None
    versions = (*past.versions_at([file], written), *past.versions([file]))
    return next((version for version in versions if past.had(version, candidate.written)), None)
