"""Rule files and skills, and the files that a rule's front matter scopes it to."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_atlas.core.globs import (
    MATCH_ALL,
    GlobError,
    at_any_depth,
    escape,
    require_within_limits,
    split_patterns,
)
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agent_files import AGENT_PATHS, TOOL_FOLDERS, Role, place_of
from memory_atlas.notes.collector import NoteCollector
from memory_atlas.notes.records import Problem, Scope
from memory_atlas.repo.paths import name_of, parent_of
from memory_atlas.repo.roles import is_markdown
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.frontmatter import FrontMatter

GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")

_FOLDERS = [row.path for row in AGENT_PATHS if row.role is Role.RULE_FOLDER and not row.is_advisory]
_IN_RULE_FOLDER = re.compile(rf"(?:^|/)({'|'.join(map(re.escape, _FOLDERS))})/")
_SINGLE_FILES = [row.path for row in AGENT_PATHS if row.role is Role.RULE_FILE and not row.is_advisory]
# How Windsurf, Kiro, Augment and JetBrains AI Assistant say when a rule loads.
_MODE_KEYS = ("trigger", "inclusion", "type", "apply")
_ALWAYS = ("always_on", "always", "always_apply")
_ON_REQUEST = ("manual", "auto", "agent_requested", "manually", "by model decision", "by file patterns")


def add_rules(collector: NoteCollector) -> None:
    """Add single rule files, and the Markdown in rule folders."""
    paths = collector.snapshot.paths
    single = [path for name in _SINGLE_FILES for path in paths.named(name) if path in paths.files]
    in_folders = [
        path for path in collector.markdown if _IN_RULE_FOLDER.search(path) and name_of(path) != "SKILL.md"
    ]
    for path in sorted({*single, *in_folders, *collector.claimed(Kind.RULE)}):
        add_rule(collector, path, path)


def add_linked_rules(collector: NoteCollector) -> None:
    """Add the files that a symlinked folder makes rules, and that no format has taken."""
    for link in sorted(collector.snapshot.symlinks):
        if _IN_RULE_FOLDER.search(f"{link}/") or name_of(link) in TOOL_FOLDERS:
            for seen_as, path in files_behind(collector.snapshot, link, set()):
                if _IN_RULE_FOLDER.search(seen_as) and is_markdown(path) and name_of(path) != "SKILL.md":
                    add_rule(collector, path, seen_as)


def files_behind(snapshot: Snapshot, link: str, entered: set[str]) -> Iterator[tuple[str, str]]:
    """Each file behind a symlink to a folder: its path through the link, and its own."""
    folder = snapshot.follow(link)
    if folder is None or folder not in snapshot.paths.folders or folder in entered:
        return
    entered.add(folder)
    for path in snapshot.paths.under(folder):
        seen_as = f"{link}/{path[len(folder) :].lstrip('/')}"
        yield seen_as, path
        if path in snapshot.symlinks:
            yield from files_behind(snapshot, seen_as, entered)


def add_rule(collector: NoteCollector, path: str, seen_as: str) -> None:
    """Add a file as a rule. `seen_as` is its path in a rule folder, which a symlink may give it."""
    home = rule_home(seen_as)
    if not collector.admits(path, Kind.RULE, home=home):
        return
    note = collector.read(path, Kind.RULE)
    front_matter = collector.document(collector.snapshot.follow(path) or path).front_matter
    try:
        collector.put(replace(note, scope=_scope(seen_as, home, front_matter)))
    except GlobError as error:
        collector.put(replace(note, problem=Problem(f"In its front matter, {error}.", "Simplify it.")))


def rule_home(path: str) -> str:
    """The folder that owns a rule, from which its globs and paths count."""
    if match := _IN_RULE_FOLDER.search(path):
        return path[: match.start()]
    if name_of(path) in _SINGLE_FILES:
        return parent_of(path)
    place = place_of(path)
    return place.home if place and place.row.is_advisory else ""


def written_globs(front_matter: FrontMatter) -> list[str]:
    """The globs that the author meant, whether as a list, or in one string with commas."""
    values = [value for key in GLOB_KEYS for value in front_matter.strings(key)]
    unlisted = (value[1:-1] if value[0] == "[" and value[-1] == "]" else value for value in values)
    patterns = (item.strip("\"'") for value in unlisted for item in split_patterns(value))
    return [pattern for pattern in patterns if pattern and pattern not in ("null", "~")]


def anchored(pattern: str, home: str) -> str:
    """A rule's glob as one from the repository root."""
    pattern = at_any_depth(pattern.removeprefix("./")).lstrip("/")
    return (f"{escape(home)}/" if home else "") + (pattern + "**" if pattern.endswith("/") else pattern)


def _scope(path: str, home: str, front_matter: FrontMatter) -> Scope:
    globs = [pattern for pattern in written_globs(front_matter) if not pattern.startswith("!")]
    modes = {front_matter.text(key) for key in _MODE_KEYS}
    is_always = front_matter.text("alwaysApply") == "true" or not modes.isdisjoint(_ALWAYS)
    if is_always or MATCH_ALL.intersection(globs):
        return Scope(folder=home)
    if globs:
        patterns = tuple(anchored(pattern, home) for pattern in globs)
        require_within_limits(patterns)
        return Scope(globs=patterns)
    place = place_of(path)
    is_on_request = front_matter.text("trigger") or modes.intersection(_ON_REQUEST)
    return Scope() if is_on_request or (place and place.row.is_on_request) else Scope(folder=home)
