"""MkDocs pages for the generated site, and a cache of the theme's HTML around them."""

import zlib
from collections.abc import Callable
from copy import copy
from html import escape
from pathlib import Path

from jinja2 import pass_context
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import TableOfContents, get_toc

from memory_atlas.site.anchors import safe_anchor
from memory_atlas.site.assets import OVERRIDES
from memory_atlas.site.links import relative_to
from memory_atlas.site.records import Page
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible

_MAX_UNCOMPRESSED_NOTES = 5000  # With more, pages are compressed while they wait in memory.
_FRAME_TEMPLATE = "memory-atlas.html"
_BARE_TEMPLATE = "memory-atlas-bare.html"
_TITLE = "memory-atlas-title-c41f7e"
_FOLDER = "memory-atlas-folder-c41f7e"
_CONTENT = "<h1>memory-atlas-content-c41f7e</h1>"  # Material adds a heading to content that has none.


class AtlasPage(MkDocsPage):
    """A page of generated HTML. It has no Markdown source, so macros and snippets cannot run a note's text."""

    def __init__(self, site: Site, record: Page, config: MkDocsConfig, *, is_home: bool = False) -> None:
        source = "/".join(filter(None, ("" if is_home else site.section, record.address, "index.md")))
        file = File.generated(config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
        # Themes print titles as they are, some of them within a script's string.
        super().__init__(escape(visible(record.title)).replace("\\", "&#92;"), file, config)
        self.site = site
        self.config = config
        self.record = record
        self.is_home = is_home
        if len(site.project.history) > 1 and (date := site.project.history.commit(1).date)[0].isdigit():
            self.update_date = date  # The sitemap would otherwise differ from day to day.
        if record.is_redirect:  # Out of the sitemap, and so out of instant navigation.
            self.canonical_url = self.abs_url = None

    @property
    def is_index(self) -> bool:
        """Every source is named `index.md`, but a theme takes a section's index page out of its list."""
        return not self.record.address

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""
        self.toc = _title_only_toc(str(self.title))
        self.meta = {"title": self.title, "hide": ["toc"], "search": {"exclude": True}}
        if self.record.parent is not None:
            self.meta["template"] = _BARE_TEMPLATE if self.record.is_redirect else _FRAME_TEMPLATE
        if "rss" in config.plugins:  # It skips drafts, and fails on any other page that has no source file.
            self.meta["draft"] = True

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content = relative_to(str(self.site.render_page(self.record)), self.url)
        if (note := self.record.note) and note.is_markdown and note.entry is None:
            self.present_anchor_ids = set(map(safe_anchor, note.document.anchors))

    def pack(self, html: str) -> str:
        """Store the HTML until the page is written, and return an empty string to use meanwhile.

        MkDocs renders every page before it writes one, which takes much memory. And Material's search cuts
        `data-search-…="…"` out of the content even where that spans a note's text and a tag, undoing the sanitising.
        """
        level = 1 if len(self.site.project.notes) > _MAX_UNCOMPRESSED_NOTES else 0
        self._packed = zlib.compress(html.encode("utf-8", "xmlcharrefreplace"), level)
        return ""

    def unpack(self) -> None:
        self.content = zlib.decompress(self._packed).decode("utf-8")


def add_assets(config: MkDocsConfig, section: str) -> None:
    """Give the theme our templates, styles and script. Tools such as `mkdocs gh-deploy` may do so twice."""
    config.theme.dirs.append(str(OVERRIDES / "theme"))
    if (stylesheet := f"{section}/atlas.css") not in config.extra_css:
        config.extra_css.insert(0, stylesheet)
    if (script := f"{section}/atlas.js") not in config.extra_javascript:
        config.extra_javascript.append(script)


def with_mermaid(html: str, site: Site, local_copy: Path | None) -> str:
    """A page's content, with any local copy of Mermaid that it needs. Material would fetch one from a CDN."""
    if local_copy and '<pre class="mermaid">' in html:
        return f'{html}<script src="{site.links.download("mermaid.js")}"></script>'
    return html


class ThemeFrames:
    """Wraps a page's content in the theme's HTML, which it caches.

    A theme's template is the slowest part of a note's page, and is the same for all pages at one URL depth.
    So it is rendered once for each depth, with placeholders that each page then fills in.
    """

    def __init__(self) -> None:
        self._frames: dict[tuple[object, ...], tuple[list[str], str]] = {}

    @pass_context
    def wrap(self, context: Context) -> str:
        """For the template that MkDocs renders."""
        main = context.environment.get_template("main.html")
        return self.around(context["page"], lambda page: main.render({**context.get_all(), "page": page}))

    def around(self, page: AtlasPage, render: Callable[[AtlasPage], str]) -> str:
        """A whole page. `render` gives the theme's own HTML for one."""
        # Other plugins may have added to the meta what the theme should show.
        key = (page.url.count("/"), page.record.parent, repr({**page.meta, "title": ""}))
        if key not in self._frames:
            placeholder = _placeholder_page(page)
            self._frames[key] = render(placeholder).split(_CONTENT), placeholder.url
        parts, url = self._frames[key]
        filled = (part.replace(url, page.url).replace(_TITLE, str(page.title)) for part in parts)
        return (page.content or "").join(filled)


def _placeholder_page(page: AtlasPage) -> AtlasPage:
    section, config = page.site.section, page.config
    depth = page.url.count("/") - section.count("/") - 1
    placeholder = copy(page)
    source = "/".join([section, *[_FOLDER] * depth, "index.md"])
    placeholder.file = File(source, None, config.site_dir, config.use_directory_urls)
    placeholder._set_canonical_url(config.site_url)
    placeholder.title = _TITLE
    placeholder.meta = {**page.meta, "title": _TITLE}
    placeholder.toc = _title_only_toc(_TITLE)
    placeholder.content = _CONTENT
    return placeholder


def _title_only_toc(title: str) -> TableOfContents:
    """The theme's "skip to content" link leads to the first entry."""
    return get_toc([{"level": 1, "id": "atlas-title", "name": title, "children": []}])
