"""Classifying findings as new, existing or fixed, and naming the change that caused a new one."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from memory_atlas.core.vocabulary import Category, counted
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import note_id
from memory_atlas.repo.paths import folders_above
from memory_atlas.review.changes import Changes
from memory_atlas.review.records import Action, FileChange


class ClassifiedFindings(NamedTuple):
    """The findings of the base and the branch, by whether the branch added, kept or fixed them."""

    new: list[RuleFinding]
    existing: list[RuleFinding]
    fixed: list[RuleFinding]


def classify_findings(
    before: Sequence[RuleFinding], after: Sequence[RuleFinding], changes: Changes
) -> ClassifiedFindings:
    """Compare fingerprints, following renamed files and lines that moved to another note."""
    old_keys = [set(_keys_after_renames(finding, changes)) for finding in before]
    new_keys = [set(_keys(finding, finding.note or finding.path, finding.subject)) for finding in after]
    known, kept = set[Hashable]().union(*old_keys), set[Hashable]().union(*new_keys)
    vanished: dict[Hashable, list[RuleFinding]] = defaultdict(list)
    for finding, keys in zip(before, old_keys, strict=True):
        if kept.isdisjoint(keys) and not finding.comes_with_time:
            vanished[finding.category, finding.subject].append(finding)
    result = ClassifiedFindings([], [], [])
    for finding, keys in zip(after, new_keys, strict=True):
        is_old = not known.isdisjoint(keys) or finding.comes_with_time
        similar = vanished.get((finding.category, finding.subject))
        if not is_old and similar and finding.column and finding.severity.rank <= similar[-1].severity.rank:
            is_old = True
            similar.pop()
        (result.existing if is_old else result.new).append(finding)
    left = {id(finding) for similar in vanished.values() for finding in similar}
    result.fixed.extend(finding for finding in before if id(finding) in left)
    return result


def note_now(old_id: str, path: str, changes: Changes) -> str:
    """The id that a note of the base has after the branch's renames."""
    file, mark, entry = old_id.partition("#")
    return note_id(changes.now(path)) + mark + entry if file == note_id(path) else old_id


def cause_of(finding: RuleFinding, changes: Changes, before: Project, after: Project) -> str | None:
    """A sentence that names the change that most likely caused a finding."""
    for path in (_whole_folder(path, changes) for path in finding.about):
        inside = changes.within(path) if path else []
        slash = "" if path in before.snapshot.entries else "/"
        if (now := changes.now(path)) != path:
            return _describe([FileChange(Action.RENAMES, now + slash, path + slash)])
        if inside and all(change.action is Action.DELETES for change in inside):
            return _describe([FileChange(Action.DELETES, path + slash)] if changes.is_gone(path) else inside)
    in_code = list(dict.fromkeys(change for path in finding.about for change in changes.within(path)))
    in_note = changes.within(finding.path)
    causes = (in_note or in_code) if finding.category is Category.HYGIENE else (in_code or in_note)
    return _describe(causes) if causes else _newly_linked_cause(finding, changes, before, after)


def _whole_folder(path: str, changes: Changes) -> str:
    """The outermost folder that was moved or deleted as a whole with a path in it, or else that path."""
    moved = changes.now(path)
    for folder in reversed(list(filter(None, folders_above(path)))):
        if changes.is_gone(folder) and len(inside := changes.within(folder)) > 1:
            is_deleted = all(change.action is Action.DELETES for change in inside)
            if is_deleted or (moved != path and moved == changes.now(folder) + path[len(folder) :]):
                return folder
    return path


def _newly_linked_cause(
    finding: RuleFinding, changes: Changes, before: Project, after: Project
) -> str | None:
    """The cause of a finding in an unchanged document, which is checked only now that a note links to it."""
    note = after.notes.get(finding.note or "")
    for other in after.graph.backlinks(note) if note and note.id not in before.notes else ():
        if changes.within(other.path):
            return f"This branch leads agents to this file, from `{other.path}`."
    return None


def _describe(changes: Sequence[FileChange]) -> str:
    actions = {change.action for change in changes[1:]}
    verb = actions.pop() if len(actions) == 1 else "changes"
    more = f" and {verb} {counted(len(changes) - 1, 'more file')}" if len(changes) > 1 else ""
    return f"This branch {changes[0].phrase}{more}."


def _keys(finding: RuleFinding, owner: str, subject: str) -> Iterator[Hashable]:
    yield finding.rule, owner, subject
    # A moved note has a different relative path to the same deleted file.
    if finding.dead_path:
        yield finding.rule, owner, "was", finding.dead_path


def _keys_after_renames(finding: RuleFinding, changes: Changes) -> Iterator[Hashable]:
    owner = note_now(finding.note, finding.path, changes) if finding.note else changes.now(finding.path)
    bare = finding.subject.rstrip("/")
    for subject in (finding.subject, changes.now(bare) + finding.subject[len(bare) :]):
        yield from _keys(finding, owner, subject)
