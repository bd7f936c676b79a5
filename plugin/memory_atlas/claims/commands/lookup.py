"""Looking a command's target up in the repository's manifests, now and in history."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from memory_atlas.claims.commands.command_lines import Command
from memory_atlas.claims.commands.manifests import Targets
from memory_atlas.claims.commands.runners import NODE, NODE_PACKAGE, Runner
from memory_atlas.claims.kind import Codebase
from memory_atlas.claims.note_scope import area_of
from memory_atlas.claims.paths.resolver import bare
from memory_atlas.notes.records import Note
from memory_atlas.repo.history import Change
from memory_atlas.repo.paths import PathIndex, is_within, name_of, parent_of
from memory_atlas.repo.roles import foreign_role

_SHARED = ("pyproject.toml", "setup.cfg")
_UNKNOWN_START = re.compile(r"^.*(?:[$*{})][^/]*|/\.\.?)(?=/)")
_WRITES_MAKEFILES = re.compile(
    r"CMakeLists\.txt|configure(?:\.(?:ac|in|py|sh))?|Makefile\.(?:am|in|PL)|premake\d?\.lua"
)


class RunnerManifests:
    """The manifests of every runner. Each is listed and read on first use."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self.present = cache(self._list_present)
        self.own = cache(self._list_own)
        self.included = cache(self._list_included)
        self.now = cache(self._read_now)
        self.then = cache(self._read_blob)
        self._lost_lines = cache(self._read_lost_lines)
        self._text = cache(code.snapshot.text)
        self._lower = cache(str.lower)

    @cached_property
    def has_makefile_generator(self) -> bool:
        return bool(self._code.snapshot.paths.files_called(_WRITES_MAKEFILES.fullmatch))

    def addressed(self, note: Note, command: Command) -> list[str]:
        """The manifests, here or gone, that a reader could run a command with."""
        manifests = self.own(command.runner)
        if command.runner is not NODE or command.is_anywhere:
            return manifests  # Makefiles and their like include one another.
        if named := bare(command.package or command.folder):
            in_folder = [path for path in manifests if f"/{parent_of(path)}".endswith(f"/{named}")]
            return self._of_package(command) or in_folder or manifests
        if command.folder:
            return manifests
        area = area_of(note)
        targets = {claim.target for claim in self._code.paths_named(note) if claim.target}
        cited = {f"{folder}/" for target in targets for folder in (target, parent_of(target))}
        return [
            path
            for path in manifests
            if is_within(path, area)
            or is_within(area, parent_of(path))
            or any(folder.startswith(parent_of(path) + "/") for folder in cited)
        ]

    def chosen(self, command: Command) -> list[str]:
        """The `package.json` files that a command itself picks, by their package's name or their folder."""
        if command.runner is not NODE or command.is_anywhere:
            return []
        if command.package or not command.is_folder_sure:
            return self._of_package(command)
        return self._code.snapshot.paths.ending_in(f"{bare(command.folder)}/package.json")

    def in_use(self, runner: Runner, manifests: Iterable[str]) -> list[str]:
        """Some manifests, less the files that many tools share where they hold nothing for this one."""
        return [
            path for path in manifests if name_of(path) not in _SHARED or self.now(runner, path).definitions
        ]

    def _of_package(self, command: Command) -> list[str]:
        manifests = self.own(NODE) if command.package and command.runner is NODE else ()
        return [
            path for path in manifests if bare(command.package) in self.now(NODE_PACKAGE, path).definitions
        ]

    def defining(self, command: Command, manifests: Iterable[str]) -> list[str]:
        """Those of some manifests with which a command would run."""
        return [path for path in manifests if _runs(self.now(command.runner, path), command)]

    def is_in_reach(self, path: str, own: list[str], note: Note, command: Command) -> bool:
        """Whether a reader would get to a manifest: the note, or one of its `own` manifests, names the folder."""
        if path in own or command.is_anywhere or command.folder or command.package or not own:
            return True
        texts = [note.text]
        if command.runner is not NODE:
            texts += (self._text(manifest) or "" for manifest in own)
        return any(name_of(parent_of(path)).lower() in self._lower(text) for text in texts)

    def is_mentioned(self, command: Command) -> bool:
        """Whether any manifest has the target's name in it, as it would a dependency or a plugin's task."""
        word = re.compile(rf"(?<![\w-]){re.escape(command.runner.parts(command.target)[0])}(?![\w-])")
        return any(word.search(self._text(path) or "") for path in self.present(command.runner))

    def removal(self, command: Command, changes: Iterable[Change]) -> Change | None:
        """The first of some changes, given newest first, before which the target was defined."""
        name_parts = re.findall(r"[^\W_]+", command.target)
        for change in (change for change in changes if change.old_blob):
            # Parsing every version would be slow, and a removal changes a line with part of the name in it.
            may_remove = not change.new_blob or any(part in self._lost_lines(change) for part in name_parts)
            if may_remove and _defines(self.then(command.runner, change.path, change.old_blob), command):
                return change
        return None

    def _list_present(self, runner: Runner) -> list[str]:
        return _manifests_in(self._code.snapshot.paths, runner)

    def _list_own(self, runner: Runner) -> list[str]:
        """Those that are here or were, without fixtures, templates and vendored code."""
        manifests = (*self.present(runner), *_manifests_in(self._code.history.gone, runner))
        return [path for path in manifests if not foreign_role(parent_of(path))]

    def _list_included(self, runner: Runner) -> dict[str, list[str]]:
        """By each name that a manifest includes, the files that it may mean."""
        found: dict[str, list[str]] = {}
        waiting = list(self.own(runner))
        while waiting:
            manifest = waiting.pop()
            for name in self.now(runner, manifest).includes:
                if name not in found:
                    found[name] = [path for path in self._files_meant(name) if path != manifest]
                    waiting += found[name]
        return found

    def _files_meant(self, included: str) -> list[str]:
        """The files that end as an included path does, after its last variable. Its name may hold one `*`."""
        folder = _UNKNOWN_START.sub("", f"/{parent_of(included)}/").strip("/")
        is_name = re.compile(re.escape(name_of(included)).replace(r"\*", ".*", 1)).fullmatch
        files = self._code.snapshot.paths.files_called(is_name)
        return [path for path in files if not folder or f"/{parent_of(path)}".endswith(f"/{folder}")]

    def _read_lost_lines(self, change: Change) -> str:
        old, new = (self._code.text_history.text(blob) for blob in (change.old_blob, change.new_blob))
        return "\n".join(set(old.split("\n")) - set(new.split("\n")))

    def _read_now(self, runner: Runner, path: str) -> Targets:
        text = self._text(path)
        return (
            Targets(is_open=path in self._code.snapshot.paths.files)
            if text is None
            else runner.read(path, text)
        )

    def _read_blob(self, runner: Runner, path: str, blob: str) -> Targets:
        return runner.read(path, self._code.text_history.text(blob))


def _manifests_in(paths: PathIndex, runner: Runner) -> list[str]:
    named = paths.files_called(re.compile(runner.file_names).fullmatch)
    inside = (path for name in runner.folders for folder in paths.named(name) for path in paths.under(folder))
    return sorted({*named, *filter(runner.is_manifest, inside)})


def _defines(targets: Targets, command: Command) -> bool:
    return command.target in targets.definitions or all(
        part in targets.definitions for part in command.runner.parts(command.target)
    )


def _runs(targets: Targets, command: Command) -> bool:
    return (
        targets.is_open
        or _defines(targets, command)
        or (command.may_be_program and command.target in targets.programs)
    )
