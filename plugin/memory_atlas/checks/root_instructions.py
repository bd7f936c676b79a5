"""A repository whose root gives agents no instructions, and why."""

from collections.abc import Iterator

from memory_atlas.checks.missing import MISSING_NOTE
from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note

_USUAL_NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")


def missing_root_instructions(project: Project) -> Iterator[RuleFinding]:
    """At most one finding. `evidence.cause` is `absent`, `blank` or `ignored`."""
    rules = (note for note in project.notes.values() if note.kind in (Kind.INSTRUCTIONS, Kind.RULE))
    at_root = [project.resolve_alias(note) for note in rules if note.scope.folder == ""]
    if at_root:
        if all(map(_is_blank, at_root)):
            path = at_root[0].path
            message = f"`{path}` is blank, so every agent starts with no instructions."
            yield _finding(path, "blank", message, "Write down what an agent cannot read from the code.")
    # A file that is there but is no note, such as `agents.md`, is reported by another rule.
    elif not any(path.lower() == "agents.md" for path in project.snapshot.entries):
        # By `.gitignore` and not by the disk, so that every clone gets the same result.
        if ignored := next(filter(project.snapshot.is_ignored, _USUAL_NAMES), None):
            message = f"Git ignores `{ignored}`, so no clone gets it, and the root has no other instructions."
            remedy = f"Take `{ignored}` out of `.gitignore` and commit it, or commit other instructions."
            yield _finding("AGENTS.md", "ignored", message, remedy)
        else:
            message = "The repository has no root instructions, so every agent starts with none."
            remedy = "Run `memory-atlas init`, then write down what an agent cannot read from the code."
            yield _finding("AGENTS.md", "absent", message, remedy)


def _is_blank(note: Note) -> bool:
    return not (note.problem or note.alias_of or note.text[note.document.front_matter.end :].strip())


def _finding(path: str, cause: str, message: str, remedy: str) -> RuleFinding:
    return MISSING_NOTE.at_path(
        path,
        severity=Severity.WARNING,
        subject=path,
        message=message,
        remedy=remedy,
        evidence={"cause": cause},
        about=("",),
    )
