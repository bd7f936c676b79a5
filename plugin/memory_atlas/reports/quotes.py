"""The words of a note around a finding's subject."""

from typing import NamedTuple

from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import RuleFinding


class Quote(NamedTuple):
    """A line in three parts, so that the subject can be marked."""

    before: str
    subject: str
    after: str


def quote(project: Project, finding: RuleFinding, width: int) -> Quote | None:
    """The line in which the subject stands, cut between words to fit `width`. Secrets stay masked."""
    note = project.notes.get(finding.note or "")
    if not note or note.path != finding.path or not finding.line or not finding.column:
        return None
    index, start = finding.line - note.first_line, finding.column - 1
    line = "".join(note.document.text.split("\n", index + 1)[index : index + 1])
    return _cut(line, start, finding.subject, width) if line.strip() else None


def quote_around(line: str, subject: str, width: int) -> Quote:
    """A line cut to fit `width`, around the first place at which it has the subject."""
    return _cut(line, max(line.find(subject), 0), subject, width)


def _cut(line: str, start: int, subject: str, width: int) -> Quote:
    end = start + (min(len(subject), width - 2) if line.startswith(subject, start) else 0)
    before, after = (part.replace("\t", " ") for part in (line[:start].lstrip(), line[end:].rstrip()))
    room = width - (end - start)
    before = _shortened(before[::-1], max(room // 2, room - len(after)))[::-1]
    return Quote(before, line[start:end], _shortened(after, room - len(before)))


def _shortened(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return (text[:room].rpartition(" ")[0] or text[: room - 1]) + "…"
