"""The coverage map. The browser lays its tiles out, to suit the screen."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from markupsafe import Markup

from memory_atlas.core.vocabulary import Level
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import folders_above, name_of, parent_of
from memory_atlas.site.data import data_file
from memory_atlas.site.health import state_label
from memory_atlas.site.records import Download, Page
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible

_LEVELS = {level: number for number, level in enumerate(Level)}


class RecentCommits:
    """The recent commits to source files, each counted once however many files it touched."""

    def __init__(self, site: Site) -> None:
        history = site.project.history
        self.by_folder: Counter[str] = Counter()
        self.by_own_files: Counter[str] = Counter()
        """Like `by_folder`, less what lies in subfolders."""
        self.shares: dict[str, float] = defaultdict(float)
        """By file. A commit is divided equally among its files, so that these add up."""
        for paths in () if history.history_problem else history.recent_work:
            files = sorted(site.project.sources.files.intersection(paths))
            parents = set(map(parent_of, files))
            self.by_own_files.update(parents)
            self.by_folder.update(
                {step for parent in parents for step in ("", parent, *folders_above(parent))}
            )
            for path in files:
                self.shares[path] += 1 / len(files)


def pages(site: Site) -> Iterator[Page]:
    """The Coverage map page."""
    yield Page(
        address="map",
        title="Coverage map",
        template="coverage_map.html",
        summary="How near the nearest note is to each source file. Choose a folder to go into it.",
        context=lambda: {"figure": figure(site, is_page=True)},
    )


def dashboard_map(site: Site) -> Markup:
    """The map for the dashboard, or nothing if there are no source files."""
    return figure(site) if site.atlas.coverage.levels else Markup()


def figure(
    site: Site, folder: str = "", *, size: str = "files", colour: str = "level", is_page: bool = False
) -> Markup:
    """The map as it opens. On its own page it has a table, and keeps its state in the address."""
    rows = _by_subfolder(site, folder)
    return site.render("map.html", folder=folder, rows=rows, size=size, colour=colour, is_page=is_page)


def _by_subfolder(site: Site, folder: str) -> list[tuple[str, Counter[Level], int]]:
    """The levels and recent commits of each subfolder, largest first. A folder's own files count under itself."""
    coverage, start = site.atlas.coverage, len(folder) + 1 if folder else 0
    parts, recent = defaultdict(list), site.shared(RecentCommits)
    for path in site.project.sources.under(folder):
        end = path.find("/", start)
        parts[folder if end < 0 else path[:end]].append(path)
    return [
        (part, coverage.tally(files), (recent.by_own_files if part == folder else recent.by_folder)[part])
        for part, files in sorted(parts.items(), key=lambda item: (-len(item[1]), item[0]))
    ]


def data_files(site: Site) -> Iterator[Download]:
    """The tree of source files that `map.js` draws."""
    yield data_file(site, "map", "tree", lambda: _tree(site))


def _tree(site: Site) -> dict[str, object]:
    atlas, coverage = site.atlas, site.atlas.coverage
    recent = site.shared(RecentCommits)
    numbers: dict[Note, int] = {}
    files: dict[str, list[object]] = {folder: [] for folder in sorted(site.project.sources.folders)}
    for path, level in coverage.levels.items():
        # Of equally near notes, the one in the worst state is shown.
        note = max(coverage.nearest.get(path, ()), key=lambda note: atlas.state(note).rank, default=None)
        number = numbers.setdefault(note, len(numbers)) if note else -1
        share = round(recent.shares.get(path, 0), 4)
        commits = coverage.commits[path] if share else 0
        row = [visible(name_of(path)), _LEVELS[level], commits, share, number, coverage.sharing(path)]
        files[parent_of(path)].append(row)
    notes = [[visible(n.id), site.links.note(n), atlas.state(n), state_label(atlas, n)] for n in numbers]
    folders = [
        [visible(path), site.links.folder(path), recent.by_folder[path], rows] for path, rows in files.items()
    ]
    return {"levels": list(Level), "notes": notes, "folders": folders}
