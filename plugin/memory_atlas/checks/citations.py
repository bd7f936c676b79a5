"""Citations in a memory root's notes, checked against the files that they cite."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from urllib.parse import unquote

from memory_atlas.checks.orphans import removal_evidence
from memory_atlas.core.vocabulary import Category, Kind, Severity, State, counted
from memory_atlas.core.workers import map_in_workers
from memory_atlas.graph.project import Project
from memory_atlas.notes.agents_remember.citations import Citation, CitedLines, read_citations
from memory_atlas.notes.agents_remember.header import read_header, source_path
from memory_atlas.notes.agents_remember.root import MemoryRoot
from memory_atlas.notes.agents_remember.tables import Cell
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.repo.paths import join, parent_of

STALE_CITATION = Rule(
    name="stale-citation",
    category=Category.STALE,
    severity=Severity.WARNING,
    summary="A citation names a file that is gone, or lines that do not hold what it says.",
)
RULES = (STALE_CITATION,)

_ReadLines = Callable[[str], list[str] | None]


def check(project: Project) -> Iterator[RuleFinding]:
    @lru_cache(maxsize=512)
    def lines_of(path: str) -> list[str] | None:
        text = project.snapshot.text(path)
        return None if text is None else text.removesuffix("\n").split("\n")

    if (memory := project.memory) is None:
        return

    def is_checked(note: Note) -> bool:
        pin = project.pins.get(note.id)
        is_lost = pin and pin.state.rank >= State.ORPHANED.rank
        return note.in_memory_root and note.kind is not Kind.ENTITY and not is_lost

    def findings_in(note: Note) -> list[RuleFinding]:
        found: dict[str, RuleFinding] = {}
        for citation in read_citations(note.document):
            paths = [_cited_path(memory, note, excerpt) for excerpt in citation.excerpts]
            for finding in _faults(project, note, citation, paths, lines_of):
                found.setdefault(finding.subject, finding)
        return list(found.values())

    for findings in map_in_workers(findings_in, list(filter(is_checked, project.notes.values()))):
        yield from findings


def _cited_path(memory: MemoryRoot, note: Note, excerpt: CitedLines) -> str | None:
    """The file of this repository that is cited, or None where it is something else."""
    if excerpt.path is None:
        return note.scope.files[0] if note.kind is Kind.FILE_NOTE and note.scope.files else None
    written = excerpt.path.text
    if "://" in written:
        return None
    if not excerpt.is_link:
        return source_path(written)
    written = unquote(written.partition("#")[0])
    if (inside := join(parent_of(note.path), written)) is not None:
        return None if note.external or memory.is_memory(inside) else inside
    # The link climbs out of the memory, and into the checkout beside it.
    checkout, _, path = posixpath.normpath(written).rpartition("../")[2].partition("/")
    names = (memory.checkout.name, read_header(note.document.text).value("repository"))
    return path if checkout in names else None


def _faults(
    project: Project, note: Note, citation: Citation, paths: list[str | None], lines_of: _ReadLines
) -> Iterator[RuleFinding]:
    cited: list[tuple[str, str]] = []
    for excerpt, path in zip(citation.excerpts, paths, strict=True):
        if not path:
            continue
        if project.snapshot.follow(path) is None:
            yield from _lost_file(project, note, excerpt, path)
        elif excerpt.lines and (lines := lines_of(path)) is not None:
            if wrong := [
                (first, last) for first, last in excerpt.lines if not 0 < first <= last <= len(lines)
            ]:
                first, last = wrong[0]
                span = f"line {first}" if first == last else f"lines {first} to {last}"
                message = f"It cites {span} of `{path}`, which has {counted(len(lines), 'line')}."
                yield _finding(note, excerpt.written, path, message, "Cite the lines where that code is now.")
            elif citation.anchors:
                cited.append((path, "\n".join("\n".join(lines[a - 1 : b]) for a, b in excerpt.lines)))
    # An anchor may stand in any excerpt, so it is judged only where all of them could be read.
    for anchor in citation.anchors if cited and len(cited) == len(paths) else ():
        if not any(_holds(text, anchor.text) for _, text in cited):
            yield _lost_anchor(note, anchor, [path for path, _ in cited], lines_of)


def _holds(text: str, anchor: str) -> bool:
    return " ".join(anchor.removesuffix("()").split()) in " ".join(text.split())


def _lost_file(project: Project, note: Note, excerpt: CitedLines, path: str) -> Iterator[RuleFinding]:
    snapshot, removal = project.snapshot, project.history.removal(path)
    # With no lines and no history, the cell may be prose or a shortened path.
    is_claim = removal or (excerpt.lines and not snapshot.paths.ending_in(path))
    if excerpt.path and is_claim and not snapshot.is_unlisted(path):
        moved = project.moves.destination(path)
        message = f"It cites `{path}`, which {project.moves.fate(path)}."
        remedy = f"Cite `{moved}`." if moved else "Cite where that code is now, or drop the claim."
        finding = _finding(note, excerpt.path, path, message, remedy)
        yield replace(finding, evidence=removal_evidence(path, removal, moved), dead_path=path)


def _lost_anchor(note: Note, anchor: Cell, paths: list[str], lines_of: _ReadLines) -> RuleFinding:
    for path in paths:
        for number, line in enumerate(lines_of(path) or (), 1):
            if _holds(line, anchor.text):
                message = (
                    f"`{anchor.text}` is not in the cited lines. `{path}` first has it at line {number}."
                )
                return _finding(note, anchor, path, message, "Cite the lines where it is now.")
    message = f"`{anchor.text}` is not in the cited lines, nor on any other line of `{paths[0]}`."
    return _finding(note, anchor, paths[0], message, "Name what the code has now, or drop the claim.")


def _finding(note: Note, written: Cell, path: str, message: str, remedy: str) -> RuleFinding:
    return STALE_CITATION.in_note(
        note, written.start, subject=written.text, message=message, remedy=remedy, about=(path,)
    )
