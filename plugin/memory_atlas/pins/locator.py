"""Finding cited evidence in today's files, and telling whether it has changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from memory_atlas.core.globs import compile_globs
from memory_atlas.pins.evidence import (
    AbsenceEvidence,
    CodeEvidence,
    Evidence,
    FolderEvidence,
    Lines,
    code_ref,
)
from memory_atlas.pins.records import listed
from memory_atlas.pins.tokens import TokenIndex, token_index
from memory_atlas.pins.working import OWN_FOLDER
from memory_atlas.repo.moves import Moves
from memory_atlas.repo.paths import extension_of, is_within, name_of, parent_of
from memory_atlas.repo.source import MAX_SOURCE_LENGTH, parse
from memory_atlas.text.decoding import decode
from memory_atlas.text.secrets import mask

_MAX_CANDIDATES = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class LocatedEvidence:
    """Evidence, and what has become of it."""

    cited: Evidence
    path: str | None
    """Today's file or folder. For an absence, the first file that now holds the text."""
    lines: Lines | None = None
    change: str = ""
    """How it has changed, as a clause in which backticks mark code. Empty while it stands."""

    @property
    def ref(self) -> str:
        """How to cite it today, with secrets masked."""
        cited = self.cited
        if isinstance(cited, AbsenceEvidence) or self.path is None:
            return mask(cited.ref)
        if isinstance(cited, FolderEvidence):
            return mask(f"{self.path or '.'}/")
        return mask(code_ref(self.path, cited.name, self.lines or cited.lines))


class EvidenceLocator:
    """Looks evidence up in one snapshot."""

    def __init__(self, moves: Moves, note_paths: Collection[str]) -> None:
        self.moves = moves
        self.snapshot = moves.history.snapshot
        self._note_paths = note_paths
        self._holders: dict[AbsenceEvidence, list[tuple[str, int]]] = {}
        self.locate = cache(self._locate)
        self.covered = cache(self._covered)

    def index(self, path: str) -> TokenIndex | None:
        """Today's tokens of a file. None where it is absent or too large."""
        return index_of(path, self.snapshot.read(path, limit=MAX_SOURCE_LENGTH + 1))

    def listing(self, folder: str) -> tuple[str, ...]:
        """The tracked names in a folder. Those of folders end in a slash."""
        files = filter(self._is_tracked_code, self.snapshot.paths.under(folder))
        inner = (path[len(folder) :].lstrip("/").partition("/") for path in files)
        return tuple(sorted({name + slash for name, slash, _ in inner}))

    def holders(self, absence: AbsenceEvidence) -> list[tuple[str, int]]:
        """The covered files that hold a text, each with the first line that does."""
        self.search([absence])
        return self._holders[absence]

    def search(self, evidence: Iterable[Evidence]) -> None:
        """Look for many absent texts at once, so that each file is read only once."""
        wanted = defaultdict(list)
        for item in evidence:
            if isinstance(item, AbsenceEvidence) and item not in self._holders:
                self._holders[item] = []
                for path in self.covered(item.covers):
                    wanted[path].append(item)
        for path in sorted(wanted):
            text = decode(self.snapshot.read(path, limit=MAX_SOURCE_LENGTH) or b"")
            for item in wanted[path]:
                if (at := text.find(item.text)) >= 0:
                    self._holders[item].append((path, text.count("\n", 0, at) + 1))

    def _covered(self, covers: tuple[str, ...]) -> set[str]:
        """The tracked files that some globs match. A note counts only if a glob is its exact path."""
        paths, found = self.snapshot.paths, set[str]()
        for glob in compile_globs(covers):
            found.update(
                path for path in paths.covered(glob) if path == glob.base or path not in self._note_paths
            )
        return set(filter(self._is_tracked_code, found))

    def _is_tracked_code(self, path: str) -> bool:
        return path not in self.snapshot.untracked and not is_within(path, OWN_FOLDER)

    def _locate(self, cited: Evidence) -> LocatedEvidence:
        if isinstance(cited, CodeEvidence):
            return self._locate_code(cited)
        if isinstance(cited, FolderEvidence):
            return self._locate_folder(cited)
        if holders := self.holders(cited):
            path, line = holders[0]
            change = f"`{mask(cited.text)}` is now in {listed(path for path, _ in holders)}"
            return LocatedEvidence(cited=cited, path=path, lines=(line, line), change=change)
        change = "" if self.covered(cited.covers) else f"no file matches {listed(cited.covers)} now"
        return LocatedEvidence(cited=cited, path=None, change=mask(change))

    def _locate_folder(self, cited: FolderEvidence) -> LocatedEvidence:
        is_here = cited.path in self.snapshot.paths.folders
        path = cited.path if is_here else self.moves.destination(cited.path)
        if path is None:
            return LocatedEvidence(cited=cited, path=None, change=mask(f"`{cited.ref}` is gone"))
        is_same = set(self.listing(path)) == set(cited.entries)
        change = "" if is_same else f"the list of files in `{path or '.'}/` has changed"
        return LocatedEvidence(cited=cited, path=path, change=change)

    def _locate_code(self, cited: CodeEvidence) -> LocatedEvidence:
        is_here = cited.path in self.snapshot.entries
        if path := self.snapshot.follow(cited.path) if is_here else self.moves.destination(cited.path):
            return self._compare(cited, path)
        renamed = (self._compare(cited, path) for path in self._possible_renames(cited))
        gone = LocatedEvidence(cited=cited, path=None, change=mask(f"`{cited.path}` is gone"))
        return next((found for found in renamed if not found.change), gone)

    def _compare(self, cited: CodeEvidence, path: str) -> LocatedEvidence:
        entry = self.snapshot.entries.get(path)
        if entry and cited.blob and entry.blob == cited.blob:
            return LocatedEvidence(cited=cited, path=path, lines=cited.lines)
        index = self.index(path)
        if index is None:
            return LocatedEvidence(
                cited=cited, path=path, change=f"`{path}` changed, and cannot be read here"
            )
        is_same, lines = index.locate(cited)
        verb = "is no longer declared" if cited.name and lines is None else "has changed"
        change = "" if is_same else mask(f"`{code_ref(path, cited.name, cited.lines)}` {verb}")
        return LocatedEvidence(cited=cited, path=path, lines=lines, change=change)

    def _possible_renames(self, cited: CodeEvidence) -> list[str]:
        """Where history does not know a file, as after a squash or in a shallow clone, those that may be it."""
        history, paths = self.moves.history, self.snapshot.paths
        if cited.path in history.gone and not history.history_problem:
            return []
        folder, extension = parent_of(cited.path), extension_of(cited.path)
        identical = [path for path, entry in self.snapshot.entries.items() if cited.blob == entry.blob != ""]
        beside = [p for p in paths.under(folder) if parent_of(p) == folder and extension_of(p) == extension]
        return [*identical, *paths.named(name_of(cited.path)), *beside][:_MAX_CANDIDATES]


def index_of(path: str, data: bytes | None) -> TokenIndex | None:
    """The tokens of one version of a file. None where it is absent or too large."""
    return None if data is None or len(data) > MAX_SOURCE_LENGTH else token_index(parse(path, data))
