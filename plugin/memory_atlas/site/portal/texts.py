"""The text of a site's notes, for the search and the comparison of copies."""

import re
from collections.abc import Iterator
from html import unescape

from memory_atlas.core.vocabulary import State
from memory_atlas.site.portal.fields import Fields
from memory_atlas.site.portal.reading import SiteReader
from memory_atlas.site.portal.records import MemberSite
from memory_atlas.site.search.index import SearchPassage, SearchRecord
from memory_atlas.site.text import visible
from memory_atlas.text.decoding import decode

_LONGEST_PASSAGE = 20_000
_PROSE = re.compile(r'<div class="atlas-prose[^<>]*>')
_TAG = re.compile(r"<(/?)(\w++)[^<>]*+>")
_BLOCKS = re.compile(r"p|div|li|tr|pre|dt|h[1-6]|summary|blockquote")
_CELLS = ("td", "th", "dd", "br")


def search_records(site: SiteReader, repository: MemberSite) -> Iterator[SearchRecord]:
    """A record for each note, with its address in the portal and its repository's name."""
    path = site.path("search.jsonl")
    data = site.folder.read(path)
    for record in _from_pages(site, repository) if data is None else _published(site, path, data):
        name = visible(repository.name)
        yield record._replace(path=f"{name}/{record.path}", labels=[name, *record.labels])


def shown_blocks(page: bytes) -> list[str]:
    """The text of each paragraph, item, row or code block of the note on a page."""
    html = decode(page)
    if not (start := _PROSE.search(html)):
        return []
    blocks: list[list[str]] = [[]]
    at, depth = start.end(), 1
    for tag in _TAG.finditer(html, at):
        blocks[-1].append(html[at : tag.start()])
        at = tag.end()
        if tag[2] == "div" and not (depth := depth + (-1 if tag[1] else 1)):
            break
        if _BLOCKS.fullmatch(tag[2]):
            blocks.append([])
        elif tag[2] in _CELLS:
            blocks[-1].append(" ")
    # Python refuses to read a number of thousands of digits, and `unescape` would try.
    texts = (unescape(re.sub(r"&#(?=\d{9})", "&amp;#", "".join(block))).strip() for block in blocks)
    return [text for text in texts if text]


def _published(site: SiteReader, path: str, data: bytes) -> Iterator[SearchRecord]:
    for line in filter(bytes.strip, data.splitlines()):
        fields = Fields.parse(path, line)
        page = site.folder.page_at(fields.text("address"))
        passages = [
            SearchPassage(*(visible(each.text(key, limit=_LONGEST_PASSAGE)) for key in SearchPassage._fields))
            for each in fields.objects("passages")
        ]
        title, note_path = visible(fields.text("title")), visible(fields.text("path"))
        labels = [visible(label) for label in fields.texts("labels")]
        if page and note_path:  # Without a path, it is a page such as the dashboard, which every site has.
            yield SearchRecord(site.url(page), title, note_path, passages, labels, fields.flag("is_current"))


def _from_pages(site: SiteReader, repository: MemberSite) -> Iterator[SearchRecord]:
    for page, note in {note.page: note for note in repository.notes if note.page}.items():
        blocks = shown_blocks(site.folder.read(page) or b"") or [""]
        passages = [
            SearchPassage("", "", visible(" ".join(text[:_LONGEST_PASSAGE].split()))) for text in blocks
        ]
        labels = [note.kind.replace("-", " "), note.status, note.state]
        shown = [
            visible(label) for label in labels if label not in ("", "unstated", State.UNPINNED, State.CURRENT)
        ]
        is_current = note.status not in ("superseded", "deprecated", "rejected")
        yield SearchRecord(note.url, visible(note.title), visible(note.id), passages, shown, is_current)
