"""A page for each owner in CODEOWNERS: their notes, findings and uncovered folders."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_atlas.core.vocabulary import Level, State
from memory_atlas.graph.coverage import COVERED
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import extension_of, folders_above, parent_of
from memory_atlas.reports.totals import real_notes
from memory_atlas.site.health import by_urgency, finding_groups, owners_of
from memory_atlas.site.records import Page
from memory_atlas.site.site import Site

_MOST_ROWS = 200
_MOST_FOLDERS = 15
_NOBODY = ("",)


class Gap(NamedTuple):
    """A folder, with how many of an owner's source files in it have no note nearby."""

    folder: str
    files: int


@dataclass(slots=True)
class Share:
    """All that is one owner's. The name is empty for what has no owner."""

    name: str
    notes: list[Note] = field(default_factory=list)
    findings: list[RuleFinding] = field(default_factory=list)
    levels: Counter[Level] = field(default_factory=Counter)
    uncovered: list[str] = field(default_factory=list)
    stale: int = 0


def pages(site: Site) -> Iterator[Page]:
    """The list of owners and a page for each, if CODEOWNERS names any."""
    if not site.project.owners.names:
        return
    shares = _shares(site)
    yield Page(
        address="owners",
        title="Owners",
        summary=f"The notes, findings and code of each owner in `{site.project.owners.path}`.",
        template="owners.html",
        context={"shares": shares},
    )
    for share in shares:
        yield Page(
            address=site.links.owner_addresses[share.name],
            title=share.name or "No owner",
            template="owner.html",
            parent="owners",
            context={
                "share": share,
                "groups": finding_groups(site.atlas, share.findings[:_MOST_ROWS]),
                "gaps": _gaps(site, share.uncovered),
                "most_rows": _MOST_ROWS,
                "most_folders": _MOST_FOLDERS,
            },
        )


def _shares(site: Site) -> list[Share]:
    atlas, owners = site.atlas, site.project.owners
    shares = {name: Share(name) for name in (*sorted(owners.names), *_NOBODY)}
    for note in sorted(real_notes(atlas), key=lambda note: (-atlas.state(note).rank, note.path.count("/"))):
        for name in owners_of(atlas, note) or _NOBODY:
            shares[name].notes.append(note)
            shares[name].stale += atlas.state(note) is State.STALE
    for finding in by_urgency(atlas, atlas.findings):
        for name in owners_of(atlas, finding) or _NOBODY:
            shares[name].findings.append(finding)
    for path, level in atlas.coverage.levels.items():
        # By folder and type, since trying every rule on every file is slow in a large repository.
        for name in owners.of(f"{parent_of(path)}/-{extension_of(path)}".lstrip("/")) or _NOBODY:
            shares[name].levels[level] += 1
            if level not in COVERED:
                shares[name].uncovered.append(path)
    return [each for each in shares.values() if each.name or each.notes or each.findings or each.levels]


def _gaps(site: Site, uncovered: Sequence[str]) -> list[Gap]:
    """The highest folders that hold only such files, and else each file's own. The largest come first."""
    by_parent = Counter(map(parent_of, uncovered))
    within: dict[str, int] = defaultdict(int)
    for parent, count in by_parent.items():
        for folder in {parent, *folders_above(parent)} - {""}:
            within[folder] += count
    whole = {folder for folder, count in within.items() if count == len(site.project.sources.under(folder))}
    gaps: Counter[str] = Counter()
    for parent, count in by_parent.items():
        gaps[min(whole.intersection(folders_above(parent)), key=len, default=parent)] += count
    return [Gap(*item) for item in gaps.most_common()]
