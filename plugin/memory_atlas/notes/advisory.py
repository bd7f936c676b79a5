"""The notes whose findings are warnings at most: skills' pages, and the advisory places of `agent_files`."""

from dataclasses import replace

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agent_files import AGENT_PATHS, Place, Role, place_of
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.instructions import follow_pointers
from memory_atlas.notes.records import Scope
from memory_atlas.notes.rules import add_rule, files_behind
from memory_atlas.notes.skills import add_skill_pages, skill_folder
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.roles import is_markdown

_KINDS = {
    Role.INSTRUCTIONS: Kind.INSTRUCTIONS,
    Role.RULE_FILE: Kind.RULE,
    Role.RULE_FOLDER: Kind.RULE,
    Role.COMMAND_FOLDER: Kind.COMMAND,
    Role.SUBAGENT_FOLDER: Kind.SUBAGENT,
    Role.REFERENCE_FOLDER: Kind.LINKED,
    Role.SPEC_FOLDER: Kind.SPEC,
    Role.ARCHIVE_FOLDER: Kind.HISTORY,
}
_PLAIN_NAMES = [row.path for row in AGENT_PATHS if row.role is Role.RULE_FILE and not is_markdown(row.path)]


def add_advisory_notes(collector: NoteCollector) -> None:
    """Add the advisory notes. Call it last, so that a file that another format reads keeps its kind and errors."""
    snapshot, known = collector.snapshot, set(collector.notes)
    if collector.config.linked:
        add_skill_pages(collector)
    plain = [path for name in _PLAIN_NAMES for path in snapshot.paths.named(name)]
    files = [(path, path) for path in (*collector.markdown, *plain) if path in snapshot.paths.files]
    for link in sorted(snapshot.symlinks):
        if (place := place_of(f"{link}/")) and place.row.is_advisory:
            files += [(seen, path) for seen, path in files_behind(snapshot, link, set()) if is_markdown(path)]
    for seen_as, path in files:
        place = place_of(seen_as)
        if place and place.row.is_advisory and not skill_folder(collector, path):
            _add(collector, path, seen_as, place)
    added = [replace(note, is_advisory=True) for key, note in collector.notes.items() if key not in known]
    for note in added:
        collector.put(note)
    follow_pointers(collector, added)


def _add(collector: NoteCollector, path: str, seen_as: str, place: Place) -> None:
    kind = _KINDS[place.row.role]
    if kind is Kind.RULE:
        add_rule(collector, path, seen_as)
    elif name_of(path) != "README.md" and collector.admits(path, kind, home=place.home):
        scope = Scope(folder=place.home) if kind is Kind.INSTRUCTIONS else None
        collector.put(collector.read(path, kind, scope))
