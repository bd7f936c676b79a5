"""The ledger of an external memory repository: which memory commit goes with which code commit."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from memory_atlas.notes.agents_remember.place import MemoryFolder
from memory_atlas.notes.agents_remember.tables import TableRow, Title, columns, outline
from memory_atlas.repo.git import OBJECT_ID, from_git

LEDGER_FILE = "memory.md"

_MAX_LENGTH = 32_000_000
_SCHEMAS = ("ar-memory-ledger/v1", "ar-memory-branch-ledger/v1")
_OPENING = re.compile(r"^```json[ \t]+ar-memory-ledger[ \t]*$", re.MULTILINE)
_NEWEST = ("lastVerifiedCodeCommit", "lastMemoryContentCommit")
_FIELDS = ("schema", "repoName", "baseCodeCommit", "baseMemoryCommit", *_NEWEST, "sortOrder")


class LedgerRow(NamedTuple):
    """A code commit, and the memory commit that was written for it."""

    code: str
    memory: str


@dataclass(frozen=True, slots=True)
class Ledger:
    """The ledger's rows, newest first, or the reason that it could not be read."""

    rows: tuple[LedgerRow, ...] = ()
    problem: str | None = None
    """The rest of a sentence that opens with "The ledger"."""

    def memory_for(self, code_commit: str | None) -> str | None:
        return next((row.memory for row in self.rows if row.code == code_commit), None)


class _MalformedError(Exception):
    pass


def read_ledger(place: MemoryFolder) -> Ledger:
    """Read `memory.md` or, in the converted format, the commit trailers."""
    if place.is_converted:
        return _from_trailers(place)
    text = place.text(LEDGER_FILE)
    if text is None:
        return Ledger(problem=f"`{LEDGER_FILE}` is missing")
    if len(text) > _MAX_LENGTH:
        return Ledger(problem=f"is over the limit of {_MAX_LENGTH:,} characters: remove its oldest rows")
    try:
        newest, rows = _read_newest(text), _read_rows(text)
    except _MalformedError as error:
        return Ledger(problem=f"is malformed: {error}")
    if rows[0] != newest:
        return Ledger(problem=f"is malformed: its first row differs from `{_NEWEST[0]}` and `{_NEWEST[1]}`")
    return Ledger(rows)


def first_ledger(repository: str, row: LedgerRow) -> str:
    """The text of a ledger with one row."""
    block = dict(zip(_FIELDS, (_SCHEMAS[0], repository, *row, *row, "newest-first"), strict=True))
    return (
        f"# Memory Ledger\n\n```json ar-memory-ledger\n{json.dumps(block, indent=2)}\n```\n\n"
        "Each row pairs a code commit with the memory that describes it. The newest is first.\n\n"
        f"| Code commit | Memory commit |\n| --- | --- |\n| {row.code} | {row.memory} |\n"
    )


def row_changes(text: str, row: LedgerRow) -> list[tuple[int, int, str]]:
    """The replacements that put a row at the top of a valid ledger, and keep the rest as it is written."""
    top = text.rfind("\n", 0, _table_rows(text)[0].start) + 1
    changes = [(top, top, f"| {row.code} | {row.memory} |\n")]
    for name, commit in zip(_NEWEST, row, strict=True):
        values = re.finditer(rf'"(?:{name}|{_snake_case(name)})"\s*:\s*"([^"]*)"', text)
        changes += [(*value.span(1), commit) for value in values]
    return changes


def _read_newest(text: str) -> LedgerRow:
    opening = _OPENING.search(text)
    if opening is None:
        raise _MalformedError("it has no `json ar-memory-ledger` block")
    try:
        block = json.loads(text[opening.end() :].partition("\n```")[0])
    except (ValueError, RecursionError):
        block = None
    if not isinstance(block, dict):
        raise _MalformedError("its `json ar-memory-ledger` block is not a JSON object")
    fields = {}
    for name in _FIELDS:
        value = block.get(name) or block.get(_snake_case(name))
        if not isinstance(value, str) or not value.strip():
            raise _MalformedError(f"it states no `{name}`")
        fields[name] = value.strip()
    if fields["schema"] not in _SCHEMAS:
        raise _MalformedError(f"its `schema` is not `{_SCHEMAS[0]}`")
    if fields["sortOrder"] != "newest-first":
        raise _MalformedError("its `sortOrder` is not `newest-first`")
    return LedgerRow(*(fields[name] for name in _NEWEST))


def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", r"_\g<0>", name).lower()


def _table_rows(text: str) -> list[TableRow]:
    tables = (part for part in outline(text) if not isinstance(part, Title))
    table = next((table for table in tables if list(columns(table)) == ["codecommit", "memorycommit"]), [])
    return [row for row in table[1:] if not row.is_rule]


def _read_rows(text: str) -> tuple[LedgerRow, ...]:
    rows = []
    for row in _table_rows(text):
        cells = [cell.text for cell in row.cells]
        if len(cells) != 2 or not all(map(OBJECT_ID.fullmatch, cells)):
            line = text.count("\n", 0, row.start) + 1
            raise _MalformedError(f"line {line} is not a pair of full commit ids")
        rows.append(LedgerRow(*cells))
    if not rows:
        raise _MalformedError("it has no `| Code commit | Memory commit |` table with a row")
    return tuple(rows)


def _from_trailers(place: MemoryFolder) -> Ledger:
    """The converted format names the code commit in each memory commit's message."""
    snapshot = place.snapshot
    layout = "--format=%H %(trailers:key=Code-Commit,valueonly,separator=%x20)"
    log = from_git(snapshot.git.run("log", layout, snapshot.commit, "--")) if snapshot.commit else ""
    commits = (line.split() for line in log.split("\n"))
    rows = tuple(LedgerRow(code, ids[0]) for ids in commits for code in ids[1:] if OBJECT_ID.fullmatch(code))
    return Ledger(rows, None if rows else "is missing: no memory commit has a `Code-Commit` trailer")
