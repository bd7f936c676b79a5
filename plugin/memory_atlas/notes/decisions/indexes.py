"""The lists of records that teams keep by hand, and the status that each line gives."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_atlas.notes.decisions.catalog import Catalog, Lookup
from memory_atlas.notes.decisions.fields import key_of, tables_in
from memory_atlas.notes.decisions.layout import Layout
from memory_atlas.notes.decisions.mentions import DecisionMention, find_mentions
from memory_atlas.notes.decisions.names import is_index, stem_of
from memory_atlas.notes.decisions.outline import EXTENSIONS, Outline, blanked
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Statement
from memory_atlas.notes.decisions.statuses import is_only_status, read_status
from memory_atlas.repo.paths import PathIndex, extension_of, parent_of

_ITEM = lazy(r"\s{0,12}(?:[*+-]|\d{1,4}\.)\s")
_TAG = lazy(r"(?:(?! [-–—] )[^\[\]()·|:])+")


class IndexRow(NamedTuple):
    """One row or item of an index."""

    mention: DecisionMention
    found: Lookup
    statement: Statement | None


def index_pages(paths: PathIndex) -> dict[str, list[str]]:
    """The pages that are named like an index, by their folder."""
    pages: dict[str, list[str]] = {}
    for path in paths.ordered:
        if extension_of(path) in EXTENSIONS and is_index(stem_of(path)):
            pages.setdefault(parent_of(path), []).append(path)
    return pages


def read_index_rows(outline: Outline, end: int, catalog: Catalog, path: str, log: str) -> Iterator[IndexRow]:
    """The lines before `end` that open with a record."""
    for start, stop, statement in (*_rows(outline, end), *_items(outline, end)):
        mentions = find_mentions(outline, start, stop, bare=True)
        if len(mentions) > 3 and not mentions[0].destination:
            continue  # A summary, such as `| Accepted | 0001, 0002, 0004, 0007 |`.
        lookups = [(mention, catalog.look_up(mention, path, log)) for mention in mentions[:3]]
        lookups = [(mention, found) for mention, found in lookups if found.records or found.is_broken]
        if lookups and len(outline.text[start : lookups[0][0].start].split()) < 4:
            # In `| 0007 | [Queues](0007-queues.md) |`, the link is the surer name.
            first = lookups[0][1].records
            links = (
                pair
                for pair in lookups
                if pair[0].destination and (not first or set(pair[1].records) <= set(first))
            )
            yield IndexRow(*next(links, lookups[0]), statement)


def _rows(outline: Outline, end: int) -> Iterator[tuple[int, int, Statement | None]]:
    for header, *rows in tables_in(Layout(outline, 0, end)):
        column = next((at for at, cell in enumerate(header) if key_of(cell.text) == "status"), len(header))
        for row in rows:
            cell = row[column] if column < len(row) else None
            statement = cell and read_status(outline.text[cell.start : cell.end], cell.start)
            # The record is named in the first two cells, unless the second is its status.
            naming = row[:1] if column == 1 else row[:2]
            yield naming[0].start, naming[-1].end, statement


def _items(outline: Outline, end: int) -> Iterator[tuple[int, int, Statement | None]]:
    for start, line in outline.lines(0, end):
        if item := _ITEM.match(line):
            links = outline.links_in(start, start + len(line))
            words = blanked(line, ((link.start - start, link.end - start) for link in links))
            tags = (tag for tag in _TAG.finditer(words, item.end()) if is_only_status(tag[0]))
            tag = next(tags, None)
            yield start + item.end(), start + len(line), tag and read_status(tag[0], start + tag.start())
