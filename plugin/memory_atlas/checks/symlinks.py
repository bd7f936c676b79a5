"""Symlinks where agents look that lead nowhere, or that were committed as plain files."""

from collections.abc import Iterator

from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.agent_files import AGENT_PATHS, TOOL_FOLDERS, Role, place_of
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.repo.paths import join, name_of, parent_of
from memory_atlas.repo.roles import foreign_role, is_markdown
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode

BROKEN_SYMLINK = Rule(
    name="broken-symlink",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="A symlink where agents look leads nowhere, or was committed as a plain file.",
)

SYMLINK_REMEDY = "Correct the symlink, whose target counts from its own folder, or delete it."

_MAX_TARGET = 300


def broken_symlinks(project: Project) -> Iterator[RuleFinding]:
    """A note that is itself a dangling symlink is left to `orphaned-note`."""
    snapshot = project.snapshot
    folders = {path for row in AGENT_PATHS for path in snapshot.paths.named(name_of(row.path))}
    skills = {
        path for path in snapshot.paths.ordered if "skills/" in path and name_of(parent_of(path)) == "skills"
    }
    notes = {note.path for note in project.notes.values() if not note.external and note.entry is None}
    for path in sorted((folders | skills | notes | snapshot.symlinks) & snapshot.paths.files):
        if not _is_agents_place(path) or path in project.config.exclude:
            continue
        note = project.note_at(path)
        if path in snapshot.symlinks:
            if note is None and (finding := _dangling(project, path)):
                yield finding
        elif target := flattened_target(snapshot, path):
            yield BROKEN_SYMLINK.at_path(
                path,
                note=note.id if note else None,
                line=1,
                subject=path,
                message=f"It is a plain file that holds only the path of `{target}`, as a symlink does once "
                "it is copied or committed without symlink support. Agents get that path and none of the text.",
                remedy="Make it a symlink again"
                + (", or put `@` before the path." if name_of(path) in ("CLAUDE.md", "GEMINI.md") else "."),
                evidence={"cause": "flattened", "target": target},
            )


def flattened_target(snapshot: Snapshot, path: str) -> str | None:
    """For a plain file that holds only the relative path of a note or folder, that path from the root."""
    data = None if path in snapshot.symlinks else snapshot.read(path, limit=_MAX_TARGET)
    written = decode(data or b"").strip()
    target = join(parent_of(path), written) if written and not written.startswith("/") else None
    is_linkable = target and (is_markdown(target) or target in snapshot.paths.folders)
    return target if target and is_linkable and target != path and target in snapshot.paths else None


def _is_agents_place(path: str) -> bool:
    place = place_of(path) or place_of(f"{path}/")
    if place is None:
        return name_of(path) in TOOL_FOLDERS and not foreign_role(parent_of(path))
    # Within a skill, agents look only for its `SKILL.md`.
    depth = path[len(place.home) :].strip("/").count("/") - place.row.path.count("/")
    is_inner = place.row.role is Role.SKILL_FOLDER and depth > 1 and name_of(path) != "SKILL.md"
    return not is_inner and not foreign_role(place.home)


def _dangling(project: Project, path: str) -> RuleFinding | None:
    files = project.loading.files
    if files.leads_out(path) or files.is_elsewhere(path) or not (problem := files.dead_end(path)):
        return None
    written = project.snapshot.link_target(path) or ""
    target = join(parent_of(path), written) or ""
    removed = project.history.removal(target)
    return BROKEN_SYMLINK.at_path(
        path,
        subject=path,
        message=problem + (f" `{target}` was removed in {removed.label}." if removed else ""),
        remedy=SYMLINK_REMEDY,
        evidence={"cause": "dangling", "target": target} | ({"commit": removed.id} if removed else {}),
        about=(target,),
    )
