"""The rule on ignore comments."""

from collections.abc import Iterable

from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding

UNUSED_IGNORE = Rule(
    name="unused-ignore",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="An ignore comment silences nothing, or names no rule.",
)
RULES = (UNUSED_IGNORE,)


def check(_: Project, /) -> Iterable[RuleFinding]:
    """Nothing yet: `atlas.ignores` gives these findings, once every other rule has run."""
    return ()
