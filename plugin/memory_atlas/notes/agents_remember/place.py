"""The folder of a memory root, in the repository that holds it."""

from dataclasses import dataclass
from pathlib import Path

from memory_atlas.notes.records import EXTERNAL_PREFIX
from memory_atlas.repo.git import on_disk
from memory_atlas.repo.paths import inside
from memory_atlas.repo.snapshot import Snapshot

NOTES_FOLDER = "onboarding"
LAYOUT_FILE = "knowledge/layout.json"


@dataclass(frozen=True, kw_only=True)
class MemoryFolder:
    """The location of a memory root. Its methods take paths relative to that root."""

    snapshot: Snapshot
    """The repository that holds it: the scanned one, unless it is external."""
    folder: str
    external: bool

    @property
    def directory(self) -> Path:
        return on_disk(self.snapshot.root, self.folder)

    @property
    def files(self) -> list[str]:
        return [path[len(self.folder) :].lstrip("/") for path in self.snapshot.paths.under(self.folder)]

    @property
    def is_converted(self) -> bool:
        """Whether it uses the converted format, which came after Agents Remember 3.0.0rc7."""
        return self.locate(LAYOUT_FILE) in self.snapshot.entries

    @property
    def holds_memory(self) -> bool:
        paths = self.snapshot.paths
        names = (NOTES_FOLDER, "system/settings.json", "system/settings.md", LAYOUT_FILE)
        return any(self.locate(name) in paths for name in names)

    def locate(self, path: str) -> str:
        """Convert a path relative to the memory root into one relative to its repository."""
        return inside(self.folder, path)

    def name(self, located: str) -> str:
        """The display name of a path that `locate` returned."""
        return EXTERNAL_PREFIX + located.removeprefix(self.locate("")) if self.external else located

    def text(self, path: str) -> str | None:
        return self.snapshot.text(self.locate(path))
