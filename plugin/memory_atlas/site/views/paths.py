"""What applies to each file and folder.

Only a folder that holds a note, or that a note describes, is written as a page. `paths.js` puts the view of any
other path together from pieces of HTML, each of which is published once however many paths share it.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from markupsafe import Markup

from memory_atlas.repo.paths import parent_of
from memory_atlas.site.data import data_file
from memory_atlas.site.links import from_root, relative_to
from memory_atlas.site.markup.body import body_html
from memory_atlas.site.records import Download, Page
from memory_atlas.site.shards import ShardedTable, script_order
from memory_atlas.site.site import Site
from memory_atlas.site.views.agents import loading_panel
from memory_atlas.site.views.applying import ApplyingNotes
from memory_atlas.site.views.folders import folder_tree

_ADDRESS = "file"
_ANY_PATH = "\0"  # `paths.js` puts the file's own path in its place.


class PathViews:
    """The view of each path, in pieces."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._folders = folder_tree(site)
        self._macros = site.macros("path_parts.html")
        self._file_header = cache(self._macros.file_header)
        self._folder_header, self._listing = cache(self._macros.folder_header), cache(self._macros.listing)
        self.applying = ApplyingNotes(site)

    def of_folder(self, path: str) -> list[Markup]:
        folder = self._folders[path]
        header, listing = self._folder_header(folder), self._listing(folder)
        return [header, *self.applying.pieces(path), listing, *loading_panel(self._site, path)]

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
        return [header, *self.applying.pieces(path), *loading_panel(site, path)]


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


class NumberedPieces(NamedTuple):
    """The tables of pieces and of each path's pieces, and the ids of the notes that those list."""

    files: list[tuple[str, str]]
    first_keys: dict[str, object]
    listed: list[str]


def number_pieces(site: Site) -> NumberedPieces:
    """Render the view of every path."""
    views = site.shared(PathViews)
    numbers: dict[Markup, int] = {}

    def numbered(path: str) -> tuple[str, list[int]]:
        pieces = views.of_folder(path[:-1]) if path.endswith("/") else views.of_file(path)
        return path, [numbers.setdefault(piece, len(numbers)) for piece in pieces]

    paths, pieces = ShardedTable[str]("paths"), ShardedTable[int]("pieces")
    files = list(paths.files(map(numbered, sorted(["/", *site.links.browsable], key=script_order))))
    files += pieces.files(enumerate(numbers))
    listed = sorted((note.id for note in views.applying.listed), key=script_order)
    return NumberedPieces(files, {table.name: table.first_keys for table in (paths, pieces)}, listed)


def data_files(site: Site, numbered: NumberedPieces) -> Iterator[Download]:
    """The numbered pieces, the numbers for each path, and the text of each note that is listed."""
    here, notes = from_root(site.links.page(_ADDRESS)), ShardedTable[str]("notes")
    texts = ((note_id, body_html(site, site.project.notes[note_id])) for note_id in numbered.listed)
    for name, text in chain(numbered.files, notes.files(texts)):
        yield Download(f"{site.section}/{_ADDRESS}/{name}", relative_to(text, here))
    yield data_file(site, _ADDRESS, "manifest", numbered.first_keys | {notes.name: notes.first_keys})
