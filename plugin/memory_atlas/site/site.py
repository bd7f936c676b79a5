"""What every view is given: the atlas, the links and the templates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from types import SimpleNamespace
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from jinja2 import Environment
from markupsafe import Markup

from memory_atlas.atlas.result import Atlas
from memory_atlas.graph.coverage import covered_share, governed_files
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import name_of
from memory_atlas.reports.causes import breaking_commit
from memory_atlas.reports.trend import Trend
from memory_atlas.review.records import Review
from memory_atlas.site.health import state_label
from memory_atlas.site.images import Images
from memory_atlas.site.links import Links
from memory_atlas.site.records import Page
from memory_atlas.site.templating import environment
from memory_atlas.text.progress import Progress

_Part = TypeVar("_Part")

# Thousands of pages call these with the same few arguments, and a macro's call is slow.
_REPEATED_MACROS = ("badge", "commit", "crumbs", "kind", "level", "note", "path", "severity", "state")


@dataclass(frozen=True, kw_only=True, eq=False)
class Site:
    """One atlas, and how it is published."""

    atlas: Atlas
    name: str
    section: str = "memory"
    """The folder of the site that holds our pages."""
    url: str | None = None
    """Where the whole site is served, if that is known."""
    repo_url: str | None = None
    """The forge, for a repository with no remote."""
    directory_urls: bool = True
    review: Review | None = None
    history: int = 0
    """How many earlier weeks the dashboard charts."""
    step: Progress | None = None
    """Shows how far checking those has come."""
    diagrams: bool = True
    _shared: dict[object, object] = field(default_factory=dict, init=False, repr=False)

    @property
    def project(self) -> Project:
        return self.atlas.project

    @cached_property
    def trend(self) -> Trend:
        return Trend(self.atlas, self.history, self.step)

    @property
    def notices(self) -> list[str]:
        """What a reader must know about the site as a whole."""
        return [*self.atlas.notices, *filter(None, [self.trend.problem])]

    @cached_property
    def repository(self) -> str:
        """Its name on the forge, which is the same in every clone, or else its folder's."""
        forge = self.links.forge
        return unquote(name_of(forge.home)) if forge else self.project.snapshot.root.name

    @cached_property
    def links(self) -> Links:
        return Links(
            self.project, section=self.section, directory_urls=self.directory_urls, repo_url=self.repo_url
        )

    @cached_property
    def images(self) -> Images:
        return Images(self.links)

    def release(self, note: Note) -> None:
        """Free a note's parse, unless its entries share that or a reader's verdicts point into it."""
        project = self.project
        if note.entry is None and not project.entries_of(note) and note.id not in project.verdicts.judged:
            note.document.release()

    def shared(self, build: Callable[["Site"], _Part]) -> _Part:
        """What a function or class makes of this site, made only once."""
        if build not in self._shared:
            self._shared[build] = build(self)
        return cast(_Part, self._shared[build])

    def macros(self, template: str) -> Any:
        """The macros of a template, as attributes."""
        return self._templates.get_template(template).module

    def render(self, template: str, /, **context: Any) -> Markup:
        """A template's HTML. Its URLs work once `links.relative_to` has placed it on a page."""
        return Markup(self._templates.get_template(template).render(context))

    def render_page(self, page: Page) -> Markup:
        """A page's HTML, without the theme."""
        context = page.context() if callable(page.context) else page.context
        return self.render(page.template, page=page, **context)

    @cached_property
    def _templates(self) -> Environment:
        templates = environment("templates")
        templates.globals.update(site=self, atlas=self.atlas, project=self.project, links=self.links)
        templates.globals.update(
            covered_share=covered_share, governed_files=governed_files, state_label=state_label
        )
        templates.globals["breaking_commit"] = partial(breaking_commit, self.project)
        macros = vars(templates.get_template("components.html").module)
        cached = {name: lru_cache(maxsize=4096)(macros[name]) for name in _REPEATED_MACROS}
        templates.globals["ui"] = SimpleNamespace(**macros | cached)
        return templates
