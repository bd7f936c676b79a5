"""The cause of a finding, by which every report and page groups findings."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.review.records import Review


class BreakingCommit(NamedTuple):
    """The commit that made a note stale or orphaned."""

    id: str
    date: str
    author: str
    subject: str


@dataclass(frozen=True, slots=True)
class CauseGroup:
    """Findings with one cause, worst first.

    The cause is the first of these that is known: the branch's change, the commit that broke them, or the
    same fault written in several places.
    """

    findings: list[RuleFinding]
    change: str | None = None
    """A sentence that names what the branch did."""
    commit: BreakingCommit | None = None

    @property
    def severity(self) -> Severity:
        return self.findings[0].severity

    @property
    def sentence(self) -> str | None:
        """The cause in words, unless it is only a repeated fault."""
        if (commit := self.commit) is None:
            return self.change
        return f"Commit {commit.id[:10]} ({commit.date}) by {commit.author}: {commit.subject}"

    @property
    def faults(self) -> list[list[RuleFinding]]:
        """The findings, with those that read the same together."""
        alike = defaultdict(list)
        for finding in self.findings:
            alike[_wording(finding)].append(finding)
        return list(alike.values())


def group_by_cause(
    project: Project, findings: Iterable[RuleFinding], review: Review | None = None
) -> list[CauseGroup]:
    """Each finding under its one cause. The worst causes come first, and otherwise the order is kept."""
    causes: dict[Hashable, CauseGroup] = {}
    for finding in sorted(findings, key=lambda finding: -finding.severity.rank):
        change = review.causes.get(finding.fingerprint) if review else None
        commit = None if change else breaking_commit(project, finding)
        # With no column, the same words may speak of different files: "It has no front matter."
        repeat = _wording(finding) if finding.column else id(finding)
        key = change or (commit and commit.id) or repeat
        causes.setdefault(key, CauseGroup([], change, commit)).findings.append(finding)
    return list(causes.values())


def breaking_commit(project: Project, finding: RuleFinding) -> BreakingCommit | None:
    """The one commit that made a note stale or orphaned, if the evidence names it."""
    commit_id = finding.evidence.get("commit")
    is_broken = finding.category in (Category.STALE, Category.ORPHANED) and not finding.comes_with_time
    if not commit_id or not is_broken or len(finding.evidence.get("commits", ())) > 1:
        return None
    # History has only the first-parent line, so a merged branch's commit is known from the evidence alone.
    age = project.history.age_of(commit_id)
    facts = project.history.commit(age).evidence if age else finding.evidence
    if "commit_author" not in facts:
        return None
    return BreakingCommit(
        commit_id, *(str(facts[f"commit_{name}"]) for name in ("date", "author", "subject"))
    )


def _wording(finding: RuleFinding) -> Hashable:
    return finding.rule, finding.severity, finding.message, finding.remedy
