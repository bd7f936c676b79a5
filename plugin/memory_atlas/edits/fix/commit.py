"""Keeping a moved note from being left out of a commit."""

from memory_atlas.atlas.reading import read_project
from memory_atlas.graph.project import Project
from memory_atlas.pins.files import pin_files
from memory_atlas.repo.snapshot import Snapshot


def dropped_notes(staged: Project) -> dict[str, str]:
    """Each note or pin that the index deletes although it only moved, with its new, untracked path."""
    deleted = staged.snapshot.dirty.keys() - staged.snapshot.entries.keys()
    if not deleted or not (on_disk := Snapshot(staged.snapshot.git)).untracked:
        return {}
    project, pins = read_project(on_disk, memory=staged.memory), pin_files(on_disk)
    memory = {path for path in on_disk.untracked if path in pins or project.note_at(path)}
    moves = {path: project.moves.destination(path) for path in sorted(deleted) if memory}
    return {old: new for old, new in moves.items() if new in memory}
