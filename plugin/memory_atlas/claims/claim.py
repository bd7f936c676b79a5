"""A claim: something in a note that can be held against the repository, with its verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.findings import Replace, Rule
from memory_atlas.repo.history import Commit


class Verdict(StrEnum):
    """What the code, then and now, says of a claim."""

    HOLDS = "holds"
    DEAD = "dead"
    """It held when it was written, and a known commit broke it."""
    UNRESOLVED = "unresolved"
    """It does not hold, and history does not show that it once did."""
    UNCHECKED = "unchecked"


class Form(StrEnum):
    """How a claim is written."""

    CODE = "code"
    LINK = "link"
    IMAGE = "image"
    IMPORT = "import"
    PROSE = "prose"
    COMMAND = "command"
    """One word of a longer code span."""
    FENCE = "fence"
    TREE = "tree"


class Obstacle(StrEnum):
    """What kept a claim from being judged in full, where the user can remove it."""

    HISTORY = "history"
    LIMIT = "limit"
    MANIFEST = "manifest"


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """Why a claim does not hold, as its finding will say."""

    rule: Rule
    severity: Severity
    """By the evidence. The kind of note may lower it."""
    message: str
    remedy: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    fix: Replace | None = None
    removed: Commit | None = None
    """The commit that broke it. Only a dead claim has one."""
    was: str | None = None
    """The file or folder that once bore it out."""
    now: str | None = None
    """The file or folder that it most likely means today."""
    cause: str = ""
    """Of one kind's faults in one note, those that share a cause give one finding: the first of the surest."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    """One judged claim. The note's document holds `written` at `start`."""

    kind: str
    written: str
    start: int
    verdict: Verdict
    form: Form = Form.CODE
    target: str | None = None
    """The file or folder that it leads to or was looked up in, where that is a single one."""
    fragment: str = ""
    """The heading or lines that it names within its target."""
    fault: Fault | None = None
    reason: str = ""
    """For one with no fault that does not hold: why it was passed over, or is not reported."""
    obstacle: Obstacle | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def is_checked(self) -> bool:
        """Whether it was found to hold, or found at fault."""
        return self.verdict is Verdict.HOLDS or self.fault is not None
