"""Expanding `@path` imports, by each agent's own syntax and limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memory_atlas.agents.files import AgentFiles
from memory_atlas.agents.records import Cause, Load, Size
from memory_atlas.agents.trace import LoadStep
from memory_atlas.repo.paths import extension_of, is_within, join, parent_of
from memory_atlas.repo.roles import MARKDOWN_EXTENSIONS, words
from memory_atlas.text.imports import import_path

MAX_IMPORTS = 2000
"""For one file and all that it brings in. Repeats could otherwise multiply at every hop."""

_DOCUMENTS = MARKDOWN_EXTENSIONS | words(".txt .rst .json .toml .yaml .yml")


class ImportMention(NamedTuple):
    """The text after an `@`, and where it starts."""

    written: str
    start: int
    obstacle: str | None = None
    """Why the agent takes it for plain text, though a reader would not."""
    is_incidental: bool = False
    """Whether only the agent takes it for an import, so that nothing is amiss if it leads nowhere."""


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """How one agent treats imports."""

    find: Callable[[AgentFiles, str], Sequence[ImportMention]]
    max_hops: int
    path_in: Callable[[str], str] = str
    """The part of the text after an `@` that the agent takes for the path."""
    is_literal: bool = False
    """Whether every mention is an import, and counts from a symlink's folder and not from its target's."""
    repeats: bool = False
    """Whether a file that is imported twice loads twice."""
    needs_approval: bool = False
    """Whether a file outside the start folder loads only once the user agrees."""
    takes_type: Callable[[str], bool | None] = lambda _: True
    """Whether it imports files with an extension, or None where that is unknown."""
    measure: Callable[[AgentFiles, str], Size] = AgentFiles.size


def names_a_file(written: str) -> bool:
    """Whether a mention is surely meant as an import, unlike `@alice`, `@types/node` or `@/lib/db.json`."""
    path = import_path(written)
    if path.startswith(("./", "../")) or path.endswith("\\"):
        return True
    return extension_of(path) in _DOCUMENTS and path[:1] not in ("/", '"', "'")


def expand(step: LoadStep, top: Load, syntax: Syntax) -> None:
    """Load all that a file imports, depth first."""
    if not syntax.find(step.files, top.real):
        return
    expansion = _Expansion(step, syntax)
    expansion.follow(top, (top.real,))
    if expansion.allowance < 0:
        step.remarks.append(
            f"`{top.path}` has more than {MAX_IMPORTS:,} imports. The rest were not followed."
        )


@dataclass
class _Expansion:
    step: LoadStep
    syntax: Syntax
    allowance: int = MAX_IMPORTS

    def follow(self, importer: Load, branch: tuple[str, ...]) -> None:
        for mention in self.syntax.find(self.step.files, importer.real):
            self.allowance -= 1
            if self.allowance < 0:
                return
            if found := self._resolve(importer, mention):
                self._load(importer, mention, branch, *found)

    def _resolve(self, importer: Load, mention: ImportMention) -> tuple[str, str] | None:
        """The path that an import leads to, and its real file."""
        files, syntax = self.step.files, self.syntax
        base = parent_of(importer.path if syntax.is_literal else importer.real)
        path = join(base, syntax.path_in(mention.written)) or ""
        if not mention.obstacle and (real := files.real(path)):
            return path, real
        meant = join(base, import_path(mention.written))
        if meant and files.real(meant):
            reason = mention.obstacle or "What follows the path is read as part of it."
            self._skip(importer, mention, meant, Cause.PUNCTUATION, reason)
        elif not (mention.obstacle or mention.is_incidental) and (
            syntax.is_literal or names_a_file(mention.written)
        ):
            self._record_absence(importer, mention, meant)
        return None

    def _record_absence(self, importer: Load, mention: ImportMention, path: str | None) -> None:
        files, written = self.step.files, mention.written
        if path is None or written.startswith("~"):
            self._skip(importer, mention, written, Cause.OUTSIDE, "It lies outside the repository.")
        elif files.is_elsewhere(path):
            reason = "Git does not track it here, so each clone has its own."
            self._skip(importer, mention, path, Cause.OUTSIDE, reason)
        elif dead_end := files.dead_end(path):
            self._skip(importer, mention, path, Cause.BROKEN_LINK, dead_end)
        elif path and files.snapshot.follow(path) in files.snapshot.paths.folders:
            self._skip(importer, mention, path, Cause.MISSING, "It is a folder.")
        else:
            self._skip(importer, mention, path or written, Cause.MISSING, "There is no such file.")

    def _load(
        self, importer: Load, mention: ImportMention, branch: tuple[str, ...], path: str, real: str
    ) -> None:
        step, syntax = self.step, self.syntax
        # Where repeats load, the top file does not count as seen, so a cycle brings it in once more.
        if real in branch:
            self._skip(importer, mention, path, Cause.CYCLE, "The import leads back to a file that made it.")
        if real in branch[1:] if syntax.repeats else real in branch or step.recall(real):
            return
        extension = extension_of(path)
        is_taken = syntax.takes_type(extension)
        if len(branch) > syntax.max_hops:
            reason = f"It is more than {syntax.max_hops} imports away."
            self._skip(importer, mention, path, Cause.TOO_DEEP, reason)
        elif syntax.needs_approval and not is_within(real, step.cwd):
            reason = "It lies outside the start folder, so it loads only once the user approves."
            self._skip(importer, mention, path, Cause.NEEDS_APPROVAL, reason)
        elif is_taken is False:
            self._skip(importer, mention, path, Cause.WRONG_TYPE, f"It imports no `{extension}` file.")
        elif syntax.is_literal or not step.files.is_binary(real):
            unknown = importer.unknown if is_taken else f"Whether it imports a `{extension}` file is unknown."
            size = syntax.measure(step.files, real)
            load = step.load(path, real, size=size, imported_by=importer.path, unknown=unknown)
            self.follow(load, (*branch, real))

    def _skip(self, importer: Load, mention: ImportMention, path: str, cause: Cause, reason: str) -> None:
        files = self.step.files
        if files.note(importer.real) and not importer.unknown:
            self.step.skip(
                path, cause, reason, by=importer.real, written=mention.written, offset=mention.start
            )
        elif files.real(path):  # The words of a file that is not a note are never repeated.
            self.step.skip(path, cause, reason, by=importer.real)
