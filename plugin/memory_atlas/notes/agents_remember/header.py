"""The metadata table at the top of a note."""

from dataclasses import dataclass, field

from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.agents_remember.tables import Cell, TableRow, Title, outline, strip_backticks
from memory_atlas.repo.paths import join

TYPE = "doc_type"
PATH = "path"
ROUTE = "sourceRoute"
COMMIT = "lastVerifiedCommitHash"
DATE = "lastVerifiedCommitDate"

KINDS = {
    "file-level-onboarding": Kind.FILE_NOTE,
    "repo-overview": Kind.OVERVIEW,
    "route-local-overview": Kind.OVERVIEW,
    "repo-entity-catalog": Kind.ENTITY_CATALOG,
}
_KEYS = frozenset({TYPE, PATH, ROUTE, COMMIT, DATE, "repository"})
_REQUIRED_KEYS: dict[Kind | None, tuple[str, ...]] = {
    Kind.FILE_NOTE: (PATH, COMMIT, DATE),
    Kind.OVERVIEW: (ROUTE, COMMIT, DATE),
}
_MARKUP = "*`_ \t"


@dataclass(frozen=True, slots=True)
class Header:
    """The metadata rows that affect a verdict, by key."""

    rows: dict[str, TableRow] = field(default_factory=dict)

    def cell(self, key: str) -> Cell | None:
        """The cell that holds a key's value, without backticks."""
        cells = self.rows[key].cells if key in self.rows else []
        return cells[1].bare if len(cells) > 1 else None

    def value(self, key: str) -> str:
        row = self.rows.get(key)
        return strip_backticks(row.text.partition("|")[2].partition("|")[0].strip()) if row else ""

    def is_plain(self, key: str) -> bool:
        """Whether a key is present with no markup around it. Agents Remember ignores it otherwise."""
        return key in self.rows and self.rows[key].text.partition("|")[0].strip() == key


def read_header(text: str) -> Header:
    """The first table with a `doc_type` or, failing that, the metadata under the title.

    Other tables add the keys that a typed header lacks, and never override it. Examples in fences do neither.
    """
    rows = _main_rows(text)
    needed = _REQUIRED_KEYS.get(KINDS.get(Header(rows).value(TYPE)), ())
    if absent := [key for key in needed if key not in rows and key in text]:
        tables = (part for part in outline(text) if not isinstance(part, Title))
        keyed = ((row.text.partition("|")[0].strip(), row) for table in tables for row in table)
        rows |= {key: row for key, row in keyed if key in absent}
    return Header(rows)


def _main_rows(text: str) -> dict[str, TableRow]:
    """The known rows of the first section that has a `doc_type`, or else those of the opening section."""
    found: dict[str, TableRow] = {}
    opening: dict[str, TableRow] | None = None
    for part in outline(text):
        if not isinstance(part, Title):
            rows = {key: row for row in part if (key := row.text.partition("|")[0].strip(_MARKUP)) in _KEYS}
            found = rows | found if TYPE in found or TYPE not in rows else found | rows
        elif TYPE in found:
            break
        elif found or part.level > 1:
            opening, found = found if opening is None else opening, {}
    return found if TYPE in found or opening is None else opening


def type_of(kind: Kind, source: str) -> str:
    """The `doc_type` for a note about a file or folder."""
    if kind is Kind.OVERVIEW:
        return "route-local-overview" if source else "repo-overview"
    return next(name for name, its_kind in KINDS.items() if its_kind is kind)


def source_path(written: str) -> str | None:
    """The path that a note's `path` or evidence names, or None if it leaves the repository."""
    return join("", written.replace("\\", "/").strip("/"))


def is_slash(route: str) -> bool:
    """Whether a route is only slashes, which Agents Remember always reports as drifted."""
    bare = route.strip("`'\" ")
    return bool(bare) and not bare.strip("/\\")


def route_path(written: str) -> str | None:
    """The folder that a `sourceRoute` names, or None if it leaves the repository."""
    route = written.strip("`'\" ")
    return "" if route == "<repo-root>" else source_path(route)
