"""Data that a page's script loads when it needs it."""

from collections.abc import Callable

from memory_atlas.site.links import from_root, relative_to
from memory_atlas.site.records import Download
from memory_atlas.site.shards import as_json, as_script
from memory_atlas.site.site import Site


def data_file(site: Site, address: str, name: str, make: Callable[[], object]) -> Download:
    """A file beside the page at `address`, from which its URLs count. `loadData` in `base.js` reads it."""

    def script() -> str:
        return as_script(relative_to(as_json(make()), from_root(site.links.page(address))))

    return Download(f"{site.section}/{address}/{name}.js", script)
