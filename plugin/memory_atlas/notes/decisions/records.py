"""The metadata of a decision record."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    """A status in its normal form. `other` is one that is stated but has no safe mapping."""

    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DEPRECATED = "deprecated"
    SUPERSEDED = "superseded"
    OTHER = "other"

    @property
    def is_retired(self) -> bool:
        return self in (Status.REJECTED, Status.DEPRECATED, Status.SUPERSEDED)


IN_FORCE = (Status.ACCEPTED, Status.PROPOSED, None)
"""The statuses that a successor contradicts. None is a record that states none."""


class Verb(StrEnum):
    """The type of a relation between two records."""

    SUPERSEDES = "supersedes"
    SUPERSEDED_BY = "superseded by"
    AMENDS = "amends"
    AMENDED_BY = "amended by"
    RELATES_TO = "relates to"


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """One relation, as this record states it."""

    verb: Verb
    written: str
    start: int
    target: str | None = None
    """The id of the other record, or None where there is no such record."""
    is_link: bool = False
    candidates: tuple[str, ...] = ()
    """The ids of the records that share the number written, where there are several."""
    is_broken: bool = False
    """Whether it names a record that is not there. A `target` is then the one that it most likely means."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """One place where a record gives its status."""

    status: Status
    text: str
    """The words that decide it, without markup."""
    start: int
    end: int
    """The range that a new status would replace."""
    date: str | None = None
    in_front_matter: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """The metadata of one record."""

    log: str
    """The folder, or the single file, that holds its log."""
    number: int | None = None
    prefix: str = ""
    """The letters before the number, in capitals, such as `ACME-ADR`."""
    suffix: str = ""
    """What follows the number of a follow-up record, as in `0007a`."""
    label: str = ""
    """How people name it, such as `ADR-0007`. Empty where it has no number."""
    anchor: str = ""
    """For an entry within a file, its heading's anchor."""
    status: Status | None = None
    status_text: str = ""
    """The status in the record's own words."""
    statements: tuple[Statement, ...] = ()
    """The status in the front matter and the one in the body, as far as it has them."""
    date: str | None = None
    """ISO 8601, as precise as the record is."""
    relations: tuple[Relation, ...] = ()

    @property
    def superseded_by(self) -> list[str]:
        """The ids of the successors that the record itself names."""
        return sorted({r.target for r in self.relations if r.verb is Verb.SUPERSEDED_BY and r.target})
