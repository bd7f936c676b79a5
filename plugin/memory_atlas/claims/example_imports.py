"""Imports in sample code as a kind of claim: one of the repository's own modules, and the names taken from it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from memory_atlas.claims.claim import Claim, Fault, Form
from memory_atlas.claims.code_search import code_search, may_define_names
from memory_atlas.claims.cues import Cue, explain
from memory_atlas.claims.fences import Fence, fences_of
from memory_atlas.claims.kind import Candidate, ClaimKind, Codebase
from memory_atlas.claims.note_scope import area_of
from memory_atlas.claims.paths.path_syntax import has_made_up_name, has_placeholder
from memory_atlas.claims.snippets import DEAD_SNIPPET
from memory_atlas.core.vocabulary import Severity
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Commit
from memory_atlas.repo.paths import PathIndex, is_within, name_of, parent_of
from memory_atlas.repo.roles import is_built, is_code
from memory_atlas.repo.source import parse
from memory_atlas.repo.source.family import Location
from memory_atlas.repo.source.modules import Modules
from memory_atlas.text.markdown import Block

_IMPORTS = re.compile(r"\b(?:import|require|use)\b")
_TAKES_ALL = re.compile(rb"export \*|import \*|__getattr__|module\.exports|export =")
_TAKES_ALL_OF_ANOTHER = re.compile(rb"""export \* from ["'][^.]|pub use (?!crate|self|super)[\w:]*\*""")
_MAX_VERSIONS = 60
_MAX_PACKAGE_FILES = 3000


class ExampleImport(NamedTuple):
    """A module in an import or, with `name`, one thing that is taken from it."""

    start: int
    end: int
    block: Block
    module: str
    locations: list[Location]
    name: str = ""
    form: Form = Form.FENCE


class ExampleImports(ClaimKind[ExampleImport]):
    """An agent copies an example's imports as they stand, so each must resolve."""

    name = "import"
    rules = (DEAD_SNIPPET,)
    is_about_source = True

    def __init__(self, code: Codebase) -> None:
        super().__init__(code)
        self._modules, self._search = Modules(code.snapshot), code_search(code.snapshot)
        self._holder = cache(self._find_holder)

    def find(self, note: Note) -> Iterator[ExampleImport]:
        for fence in fences_of(note.document):
            if fence.language and any(_IMPORTS.search(line) for _, line in fence.lines):
                yield from self._in_fence(note, fence, fence.language)

    def _in_fence(self, note: Note, fence: Fence, language: str) -> Iterator[ExampleImport]:
        text, area = note.document.text, area_of(note)
        for module, names, line in fence.parsed().imports:
            locations = self._modules.locate(module, language)
            near = [
                each
                for each in locations
                if is_within(area, each.root.home) or is_within(each.root.home, area)
            ]
            for word in (
                (module, *(name for name in names if name not in ("*", "default", "self"))) if near else ()
            ):
                pattern = re.compile(rf"(?<![\w/]){re.escape(word)}(?![\w/])")
                if match := pattern.search(text, fence.lines[line - 1][0], fence.block.end):
                    yield ExampleImport(
                        *match.span(), fence.block, module, near, "" if word is module else word
                    )

    def reads(self, path: str) -> bool:
        return may_define_names(path)

    def judge(self, candidate: Candidate[ExampleImport]) -> Claim | None:
        item, paths = candidate.mention, self.code.snapshot.paths
        found = [(place, each) for each in item.locations if (place := each.in_(paths)) is not None]
        if not item.name and found and all(_lacks_index(place, each, paths) for place, each in found):
            why = f"`{found[0][0]}` is a folder with no `index` file"
            return self._unless_excused(candidate, self._fault(candidate, why))
        if not item.name and found:
            return candidate.holds(found[0][0] or None)
        if not item.name:
            return self._unless_excused(candidate, self._absent_module(candidate))
        for place, location in found:
            if (holder := self._holder(place, item.name, location)) is not None:
                return candidate.holds(holder or None)
        return self._unless_excused(candidate, self._absent_name(candidate, found[0][0])) if found else None

    def _find_holder(self, place: str, name: str, location: Location) -> str | None:
        """The file from which a module can give a name. Where it re-exports, that is any file of its root."""
        paths = self.code.snapshot.paths
        if submodule := location._replace(stem=f"{location.stem}/{name}").in_(paths):
            return submodule
        files = paths.under(place)
        if place in paths.files:
            is_open = _TAKES_ALL.search(self._search.read(place))
            files = [place, *(paths.under(parent_of(location.root.path)) if is_open else ())]
        likeliest_first = sorted(filter(is_code, files), key=lambda path: (path != place, name not in path))
        if not 0 < len(likeliest_first) <= _MAX_PACKAGE_FILES:
            return place
        holds = re.compile(rf"{re.escape(name)}\b(?<!\w{re.escape(name)})".encode()).search
        return next((path for path in likeliest_first if holds(self._search.read(path))), None)

    def _absent_module(self, candidate: Candidate[ExampleImport]) -> Fault | str:
        item, code = candidate.mention, self.code
        for location in item.locations:
            if is_built(location.stem) or code.snapshot.is_ignored(location.stem):
                return "It is built or ignored, so git would not list it."
            if (was := location.in_(code.history.gone)) and (removed := code.history.removal(was)):
                why = f"`{was}` {code.moves.fate(was)}"
                return self._fault(candidate, why, removed, was, code.moves.destination(was))
        location, paths = item.locations[0], code.snapshot.paths
        name = name_of(location.stem)
        namesakes = [
            path for path in paths.under(location.root.path) if name_of(path).partition(".")[0] == name
        ]
        if len(namesakes) == 1 and not (name.isalpha() and name.islower()):  # Any folder may hold a `utils`.
            return self._fault(
                candidate, f"there is no `{location.stem}`, but there is `{namesakes[0]}`", now=namesakes[0]
            )
        if not any(parent_of(each.stem) in paths.folders for each in item.locations):
            return "Not even its folder exists, so it is likely made up."
        return replace(self._fault(candidate, f"there is no `{location.stem}`"), severity=Severity.HINT)

    def _absent_name(self, candidate: Candidate[ExampleImport], place: str) -> Fault | str:
        name, history = candidate.mention.name, self.code.history
        files = [place, *(path for path in history.gone.under(place) if name_of(path).startswith(f"{name}."))]
        for change in islice(
            (change for path in files for change in history.changes_to(path)), _MAX_VERSIONS
        ):
            old = self.code.text_history.data(change.old_blob)
            if name.encode() in old and parse(change.path, old).has_word(name):
                return self._fault(
                    candidate, f"it left `{change.path}` in {change.commit.label}", change.commit, place
                )
        fault = self._fault(candidate, f"`{place or '.'}` does not have it", was=place or None)
        inside = filter(is_code, self.code.snapshot.paths.under(place))
        # A Java package may be split over several libraries.
        is_open = candidate.mention.locations[0].family == "java" or any(
            _TAKES_ALL_OF_ANOTHER.search(self._search.read(path)) for path in inside
        )
        return replace(fault, severity=Severity.HINT) if is_open else fault

    def _fault(
        self,
        candidate: Candidate[ExampleImport],
        why: str,
        removed: Commit | None = None,
        was: str | None = None,
        now: str | None = None,
    ) -> Fault:
        item, origin = candidate.mention, candidate.origin if removed else None
        source = f" from `{item.module}`" if item.name else ""
        return Fault(
            rule=DEAD_SNIPPET,
            severity=Severity.WARNING,
            message=f"`{candidate.written}` cannot be imported{source}: {why}.",
            remedy="Correct the import, since agents copy it as it stands.",
            evidence={"commit": (removed.id or None) if removed else None, "was_in": was, "moved_to": now},
            removed=removed if removed and origin and origin.commit.age > removed.age else None,
            was=was,
            now=now,
        )

    def _unless_excused(self, candidate: Candidate[ExampleImport], fault: Fault | str) -> Claim:
        item = candidate.mention
        if isinstance(fault, str):
            return candidate.skip(fault)
        if any(
            c.fault and c.start < item.end and item.start < c.end for c in self.code.claims[candidate.note.id]
        ):
            return candidate.skip("It is at fault as a path.")
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[Ee]xample)s", "_", candidate.written)
        is_known = bool(fault.evidence["commit"] or fault.removed)
        if cues := candidate.cues & (Cue.GONE | Cue.FORBIDDEN | (Cue.NONE if is_known else Cue.TO_BE_MADE)):
            return candidate.skip(explain(cues))
        if not is_known and (has_made_up_name(words) or has_placeholder(words)):
            return candidate.skip("Its name looks made up.")
        return candidate.fails(fault)


def _lacks_index(place: str, location: Location, paths: PathIndex) -> bool:
    """Whether an import leads to a folder that JavaScript cannot import."""
    is_plain_folder = place in paths.folders and f"{place}/package.json" not in paths.files
    return is_plain_folder and location.family == "javascript" and not location.root.is_package
