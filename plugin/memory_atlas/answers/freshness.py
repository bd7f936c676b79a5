"""Keeping a scan for as long as nothing that it read has changed."""

from collections.abc import Hashable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from memory_atlas.answers.search import SearchIndex
from memory_atlas.answers.stamps import file_stamp, shared_config_stamp
from memory_atlas.atlas.result import Atlas
from memory_atlas.atlas.scan import scan
from memory_atlas.notes.agents_remember.search import checkout_of, is_repository, usual_place
from memory_atlas.repo.git import Git, on_disk
from memory_atlas.repo.snapshot import Snapshot


class CachedScan:
    """One scan of the working tree, which can tell when it is out of date."""

    def __init__(self, root: Path, memory: Path | None) -> None:
        # Taken first, so that an edit made during the scan brings about another.
        self._stamps = {root: _stamp(Snapshot(Git(root)))}
        self.atlas: Atlas = scan(root, memory=memory)
        if (found := self.atlas.project.memory) and found.external:
            self._stamps[found.snapshot.root] = _stamp(found.snapshot)

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.atlas)

    def is_fresh(self) -> bool:
        """Whether the repository and its memory are as they were when scanned."""
        return all(
            root.is_dir() and _stamp(Snapshot(Git(root))) == stamp for root, stamp in self._stamps.items()
        )


def _stamp(snapshot: Snapshot) -> Hashable:
    """A value that changes with the commit, any uncommitted edit or the shared settings."""
    root = snapshot.root
    changed = tuple(
        (path, snapshot.entries.get(path), path in snapshot.untracked, file_stamp(on_disk(root, path)))
        for path in sorted({*snapshot.dirty, *snapshot.untracked})
    )
    today = datetime.now(UTC).date()  # A deadline in a note passes without any edit.
    has_memory_beside = is_repository(usual_place(checkout_of(snapshot)))
    return snapshot.commit, snapshot.git.is_shallow, changed, today, has_memory_beside, shared_config_stamp()
