"""The search files that a site publishes, and our entries in the index of its theme's own search."""

from collections.abc import Collection, Iterable, Iterator
from html import escape
from itertools import tee

from memory_atlas.site.links import from_root
from memory_atlas.site.records import Download, Page
from memory_atlas.site.search.index import SearchRecord, build_index
from memory_atlas.site.search.records import search_record
from memory_atlas.site.site import Site

THEME_BUDGET = 1_000_000
"""Characters that Material indexes in about a second and a half, which it does on every page load."""
_COST_OF_AN_ENTRY = 160  # What an entry's title and path cost, in the same unit.


class SiteSearch:
    """Collects a record from each page while the page's note is still parsed."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.lines: list[str] = []  # As JSON, the records take half the memory.

    def add(self, page: Page) -> None:
        if record := search_record(self._site, page):
            self.lines.append(record.to_json() + "\n")

    def theme_entries(self, own_pages: Collection[str], *, paragraphs: bool) -> Iterator[dict[str, str]]:
        """An entry for each note, cut to its share of the budget. Themes take the strings for HTML.

        `own_pages` are the paths of notes that the site indexes already, as its own pages.
        """
        share = max(THEME_BUDGET // len(self.lines) - _COST_OF_AN_ENTRY, 0)
        for record in map(SearchRecord.from_json, self.lines):
            if record.passages and record.path.partition("#")[0] not in own_pages:
                body = "\n".join(passage.text for passage in record.passages)[:share]
                # Themes do not split words at a slash, and Material shows only the paragraphs that match.
                lines = escape(f"{_spaced(record.path)}\n{body}", quote=False).splitlines()
                text = "".join(f"<p>{line}</p>" for line in lines if line) if paragraphs else " ".join(lines)
                title = escape(_spaced(record.title), quote=False)
                yield {"location": record.address, "title": title, "text": text}


def search_files(site: Site, lines: Iterable[str]) -> Iterator[Download]:
    """The index for our script, which is built as the records' lines arrive, and those lines for other programs."""
    to_index, to_publish = tee(lines)
    records = map(SearchRecord.from_json, to_index)
    listed = {from_root(site.links.file("")): site.links.browsable}
    for name, text in build_index(records, root="../" * (site.section.count("/") + 2), paths=listed):
        yield Download(f"{site.section}/search/{name}", text)
    yield Download(f"{site.section}/search.jsonl", "".join(to_publish))


def _spaced(path: str) -> str:
    return path.replace("/", " / ")
