"""The body of a note's page."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from html import escape

from markupsafe import Markup

from memory_atlas.notes.findings import RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.site.anchors import safe_anchor
from memory_atlas.site.markup.annotations import Annotations
from memory_atlas.site.markup.raw import MAX_DEPTH, TooDeepError, sanitised
from memory_atlas.site.markup.targets import LinkTargets
from memory_atlas.site.markup.writer import Writer
from memory_atlas.site.site import Site
from memory_atlas.site.text import as_html
from memory_atlas.text.frontmatter import FrontMatter
from memory_atlas.text.markdown import Document

_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200})\]:.+", re.MULTILINE)
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")
_TOO_DEEP = (
    f'<p class="atlas-small">This note nests over {MAX_DEPTH} levels deep, so it is shown as source.</p>'
)


@dataclass(frozen=True, slots=True)
class Body:
    """A note as safe HTML."""

    html: Markup
    marks: Mapping[int, str]

    def mark_of(self, finding: RuleFinding) -> str | None:
        """The id of a finding's mark, if it has one."""
        return self.marks.get(id(finding))


def render_body(site: Site, note: Note) -> Body:
    """A note's text with its findings marked. It has every anchor that a link into the note may name."""
    return site.shared(_renderer)(note)


def _renderer(site: Site) -> Callable[[Note], Body]:
    # The file with a note's text is written straight after its page.
    return lru_cache(maxsize=1)(partial(_render, site))


def _render(site: Site, note: Note) -> Body:
    targets = LinkTargets(site, note)
    findings = [
        found for part in (note, *site.project.entries_of(note)) for found in site.atlas.findings_in(part)
    ]
    annotations = Annotations(note, findings, targets.mentions())
    writer = Writer(note, targets, annotations, diagrams=site.diagrams)
    end = len(note.document.text) if note.end is None else note.end
    try:
        html = _markdown(note, writer, annotations, end) if note.is_markdown else writer.as_source()
    except TooDeepError:
        annotations.marked.clear()
        writer.anchors.clear()
        html = _TOO_DEEP + writer.as_source()
    if note.is_markdown and note.entry is None:
        unwritten = sorted(note.document.anchors - writer.anchors - {""})
        html = "".join(f'<span id="{escape(safe_anchor(name))}"></span>' for name in unwritten) + html
    return Body(Markup(sanitised(html)), annotations.marked)


def _markdown(note: Note, writer: Writer, annotations: Annotations, end: int) -> str:
    document = note.document
    if note.entry is not None:
        # An entry may use link definitions from the foot of its file.
        definitions = _definitions(document)
        used = dict.fromkeys(definitions.get(label.casefold(), "") for label in _LABEL.findall(note.text))
        return writer.write("\n\n".join([note.text, *used]), note.start)
    front = document.front_matter
    head = ""
    if front.fields or front.source.strip():
        head = (not annotations.findings_within(0, front.end) and _fields(front)) or writer.verbatim(
            0, front.end
        )
    return head + writer.write(document.text[front.end : end], front.end)


def _fields(front: FrontMatter) -> str | None:
    """Flat front matter as a list. Anything else is clearer as source."""
    rows = []
    for key, value in front.fields.items():
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            return None
        if any(items):
            rows.append(f"<dt>{as_html(key)}</dt><dd>{as_html(', '.join(map(str, items)))}</dd>")
    return f'<dl class="atlas-fields">{"".join(rows)}</dl>\n' if rows and front.is_yaml else None


@lru_cache(maxsize=1)
def _definitions(document: Document) -> dict[str, str]:
    return {match[1].casefold(): match[0] for match in _DEFINITION.finditer(document.text)}
