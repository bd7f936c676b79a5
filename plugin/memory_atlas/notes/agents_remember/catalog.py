"""The entity catalog: an inventory of headings, and a table of fingerprints."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from memory_atlas.core.vocabulary import State
from memory_atlas.notes.agents_remember.header import source_path
from memory_atlas.notes.agents_remember.stamps import RESTAMP, EntityStamp, FlawedStamp, Stamp
from memory_atlas.notes.agents_remember.tables import Cell, TableRow, Title, columns, outline
from memory_atlas.notes.records import unique_entry

ALGORITHM = "git-blob-set-v1"
_INVENTORY = "Entity Inventory"
_FINGERPRINTS = "Entity Fingerprints"
_COLUMNS = ("entity", "algorithm", "fingerprint", "evidencepaths")
_SEPARATOR = re.compile(r";|<br\s{0,9}/?>", re.IGNORECASE)

NO_INVENTORY = FlawedStamp(
    State.UNVERIFIED,
    "The catalog lists no entity, so nothing in it can be checked.",
    f"Add a `### Name` for each entity under `## {_INVENTORY}`.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """An entity of the catalog. Its offsets span its section or, if it has none, its table row."""

    name: str
    entry: str
    """The name, numbered where it has several rows."""
    start: int
    end: int
    is_listed: bool = True
    row: EntityStamp | None = None

    @property
    def files(self) -> tuple[str, ...]:
        paths = map(source_path, self.row.evidence if self.row else ())
        return tuple(sorted({path for path in paths if path is not None}))

    @property
    def stamp(self) -> Stamp:
        if self.row is None:
            remedy = f"Add a row with its evidence paths under `## {_FINGERPRINTS}`, then verify it."
            return FlawedStamp(State.UNVERIFIED, "It has no row in the table of fingerprints.", remedy)
        if not self.is_listed:
            reason = f"`{self.name}` has a fingerprint, but is not in the inventory."
            return FlawedStamp(
                State.ORPHANED, reason, f"Delete the row, or describe it under `## {_INVENTORY}`."
            )
        if self.row.algorithm.text != ALGORITHM:
            reason = (
                f"Its algorithm is `{self.row.algorithm.text or 'empty'}`, and only `{ALGORITHM}` is known."
            )
            return FlawedStamp(State.UNSUPPORTED, reason, f"Write `{ALGORITHM}` there, then verify it.")
        if not self.row.evidence:
            remedy = "List the files that define it, with `;` between them, then verify it."
            return FlawedStamp(State.UNVERIFIED, "It names no evidence.", remedy)
        if any(source_path(path) is None for path in self.row.evidence):
            remedy = "Write each path from the repository's root."
            return FlawedStamp(State.UNSUPPORTED, "Its evidence lies outside the repository.", remedy)
        if not self.row.fingerprint.text:
            return FlawedStamp(State.UNVERIFIED, "It has no fingerprint.", RESTAMP)
        return self.row


def read_entities(text: str) -> list[Entity]:
    """One entity for each row, and for each heading with no row. A catalog with no inventory has none."""
    listed, table = _read_parts(text)
    entities = []
    taken: Counter[str] = Counter()
    indexes = columns(table) if table else {}
    for row in table[1:] if listed else ():
        cells = row.cells
        name, algorithm, fingerprint, evidence = (
            cells[indexes[column]].bare if indexes[column] < len(cells) else Cell("", row.end)
            for column in _COLUMNS
        )
        title = _name(name.text)
        if row.is_rule or not title:
            continue
        unlisted = Entity(name=title, entry=title, start=row.start - 1, end=row.end, is_listed=False)
        stamp = EntityStamp(evidence=_paths(evidence.text), fingerprint=fingerprint, algorithm=algorithm)
        entities.append(replace(listed.get(title, unlisted), entry=unique_entry(title, taken), row=stamp))
    with_row = {entity.name for entity in entities}
    without_row = (entity for entity in listed.values() if entity.name not in with_row)
    return entities + [replace(entity, entry=unique_entry(entity.name, taken)) for entity in without_row]


def _read_parts(text: str) -> tuple[dict[str, Entity], list[TableRow]]:
    listed: dict[str, Entity] = {}
    table: list[TableRow] = []
    section = open_entity = ""
    for part in outline(text):
        if not isinstance(part, Title):
            if section == _FINGERPRINTS and not table and columns(part).keys() >= set(_COLUMNS):
                table = part
        elif part.level <= 3:
            if open_entity:
                listed[open_entity], open_entity = replace(listed[open_entity], end=part.start), ""
            if part.level == 2:
                section = part.text
            elif part.level == 3 and section == _INVENTORY and (name := _name(part.text)):
                open_entity = "" if name in listed else name
                listed.setdefault(name, Entity(name=name, entry=name, start=part.start, end=len(text)))
    return listed, table


def _name(written: str) -> str:
    return written.replace("`", "").strip()


def _paths(written: str) -> tuple[str, ...]:
    paths = (part.strip().strip("`").replace("\\", "/").strip("/") for part in _SEPARATOR.split(written))
    return tuple(path for path in paths if path and path.lower() not in ("n/a", "none"))
