"""The dashboard: how healthy the memory is, and what to fix first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memory_atlas.atlas.result import Atlas
from memory_atlas.checks.registry import RULES
from memory_atlas.core.vocabulary import Category, Severity, State, counted
from memory_atlas.notes.findings import Rule
from memory_atlas.repo.history import Commit
from memory_atlas.reports.feed import Event, Feed
from memory_atlas.reports.totals import Totals, real_notes, totals_of
from memory_atlas.site.health import FindingGroup, by_urgency, finding_groups, state_label
from memory_atlas.site.records import Page
from memory_atlas.site.site import Site
from memory_atlas.site.views.changes import feed_of
from memory_atlas.site.views.coverage_map import dashboard_map
from memory_atlas.site.views.passage_marks import marks_in_all
from memory_atlas.site.views.trend import trend_section

_FIX_FIRST = 5
_RECENT = 6
_COUNT_NOTES = (Category.STALE, Category.ORPHANED)
_ZERO_CAPTIONS = {
    Category.STALE: "Nothing out of date found",
    Category.ORPHANED: "No orphan found",
    Category.MISSING: "No gap found",
    Category.HYGIENE: "Nothing to tidy",
}


@dataclass(frozen=True, slots=True)
class Stat:
    """One headline number."""

    category: Category
    number: int
    unit: str
    tone: str
    caption: str


def pages(site: Site) -> Iterator[Page]:
    """The dashboard."""
    yield Page(
        address="", title="Dashboard", template="dashboard.html", context=lambda: site.shared(_context)
    )


def _context(site: Site) -> dict[str, object]:
    atlas = site.atlas
    notes, totals = real_notes(atlas), totals_of(atlas)
    states = Counter((atlas.state(note), state_label(atlas, note)) for note in notes)
    unchecked: dict[str, list[str]] = {}
    for item in atlas.unchecked:
        unchecked.setdefault(item.reason, []).append(item.rule)
    fix_first = _fix_first(atlas)
    return {
        "totals": totals,
        "states": sorted(states.items(), key=lambda item: (item[0][0].rank, item[0][1])),
        "recent": _latest_news(site.shared(feed_of)),
        "marks": marks_in_all(site),
        "trend_section": trend_section,
        "kinds": Counter(note.kind for note in notes).most_common(),
        "stats": [_stat(atlas, totals, category) for category in _ZERO_CAPTIONS],
        "fix_first": fix_first,
        "hints": _commonest_hints(atlas, room=_FIX_FIRST - sum(len(group.findings) for group in fix_first)),
        "unchecked": unchecked,
        "dashboard_map": dashboard_map,
    }


def _stat(atlas: Atlas, totals: Totals, category: Category) -> Stat:
    """A category's tile. Stale and orphaned count notes, and give their findings below. The others count findings."""
    counts = Counter(finding.severity for finding in atlas.findings if finding.category is category)
    present = [severity for severity in reversed(Severity) if counts[severity]]
    caption = ", ".join(counted(counts[severity], severity) for severity in present)
    if category in _COUNT_NOTES:
        number, unit = totals.notes_by_state[State(category)], "note"
        tone = category if number else "warn" if counts.keys() - {Severity.HINT} else "plain"
        caption = f"{counted(counts.total(), 'finding')}: {caption}" if present[1:] else caption
    else:
        number, unit = totals.findings_by_category[category], "finding"
        tone = str(present[0]) if present else "plain"
    if number or caption:
        return Stat(category, number, unit, tone, caption or "Their findings are turned off")
    if any(RULES[item.rule].category is category for item in atlas.unchecked):
        return Stat(category, 0, unit, "plain", "Not all was checked")
    return Stat(category, 0, unit, "ok", _ZERO_CAPTIONS[category])


def _fix_first(atlas: Atlas) -> list[FindingGroup]:
    """The most urgent findings by cause, with each note's first before any note's second."""
    urgent = [
        finding for finding in by_urgency(atlas, atlas.findings) if finding.severity is not Severity.HINT
    ]
    first = {finding.note or finding.path: id(finding) for finding in reversed(urgent)}
    chosen = sorted(urgent, key=lambda finding: first[finding.note or finding.path] != id(finding))
    return finding_groups(atlas, by_urgency(atlas, chosen[:_FIX_FIRST]))


def _latest_news(feed: Feed) -> list[tuple[Commit, Event]]:
    """The latest events, with at most two of one commit and none that repeats another."""
    news: dict[tuple[str, str], tuple[Commit, Event]] = {}
    for entry in feed.entries:
        for event in entry.events[:2]:
            news.setdefault((event.happening, event.path), (entry.commit, event))
    return list(news.values())[:_RECENT]


def _commonest_hints(atlas: Atlas, room: int) -> list[tuple[Rule, int]]:
    counts = Counter(finding.rule for finding in atlas.findings if finding.severity is Severity.HINT)
    return [(RULES[name], count) for name, count in counts.most_common(room)]
