"""The portal's own pages: the ranking, and findings, decisions, owners and copies across all repositories."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from memory_atlas.core.vocabulary import Category, Level, Severity, State
from memory_atlas.site.portal.copies import CopyGroup
from memory_atlas.site.portal.records import Failure, ListedFinding, ListedNote, MemberSite, TrendPoint
from memory_atlas.site.portal.templates import assets, environment
from memory_atlas.site.shards import as_json, as_script

MOST_ROWS = 50_000
NOBODY = "No owner"
UNKNOWN_OWNER = "Not published"

_FIRST_ROWS = 100  # In the page itself. The rest are loaded when a reader filters, or asks for more.
_FAULTS = (Category.STALE, Category.ORPHANED, Category.MISSING)
_TITLES = {
    "": "Repositories",
    "findings/": "Findings",
    "decisions/": "Decisions",
    "owners/": "Owners",
    "copies/": "Copies",
}


class Row(NamedTuple):
    """A row of a long table: its values for each filter, and what it shows."""

    facets: Mapping[str, Sequence[str]]
    subject: tuple[MemberSite, ListedFinding | ListedNote]


class Standing(NamedTuple):
    """A repository's row in the ranking."""

    repository: MemberSite
    counts: Mapping[Category, int]
    suspected: Mapping[Category, int]

    @property
    def missing_tone(self) -> str:
        """As on its dashboard, hints alone get no colour."""
        return "warn" if self.repository.suspected(Category.MISSING) else "plain"


@dataclass
class OwnerTally:
    """What is one owner's, across all repositories."""

    repositories: dict[str, str] = field(default_factory=dict)
    """The URL of each, by its name."""
    notes: int = 0
    stale: int = 0
    findings: Counter[Severity] = field(default_factory=Counter)


def portal_files(
    repositories: Sequence[MemberSite], failures: Sequence[Failure], copies: Sequence[CopyGroup]
) -> Iterator[tuple[str, str]]:
    """The name and text of each page, and of the files that they load."""
    templates, standings = environment(), _ranking(repositories)
    ranked = [standing.repository for standing in standings]
    macros: Any = templates.get_template("rows.html").module
    findings, decisions = _finding_rows(ranked), _decision_rows(repositories)
    owners = _owners(repositories)
    sizes = (
        len(ranked) + len(failures),
        len(findings),
        len(decisions),
        len(owners.keys() - {NOBODY}),
        len(copies),
    )
    templates.globals.update(
        navigation=[(*page, size) for page, size in zip(_TITLES.items(), sizes, strict=True)],
        repositories=repositories,
        failures=failures,
        themed_sites=[each.url.split("/")[1] for each in repositories if each.is_standalone],
        nobody=NOBODY,
    )

    def page(address: str, **context: Any) -> tuple[str, str]:
        template = templates.get_template(f"{address.rstrip('/') or 'repositories'}.html")
        root = "../" if address else "./"
        return f"{address}index.html", template.render(
            context, address=address, title=_TITLES[address], root=root
        )

    yield from assets()
    levels = {level: sum(each.levels[level] for each in repositories) for level in Level}
    yield page("", standings=standings, levels=levels, gaps=_gaps(repositories), sparkline=_sparkline)
    for address, rows, macro in (
        ("findings/", findings, macros.finding),
        ("decisions/", decisions, macros.decision),
    ):
        kept = [(row.facets, macro(*row.subject)) for row in rows[:MOST_ROWS]]
        first, choices = [html for _, html in kept[:_FIRST_ROWS]], _choices(rows[:MOST_ROWS])
        yield page(address, rows=first, kept=len(kept), total=len(rows), choices=choices)
        yield f"{address}rows.js", as_script(as_json(kept))
    yield page("owners/", owners=owners)
    yield page("copies/", groups=copies)


def _ranking(repositories: Sequence[MemberSite]) -> list[Standing]:
    """The most notes that are stale or orphaned first, then the most that may be, then the most missing."""

    def worst_first(each: Standing) -> tuple[int, int, int]:
        missing = each.counts[Category.MISSING]
        return missing - sum(each.counts.values()), -sum(each.suspected.values()), -missing

    standings = (
        Standing(each, {c: each.count(c) for c in _FAULTS}, {c: each.suspected(c) for c in _FAULTS[:2]})
        for each in repositories
    )
    return sorted(standings, key=worst_first)


def _finding_rows(ranked: Sequence[MemberSite]) -> list[Row]:
    """By severity. Repositories take turns, so that no single one fills the first page."""
    rows = []
    for severity in reversed(Severity):
        lists = [[(each, item) for item in each.findings if item.severity is severity] for each in ranked]
        for repository, finding in (pair for turn in zip_longest(*lists) for pair in turn if pair):
            facets = {
                "repository": [repository.name],
                "severity": [finding.severity],
                "category": [finding.category],
                "rule": [finding.rule],
                "owner": _owner_names(repository, finding.owners),
            }
            rows.append(Row(facets, (repository, finding)))
    return rows


def _decision_rows(repositories: Sequence[MemberSite]) -> list[Row]:
    return [
        Row(
            {"repository": [each.name], "status": [note.status], "owner": _owner_names(each, note.owners)},
            (each, note),
        )
        for each in repositories
        for note in each.notes
        if note.status
    ]


def _owner_names(repository: MemberSite, owners: Sequence[str]) -> Sequence[str]:
    return owners or [NOBODY if repository.has_owners else UNKNOWN_OWNER]


def _choices(rows: Sequence[Row]) -> dict[str, list[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for name, some in row.facets.items():
            values[name].update(some)
    return {
        name: sorted(found, key=lambda value: (value.casefold(), value)) for name, found in values.items()
    }


def _owners(repositories: Sequence[MemberSite]) -> dict[str, OwnerTally]:
    tallies: dict[str, OwnerTally] = defaultdict(OwnerTally)
    for repository in (each for each in repositories if each.has_owners):
        for note in repository.notes:
            for tally in (tallies[name] for name in note.owners or [NOBODY]):
                tally.repositories[repository.name] = repository.url
                tally.notes += 1
                tally.stale += note.state == State.STALE
        for finding in repository.findings:
            for tally in (tallies[name] for name in finding.owners or [NOBODY]):
                tally.repositories[repository.name] = repository.url
                tally.findings[finding.severity] += 1

    def worst_first(name: str) -> tuple[bool, int, int, str]:
        return name == NOBODY, -tallies[name].stale, -tallies[name].findings.total(), name

    return {name: tallies[name] for name in sorted(tallies, key=worst_first)}


def _gaps(repositories: Sequence[MemberSite]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for repository in repositories:
        for gap in repository.gaps:
            names[gap].append(repository.name)
    return names


def _sparkline(points: Sequence[TrendPoint]) -> str:
    """An SVG path through two or more points, in a box of 100 by 100 whose floor is zero."""
    top = max(1, *(point.faults for point in points))
    spots = (
        f"{100 * at / (len(points) - 1):.0f} {100 - 100 * each.faults / top:.0f}"
        for at, each in enumerate(points)
    )
    return "M" + "L".join(spots)
