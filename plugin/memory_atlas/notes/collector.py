"""The notes found so far, and the reading and screening that every format shares."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from memory_atlas.core.config import Config
from memory_atlas.core.errors import AtlasError
from memory_atlas.core.vocabulary import Kind
from memory_atlas.notes.records import Note, Problem, Scope, SetAside, note_id
from memory_atlas.repo.paths import MAX_PATH, PathIndex, folders_above, join, name_of, parent_of
from memory_atlas.repo.roles import MARKDOWN_EXTENSIONS, foreign_role
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import check_utf8, decode
from memory_atlas.text.markdown import Document

MAX_NOTE_BYTES = 2 * 1024 * 1024
MAX_NOTES = 200_000
"""In one run. Each entry of a log counts."""
MAX_TOTAL_LENGTH = 128_000_000
"""The characters of all notes in one run, which holds them in memory."""
_TOO_LARGE = Problem("It is larger than the limit of 2 MiB.", "Split it, or add it to `exclude`.")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_MAX_TITLE = 200
_PLAIN_TITLE = re.compile(r"# +([\w ,./:'()-]+)\n")


def is_personal(path: str) -> bool:
    """Whether a file is one person's own, and so never published."""
    return path.lower().endswith((".local.md", ".local.mdc")) or "/agent-memory-local/" in f"/{path}"


def read_document(snapshot: Snapshot, path: str) -> tuple[Document, Problem | None]:
    """A file's text and None, or an empty text and why it cannot be read."""
    data = snapshot.read(path, limit=MAX_NOTE_BYTES + 1)
    if data is None:
        cause, remedy = "Its content is not in this clone, or cannot be opened.", "Fetch or restore it."
    elif len(data) > MAX_NOTE_BYTES:
        return Document(""), _TOO_LARGE
    elif data.startswith(_LFS_POINTER):
        cause, remedy = "It is a Git LFS pointer, whose text has not been fetched.", "Run `git lfs pull`."
    elif "\0" in (text := decode(data)):
        cause = "It holds binary data, or is UTF-32, or UTF-16 with no byte-order mark."
        remedy = "Save it as UTF-8 text, or add it to `exclude`."
    else:
        return Document(text, check_utf8(data)), None
    return Document(""), Problem(cause, remedy)


def title_of(document: Document, path: str) -> str:
    """The title in the front matter, else the opening heading, else the file's name."""
    if plain := _PLAIN_TITLE.match(document.text, 0, _MAX_TITLE):  # Spares parsing the whole text.
        return plain[1].strip() or name_of(path)
    title = document.front_matter.text("title")
    if not title and name_of(path) == "SKILL.md":
        title = document.front_matter.text("name")
    if not title and document.headings and document.headings[0].level == 1:
        title = document.headings[0].text
    return " ".join(title.split())[:_MAX_TITLE] or name_of(path)


class NoteCollector:
    """The notes found so far. A file belongs to the first format that adds it."""

    def __init__(
        self, snapshot: Snapshot, config: Config, gone: Callable[[], PathIndex] | None = None
    ) -> None:
        self.gone = gone or (lambda: PathIndex(()))
        """Gives the files that were removed. It waits for history, so call it only where it must be known."""
        self.snapshot = snapshot
        self.config = config
        self.notes: dict[str, Note] = {}
        self.reserved: set[str] = set()
        """Folders that one format has read in full, such as a memory root."""
        self.mirrors: list[str] = []
        """Folders of plain file notes, each at its source's path."""
        self._set_aside: dict[str, str] = {}
        self._taken: set[str] = set()
        self._documents: dict[str, tuple[Document, Problem | None]] = {}
        self._counted: set[Document] = set()
        self._length = 0

    @cached_property
    def markdown(self) -> list[str]:
        """Every Markdown file of the repository, sorted."""
        endings = tuple(MARKDOWN_EXTENSIONS)
        return [path for path in self.snapshot.paths.ordered if path.lower().endswith(endings)]

    @property
    def set_aside(self) -> list[SetAside]:
        """The files that are named like notes and were not read as such, sorted."""
        return [SetAside(*item) for item in sorted(self._set_aside.items()) if item[0] not in self._taken]

    def claimed(self, kind: Kind) -> list[str]:
        """The files that `[notes]` gives this kind."""
        if all(claim is not kind for _, claim in self.config.notes):
            return []
        return [path for path in self.snapshot.paths.ordered if self.config.claimed_kind(path) is kind]

    def is_free(self, path: str) -> bool:
        """Whether a file may still become a note."""
        if path in self._taken or is_personal(path) or path in self.config.exclude:
            return False
        return not self.reserved or self.reserved.isdisjoint(folders_above(path))

    def admits(self, path: str, kind: Kind, *, home: str | None = None) -> bool:
        """Whether a file that is named like a note of some kind is one. If not, it is set aside.

        `home` is the folder whose role counts, where that is not the file's own.
        """
        if not self.is_free(path):
            return False
        if claim := self.config.claimed_kind(path):
            return claim is kind
        if role := foreign_role(parent_of(path) if home is None else home):
            self.put_aside(path, f"It lies in {role}.")
        return role is None

    def put_aside(self, path: str, reason: str) -> None:
        """Record why a file is not read as a note."""
        self._set_aside.setdefault(path, reason)

    def document(self, path: str) -> Document:
        """A file's text, read once. It is empty for a symlink or a file that cannot be read."""
        return self._read(path)[0]

    def read(self, path: str, kind: Kind, scope: Scope | None = None) -> Note:
        """The note that a whole file makes. A symlink becomes an alias of its target."""
        document, problem = self._read(path)
        alias_of = None
        if (written := self.snapshot.link_target(path)) is not None:
            alias_of = self.snapshot.follow(path) or (
                None if written[:1] == "/" else join(parent_of(path), written)
            )
            if not alias_of:
                problem = Problem(
                    "It is a symlink that leads outside the repository.", "Commit the text in its place."
                )
        return Note(
            id=note_id(path),
            path=path,
            kind=kind,
            title=title_of(document, path),
            document=document,
            scope=scope or Scope(),
            alias_of=alias_of or None,
            committed=self.snapshot.is_committed(path),
            problem=problem,
        )

    def put(self, note: Note) -> None:
        """Add a note, or replace the one with its id."""
        if any(len(path) > MAX_PATH for path in (note.scope.folder or "", *note.scope.files)):
            problem = Problem(f"It is about a path of over {MAX_PATH:,} characters.", "Correct its metadata.")
            note = replace(note, scope=Scope(), problem=problem)
        self.notes[note.id] = note
        self._count(note.display_path, note.document, note.problem)
        if not note.external:
            self._taken.add(note.path)

    def _read(self, path: str) -> tuple[Document, Problem | None]:
        if path not in self._documents:
            is_link = path in self.snapshot.symlinks
            self._documents[path] = (Document(""), None) if is_link else read_document(self.snapshot, path)
            self._count(path, *self._documents[path])
        return self._documents[path]

    def _count(self, path: str, document: Document, problem: Problem | None) -> None:
        """Stop the run, before it exhausts memory, where the notes together are past a limit."""
        if document not in self._counted:
            self._counted.add(document)
            # An oversized note has no text here, but agents still load it.
            self._length += MAX_NOTE_BYTES if problem is _TOO_LARGE else len(document.text)
        if len(self.notes) > MAX_NOTES or self._length > MAX_TOTAL_LENGTH:
            raise AtlasError(
                f"at `{path}`, the notes pass the limit of {MAX_NOTES:,} notes or {MAX_TOTAL_LENGTH:,} "
                "characters in all; add some of them to `exclude`"
            )
