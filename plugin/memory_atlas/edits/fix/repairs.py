"""Planning repairs: rewriting text, updating a tree drawing, and moving a note after its source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from memory_atlas.claims.claim import Claim, Form
from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.fix.drawings import RowMove, redrawn
from memory_atlas.edits.fix.links import FileLocation, relink
from memory_atlas.edits.fix.text import Rewrite, rewritten, unreadable, with_labels, without_overlaps
from memory_atlas.edits.fix.unfinished import blocked_moves
from memory_atlas.edits.plan import Edit, read_for_edit
from memory_atlas.edits.verify.stamps import with_source
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Move, RuleFinding
from memory_atlas.notes.records import note_id
from memory_atlas.reports.report import is_external
from memory_atlas.text.decoding import decode


@dataclass(frozen=True)
class Repairs:
    """The edits, with a message for each repair that was made and for each that was skipped."""

    edits: list[Edit] = field(default_factory=list)
    made: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Wanted:
    """The changes that some findings ask for, by file."""

    orphans: dict[FileLocation, Move] = field(default_factory=dict)
    rewrites: dict[FileLocation, list[Rewrite]] = field(default_factory=lambda: defaultdict(list))
    rows: dict[FileLocation, list[RowMove]] = field(default_factory=lambda: defaultdict(list))


def plan_repairs(
    project: Project, findings: Sequence[RuleFinding], accepted: Collection[RuleFinding] = ()
) -> Repairs:
    """Plan the fixes that git proves among `findings`, and those of `accepted`, which a person chose."""
    wanted = _Wanted()
    for finding in findings:
        place, is_accepted = FileLocation(finding.path, is_external(finding)), finding in accepted
        claim = _claim_of(project, finding)
        if claim and claim.form is Form.TREE and (fault := claim.fault) and fault.was and fault.now:
            if is_accepted or (fault.removed and project.moves.destination(fault.was) == fault.now):
                wanted.rows[place].append(RowMove(finding.line or 1, fault.was, fault.now))
        elif not (finding.fixable or is_accepted):
            continue
        elif isinstance(finding.fix, Move):
            wanted.orphans[place] = finding.fix
        elif finding.fix and finding.line and finding.column and finding.fix.to != finding.subject:
            wanted.rewrites[place].append(
                Rewrite(finding.line, finding.column, finding.subject, finding.fix.to)
            )
    return _plan_with_copies(project, wanted, blocked_moves(project, findings))


def _claim_of(project: Project, finding: RuleFinding) -> Claim | None:
    if finding.note is None or finding.dead_path is None:
        return None
    note, position = project.notes[finding.note], (finding.line, finding.column)
    return next((c for c in project.claims[note.id] if c.fault and note.position(c.start) == position), None)


def _plan_with_copies(project: Project, wanted: _Wanted, blocked: Mapping[FileLocation, Move]) -> Repairs:
    """Also finish each blocked move whose new place holds exactly what the move would write there."""
    repairs = _plan(project, wanted, blocked)
    created = {(edit.root, edit.path): edit.after for edit in repairs.edits if edit.before is None}
    places = {place: place._replace(path=move.to).on_disk(project) for place, move in blocked.items()}
    copies = {
        place: at for place, at in places.items() if at in created and created[at] == read_for_edit(*at)
    }
    if len(copies) < len(blocked):
        return _plan_with_copies(project, wanted, {place: blocked[place] for place in copies})
    written = set(copies.values())
    edits = [
        edit for edit in repairs.edits if edit.before is not None or (edit.root, edit.path) not in written
    ]
    return replace(repairs, edits=edits)


def _plan(project: Project, wanted: _Wanted, blocked: Mapping[FileLocation, Move]) -> Repairs:
    repairs, orphans = Repairs(), {**wanted.orphans, **blocked}
    moves = _possible_moves(project, orphans, blocked, repairs)
    rewrites = relink(project, moves, wanted.rewrites) if moves else wanted.rewrites
    # A note that is already at its destination was moved by hand, and still names its old source.
    moves |= {place: place for place, move in orphans.items() if move.to == place.path}
    for place in sorted({*rewrites, *wanted.rows, *moves}):
        destination, file = moves.get(place, place), Repairs()
        try:
            before = _read(project, place)
            after = _with_new_text(place, before, rewrites.get(place, ()), wanted.rows.get(place, []), file)
            if place in moves:
                after = _with_new_source(project, place, orphans[place], after, file)
        except AtlasError as error:
            if destination != place:  # Links in other notes are already planned for this move.
                raise AtlasError(f"{place} cannot be repaired, so nothing was changed. {error}") from None
            repairs.left.append(f"{place} was left as it is. {error}")
            continue
        repairs.made.extend(file.made)
        repairs.left.extend(file.left)
        if destination != place:
            repairs.edits.append(Edit(*destination.on_disk(project), None, after))
            repairs.edits.append(Edit(*place.on_disk(project), before, None))
        elif after != before:
            repairs.edits.append(Edit(*place.on_disk(project), before, after))
    repairs.edits.sort(key=lambda edit: edit.after is None)  # Nothing is removed until all else is written.
    return repairs


def _with_new_text(
    place: FileLocation, data: bytes, rewrites: Iterable[Rewrite], rows: list[RowMove], repairs: Repairs
) -> bytes:
    wanted = without_overlaps(rewrites)
    broken = unreadable(data, wanted)
    safe = [item for item in wanted if item not in broken]
    data = rewritten(data, without_overlaps(with_labels(data, safe)))
    repairs.made.extend(f"{place}:{item.line}: `{item.old}` is now `{item.new}`" for item in safe)
    repairs.left.extend(f"{place}:{item.line} was left as it is: {why}" for item, why in broken.items())
    data, left = redrawn(data, rows) if rows else (data, {})
    for row in rows:
        if row in left:
            repairs.left.append(f"{place}:{row.line} was left as it is. {left[row]}")
        else:
            repairs.made.append(f"{place}:{row.line}: `{row.was}` is now drawn as `{row.now}`")
    return data


def _possible_moves(
    project: Project,
    orphans: Mapping[FileLocation, Move],
    blocked: Collection[FileLocation],
    repairs: Repairs,
) -> dict[FileLocation, FileLocation]:
    origins: dict[FileLocation, FileLocation] = {}
    for place, move in orphans.items():
        destination = place._replace(path=move.to)
        if destination == place:
            continue
        try:
            _read(project, place)
            is_taken = read_for_edit(*destination.on_disk(project)) is not None and place not in blocked
            if destination in origins or is_taken:
                raise AtlasError(f"{destination} is taken. Merge the two by hand.")
        except AtlasError as error:
            repairs.left.append(f"{place} was not moved. {error}")
        else:
            origins[destination] = place
    return {place: destination for destination, place in origins.items()}


def _read(project: Project, place: FileLocation) -> bytes:
    data = read_for_edit(*place.on_disk(project))
    if data is None:
        raise AtlasError("It is not on disk. Add it to the sparse checkout.")
    snapshot = project.snapshot
    if snapshot.is_staged and not place.external and decode(data) != snapshot.text(place.path):
        raise AtlasError("It has changes that are not staged.")
    return data


def _with_new_source(
    project: Project, place: FileLocation, move: Move, data: bytes, repairs: Repairs
) -> bytes:
    """A note of a memory root names its source in its metadata. Its pin stays as it is."""
    note = project.notes.get(note_id(place.path, external=place.external))
    after = with_source(data, move.source) if note and note.in_memory_root and move.source else data
    if move.to != place.path:
        repairs.made.append(f"{place}: moved to `{place._replace(path=move.to)}`")
    elif after != data:
        repairs.made.append(f"{place}: its source is now `{move.source}`")
    return after
