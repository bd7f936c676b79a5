"""What applies to each file and folder.

Only a folder that holds a note, or that a note describes, is written as a page. `paths.js` puts the view of any
other path together from pieces of HTML, which neighbouring paths share.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from markupsafe import Markup

from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import parent_of
from memory_atlas.site.data import data_file
from memory_atlas.site.markup.body import render_body
from memory_atlas.site.records import Download, Page
from memory_atlas.site.shards import ShardedTable, script_order
from memory_atlas.site.site import Site
from memory_atlas.site.views.agents import LoadingPanels
from memory_atlas.site.views.applying import ApplyingNotes, text_name
from memory_atlas.site.views.folders import folder_tree

_ADDRESS = "file"
_ANY_PATH = "\0"  # `paths.js` puts the file's own path in its place.
_PATHS_IN_A_FILE = 100
_LOADING = Markup('<h2 id="atlas-loading">What agents load here</h2>\n')


class PathViews:
    """The view of each path, in pieces."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._folders = folder_tree(site)
        self._macros = site.macros("path_parts.html")
        self._file_header = lru_cache(maxsize=256)(self._macros.file_header)
        self._applying = ApplyingNotes(site)
        self._panels = site.shared(LoadingPanels)

    def of_folder(self, path: str) -> list[Markup]:
        folder = self._folders[path]
        header, listing = self._macros.folder_header(folder), self._macros.listing(folder)
        return [header, *self._applying.pieces(path), listing, _LOADING, self._panels.of(path)]

    def of_file(self, path: str) -> list[Markup]:
        site, project = self._site, self._site.project
        forge = site.links.forge
        header = self._file_header(
            parent_of(path),
            project.note_at(path),
            site.atlas.coverage.levels.get(path),
            tuple(project.owners.of(path)),
            forge.file(_ANY_PATH) if forge and project.snapshot.is_committed(path) else None,
        )
        return [header, *self._applying.pieces(path), _LOADING, self._panels.of_file(path)]


def pages(site: Site) -> Iterator[Page]:
    """The pages of folders, and the page that shows any other path."""
    context = {"pieces": lambda path: site.shared(PathViews).of_folder(path)}
    for path, address in site.links.folder_addresses.items():
        yield Page(
            address=address,
            title=f"{path}/" if path else "Folders",
            template="folder.html" if path in site.links.folders_with_pages else "redirect.html",
            context=context | {"path": path},
            parent="folders" if path else None,
            is_redirect=path not in site.links.folders_with_pages,
        )
    yield Page(
        address=_ADDRESS,
        title="What applies",
        summary="The notes for any file or folder, from the root down, and what each agent loads there.",
        template="path.html",
    )


def data_files(site: Site) -> Iterator[Download]:
    """The views of all paths, a few to a file, and a table of the file that has each."""
    paths = sorted(["/", *site.links.browsable], key=script_order)
    table = ShardedTable[str]("paths")
    for name, text in table.files((path, at // _PATHS_IN_A_FILE) for at, path in enumerate(paths)):
        yield Download(f"{site.section}/{_ADDRESS}/{name}", text)
    yield data_file(site, _ADDRESS, "manifest", lambda: table.first_keys)
    for number, at in enumerate(range(0, len(paths), _PATHS_IN_A_FILE)):
        views = partial(_views, site, paths[at : at + _PATHS_IN_A_FILE])
        yield data_file(site, _ADDRESS, f"views-{number}", views)


def text_file(site: Site, note: Note) -> Download:
    """The text that a note's row opens to. A pointer has none."""
    return data_file(
        site, _ADDRESS, text_name(note), lambda: "" if note.alias_of else render_body(site, note).html
    )


def _views(site: Site, paths: Sequence[str]) -> dict[str, object]:
    """The distinct pieces, and the numbers of those that make up each path's view."""
    views = site.shared(PathViews)
    numbers: dict[Markup, int] = {}
    rows = []
    for path in paths:
        pieces = views.of_folder(path[:-1]) if path.endswith("/") else views.of_file(path)
        rows.append((path, [numbers.setdefault(piece, len(numbers)) for piece in pieces]))
    return {"pieces": list(numbers), "paths": rows}
