"""Our section of a site's navigation."""

from collections.abc import Mapping, Sequence

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section

from memory_atlas.plugin.pages import AtlasPage
from memory_atlas.site.contents import pages_by_group
from memory_atlas.site.site import Site


class SitePages:
    """Our pages. A site that has none of its own shows the dashboard once more, as its home page."""

    def __init__(self, site: Site, config: MkDocsConfig, *, with_home: bool) -> None:
        self._groups = {
            group: [AtlasPage(site, page, config) for page in pages]
            for group, pages in pages_by_group(site).items()
        }
        self.all = [page for pages in self._groups.values() for page in pages]
        if with_home:
            self.all.append(AtlasPage(site, self.all[0].record, config, is_home=True))

    def add_to(self, nav: Navigation, title: str) -> None:
        _add_section(nav, title, self._groups)
        if (last := self.all[-1]).is_home:
            nav.homepage = last
            last.parent = self.all[0]  # type: ignore[assignment]


def _add_section(nav: Navigation, title: str, groups: Mapping[str, Sequence[AtlasPage]]) -> None:
    """Add our pages where the navigation names the dashboard, or else at its end."""
    by_address = {page.record.address: page for pages in groups.values() for page in pages}
    dashboard = by_address[""]
    parent_section = dashboard.parent
    siblings = parent_section.children if isinstance(parent_section, Section) else nav.items
    placed = {id(page) for page in nav.pages} - {id(dashboard)}

    items: list[StructureItem] = []
    for group, pages in groups.items():
        listed: list[StructureItem] = [p for p in pages if p.record.parent is None and id(p) not in placed]
        items += [_section(group, listed)] if group and listed else listed
    for page in by_address.values():
        if page.record.parent is not None and id(page) not in placed:
            page.parent = by_address[page.record.parent]  # type: ignore[assignment]

    if not nav.items:
        nav.items += items
        return
    section = _section(title, items)
    section.parent = parent_section
    at = next((at for at, item in enumerate(siblings) if item is dashboard), len(siblings))
    siblings[at : at + 1] = [section]


def _section(title: str, children: list[StructureItem]) -> Section:
    section = Section(title, children)
    for child in children:
        child.parent = section
    return section
