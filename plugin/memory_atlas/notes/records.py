"""A note, whatever format it was read from."""

from collections import Counter
from dataclasses import dataclass, field

from memory_atlas.core.vocabulary import Kind, Severity
from memory_atlas.notes.decisions.records import Decision
from memory_atlas.notes.kinds import TRAITS, Traits
from memory_atlas.text.markdown import Document

EXTERNAL_PREFIX = "memory:"
IN_MANUAL = "It is a page of a manual."
"""A reason to set a file aside."""


def note_id(path: str, entry: str | None = None, *, external: bool = False) -> str:
    """`path`, `path#Name` for an entry within a file, or `memory:path` in external memory."""
    quoted = path.replace("%", "%25").replace("#", "%23")
    return (EXTERNAL_PREFIX if external else "") + quoted + ("" if entry is None else f"#{entry}")


def unique_entry(name: str, taken: Counter[str]) -> str:
    """`Name`, or `Name (2)` and so on where the file's earlier entries, counted in `taken`, have that name."""
    entry = name
    while entry in taken:
        taken[name] += 1
        entry = f"{name} ({taken[name]})"
    taken[entry] = 1
    return entry


@dataclass(frozen=True, slots=True)
class Problem:
    """Why something could not be read, and what to do about it. Each is a sentence."""

    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    """The code that a note is about, by paths from the repository root. None of it need still exist."""

    folder: str | None = None
    globs: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """A file note's source, or the files and folders that define an entity."""

    def __bool__(self) -> bool:
        return self.folder is not None or bool(self.globs or self.files)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Note:
    """One file of memory, or one entry within such a file."""

    id: str
    path: str
    """The file to edit: from the repository root or, for an external note, from the memory root."""
    kind: Kind
    title: str
    document: Document
    """The text, which the entries of one file share."""
    entry: str | None = None
    """The name after `#` in the id."""
    start: int = 0
    end: int | None = None
    """Where an entry lies in the document. None is the end of the text."""
    first_line: int = 1
    """The line of the file at which the document begins, for a note inside a source or data file."""
    is_markdown: bool = True
    """False for reStructuredText and AsciiDoc, which are shown as source."""
    scope: Scope = field(default_factory=Scope)
    alias_of: str | None = None
    """For a pointer, the path that it leads to, which may be gone."""
    imports: tuple[str, ...] = ()
    """The ids of the notes that it imports with `@path`."""
    committed: bool = True
    external: bool = False
    in_memory_root: bool = False
    """Whether it belongs to an Agents Remember memory root, and so needs metadata."""
    is_advisory: bool = False
    """Whether its findings are warnings at most, whatever their rule."""
    is_third_party: bool = False
    """Whether it was installed from another project, and so does not speak of this one's code."""
    problem: Problem | None = None
    """Why it could not be read."""
    decision: Decision | None = None

    @property
    def traits(self) -> Traits:
        traits = TRAITS[self.kind]
        return traits._replace(max_severity=Severity.HINT) if self.is_third_party else traits

    @property
    def file_id(self) -> str:
        """The id of the whole file, which for an entry is another note's."""
        return self.id.partition("#")[0]

    @property
    def display_path(self) -> str:
        """The path as reports give it: marked where it lies in external memory."""
        return EXTERNAL_PREFIX + self.path if self.external else self.path

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def line(self) -> int:
        """The line of the file at which the note begins."""
        return self.position(self.start)[0] if self.start else self.first_line

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column in the file of an offset in the document."""
        line, column = self.document.position(offset)
        return line + self.first_line - 1, column


@dataclass(frozen=True, slots=True)
class SetAside:
    """A file with a note's name that is not taken for one."""

    path: str
    reason: str
