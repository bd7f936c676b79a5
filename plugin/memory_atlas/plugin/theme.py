"""Material around the pages of a site that has no `mkdocs.yml`.

It does the work of `mkdocs build` one page at a time, so that pages can be made in any order, or only on request.
"""

import gzip
import io
import os
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html import escape

import yaml
from mkdocs.commands.build import get_context
from mkdocs.config import load_config
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from memory_atlas.plugin.navigation import SitePages
from memory_atlas.plugin.pages import AtlasPage, ThemeFrames, add_assets
from memory_atlas.site.assets import OVERRIDES
from memory_atlas.site.records import Download
from memory_atlas.site.site import Site
from memory_atlas.site.text import visible

NOT_FOUND = "404.html"
# Material's own search is not used.
_UNUSED_FOLDERS = ("assets/javascripts/lunr/", "assets/javascripts/workers/")


class ThemedPages:
    """The pages of one site, with their navigation."""

    def __init__(self, site: Site, home: str | None) -> None:
        self._theme = _theme(site.repository, site.section, home)
        pages = SitePages(site, self._theme.config, with_home=True)
        self.by_path = {page.file.dest_uri: page for page in pages.all}
        self._nav = Navigation([], [])
        pages.add_to(self._nav, "")
        self._frames = ThemeFrames()

    def wrap(self, page: AtlasPage, content: str) -> bytes:
        """The file of a page that has this content."""
        if page.record.is_redirect:
            return content.encode("utf-8", "xmlcharrefreplace")
        page.read_source(page.config)
        page.content, page.active = content, True
        try:
            is_listed = page.record.parent is None
            html = self._render(page) if is_listed else self._frames.around(page, self._render)
        finally:
            page.content, page.active = "", False
        return html.encode("utf-8", "xmlcharrefreplace")

    def _render(self, page: AtlasPage) -> str:
        context = get_context(self._nav, [], page.config, page)
        return self._theme.templates.get_template("main.html").render(context)

    def files(self) -> Iterator[Download]:
        """The theme's assets, the page for a wrong address, and the sitemap, which is empty for lack of a URL."""
        theme = self._theme
        yield from theme.static_files
        context = get_context(self._nav, [], theme.config, base_url="/")
        yield Download(NOT_FOUND, theme.templates.get_template(NOT_FOUND).render(context))
        sitemap = Download("sitemap.xml", theme.templates.get_template("sitemap.xml").render(context))
        yield sitemap
        yield Download("sitemap.xml.gz", gzip.compress(sitemap.data, mtime=0))


class _Theme:
    """Material's settings and compiled templates, which `serve` keeps from one scan to the next."""

    def __init__(self, name: str, section: str, home: str | None) -> None:
        # Material's warning about MkDocs 2 is irrelevant to someone with no MkDocs project.
        os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
        settings = io.StringIO(yaml.safe_dump(_mkdocs_config(name, home)))
        # MkDocs insists on these two folders, of which neither is read or written.
        self.config = load_config(settings, docs_dir=str(OVERRIDES / "theme"), site_dir=str(OVERRIDES / "-"))
        self.config.plugins._current_plugin = None  # `File.generated` reads it, and only an event sets it.
        add_assets(self.config, section)
        self.templates = self.config.theme.get_env()

    @cached_property
    def static_files(self) -> list[Download]:
        files = Files([])
        files.add_files_from_theme(self.templates, self.config)
        used = (
            f for f in files if not f.dest_uri.startswith(_UNUSED_FOLDERS) and not f.dest_uri.endswith(".map")
        )
        return [Download(file.dest_uri, file.content_bytes) for file in used]


_theme = lru_cache(maxsize=4)(_Theme)


def site_title(name: str) -> str:
    """The title of the site of the repository with this name."""
    return f"{visible(name)} · Memory Atlas"


def _mkdocs_config(name: str, home: str | None) -> dict[str, object]:
    return {
        "site_name": escape(site_title(name)),
        "theme": {
            "name": "material",
            "custom_dir": str(OVERRIDES / "standalone"),
            "font": False,
            "logo": "assets/favicon.svg",
            "favicon": "assets/favicon.svg",
            "features": ["navigation.sections", "content.code.copy"],
            "palette": [
                _palette("light", "default", "weather-night", "Switch to dark mode"),
                _palette("dark", "slate", "weather-sunny", "Switch to light mode"),
            ],
        },
        "extra": {"generator": False, "home": home},
        "plugins": [],
    }


def _palette(mode: str, scheme: str, icon: str, action: str) -> dict[str, object]:
    return {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": "custom",
        "accent": "custom",
        "toggle": {"icon": f"material/{icon}", "name": action},
    }
