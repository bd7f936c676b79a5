"""Paths that work for their author, and not for every reader."""

from memory_atlas.claims.kind import Candidate
from memory_atlas.claims.paths.mentions import PathMention
from memory_atlas.claims.paths.records import PathFault
from memory_atlas.claims.paths.unresolved import UnresolvedPath
from memory_atlas.repo.paths import join, parent_of, relative_to


def home_folder_fault(unresolved: UnresolvedPath) -> PathFault | str:
    """The fault of a link into one person's home folder, or why it is passed over."""
    if unresolved.cues:
        return "It leads into a home folder, and may be an example."
    names = unresolved.path.split("/")
    endings = ("/".join(names[cut:]) for cut in range(3, len(names)))
    meant = next((ending for ending in endings if ending and ending in unresolved.now.paths), None)
    return PathFault(
        reason="leads into one person's home folder, and works in no other clone",
        now=meant,
        suggestion=meant and relative_to(meant, unresolved.now.bases[0]).replace(" ", "%20"),
    )


def symlink_escape_fault(candidate: Candidate[PathMention], path: str) -> PathFault | None:
    """The fault of a path that leaves the repository for whoever reads the note through a symlink."""
    code = candidate.code
    for link in sorted(code.snapshot.symlinks & code.notes.keys()) if path.startswith("../") else ():
        if code.notes[link].alias_of == candidate.note.path and join(parent_of(link), path) is None:
            return PathFault(reason=f"leads out of the repository for a reader of the symlink `{link}`")
    return None
