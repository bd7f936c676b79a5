"""Names that the code never held, in a context that makes them this repository's and not a library's."""

import re
from dataclasses import replace

from memory_atlas.claims.claim import Fault
from memory_atlas.claims.fences import PLAIN_LANGUAGES, SHELL_LANGUAGES
from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.names import faults
from memory_atlas.claims.names.mentions import NameMention, is_distinctive, is_key
from memory_atlas.claims.names.present import Present, is_test_or_example
from memory_atlas.core.vocabulary import Layer, Severity
from memory_atlas.repo.paths import extension_of, parent_of
from memory_atlas.repo.roles import is_code

_LEAST_SIBLINGS = 2
_TEST_NAME = re.compile(r"Test[A-Z]|test_")
_RUNS_TESTS = re.compile(r"""(?:-run|-k|--filter|--tests)[ =]["'^]{0,2}\Z""")


def invented_name(candidate: Candidate[NameMention], now: Present) -> Fault | None:
    """The fault of an absent name that this repository's class qualifies, or that is listed among its names."""
    name, mention = candidate.written, candidate.mention
    if candidate.cues or is_key(name):
        return None
    if module := _module_of(candidate, now):
        return replace(
            faults.invented(name, f"`{mention.owner}` is this repository's own, in `{module}`"),
            severity=_severity(candidate),
        )
    if _TEST_NAME.match(name) and _RUNS_TESTS.search(
        candidate.note.document.text, max(0, mention.start - 20), mention.start
    ):
        return replace(faults.invented(name, "a command runs it as a test"), severity=_severity(candidate))
    if mention.has_class:
        homes = now.declarers(mention.owner)
    else:
        homes = now.namesakes(mention.owner) if mention.is_call else []
    if len(homes) == 1 and not is_test_or_example(homes[0]):
        return faults.invented(name, f"`{mention.owner}` is this repository's own, in `{homes[0]}`")
    siblings = list(filter(is_distinctive, mention.siblings))
    real = (
        [sibling for sibling in siblings if now.is_declared(sibling)]
        if len(siblings) >= _LEAST_SIBLINGS
        else []
    )
    if len(real) >= _LEAST_SIBLINGS and len(real) * 2 > len(siblings):
        return faults.invented(
            name, f"it is listed with `{real[0]}` and `{real[1]}`, which this repository declares"
        )
    return None


def _module_of(candidate: Candidate[NameMention], now: Present) -> str | None:
    """The Go package or Rust module that qualifies a name. In other languages, a qualifier may be a variable."""
    mention, paths = candidate.mention, candidate.code.snapshot.paths
    if candidate.note.document.text.endswith("::", 0, mention.start):
        found = [path for path in now.namesakes(mention.owner) if extension_of(path) == ".rs"]
    else:
        folders = paths.named(mention.owner) if candidate.written[0].isupper() else []
        files = (path for folder in folders for path in paths.under(folder) if parent_of(path) == folder)
        found = [parent_of(path) for path in files if extension_of(path) == ".go" and is_code(path)]
    return next((path for path in found if not is_test_or_example(path)), None)


def _severity(candidate: Candidate[NameMention]) -> Severity:
    """Skills, manuals and sample code invent names for their examples."""
    is_sample = candidate.mention.block.language not in SHELL_LANGUAGES | PLAIN_LANGUAGES
    return Severity.WARNING if candidate.note.traits.layer is Layer.RULES and not is_sample else Severity.HINT
