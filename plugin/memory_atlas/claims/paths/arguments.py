"""What a shell command does with each of its words, and the folder that it runs in."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from memory_atlas.claims.commands.runners import PACKAGE_OPTIONS
from memory_atlas.claims.commands.shell import Step, split_steps
from memory_atlas.claims.fences import PLAIN_LANGUAGES, SHELL_LANGUAGES
from memory_atlas.claims.paths.path_syntax import has_file_name
from memory_atlas.claims.paths.resolver import Resolver, bare
from memory_atlas.repo.paths import parent_of
from memory_atlas.repo.roles import words
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.text.markdown import Span

_MAY_BE_COMMANDS = SHELL_LANGUAGES | PLAIN_LANGUAGES
_RUNS_NEXT = words(
    """python python3 node bash sh zsh ruby perl php tsx ts-node pwsh source run
    -f --file -r --config --project --manifest-path"""
)
_CHECKERS = words(
    """pytest rspec jest vitest mocha playwright phpunit pest test ruff mypy pyright black isort flake8 pylint
    eslint prettier rubocop"""
)
_SUBCOMMANDS = words("test run check format watch install")
_WRITERS = words("mkdir touch rm git gh echo curl wget tee ln new create init generate")
_WRITES_NEXT = re.compile(r"\d?>>?|-[oO]|--(?:out|dest|target|report|log|save)[\w-]*")
_FOLDER_OPTIONS = words("-C --dir --directory --prefix --cwd")
_CD = re.compile(r"(?:^|&& |\$ )cd ([\w-]+)(?=\s|$)", re.MULTILINE)
_PLAIN = re.compile(r"\w[\w.-]*")


class ArgumentRole(Enum):
    """What a command does with a path."""

    NEEDED = auto()
    """It is the script or the settings, without which the command cannot start."""
    CHECKED = auto()
    """It is given to a test runner or a linter, often just to show how."""
    WRITTEN = auto()
    OTHER = auto()


class Argument(NamedTuple):
    """One word of a command."""

    text: str
    role: ArgumentRole
    folder: str = ""
    package: str = ""
    """The workspace package that the command runs in."""

    @property
    def may_be_lone_name(self) -> bool:
        """Whether it stands where a path does, though it has no slash or familiar extension."""
        is_read = self.role is ArgumentRole.CHECKED or (self.role is ArgumentRole.NEEDED and "." in self.text)
        return is_read and bool(_PLAIN.fullmatch(self.text)) and self.text not in _SUBCOMMANDS | _CHECKERS


def find_arguments(span: Span) -> dict[int, Argument]:
    """The words of the commands in a code span or a shell block, by where they start."""
    if span.block.language not in _MAY_BE_COMMANDS or (span.kind == "code" and " " not in span.text):
        return {}
    found = dict(item for step in split_steps(span.text, span.start) for item in _in_step(step))
    if "clone" not in span.text and "mkdir" not in span.text:
        found |= {
            span.start + cd.start(1): Argument(cd[1], ArgumentRole.CHECKED) for cd in _CD.finditer(span.text)
        }
    written = {argument.text for argument in found.values() if argument.role is ArgumentRole.WRITTEN}
    return {
        at: each._replace(role=ArgumentRole.WRITTEN) if each.text in written else each
        for at, each in found.items()
    }


def working_folder(
    argument: Argument, resolver: Resolver, find_package: Callable[[str], str | None]
) -> str | None:
    """The folder that a command has changed to, or that holds its package, where that is known."""
    if argument.package:
        return find_package(argument.package)
    match = resolver.exact(argument.folder) if argument.folder else None
    return match.path if match and match.path in resolver.paths.folders else None


def package_folder(snapshot: Snapshot, name: str) -> str | None:
    """The folder of the workspace package that a name or a path selects."""
    if bare(name) in snapshot.paths.folders and name.startswith("./"):
        return bare(name)
    declares = re.compile(rf'"name"\s*:\s*"{re.escape(name)}"').search
    found = (path for path in snapshot.paths.named("package.json") if declares(snapshot.text(path) or ""))
    return next(map(parent_of, found), None)


def _in_step(step: Step) -> Iterator[tuple[int, Argument]]:
    folder, package, usual, previous = step.folder, "", ArgumentRole.OTHER, ""
    for word in step.words:
        option, _, value = word.text.partition("=")
        is_copy = word is step.words[-1] and step.words[0].text in ("cp", "mv")
        if is_copy or usual is ArgumentRole.WRITTEN or _WRITES_NEXT.fullmatch(previous):
            role = ArgumentRole.WRITTEN
        elif previous in _RUNS_NEXT and usual is ArgumentRole.OTHER:
            role = ArgumentRole.NEEDED
        elif not previous:
            # A program with no extension may be built.
            role = (
                ArgumentRole.NEEDED
                if word.text.startswith("./") and has_file_name(word.text)
                else ArgumentRole.OTHER
            )
        elif step.words[0].text == "go" and word.text.startswith("./") and usual is ArgumentRole.OTHER:
            role = ArgumentRole.NEEDED
        else:
            role = (
                ArgumentRole.OTHER
                if previous.startswith("-") and previous != "--" and "/" not in word.text
                else usual
            )
        yield word.start, Argument(word.text, role, folder, package)
        if previous in PACKAGE_OPTIONS or (value and option in PACKAGE_OPTIONS):
            package = value or word.text
        elif previous in _FOLDER_OPTIONS:
            folder = word.text
        elif word.text in _WRITERS and usual is ArgumentRole.OTHER:
            usual = ArgumentRole.WRITTEN
        elif word.text.rpartition("/")[2] in _CHECKERS and usual is ArgumentRole.OTHER and previous != "make":
            usual = ArgumentRole.CHECKED
        previous = word.text
