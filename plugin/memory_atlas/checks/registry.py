"""Every family of rules."""

from collections.abc import Iterable
from typing import Protocol

from memory_atlas.checks import (
    bloat,
    churn,
    citations,
    claims,
    contradictions,
    copies,
    decision_citations,
    decision_logs,
    decisions,
    hooks,
    ignores,
    imports,
    layers,
    loading,
    memory,
    missing,
    orphans,
    pins,
    rule_files,
    safety,
    verdicts,
)
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding, Unchecked


class RuleFamily(Protocol):
    """A module of related rules."""

    @property
    def RULES(self) -> tuple[Rule, ...]: ...  # noqa: N802 - A module's constant.

    def check(self, project: Project, /) -> Iterable[RuleFinding | Unchecked]: ...


FAMILIES: tuple[RuleFamily, ...] = (
    missing,
    orphans,
    claims,
    hooks,
    churn,
    pins,
    verdicts,
    citations,
    memory,
    decisions,
    decision_logs,
    decision_citations,
    loading,
    imports,
    rule_files,
    bloat,
    copies,
    contradictions,
    layers,
    safety,
    ignores,
)
RULES = {rule.name: rule for family in FAMILIES for rule in family.RULES}
