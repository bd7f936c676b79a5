"""One note, or one section of it, with its state."""

from memory_atlas.answers.excerpts import headings_of, quote_note, section_lines, why_not_in_force
from memory_atlas.answers.records import Context
from memory_atlas.atlas.result import Atlas
from memory_atlas.core.errors import AtlasError
from memory_atlas.notes.records import Note, note_id
from memory_atlas.text.markdown import slugify
from memory_atlas.text.similar import did_you_mean

_LISTED_HEADINGS = 40


def read_note(atlas: Atlas, name: str, section: str | None, start: int | None) -> Context:
    """A packet of one note, named by its id or path: all of it or one section, from the line `start` on."""
    project = atlas.project
    note = project.notes.get(name) or project.notes.get(note_id(name.removeprefix("./")))
    if note is None:
        remedy = did_you_mean(name, project.notes) or "Give an id from `context` or `search`."
        raise AtlasError(f"`{name}` is not a note. {remedy}")
    note = project.resolve_alias(note)
    lines = range(note.line, note.line + note.text.rstrip().count("\n") + 1)
    if section:
        lines = _section(note, section)
    if start is not None and start >= lines.stop:
        raise AtlasError(f"The text ends at line {lines[-1]}, before line {start}. Start earlier.")
    why = why_not_in_force(project, note) or "Asked for by name."
    entry = quote_note(atlas, note, why, range(max(lines.start, start or 0), lines.stop))
    return Context(paths=(note.display_path,), notes=(entry,), left_out=(), notices=tuple(atlas.notices))


def _section(note: Note, name: str) -> range:
    headings, slug = headings_of(note), slugify(name.lstrip("# "))
    for heading in headings:
        if slug in (heading.slug, slugify(heading.text)):
            return section_lines(note, heading)
    listed = "; ".join(heading.text for heading in headings[:_LISTED_HEADINGS])
    remedy = f"Its sections are: {listed}." if listed else "It has no headings, so read it whole."
    raise AtlasError(f"{note.id} has no section `{name}`. {remedy}")
