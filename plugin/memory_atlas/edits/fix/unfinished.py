"""Finding the moves that an interrupted `fix` may have left half made, with the file in both places."""

from collections.abc import Iterable

from memory_atlas.checks.orphans import ORPHANED_NOTE
from memory_atlas.edits.fix.links import FileLocation
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Move, RuleFinding
from memory_atlas.notes.records import note_id
from memory_atlas.pins.files import pin_files, pin_path
from memory_atlas.reports.report import is_external


def blocked_moves(project: Project, findings: Iterable[RuleFinding]) -> dict[FileLocation, Move]:
    """The move that each orphaned note or pin would get if its new place were not taken."""
    pins, moves = pin_files(project.snapshot), {}
    for finding in findings:
        if finding.rule != ORPHANED_NOTE.name or finding.fix:
            continue
        old = FileLocation(finding.path, is_external(finding))
        if finding.path in pins:
            note, entry = pins[finding.path]
            moved = project.moves.destination(note)
            if moved and pin_path(moved, entry) in project.snapshot.paths:
                moves[old] = Move(pin_path(moved, entry))
        elif source := finding.evidence.get("moved_to"):
            root, was, ending = finding.path.rpartition(finding.evidence["was"])
            place = root + source + ending
            if was and note_id(place, external=old.external) in project.notes:
                moves[old] = Move(place, source=source)
    return moves
