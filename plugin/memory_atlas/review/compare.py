"""Comparing an atlas with the one at its merge base."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from memory_atlas.atlas.ignores import IgnoreComments
from memory_atlas.atlas.policy import run_checks
from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.scan import scan
from memory_atlas.core.errors import GitError
from memory_atlas.core.vocabulary import Category, Kind, Layer, Severity, State
from memory_atlas.graph.coverage import governed_files
from memory_atlas.graph.project import Project
from memory_atlas.graph.risk import Risk, passages_at_risk
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.roles import is_code
from memory_atlas.review.base import find_base
from memory_atlas.review.changes import Changes
from memory_atlas.review.matching import cause_of, classify_findings, note_now
from memory_atlas.review.records import Action, FileChange, InstructionEdit, Review, Untouched
from memory_atlas.review.reminder import reminder
from memory_atlas.review.written import newly_unresolved


def compare(atlas: Atlas, base: str) -> Review:
    """What the scanned snapshot does to memory since it left `base`, which may be "auto".

    Raises `AtlasError` where there is no merge base.
    """
    project, snapshot = atlas.project, atlas.project.snapshot
    name, merge_base = find_base(snapshot, base)
    if merge_base == snapshot.commit and not snapshot.dirty and not snapshot.untracked:
        earlier = atlas
    else:
        # One configuration for both sides, or a newly enabled rule would blame the branch for old faults.
        earlier = scan(snapshot.root, memory=project.memory, at=merge_base, config=project.config)
    followed = {note.path for note in earlier.project.notes.values()}
    followed.update(path for finding in (*earlier.findings, *atlas.findings) for path in finding.about)
    changes = Changes(earlier.project.snapshot, project, followed)
    _require_old_text(earlier.project, changes, snapshot.commit)
    notes_now = _notes_now(earlier.project, project, changes)
    new, existing, vanished = classify_findings(earlier.findings, atlas.findings, changes)
    silenced = _silenced(atlas, earlier, vanished, changes, notes_now)
    unresolved = list(newly_unresolved(earlier.project, project, atlas.findings, changes, notes_now))
    new = sorted((*new, *unresolved), key=lambda found: (found.path, found.line or 0, found.column or 0))
    causes = {found.fingerprint: cause_of(found, changes, earlier.project, project) for found in new}
    touched = _touched_notes(earlier.project, project, changes)
    reported = {finding.note for finding in new if finding.note and finding.severity is not Severity.HINT}
    lacks_memory = not touched and not (project.memory and project.memory.external)
    return Review(
        base=name,
        merge_base=merge_base,
        changes=changes.files,
        new=new,
        existing=existing,
        fixed=[finding for finding in vanished if id(finding) not in silenced],
        silenced=[finding for finding in vanished if id(finding) in silenced],
        at_risk=_at_risk(earlier.project, project, changes, notes_now, new),
        causes={fingerprint: cause for fingerprint, cause in causes.items() if cause},
        untouched=_untouched(project, changes, touched | reported),
        instruction_edits=list(_instruction_edits(earlier.project, project, changes)),
        code_without_memory=lacks_memory and _changes_code(earlier.project, project, changes),
        reminder=reminder(earlier.project, project, changes)
        if lacks_memory and project.config.reminder
        else None,
    )


def _notes_now(before: Project, after: Project, changes: Changes) -> dict[str, Note]:
    """What each note of the base has become, by its old id."""
    ids = {note.id: note_now(note.id, note.path, changes) for note in before.notes.values()}
    return {old: after.notes[new] for old, new in ids.items() if new in after.notes}


def _silenced(
    atlas: Atlas,
    earlier: Atlas,
    vanished: Sequence[RuleFinding],
    changes: Changes,
    notes_now: Mapping[str, Note],
) -> set[int]:
    """The `id` of each vanished finding that only an ignore comment has removed."""
    silenced, comments = set(), IgnoreComments(atlas.project)
    if vanished and atlas.silenced:
        everything = run_checks(atlas.project, obeys_comments=False).findings
        fixed = classify_findings(earlier.findings, everything, changes).fixed
        silenced = set(map(id, vanished)) - set(map(id, fixed))
    # A comment above the front matter hides the globs, and with them what was wrong with those.
    notes = ((finding, notes_now.get(finding.note or "")) for finding in vanished if not finding.column)
    return silenced | {id(finding) for finding, note in notes if note and comments.hides_front_matter(note)}


def _at_risk(
    before: Project,
    after: Project,
    changes: Changes,
    notes_now: Mapping[str, Note],
    new: Sequence[RuleFinding],
) -> list[Risk]:
    """The passages at risk, less those that a new finding already brings up."""
    edited = {
        change.paths[0]: change.path
        for change in changes.files
        if change.action in (Action.EDITS, Action.RENAMES)
    }
    reported = {(finding.note, finding.line) for finding in new if finding.category is Category.STALE}
    risks = passages_at_risk(before, after, edited, notes_now)
    return [risk for risk in risks if (risk.note.id, risk.line) not in reported]


def _require_old_text(before: Project, changes: Changes, head: str | None) -> None:
    """Without a changed note's old text, all its old faults would look new."""
    snapshot = before.snapshot
    for note in before.notes.values():
        if (
            note.problem
            and not note.external
            and changes.within(note.path)
            and snapshot.read(note.path) is None
        ):
            raise GitError(
                f"This partial clone lacks {note.path} as it was at the base. "
                f"Run `git diff --stat {snapshot.commit} {head}` to fetch it, or clone with no `--filter`."
            )


def _touched_notes(before: Project, after: Project, changes: Changes) -> set[str]:
    """The notes added, removed, moved or reworded. By text, since a note may share its file with others."""
    old = {note_now(note.id, note.path, changes): note for note in before.notes.values()}
    touched = old.keys() ^ after.notes.keys()
    touched.update(
        key
        for key in old.keys() & after.notes.keys()
        if (old[key].path, old[key].text) != (after.notes[key].path, after.notes[key].text)
    )
    # A document becomes a note by being linked to, which changes nothing in it.
    return {key for key in touched if changes.within((after.notes.get(key) or old[key]).path)}


def _changes_code(before: Project, after: Project, changes: Changes) -> bool:
    return any(
        path in after.sources.files
        or path in before.sources.files
        or (path in after.snapshot.untracked and is_code(path))
        for change in changes.files
        for path in change.paths
    )


def _untouched(project: Project, changes: Changes, left_out: Collection[str]) -> list[Untouched]:
    cites: dict[Note, dict[str, FileChange]] = defaultdict(dict)
    governs: dict[Note, set[str]] = defaultdict(set)
    for change in changes.files:
        itself = project.note_at(change.path)
        for path in change.paths if itself is None or itself.kind is Kind.FILE_NOTE else ():
            for note in project.graph.citing(path):
                cites[note][path] = change
            for note in project.graph.governing(path):
                # Or the root's instructions would be listed for every typo in a README.
                if note.scope.folder != "" or is_code(path):
                    governs[note].add(change.path)
    notes = [
        note for note in {*cites, *governs} if note.id not in left_out and _may_need_an_edit(project, note)
    ]
    notes.sort(key=lambda note: (not cites[note], len(governed_files(project, note)), note.id))
    return [
        Untouched(
            note=note,
            named=dict(sorted(cites[note].items())),
            governs=tuple(sorted(governs[note] - {change.path for change in cites[note].values()})),
        )
        for note in notes
    ]


def _may_need_an_edit(project: Project, note: Note) -> bool:
    pin = project.pins.get(note.id)
    is_past = note.kind is Kind.HISTORY or bool(project.graph.successors(note))
    return not is_past and not (pin and pin.state is State.CURRENT)


def _instruction_edits(before: Project, after: Project, changes: Changes) -> Iterator[InstructionEdit]:
    for change in changes.files:
        sides = (before.note_at(change.paths[0]), after.note_at(change.path))
        if any(note and note.traits.layer is Layer.RULES for note in sides):
            # Counting lines takes linear time, and a line that only moved is no edit.
            old, new = (Counter(filter(str.strip, note.text.split("\n") if note else ())) for note in sides)
            yield InstructionEdit(
                change=change, added=tuple((new - old).elements()), removed=tuple((old - new).elements())
            )
