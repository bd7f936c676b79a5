"""The search index, built from plain records. It knows nothing of notes or MkDocs. `ranking.js` reads it.

All words of all records are numbered in one sequence, and the index holds the numbers at which each word
stands. So a phrase is a run of consecutive numbers, and no text is loaded until its record is shown.
"""

import json
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import sub
from typing import NamedTuple

from memory_atlas.site.shards import ShardedTable, as_json, as_script, script_order

# `ranking.js` splits a query in the same way. In Thai, Japanese and Chinese, each character is a word.
_UNSPACED = "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff"
_WORD = re.compile(rf"(--|[-.$@/_]|)([^\W_{_UNSPACED}]+|[{_UNSPACED}])")
_ASCII_WORD = re.compile(r"(--|[-.$@/_]|)([a-z0-9]+)")  # The same in ASCII, and quicker.
_ACCENTS = re.compile("[\u0300-\u036f]")


class SearchPassage(NamedTuple):
    """Some plain text, the id of its element on the page if it has one, and the heading above it."""

    anchor: str
    heading: str
    text: str


class SearchRecord(NamedTuple):
    """One page. With no passages, it is found only by its path."""

    address: str
    title: str
    path: str
    passages: Sequence[SearchPassage]
    labels: Sequence[str] = ()
    """Words to show beside the title, such as its kind."""
    is_current: bool = True
    """False ranks it below a record that matches equally well."""

    def to_json(self) -> str:
        return as_json(self._asdict() | {"passages": [passage._asdict() for passage in self.passages]})

    @classmethod
    def from_json(cls, line: str) -> "SearchRecord":
        """The inverse of `to_json`. It does not validate."""
        fields = json.loads(line)
        return cls(**fields | {"passages": [SearchPassage(**passage) for passage in fields["passages"]]})


def build_index(
    records: Iterable[SearchRecord], *, root: str = "", paths: Mapping[str, Iterable[str]] | None = None
) -> Iterator[tuple[str, str]]:
    """The name and text of each file of an index. They belong in one folder.

    `root` is the URL from which addresses count, relative to that folder. `paths` holds paths that have no
    record, under the address that shows one when the path is appended to it.
    """
    words = _WordPositions()
    targets: dict[str, list[tuple[str, int]]] = defaultdict(list)

    def numbered() -> Iterator[tuple[int, SearchRecord]]:
        for number, record in enumerate(records):
            words.add(record)
            if record.path:
                targets[_path_key(record.path)].append((record.path, number))
            yield number, record

    record_table = ShardedTable[int]("records")
    word_table, path_table = ShardedTable[str]("words"), ShardedTable[str]("paths")
    yield from record_table.files(numbered())
    yield from word_table.files(words.rows())
    for number, listed in enumerate((paths or {}).values()):
        for path in listed:
            targets[_path_key(path)].append((path, ~number))  # Negative, unlike a record's number.
    yield from path_table.files((key, targets[key]) for key in sorted(targets, key=script_order))
    manifest = {
        "root": root,
        "viewers": list(paths or {}),
        "sizes": words.sizes,
        "tables": {table.name: table.first_keys for table in (record_table, word_table, path_table)},
    }
    yield "manifest.js", as_script(as_json(manifest))


class _WordPositions:
    def __init__(self) -> None:
        self._positions: dict[str, array[int]] = defaultdict(partial(array, "I"))
        self._next = 0
        self.sizes: list[tuple[int, int, int]] = []
        """For each record: the positions in its title and path, those in all of it, and whether it is current."""

    def add(self, record: SearchRecord) -> None:
        start = self._next
        for text in (record.title, record.path) if record.passages else ():
            self._add_text(text)
        head = self._next - start
        for passage in record.passages:
            self._add_text(passage.text)
        self.sizes.append((head, self._next - start, int(record.is_current)))

    def rows(self) -> Iterator[tuple[str, list[int]]]:
        """Each word, with the differences between its positions, which are shorter to write."""
        for word in sorted(self._positions, key=script_order):
            positions = self._positions[word]
            yield word, [positions[0], *map(sub, positions[1:], positions)]

    def _add_text(self, text: str) -> None:
        if not text.isascii():
            text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        found = (_ASCII_WORD if text.isascii() else _WORD).findall(text.lower())
        positions = self._positions
        for position, (sign, word) in enumerate(found, self._next):
            positions[word].append(position)
            if sign:  # So `--force` ranks a flag above the plain word.
                positions[sign + word].append(position)
        self._next += len(found) + 1  # The gap keeps a phrase within one passage.


def _path_key(path: str) -> str:
    """The names of a path from last to first, so that all paths with one ending are neighbours."""
    names = unicodedata.normalize("NFC", path).lower().removesuffix("/").split("/")
    return "/".join(reversed(names)) + "/"
