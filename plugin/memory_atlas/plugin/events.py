"""The plugin's events, in the order in which MkDocs sends them."""

import json
import sys
import time
from collections.abc import Callable, Iterable
from html import unescape
from pathlib import Path
from typing import Literal

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.utils.templates import TemplateContext

from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.scan import scan
from memory_atlas.core.errors import AtlasError
from memory_atlas.plugin.extension import AtlasExtension
from memory_atlas.plugin.navigation import SitePages
from memory_atlas.plugin.options import Options
from memory_atlas.plugin.output import write_downloads
from memory_atlas.plugin.pages import AtlasPage, ThemeFrames, add_assets, with_mermaid
from memory_atlas.plugin.watcher import Watcher
from memory_atlas.review.compare import compare
from memory_atlas.review.records import Review
from memory_atlas.site import assets
from memory_atlas.site.downloads import note_downloads, reports, script_data
from memory_atlas.site.health import tally
from memory_atlas.site.links import relative_to
from memory_atlas.site.records import Download
from memory_atlas.site.search.published import SiteSearch, search_files
from memory_atlas.site.site import Site

log = get_plugin_logger("memory-atlas")


class MemoryAtlasPlugin(BasePlugin[Options]):
    """Adds a section about the repository's notes to a site."""

    _watcher: Watcher | None = None

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._watcher = Watcher() if command == "serve" else None

    def on_config(self, config: MkDocsConfig) -> None:
        if not self.config.enabled:
            return
        listed = [plugin for plugin in config.plugins.values() if isinstance(plugin, MemoryAtlasPlugin)]
        if sum(plugin.config.enabled for plugin in listed) > 1:
            raise PluginError("memory-atlas: it is listed twice under `plugins`. Keep one of the entries.")
        if _is_translation(config):
            return  # The scan and the settings of the first language stand.
        atlas, review = self._scan(config)
        self.site = site = Site(
            atlas=atlas,
            name=unescape(config.site_name),
            section=self.config.folder,
            url=config.site_url,
            repo_url=config.repo_url,
            directory_urls=config.use_directory_urls,
            review=review,
            history=self.config.history,
            diagrams=self.config.mermaid is not False,
        )
        # Information, not warnings: `--strict` passes whatever the notes hold, and `check` is the gate.
        for notice in site.notices:
            log.info(notice)
        log.info(tally(atlas))

        add_assets(config, site.section)
        others = [item for item in config.markdown_extensions if not isinstance(item, AtlasExtension)]
        config.markdown_extensions = [*others, AtlasExtension(site, self._warn)]  # type: ignore[list-item]

    # After the plugins that add pages, or that expect each to have a file on disk. The last is `i18n`, at -100.
    @event_priority(-101)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if not self.config.enabled:
            return
        site = self.site
        user_pages = files.documentation_pages()
        self._search = SiteSearch(site)
        self._own_pages = _repository_paths(user_pages, site.project.snapshot.root)
        self._pages = SitePages(site, config, with_home=not user_pages)
        taken = {file.dest_uri: file for file in files if not file.inclusion.is_excluded()}
        for page in self._pages.all:
            if clash := taken.get(page.file.dest_uri) or files.src_uris.get(page.file.src_uri):
                remedy = "Set the plugin's `section` to another name."
                raise PluginError(f"memory-atlas: {clash.src_uri} is where one of its pages goes. {remedy}")
            if sys.getfilesystemencoding() == "ascii" and not page.file.dest_uri.isascii():
                remedy = "Set PYTHONUTF8=1, or use a UTF-8 locale."
                raise PluginError(
                    f"memory-atlas: {page.file.dest_uri!a} cannot be written in ASCII. {remedy}"
                )
            files.append(page.file)
        _add_downloads(assets.bundles(site.section, self.config.mermaid_file), files, config)
        reserved = "objects.inv" if "mkdocstrings" in config.plugins else None  # That plugin writes it.
        _add_downloads((item for item in reports(site) if item.path != reserved), files, config)

    @event_priority(-101)  # After the plugins that build the navigation anew.
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.config.enabled:
            self._pages.add_to(nav, self.config.title)

    def on_pre_page(self, page: MkDocsPage, /, *, config: MkDocsConfig, files: Files) -> None:
        self._source = page.file.src_uri

    @event_priority(100)  # Before the plugins that copy a page's content, such as `llmstxt` and `rss`.
    def _resolve_urls(self, html: str, /, *, page: MkDocsPage, **_: object) -> str:
        page.content = relative_to(html, page.url)  # Some read it here, and not from the event.
        return page.content

    @event_priority(-100)  # After the plugins that read a page's content.
    def _finish_content(self, html: str, /, *, page: MkDocsPage, config: MkDocsConfig, files: Files) -> str:
        if self.config.enabled:
            html = with_mermaid(html, self.site, self.config.mermaid_file)
        html = relative_to(html, page.url)
        if not isinstance(page, AtlasPage):
            return html
        if not page.is_home:
            self._search.add(page.record)
        if note := page.record.note:
            if not _is_translation(config):  # Now, while its text is at hand.
                write_downloads(config.site_dir, note_downloads(self.site, note))
            self.site.release(note)
        return page.pack(html)

    on_page_content = CombinedEvent(_resolve_urls, _finish_content)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.config.enabled:
            env.globals["memory_atlas_frame"] = ThemeFrames().wrap
            _add_downloads(self.site.images.downloads, files, config)

    @event_priority(-25)  # After `search`, which must not see our content.
    def on_page_context(self, context: TemplateContext, /, *, page: MkDocsPage, **_: object) -> None:
        if isinstance(page, AtlasPage):
            page.unpack()

    def on_post_page(self, output: str, /, *, page: MkDocsPage, config: MkDocsConfig) -> str:
        if isinstance(page, AtlasPage):
            page.content = ""  # It is written now, and thousands of pages would fill memory.
            return "" if _is_translation(config) else output  # MkDocs writes no empty page.
        # A blog's excerpts, which may hold cross-references, never pass through `on_page_content`.
        return relative_to(output, page.url)

    @event_priority(-50)  # After `search` writes its index, and before `offline` copies it.
    def _write_data(self, *, config: MkDocsConfig) -> None:
        if not self.config.enabled or _is_translation(config):
            return
        # Not as MkDocs files, which would all wait in memory.
        write_downloads(config.site_dir, search_files(self.site, self._search.lines))
        write_downloads(config.site_dir, script_data(self.site))
        self._extend_theme_index(config)

    @event_priority(-101)  # `i18n` builds the other languages, and then writes the index anew.
    def _after_translations(self, *, config: MkDocsConfig) -> None:
        if self.config.enabled and "i18n" in config.plugins:
            self._extend_theme_index(config)

    on_post_build = CombinedEvent(_write_data, _after_translations)

    def _extend_theme_index(self, config: MkDocsConfig) -> None:
        file = Path(config.site_dir, "search/search_index.json")
        if not file.is_file():
            return
        index = json.loads(file.read_text("utf-8"))
        # MkDocs' own search plugin, unlike Material's, cannot be told to leave a page out.
        our_urls = {page.url for page in self._pages.all}
        index["docs"] = [
            entry for entry in index["docs"] if entry["location"].partition("#")[0] not in our_urls
        ]
        is_material = "material/search" in config.plugins
        index["docs"] += self._search.theme_entries(self._own_pages, paragraphs=is_material)
        index.pop("index", None)  # A prebuilt index would lack our entries.
        file.write_text(json.dumps(index, separators=(",", ":")), "utf-8")

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., None]
    ) -> None:
        if self._watcher:
            server.watch(str(self._watcher.signal))

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
        self._watcher = None

    def _scan(self, config: MkDocsConfig) -> tuple[Atlas, Review | None]:
        began = time.time()
        try:
            atlas = scan(Path(config.config_file_path or "").parent / self.config.repo)
            review = compare(atlas, self.config.base) if self.config.base else None
        except AtlasError as error:
            raise PluginError(f"memory-atlas: {error}") from error
        if self._watcher:
            self._watcher.follow(atlas.project, began)
        return atlas, review

    def _warn(self, message: str) -> None:
        log.warning("%s: %s", self._source, message)


def _is_translation(config: MkDocsConfig) -> bool:
    """Whether `i18n` is building a further language, whose pages link to the section of the first."""
    return bool(getattr(config.plugins.get("i18n"), "building", False))


def _add_downloads(items: Iterable[Download], files: Files, config: MkDocsConfig) -> None:
    for download in items:
        if download.path not in files.src_uris:
            files.append(
                File.generated(
                    config, download.path, content=download.data, inclusion=InclusionLevel.INCLUDED
                )
            )


def _repository_paths(files: Iterable[File], root: Path) -> set[str]:
    sources = (Path(file.abs_src_path).resolve() for file in files if file.abs_src_path)
    return {source.relative_to(root).as_posix() for source in sources if source.is_relative_to(root)}
