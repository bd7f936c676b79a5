"""The files that are published for other programs, and for our own scripts, to read."""

from collections.abc import Iterator

from memory_atlas.notes.records import Note
from memory_atlas.reports import json
from memory_atlas.reports.badge import draw_badge
from memory_atlas.reports.export import as_json
from memory_atlas.reports.listings import inventory, llms_txt, markdown_copy
from memory_atlas.reports.report import Report
from memory_atlas.site.links import from_root
from memory_atlas.site.records import Download
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible
from memory_atlas.site.views import changes, coverage_map, graph, paths

_DATA = {
    "Findings and the state of each note": "report.json",
    "The graph of notes and code": "graph.json",
}


def script_data(site: Site) -> Iterator[Download]:
    """What the graph, the map and the view of a path load. Each file is made only when it is read."""
    for view in (graph, coverage_map, paths):
        yield from view.data_files(site)


def reports(site: Site) -> Iterator[Download]:
    """The files for other programs, which lie at the top of the section or of the site."""
    atlas, section = site.atlas, site.section
    yield Download(f"{section}/report.json", json.render(Report(atlas=atlas, findings=atlas.findings)))
    yield Download(f"{section}/graph.json", as_json(atlas))
    yield Download(f"{section}/trend.json", site.trend.as_json())
    yield Download(f"{section}/badge.svg", draw_badge(atlas))
    # Readers look for these two at the root, where the site may have its own.
    yield from _listings(site, "")
    yield from _listings(site, f"{section}/")
    yield from changes.data_files(site)


def note_downloads(site: Site, note: Note) -> Iterator[Download]:
    """A note's text: as HTML for our script, and as Markdown beside its page."""
    yield paths.text_file(site, note)
    # An entry of the same name has its page there.
    if (path := f"{site.links.note_address(note)}/index.md") not in site.shared(_note_addresses):
        yield Download(f"{site.section}/{path}", lambda: visible(markdown_copy(site.atlas, note)))


def _note_addresses(site: Site) -> set[str]:
    return set(map(site.links.note_address, site.project.notes.values()))


def _listings(site: Site, folder: str) -> Iterator[Download]:
    links = site.links
    here = links.download("") if folder else ""

    def relative(url: str) -> str:
        return from_root(url.removeprefix(here))

    def public(url: str) -> str:
        return f"{site.url.rstrip('/')}/{from_root(url)}" if site.url else relative(url)

    data = {title: public(links.download(name)) for title, name in _DATA.items()}
    yield Download(
        f"{folder}llms.txt", llms_txt(site.atlas, site.name, lambda n: public(links.markdown(n)), data)
    )
    yield Download(
        f"{folder}objects.inv", inventory(site.atlas, site.name, lambda n: relative(links.note(n)))
    )
