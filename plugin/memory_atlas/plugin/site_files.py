"""The files of a site that has no `mkdocs.yml`: all of them written to a folder, or any one made on request."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from memory_atlas.core.workers import running
from memory_atlas.plugin.output import write_downloads
from memory_atlas.plugin.pages import AtlasPage, with_mermaid
from memory_atlas.plugin.theme import NOT_FOUND, ThemedPages
from memory_atlas.site import assets
from memory_atlas.site.downloads import note_downloads, reports, script_data
from memory_atlas.site.links import relative_to
from memory_atlas.site.markup.body import render_body
from memory_atlas.site.records import Download
from memory_atlas.site.search.published import SiteSearch, search_files
from memory_atlas.site.site import Site
from memory_atlas.text.progress import Progress, progress

_PAGES_IN_A_TASK = 25
_PAGES_WORTH_WORKERS = 200

_Group = Callable[[], Iterable[Download]]


class SiteFiles:
    """One scan's site. Nothing is rendered until it is written or read."""

    def __init__(self, site: Site, *, home: str | None, mermaid: Path | None) -> None:
        self._site = site
        self._mermaid = mermaid
        self._themed = ThemedPages(site, home)
        self._lock = threading.Lock()
        self._made: dict[_Group, dict[str, Download]] = {}
        inside = f"{site.section}/"
        # Each group of files that are not pages, by how their paths begin. The first that fits counts.
        self._groups: dict[tuple[str, ...], _Group] = {
            (f"{inside}notes/", f"{inside}file/notes/"): self._note_downloads,
            (f"{inside}graph/", f"{inside}map/", f"{inside}file/"): partial(script_data, site),
            (f"{inside}images/",): self._images,
            (f"{inside}search",): self._search_files,
            ("assets/", f"{inside}atlas.", f"{inside}mermaid.", NOT_FOUND, "sitemap."): self._theme_files,
            (inside, "llms.txt", "objects.inv"): partial(reports, site),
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
                self._made[group] = {download.path: download for download in group()}
            download = self._made[group].get(path)
            return download.data if download else None

    def write(self, folder: Path) -> None:
        """Write every file, on several cores if there are many."""
        # The first task takes all that needs the history and every note's passages: the dashboard, its copy at
        # the root, and the reports.
        pages = sorted(self._themed.by_path.values(), key=lambda page: not page.is_home)
        batches = [pages[at : at + _PAGES_IN_A_TASK] for at in range(0, len(pages), _PAGES_IN_A_TASK)]
        tasks: list[Callable[[], object]] = [
            partial(self._write_pages, folder, batches[0], reports(self._site)),
            *(partial(self._write_pages, folder, batch) for batch in batches[1:]),
            # Last, so that the workers have these to do while the search index is finished here.
            partial(write_downloads, folder, self._theme_files()),
            *(partial(write_downloads, folder, [download]) for download in script_data(self._site)),
        ]
        with (
            running(tasks, in_parallel=len(pages) >= _PAGES_WORTH_WORKERS) as results,
            progress("Writing pages") as step,
        ):
            write_downloads(folder, search_files(self._site, self._gather(results[: len(batches)], step)))
            for result in results[len(batches) :]:
                result()

    def _gather(self, batches: Iterable[Callable[[], list[str]]], step: Progress) -> Iterator[str]:
        """Wait for each batch of pages, and give its search records."""
        total = len(self._themed.by_path)
        for number, result in enumerate(batches, 1):
            yield from result()
            step.text = f"Writing pages: {min(number * _PAGES_IN_A_TASK, total):,} of {total:,}"

    def _write_pages(
        self, folder: Path, pages: Sequence[AtlasPage], others: Iterable[Download] = ()
    ) -> list[str]:
        """Write pages, the files that go with them and some others, and give the pages' search records."""
        site, search = self._site, SiteSearch(self._site)
        known_images = len(site.images.downloads)
        for page in pages:
            write_downloads(folder, [Download(page.file.dest_uri, self._page(page))])
            if not page.is_home:
                search.add(page.record)
            if note := page.record.note:
                write_downloads(folder, note_downloads(site, note))
                site.release(note)
        write_downloads(folder, others)
        write_downloads(folder, site.images.downloads[known_images:])
        return search.lines

    def _page(self, page: AtlasPage) -> bytes:
        html = str(self._site.render_page(page.record))
        return self._themed.wrap(page, relative_to(with_mermaid(html, self._site, self._mermaid), page.url))

    def _theme_files(self) -> Iterator[Download]:
        yield from self._themed.files()
        yield from assets.bundles(self._site.section, self._mermaid)

    def _note_downloads(self) -> Iterator[Download]:
        for note in self._site.project.notes.values():
            yield from note_downloads(self._site, note)

    def _images(self) -> list[Download]:
        for note in self._site.project.notes.values():
            if not note.alias_of:
                render_body(self._site, note)
        return self._site.images.downloads

    def _search_files(self) -> Iterator[Download]:
        search = SiteSearch(self._site)
        for page in self._themed.by_path.values():
            if not page.is_home:
                search.add(page.record)
        return search_files(self._site, search.lines)
