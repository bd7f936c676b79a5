"""Reading and writing pin files, which record the blob ids of the code that a note was verified against."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from memory_atlas.core.globs import compile_globs
from memory_atlas.notes.agents_remember.inline import is_inline
from memory_atlas.notes.records import Note, note_id
from memory_atlas.pins.evidence import (
    MAX_GLOBS,
    CodeEvidence,
    FormatError,
    NewerFormatError,
    read_evidence,
    require_globs,
)
from memory_atlas.pins.fingerprints import fingerprint
from memory_atlas.pins.working import OWN_FOLDER, PinnedFiles
from memory_atlas.repo.git import OBJECT_ID, to_git
from memory_atlas.repo.paths import name_of
from memory_atlas.repo.snapshot import Snapshot

PINS_FOLDER = f"{OWN_FOLDER}/pins"
VERSION = 2
"""Only a pin with declarations has it. A reader of version 1 would pass over those, and so must refuse the pin."""
MAX_LISTED = 200

_SUFFIX = ".json"
_MAX_BYTES = 1024 * 1024
_MAX_NAME_BYTES = 255


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin:
    """The files that a note was verified against. Past `MAX_LISTED`, one digest stands for them all."""

    covers: tuple[str, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    digest: str = ""
    commit: str = ""
    """Stored with a digest, to list the changed files. It never decides the verdict."""
    declarations: tuple[CodeEvidence, ...] = ()

    @classmethod
    def of(cls, files: Mapping[str, str], covers: Iterable[str], commit: str) -> "Pin":
        covers = tuple(sorted(set(covers)))
        if covers and len(files) > MAX_LISTED:
            return cls(covers=covers, digest=fingerprint(files.items()), commit=commit)
        return cls(covers=covers, files=dict(sorted(files.items())))

    def to_bytes(self) -> bytes:
        fields = {"covers": self.covers, "files": self.files, "digest": self.digest, "commit": self.commit}
        declarations = [item.to_fields() for item in self.declarations]
        stated = {key: value for key, value in (fields | {"declarations": declarations}).items() if value}
        return json.dumps({"version": VERSION if declarations else 1} | stated, indent=2).encode() + b"\n"


def pin_path(path: str, entry: str | None = None) -> str:
    """The path of a note's pin file. Only this path links the two, so `git mv` can move a pin."""
    # An entry's name may have characters that a file name cannot.
    file = f"{PINS_FOLDER}/{note_id(path, entry and quote(entry, safe=' '))}{_SUFFIX}"
    if entry and len(to_git(name_of(file))) > _MAX_NAME_BYTES:
        # Quoting triples the bytes of a letter outside ASCII. `pin_files` reads either spelling.
        shorter = "".join(char if char.isalnum() else quote(char, safe=" ") for char in entry)
        return f"{PINS_FOLDER}/{note_id(path, shorter)}{_SUFFIX}"
    return file


def pin_files(snapshot: Snapshot) -> dict[str, tuple[str, str | None]]:
    """Each pin file, with the path and the entry of its note."""
    found = {}
    for file in snapshot.paths.under(PINS_FOLDER):
        if file.endswith(_SUFFIX):
            path, _, entry = file[len(PINS_FOLDER) + 1 : -len(_SUFFIX)].partition("#")
            found[file] = path.replace("%23", "#").replace("%25", "%"), unquote(entry) or None
    return found


def read_pin(snapshot: Snapshot, file: str) -> Pin:
    """Parse and validate a pin file. Raises `FormatError`."""
    try:
        fields = json.loads(snapshot.read(file, limit=_MAX_BYTES) or b"")
    except (ValueError, RecursionError):
        raise FormatError("is not valid JSON, as after a merge conflict") from None
    version = fields.get("version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise NewerFormatError(f"has version {version}, and only those up to {VERSION} are known")
    if version not in (1, VERSION):
        raise FormatError("states no version")
    covers, files = fields.get("covers", []), fields.get("files", {})
    digest, commit = fields.get("digest", ""), fields.get("commit", "")
    declarations = _read_declarations(fields.get("declarations", [])) if version == VERSION else ()
    if not (
        isinstance(covers, list)
        and isinstance(files, dict)
        and len(covers) <= MAX_GLOBS
        and all(isinstance(text, str) for text in (*covers, *files.values(), digest, commit))
        and all(map(OBJECT_ID.fullmatch, files.values()))
        and (files or (covers and digest) or declarations)
    ):
        raise FormatError("does not list files with their content ids")
    require_globs(covers)
    return Pin(covers=tuple(covers), files=files, digest=digest, commit=commit, declarations=declarations)


def _read_declarations(stored: object) -> tuple[CodeEvidence, ...]:
    if isinstance(stored, list) and len(stored) <= MAX_GLOBS:
        found = tuple(e for e in map(read_evidence, stored) if isinstance(e, CodeEvidence) and e.name)
        if len(found) == len(stored):
            return found
    raise FormatError("does not list its declarations with their fingerprints")


def covered_files(
    covers: Iterable[str], note: Note, note_paths: Collection[str], working: PinnedFiles
) -> set[str]:
    """The tracked files that the globs match. Other notes count only if a glob is their exact path."""
    snapshot = working.snapshot
    found: set[str] = set()
    for glob in compile_globs(covers):
        if glob.base in snapshot.entries:
            found.update(filter(glob.covers, [glob.base]))
        inside = snapshot.paths.covered(glob)
        found.update(path for path in inside if path not in note_paths and not working.is_memory(path))
    return found - snapshot.untracked - {note.path, pin_path(note.path, note.entry)}


def note_files(notes: Iterable[Note]) -> set[str]:
    """The paths of the notes, without source files that hold an inline note."""
    return {note.path for note in notes if not note.external and not is_inline(note)}
