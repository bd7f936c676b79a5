"""Whether the code that a passage names has changed since the passage was written."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from memory_atlas.answers.audit.places import CodePlace, PlaceFinder
from memory_atlas.atlas.marks import MarkedPassage
from memory_atlas.claims.names import Names
from memory_atlas.claims.paths.kind import Paths
from memory_atlas.graph.project import Project
from memory_atlas.pins.evidence import CodeEvidence
from memory_atlas.pins.locator import LocatedEvidence, index_of
from memory_atlas.repo.source import MAX_SOURCE_LENGTH


class NamedChanges:
    """Compares the files and declarations that a passage names with what they were, as if it had cited them."""

    def __init__(self, project: Project, finder: PlaceFinder) -> None:
        self._project, self._finder = project, finder
        self._compare = cache(self._compare_version)

    def of(self, marked: MarkedPassage) -> Iterator[tuple[CodePlace, LocatedEvidence]]:
        project, passage = self._project, marked.passage
        named = [
            (claim, path)
            for claim, path in self._finder.targets(marked.claims)
            if claim.kind in (Names.name, Paths.name) and path in project.snapshot.entries
        ]
        start = passage.block.start
        origin = (
            project.text_history.origin(passage.note, start, start + len(passage.text)) if named else None
        )
        if origin is None:
            return
        for claim, path in named:
            for _, blob in project.history.blobs_replaced_since([path], origin.commit):
                place = self._finder.claimed(claim, path)
                if (place.name or claim.kind == Paths.name) and (found := self._compare(place, blob)):
                    yield place, found

    def _compare_version(self, place: CodePlace, blob: str) -> LocatedEvidence | None:
        project = self._project
        index = index_of(place.path, project.snapshot.git.read_object(blob, limit=MAX_SOURCE_LENGTH + 1))
        if index is None:
            return None
        cited = CodeEvidence(path=place.path, fingerprint=index.fingerprint(), blob=blob)
        if place.name:
            if not (ranges := index.declared(place.name)):
                return None
            cited = replace(cited, name=place.name, fingerprint=index.fingerprint(*ranges))
        located = project.verdicts.locator.locate(cited)
        return located if located.change else None
