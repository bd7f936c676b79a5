"""Marking a decision record as superseded, in its own format and without losing any of its text."""

import re

from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.new.forms import apply_replacements, reading_of, with_value, yaml_text
from memory_atlas.edits.plan import Replacement
from memory_atlas.notes.decisions.catalog import decision_of
from memory_atlas.notes.decisions.layout import Zone
from memory_atlas.notes.decisions.records import Statement, Status, Verb
from memory_atlas.notes.decisions.statuses import STATUS_WORD
from memory_atlas.notes.decisions.verbs import verb_of
from memory_atlas.notes.records import Note
from memory_atlas.text.frontmatter import read_front_matter

_ONE_WORD = re.compile(rf"[\W_]{{0,20}}{STATUS_WORD}[\W_]{{0,20}}", re.IGNORECASE)
_UNSET = re.compile(r"[\W_]*(?:n/?a|none|null)?[\W_]*", re.IGNORECASE)


def supersession(text: str, note: Note, verb: str, link: str) -> list[Replacement]:
    """The replacements that name a record's successor. Raises `AtlasError` if the result would not parse."""
    reading = reading_of(text, note.path, note.start, note.end)
    layout = reading.layout
    successor_fields = (
        field
        for field in reading.fields
        if field.key == "verb"
        and verb_of(field.label) is Verb.SUPERSEDED_BY
        and layout.zone_at(field.at) is Zone.FRONT
    )
    empty_field = next((f for f in successor_fields if _UNSET.fullmatch(text[f.start : f.end][:40])), None)
    status = verb.split()[0] if empty_field else f"{verb} {link}"
    changes = [_replace_status(text, each, status) for each in decision_of(note).statements]
    if empty_field:
        changes.append(with_value(layout, empty_field, link))
    elif not changes and layout.title:
        at = layout.title.start + len(text[layout.title.start : layout.title.end].rstrip())
        changes.append((at, at, f"\n\nStatus: {verb} {link}"))
    elif not changes and note.entry is None:
        at = layout.outline.body_start
        changes.append((at, at, f"Status: {verb} {link}\n\n"))
    if not changes or not _parses_as_superseded(text, note, changes):
        raise AtlasError(
            f"The status of {note.id} is written in a way that cannot be updated safely."
            " Run this without --supersedes, and edit that record by hand."
        )
    return changes


def _replace_status(text: str, statement: Statement, words: str) -> Replacement:
    start, end = statement.start, statement.end
    old = text[start:end]
    if statement.text[:1].islower():
        words = words[0].lower() + words[1:]
    if old.startswith("!["):  # A badge, which has no label before it.
        is_labelled = re.search(r"(?i)status\W*$", text[max(0, start - 40) : start])
        return start, end, words if is_labelled else f"Status: {words}"
    if statement.status is Status.OTHER or not _ONE_WORD.fullmatch(old):
        words += ". Formerly " + (old.strip("\"'") if statement.in_front_matter else old)
    elif emphasis := re.fullmatch(r"(\*\*?|__?)\w+\1", old):
        words = emphasis[1] + words + emphasis[1]  # In a list of statuses, emphasis marks the chosen one.
    return start, end, yaml_text(words) if statement.in_front_matter else words


def _parses_as_superseded(text: str, note: Note, changes: list[Replacement]) -> bool:
    edited = apply_replacements(text, changes)
    end = (len(text) if note.end is None else note.end) + len(edited) - len(text)
    after = reading_of(edited, note.path, note.start, end)
    if note.entry is not None and after.layout.title is None:  # A row, whose status is one whole cell.
        return True
    is_valid_yaml = read_front_matter(edited).is_yaml or not note.document.front_matter.is_yaml
    is_named = any(each.verb is Verb.SUPERSEDED_BY and each.mention.is_named for each in after.relations)
    return is_valid_yaml and is_named and all(each.status is Status.SUPERSEDED for each in after.statements)
