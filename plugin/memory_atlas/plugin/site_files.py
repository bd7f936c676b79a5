"""The files of a site that has no `mkdocs.yml`: all of them written to a folder, or any one made on request."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mkdocs.utils import write_file

from memory_atlas.core.workers import running
from memory_atlas.plugin.pages import AtlasPage, with_mermaid
from memory_atlas.plugin.theme import NOT_FOUND, ThemedPages
from memory_atlas.site import assets
from memory_atlas.site.downloads import FOLDER_DOWNLOADS, markdown_copies, reports
from memory_atlas.site.links import relative_to
from memory_atlas.site.markup.body import body_html
from memory_atlas.site.records import Download
from memory_atlas.site.search.published import SiteSearch, search_files
from memory_atlas.site.site import Site
from memory_atlas.site.views import paths
from memory_atlas.text.progress import Progress, progress

_PAGES_IN_A_TASK = 25
_PAGES_WORTH_WORKERS = 200

_Group = Callable[[], Iterable[Download]]


class _Written(NamedTuple):
    """What other files need to know of some pages that have been written."""

    search_lines: list[str]
    bodies: dict[str, bytes]


class SiteFiles:
    """One scan's site. Nothing is rendered until it is written or read."""

    def __init__(self, site: Site, *, home: str | None, mermaid: Path | None) -> None:
        self._site = site
        self._mermaid = mermaid
        self._themed = ThemedPages(site, home)
        self._lock = threading.Lock()
        self._made: dict[_Group, dict[str, bytes]] = {}
        inside = f"{site.section}/"
        # Each group of files that are not pages, by how their paths begin. The first that fits counts.
        self._independent: dict[tuple[str, ...], _Group] = {
            **{(f"{inside}{name}/",): partial(make, site) for name, make in FOLDER_DOWNLOADS.items()},
            ("assets/",): self._themed.static_files,
            (f"{inside}atlas.", f"{inside}mermaid."): partial(assets.bundles, site.section, mermaid),
            (NOT_FOUND, "sitemap."): self._themed.root_files,
            (inside, "llms.txt", "objects.inv"): partial(reports, site),
        }
        self._groups: dict[tuple[str, ...], _Group] = {
            (f"{inside}notes/",): partial(markdown_copies, site),
            (f"{inside}images/",): self._images,
            (f"{inside}search",): lambda: search_files(
                site, self._search_lines(self._themed.by_path.values())
            ),
            (f"{inside}file/",): lambda: paths.data_files(site, paths.number_pieces(site)),
            **self._independent,
        }

    def has_page(self, path: str) -> bool:
        return path in self._themed.by_path

    def read(self, path: str) -> bytes | None:
        """The file that `write` would put at a path, if any. Threads may share this."""
        with self._lock:
            if page := self._themed.by_path.get(path):
                return self._page(page)
            # A page that shows an image has published it, which spares rendering all others.
            if image := next((image for image in self._site.images.downloads if image.path == path), None):
                return image.data
            group = next((group for starts, group in self._groups.items() if path.startswith(starts)), None)
            if group is None or path.endswith("/index.html"):
                return None
            if group not in self._made:
                self._made[group] = {download.path: download.data for download in group()}
            return self._made[group].get(path)

    def write(self, folder: Path) -> None:
        """Write every file, on several cores if there are many."""
        site, pages = self._site, list(self._themed.by_path.values())
        batches = [pages[at : at + _PAGES_IN_A_TASK] for at in range(0, len(pages), _PAGES_IN_A_TASK)]
        tasks: list[Callable[[], object]] = [
            partial(paths.number_pieces, site),  # The longest, so it starts first.
            *(partial(self._write_pages, folder, batch) for batch in batches),
            # Last, so that the workers have these to do while the search index is finished here.
            *(partial(_write, folder, group) for group in self._independent.values()),
        ]
        with (
            running(tasks, in_parallel=len(pages) >= _PAGES_WORTH_WORKERS) as (numbered, *results),
            progress("Writing pages") as step,
        ):
            _write(folder, partial(markdown_copies, site))
            lines = self._gather(results[: len(batches)], step)
            _write(folder, partial(search_files, site, lines))
            _write(folder, partial(paths.data_files, site, numbered()))
            for result in results[len(batches) :]:
                result()

    def _gather(self, batches: Iterable[Callable[[], _Written]], step: Progress) -> Iterator[str]:
        """Wait for each batch of pages, keep its notes' texts, and give its search records."""
        total = len(self._themed.by_path)
        for number, result in enumerate(batches, 1):
            written = result()
            step.text = f"Writing pages: {min(number * _PAGES_IN_A_TASK, total):,} of {total:,}"
            self._site.bodies.packed |= written.bodies
            yield from written.search_lines

    def _write_pages(self, folder: Path, pages: Sequence[AtlasPage]) -> _Written:
        images, bodies = self._site.images.downloads, self._site.bodies.packed
        known_images = len(images)
        for page in pages:
            write_file(self._page(page), f"{folder}/{page.file.dest_uri}")
        _write(folder, lambda: images[known_images:])
        notes = (page.record.note for page in pages if page.record.note)
        return _Written(self._search_lines(pages), {n.id: bodies[n.id] for n in notes if n.id in bodies})

    def _page(self, page: AtlasPage) -> bytes:
        html = str(self._site.render_page(page.record))
        return self._themed.wrap(page, relative_to(with_mermaid(html, self._site, self._mermaid), page.url))

    def _images(self) -> list[Download]:
        for note in self._site.project.notes.values():
            body_html(self._site, note)
        return self._site.images.downloads

    def _search_lines(self, pages: Iterable[AtlasPage]) -> list[str]:
        search = SiteSearch(self._site)
        for page in pages:
            if not page.is_home:
                search.add(page.record)
        return search.lines


def _write(folder: Path, group: _Group) -> None:
    for download in group():
        write_file(download.data, f"{folder}/{download.path}")
