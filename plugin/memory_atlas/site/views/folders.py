"""What each folder holds: its files, its notes, and their coverage."""

from collections import Counter
from dataclasses import dataclass, field

from memory_atlas.core.vocabulary import Level
from memory_atlas.graph.model import ABOUT, EdgeType, Node
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import folders_above, name_of, parent_of
from memory_atlas.site.site import Site


@dataclass(slots=True, eq=False)
class Folder:
    """What a folder's page tells. The counts include all that lies below it."""

    path: str
    levels: Counter[Level] = field(default_factory=Counter)
    note_count: int = 0
    finding_count: int = 0
    folders: list["Folder"] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    notes_on: dict[str, list[Note]] = field(default_factory=dict)
    """For some of its source files, the notes that are about that file in particular."""
    other_files: list[str] = field(default_factory=list)
    """Those that are neither source files nor notes."""
    notes: list[Note] = field(default_factory=list)
    """Those that are kept in it."""

    @property
    def name(self) -> str:
        return name_of(self.path)


def folder_tree(site: Site) -> dict[str, Folder]:
    """Every folder, by its path."""
    project = site.project
    folders: dict[str, Folder] = {}

    def at(path: str) -> Folder:
        return folders.get(path) or folders.setdefault(path, Folder(path))

    for path, level in site.atlas.coverage.levels.items():
        folder = at(parent_of(path))
        folder.levels[level] += 1
        folder.files.append(path)
        if (node := Node("file", path)) in project.graph.network:
            folder.notes_on[path] = project.graph.sources(node, *ABOUT, EdgeType.PINNED_TO)
    shown = {"", *(path[:-1] for path in site.links.browsable if path.endswith("/"))}
    for path in site.links.browsable:
        if not (path.endswith("/") or path in site.atlas.coverage.levels or project.note_at(path)):
            at(parent_of(path)).other_files.append(path)
    for note in project.notes.values():
        if not note.external:
            at(parent_of(note.path)).notes.append(note)
            at(parent_of(note.path)).note_count += project.resolve_alias(note) is note
    for finding in site.atlas.findings:
        is_folder = finding.path in project.snapshot.paths.folders
        at(finding.path if is_folder else parent_of(finding.path)).finding_count += 1
    for path in [*folders, *shown]:
        for step in (path, *folders_above(path)):
            at(step)
    _nest(folders, shown)
    return folders


def _nest(folders: dict[str, Folder], shown: set[str]) -> None:
    """Add each folder's counts to its parent's, and list it there if it is shown."""
    # Backwards, each folder comes after all that it holds.
    for path in sorted(folders.keys() - {""}, reverse=True):
        folder, parent = folders[path], folders[parent_of(path)]
        parent.levels.update(folder.levels)
        parent.note_count += folder.note_count
        parent.finding_count += folder.finding_count
        if path in shown:
            parent.folders.append(folder)
