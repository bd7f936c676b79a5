"""The neighbours that come from the code itself: imports, declarations and uses, with the notes on each file."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from memory_atlas.claims.origins import MissingVersionError
from memory_atlas.core.vocabulary import counted
from memory_atlas.graph.code import CodeGraph, Dependency
from memory_atlas.graph.coverage import COVERED, level_of
from memory_atlas.graph.model import Node
from memory_atlas.graph.project import Project
from memory_atlas.notes.records import Note

_MOST_NAMED = 3


class CodeRelation(NamedTuple):
    """A file or folder, and what joins it to the node that was asked about."""

    path: str
    link: Literal["imports", "declares", "uses"]
    direction: Literal["in", "out"]
    evidence: dict[str, Any]


def relations_of(project: Project, node: Node) -> tuple[list[CodeRelation], list[str]]:
    """The relations of a file, folder or symbol, and notices of what could not be looked at."""
    try:
        with CodeGraph(project.snapshot) as code:
            if node.type == "symbol":
                return list(_of_name(code, node.key)), []
            if node.type not in ("file", "folder") or node.key not in project.snapshot.paths:
                return [], []
            found = [_import(each.target.path, "out", each) for each in code.imports_of(node.key)]
            if node.key in code.unread:
                return [], [f"The imports of {node.key} cannot be followed. Ask for a name that it declares."]
            found += [_import(each.importer, "in", each) for each in code.importers_of(node.key)]
            return found, list(_unread(sorted(code.unread)))
    except MissingVersionError as error:
        return [], [str(error)]


def notes_on(project: Project, path: str) -> list[Note]:
    """The notes over a path, nearest first, but not those for the whole repository."""
    edges = (edge for edge in project.graph.edges_over(path) if level_of(project, edge) in COVERED)
    return list(dict.fromkeys(project.resolve_alias(project.notes[edge.source.key]) for edge in edges))


def notes_of_dependants(project: Project, path: str) -> Iterator[tuple[Note, str]]:
    """Each note on a file that imports this one, with a sentence that says so. Its own notes are left out."""
    if path not in project.snapshot.paths.files:
        return
    importers: dict[Note, list[CodeRelation]] = {}
    for relation in relations_of(project, Node("file", path))[0]:
        for note in notes_on(project, relation.path) if relation.direction == "in" else ():
            importers.setdefault(note, []).append(relation)
    own = notes_on(project, path)
    for note, relations in importers.items():
        first = min(relations, key=lambda relation: relation.evidence["by_name"])
        doubt = " (matched by name alone)" if first.evidence["by_name"] else ""
        if note not in own:
            yield note, f"About {first.path}, which imports {path}{doubt}."


def _import(path: str, direction: Literal["in", "out"], dependency: Dependency) -> CodeRelation:
    target = dependency.target
    evidence = {"line": dependency.line, "names": list(target.names), "by_name": target.by_name}
    return CodeRelation(path, "imports", direction, evidence)


def _of_name(code: CodeGraph, name: str) -> Iterator[CodeRelation]:
    declarations, uses = code.occurrences(name)
    for path, qualified_name, kind, line in declarations:
        yield CodeRelation(path, "declares", "in", {"line": line, "name": qualified_name, "kind": kind})
    for path, lines, by_name in uses:
        yield CodeRelation(path, "uses", "in", {"line": lines[0], "lines": lines, "by_name": by_name})


def _unread(paths: list[str]) -> Iterator[str]:
    if paths:
        named = ", ".join(paths[:_MOST_NAMED]) + (", …" if paths[_MOST_NAMED:] else "")
        yield f"{counted(len(paths), 'more file')} may import it, but could not be parsed: {named}"
