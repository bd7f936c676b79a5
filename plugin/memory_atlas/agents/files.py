"""The repository's files as an agent finds them: by name, through symlinks, and as raw bytes."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from memory_atlas.agents.directives import Directive, find_directives
from memory_atlas.agents.records import Size
from memory_atlas.notes.agent_files import INSTRUCTION_FOLDERS, INSTRUCTION_NAMES, Role, agent_paths
from memory_atlas.notes.collector import MAX_NOTE_BYTES, is_personal
from memory_atlas.notes.generated import GeneratedNotes
from memory_atlas.notes.records import Note, note_id
from memory_atlas.notes.settings import json_settings
from memory_atlas.repo.git import on_disk
from memory_atlas.repo.paths import folders_above, inside, join, name_of, parent_of
from memory_atlas.repo.roles import MANIFESTS, foreign_role, is_code, is_in_manual, is_markdown
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.decoding import decode
from memory_atlas.text.markdown import Document

MAX_MEASURED_BYTES = 16 * 1024 * 1024

_SETTINGS = agent_paths(Role.SETTINGS)
_P = ParamSpec("_P")
_T = TypeVar("_T")


def remembered(
    function: Callable[Concatenate["AgentFiles", _P], _T],
) -> Callable[Concatenate["AgentFiles", _P], _T]:
    """Cache a function's results on its `AgentFiles`. `functools.cache` would keep every scan alive."""

    @wraps(function)
    def cached(files: "AgentFiles", /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        key = (function, arguments, *keywords.items())
        if key not in files.cache:
            files.cache[key] = function(files, *arguments, **keywords)
        result: _T = files.cache[key]
        return result

    return cached


def way_to(folder: str) -> list[str]:
    """The folders from the root down to this one."""
    return [*reversed(list(folders_above(folder))), folder]


class AgentFiles:
    """What every clone holds or, with `local`, also the instruction files that only this checkout has."""

    def __init__(self, snapshot: Snapshot, notes: Mapping[str, Note], *, local: bool = False) -> None:
        self.snapshot = snapshot
        self.cache: dict[Hashable, Any] = {}
        self.generated = GeneratedNotes(snapshot, notes)
        self._notes = notes
        self._local = local and snapshot.is_working_tree

    def note(self, path: str) -> Note | None:
        """The note at a path, if there is one."""
        return self._notes.get(note_id(path))

    def real(self, path: str) -> str | None:
        """The regular file that a path leads to."""
        snapshot = self.snapshot
        if path in snapshot.entries or not self._link_names.isdisjoint(path.split("/")):
            target = snapshot.follow(path)
            is_file = target is not None and target in snapshot.entries and target not in snapshot.submodules
            return target if is_file and target and self._shows(path) and self._shows(target) else None
        return self._unlisted(path) if self._local and name_of(path) in INSTRUCTION_NAMES else None

    def is_looping(self, path: str) -> bool:
        """Whether a path is a symlink that loops."""
        return self._link_end(path) in self.snapshot.symlinks

    def leads_out(self, path: str) -> bool:
        """Whether a symlink ends outside the repository or at an ignored file, where nothing is read."""
        if path not in self.snapshot.symlinks or not self._shows(path):
            return False
        end = self._link_end(path)
        return end is None or (end not in self.snapshot.paths and self.snapshot.is_ignored(end))

    def dead_end(self, path: str) -> str | None:
        """For a path behind a broken symlink, a sentence that says how the link is broken."""
        snapshot = self.snapshot
        link = next(snapshot.symlinks_on(path), None)
        if link is None or snapshot.follow(link) is not None:
            return None
        end = self._link_end(link)
        if end is None:
            return f"`{link}` is a symlink that leads outside the repository."
        return f"`{link}` is a symlink that {'loops' if end in snapshot.symlinks else 'leads to no file'}."

    def is_elsewhere(self, path: str) -> bool:
        """Whether git ignores a path or a symlink's target, or it is a link into a submodule."""
        snapshot = self.snapshot
        ends = filter(None, map(self._link_end, snapshot.symlinks_on(path)))
        return snapshot.is_ignored(path) or any(snapshot.is_unlisted(end) for end in ends)

    def is_repository(self, folder: str) -> bool:
        """Whether a folder is the root, or that of a repository inside this one."""
        if not folder or folder in self.snapshot.submodules:
            return True
        return self._local and self._is_on_disk(inside(folder, ".git"))

    def is_in_skill(self, folder: str) -> bool:
        """Whether a folder is part of a skill, where nobody starts or works. The root never counts."""
        return any(f"{above}/SKILL.md" in self.snapshot.paths.files for above in way_to(folder)[1:])

    def walk(self, folder: str, entered: set[str] | None = None) -> Iterator[str]:
        """The files under a folder. Symlinks are followed, and each folder is entered once."""
        snapshot = self.snapshot
        entered = set() if entered is None else entered
        if folder not in snapshot.paths and self._link_names.isdisjoint(folder.split("/")):
            return
        target = snapshot.follow(folder)
        if target is None or target in entered:
            return
        entered.add(target)
        for found in snapshot.paths.under(target):
            path = inside(folder, found[len(target) :].lstrip("/"))
            if found in snapshot.symlinks and snapshot.follow(found) in snapshot.paths.folders:
                yield from self.walk(path, entered)
            elif self.real(found):
                yield path

    @remembered
    def data(self, real: str) -> bytes | None:
        """A file's bytes, or None where this clone lacks them."""
        if real in self.snapshot.entries:
            return self.snapshot.read(real, limit=MAX_MEASURED_BYTES)
        try:
            with on_disk(self.snapshot.root, real).open("rb") as stream:
                return stream.read(MAX_MEASURED_BYTES)
        except OSError:
            return None

    @remembered
    def document(self, real: str) -> Document:
        """A file's text, which may be shown only if the file is a note."""
        if note := self.note(real):
            return note.document
        data = self.data(real) or b""
        text = decode(data) if len(data) <= MAX_NOTE_BYTES else ""
        return Document("" if "\0" in text else text)

    def is_blank(self, real: str) -> bool:
        data = self.data(real)
        return data is not None and not data.strip()

    @remembered
    def is_binary(self, real: str) -> bool:
        data = self.data(real) or b""
        return b"\0" in data and "\0" in decode(data)  # UTF-16 is full of zero bytes.

    @remembered
    def directives(self, real: str) -> list[Directive]:
        """The sentences of a file that give an order."""
        return find_directives(self.document(real)) if is_markdown(real) or self.note(real) else []

    @remembered
    def size(self, real: str, kept: int | None = None) -> Size:
        """The size of a file, or of its first `kept` bytes."""
        data = (self.data(real) or b"")[:kept]
        text = decode(data)
        rules = sum(directive.start < len(text) for directive in self.directives(real))
        return Size(text.count("\n") + (text[-1:] not in ("", "\n")), len(data), rules)

    @remembered
    def settings(self, path: str) -> Mapping[str, Any] | None:
        """A JSON object. It is empty if absent, and None if broken or not in this clone."""
        return None if self.is_lacking(path) else json_settings(self.snapshot.text(path) or "")

    def is_lacking(self, path: str) -> bool:
        """Whether a file exists, and this clone does not have its content."""
        real = self.real(path)
        return real is not None and self.data(real) is None

    def settings_fault(self, path: str, if_broken: str) -> str:
        """Why some settings cannot be used."""
        return f"`{path}` {'cannot be read. Fetch or restore it' if self.is_lacking(path) else if_broken}."

    @cached_property
    def miscased(self) -> dict[str, str]:
        """Each instruction file that is absent, and the file that has its name in another letter case."""
        return {meant: path for meant, path in self._other_cases.items() if self._is_in_code(path)}

    @cached_property
    def _other_cases(self) -> dict[str, str]:
        paths = self.snapshot.paths
        proper = {name.lower(): name for name in INSTRUCTION_NAMES}
        endings = tuple(proper)
        found = {}
        for path in paths.ordered:
            name = proper.get(name_of(path).lower()) if path.lower().endswith(endings) else None
            meant = inside(parent_of(path), name) if name else path
            if meant not in paths.files and path not in self.snapshot.untracked:
                found[meant] = path
        return found

    def in_any_case(self, path: str) -> str:
        """An instruction file's path, or where that is absent, one whose name differs only in letter case."""
        return path if self.real(path) else self._other_cases.get(path, path)

    def _is_in_code(self, path: str) -> bool:
        """Whether a file stands where instructions would. Elsewhere, `agents.md` is a page about agents."""
        folder = parent_of(path)
        if not folder or folder in INSTRUCTION_FOLDERS:
            return True
        if is_in_manual(path) or foreign_role(folder):
            return False
        beside = (other for other in self.snapshot.paths.under(folder) if parent_of(other) == folder)
        return any(is_code(other) or name_of(other) in MANIFESTS for other in beside)

    @cached_property
    def _link_names(self) -> frozenset[str]:
        """A path with none of these names in it passes through no symlink."""
        return frozenset(map(name_of, self.snapshot.symlinks))

    def _shows(self, path: str) -> bool:
        if self._local or path not in self.snapshot.untracked:
            return True
        is_shared = self.note(path) or path in self.snapshot.symlinks or path.endswith(_SETTINGS)
        return bool(is_shared) and not is_personal(path)

    def _link_end(self, path: str) -> str | None:
        """Where a chain of symlinks stops: None outside the repository, and at a link if it loops."""
        seen = set()
        while path not in seen and (written := self.snapshot.link_target(path)) is not None:
            seen.add(path)
            following = None if written.startswith("/") else join(parent_of(path), written)
            if following is None:
                return None
            path = following
        return path

    def _is_on_disk(self, path: str) -> bool:
        try:
            return on_disk(self.snapshot.root, path).exists()
        except (OSError, ValueError):
            return False

    @remembered
    def _unlisted(self, path: str) -> str | None:
        """An instruction file that git ignores, or that lies in a submodule."""
        if not self._is_on_disk(path):
            return None
        root = self.snapshot.root.resolve()
        file = on_disk(root, path)
        target = file.resolve()
        # Where the file system ignores case, `agents.md` would answer to this name too.
        if not target.is_file() or not target.is_relative_to(root) or path in self.miscased:
            return None
        real = target.relative_to(root).as_posix()
        return path if target == file else real if real in self.snapshot.entries else None
