"""Finding the commands in a note's code, and the targets and packages that each names."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_atlas.claims.claim import Form
from memory_atlas.claims.commands.empty_suites import TEST_TOOLS, TestRun, find_test_runs
from memory_atlas.claims.commands.runners import CRATE, GRADLE, GRADLE_MODULE, NODE, TOOLS, Runner, Tool
from memory_atlas.claims.commands.shell import Step, Word, split_steps
from memory_atlas.repo.roles import words
from memory_atlas.text.markdown import Block, Document

_PROGRAMS = TOOLS.keys() | TEST_TOOLS.keys()
_PROGRAM = re.compile(rf"(?:{'|'.join(sorted(_PROGRAMS))})(?: |`|$)", re.MULTILINE)
_LAUNCHER = re.compile(
    r"(?:npx|bunx|uvx|time|env|bundle exec|python3? -m|(?:uv|poetry|pdm|pipenv|hatch) run|mise (?:exec|x)"
    r"|(?:pnpm|yarn|bun)(?: exec| dlx)?(?= (?:turbo|nx|playwright) ))(?: -[\w=-]*| \w+=\S*)* "
)
_OPENS_A_STEP = re.compile(
    r"[\n`&|;()][\s$>]{0,80}+(?:(?:\w{1,40}+=\S{0,100}+|sudo|corepack) ){0,4}+(?:\./)?+(?:bin/)?+"
    rf"(?:{'|'.join(sorted(_PROGRAMS))}|npx|bunx|uvx|time|env|bundle|python3?|pipenv)[\s`]"
)
_NAME = re.compile(r"(?:@|:)?\w[\w:./-]*")
_FOLDER_OPTIONS = words("-C --directory --dir --prefix --cwd --working-dir")
_OWN_MANIFEST_OPTIONS = words("-f --file --justfile -t --taskfile -d")
_EVERYWHERE_OPTIONS = words("-r -w --recursive --workspaces -ws workspaces foreach")
_FLAG = re.compile(
    r"-j\d*|-[sBknqv]|--(?:silent|quiet|verbose|parallel|stream|bun|force|frozen|locked|no-[\w-]+)"
)
_ENDS_ARGUMENTS = re.compile(r"--?$|\d?>|<$|=|[–—→]|:::")
_ENGLISH = words(
    "a an and as before changes does for in is it like of or sense sure that the this to use with"
)
_NPM_SHORTHANDS = words("test start stop restart")
_BUILDS_A_CRATE = words("bench build check clippy doc fmt nextest publish run test")


class Command(NamedTuple):
    """One use of a target. `start` and `end` span the command up to the target's name."""

    runner: Runner
    target: str
    start: int
    end: int
    block: Block
    tool: str = ""
    folder: str = ""
    is_folder_sure: bool = False
    package: str = ""
    """The package that it is to run in."""
    is_anywhere: bool = False
    """Whether it runs in every workspace, or with a manifest of its own choice."""
    may_be_program: bool = False
    """Whether the tool, lacking such a target, would run a dependency's program or a plugin's command."""
    may_be_argument: bool = False
    """Whether the word may be no target that must exist: the value of an option, say, or a description."""
    is_indirect: bool = False
    """Whether it is run through a launcher such as `npx`, or as `bun NAME`."""

    @property
    def form(self) -> Form:
        return Form.FENCE if self.block.kind == "fence" else Form.CODE


@dataclass
class _Arguments:
    """The words after a program, sorted by what they are for."""

    folder: str
    is_folder_sure: bool
    positional: list[Word] = field(default_factory=list)
    targets: list[Word] = field(default_factory=list)
    packages: list[Word] = field(default_factory=list)
    is_anywhere: bool = False
    unsure_from: int | None = None
    """The offset after which a word may belong to an unknown option, or to a description."""


def find_commands(document: Document) -> Iterator[Command | TestRun]:
    """The commands in code spans and code blocks, in order."""
    # Parsing is the slow part, and prose is full of "make" and "just".
    for span in document.spans if _OPENS_A_STEP.search(f"\n{document.text}") else ():
        if span.kind in ("code", "fence") and not span.struck and _PROGRAM.search(span.text):
            for step in split_steps(span.text, span.start):
                yield from _in_step(step, span.block)


def definition_of(command: str, manifest: str, text: str) -> str | None:
    """The body of the target that a command ends in, from a manifest's path and text. None if it has none.

    A claim's `written` and `target` are such a command and path. Two versions of a manifest give the same
    string unless that target changed.
    """
    block = Block("paragraph", 0, len(command), None, None)
    found = (each for step in split_steps(command) for each in _in_step(step, block))
    last = max((each for each in found if isinstance(each, Command)), key=lambda each: each.end, default=None)
    if last is None:
        return None
    definitions = last.runner.read(manifest, text).definitions
    bodies = (definitions.get(name) for name in (last.target, *last.runner.parts(last.target)))
    body = next((body for body in bodies if body is not None), None)
    return body if body is None or isinstance(body, str) else json.dumps(body, sort_keys=True, default=str)


def _in_step(step: Step, block: Block) -> Iterator[Command | TestRun]:
    found = step.words
    launcher = _LAUNCHER.match(" ".join(word.text for word in found[:8]) + " ")
    launched = found[launcher[0].count(" ") :] if launcher else []
    if launched and _program(launched[0]) in _PROGRAMS:
        # `pnpm turbo` may be a script as well.
        yield from _parse(step, block, is_indirect=False) if found[0].text in ("pnpm", "yarn") else ()
        step = step._replace(words=launched)
    yield from _parse(step, block, is_indirect=step.words is not found)
    yield from find_test_runs(_program(step.words[0]), step, block)


def _program(word: Word) -> str:
    return word.text.removeprefix("./").removeprefix("bin/")


def _parse(step: Step, block: Block, *, is_indirect: bool) -> Iterator[Command]:
    program = _program(step.words[0])
    tool = TOOLS.get(program)
    if tool is None or (step.words[0].text != program and tool.runner is NODE):
        return
    arguments = _sort_arguments(tool, step)
    base = Command(tool.runner, "", step.words[0].start, 0, block, program, arguments.folder)
    targets, is_shorthand = _targets(program, tool, arguments)
    yield from _packages(tool, arguments, targets, base)
    for word in targets:
        if _NAME.fullmatch(word.text) and (word.text[0] not in "@:" or tool.runner is GRADLE):
            yield base._replace(
                target=word.text,
                end=word.end,
                package=arguments.packages[-1].text if arguments.packages else "",
                is_folder_sure=arguments.is_folder_sure,
                is_anywhere=arguments.is_anywhere,
                may_be_program=program in ("yarn", "bun") or (is_shorthand and program != "npm"),
                may_be_argument=arguments.unsure_from is not None and word.start >= arguments.unsure_from,
                is_indirect=is_indirect or (is_shorthand and program == "bun"),
            )


def _targets(program: str, tool: Tool, arguments: _Arguments) -> tuple[list[Word], bool]:
    """The words that name targets, and whether they stand in the place of a subcommand."""
    positional = arguments.positional
    if arguments.targets or not positional:
        return arguments.targets, False
    first = positional[0].text
    if first in tool.run:
        positional = positional[1:]
    elif first in tool.subcommands or (
        tool.needs_run and not (program == "npm" and first in _NPM_SHORTHANDS)
    ):
        return [], False
    return positional if tool.takes_many else positional[:1], bool(tool.run) and first not in tool.run


def _packages(tool: Tool, arguments: _Arguments, targets: list[Word], base: Command) -> Iterator[Command]:
    named = arguments.packages
    if tool.packages is GRADLE_MODULE:
        named = [Word(word.text.rpartition(":")[0], word.start) for word in targets]
    elif tool.packages is CRATE:
        named = named if arguments.positional and arguments.positional[0].text in _BUILDS_A_CRATE else []
    elif base.tool in ("pnpm", "yarn", "bun") and targets:  # Later options go to the script.
        named = [word for word in named if word.start < targets[0].start]
    for word in named:
        name = word.text.rstrip(".^")  # `web...` takes in its dependencies.
        if tool.packages and _NAME.fullmatch(name) and ("/" not in name or name.startswith("@")):
            yield base._replace(
                runner=tool.packages,
                target=name.lstrip(":"),
                end=word.start + len(name),
                may_be_program=tool.packages is CRATE,
            )


def _sort_arguments(tool: Tool, step: Step) -> _Arguments:
    found = _Arguments(step.folder, step.is_folder_sure)
    rest = iter(step.words[1:])
    previous = step.words[0]
    for word in rest:
        option, equals, attached = word.text.partition("=")
        if _ENDS_ARGUMENTS.match(word.text):
            break
        if word.start - previous.end > 3 and found.positional:  # A column of descriptions.
            found.unsure_from = found.unsure_from or word.start
        previous = word
        takes_value = (_FOLDER_OPTIONS, tool.package_options, tool.target_options, _OWN_MANIFEST_OPTIONS)
        if any(option in options for options in takes_value):
            value = attached.strip("\"'")
            previous = Word(value, word.end - len(value)) if equals else next(rest, Word("", word.end))
            _take_value(tool, found, option, previous)
        elif option in _EVERYWHERE_OPTIONS:
            found.is_anywhere = True
        elif option == "--if-present":
            found.unsure_from = step.words[0].end
        elif option.startswith("-"):
            if not equals and not _FLAG.fullmatch(option):
                found.unsure_from = found.unsure_from or word.start
        elif not equals and not option.startswith("+") and not option.isdigit():
            found.positional.append(word)
            if option in _ENGLISH:  # A sentence, of which only the first word may be a target.
                found.unsure_from = min(found.unsure_from or word.start, found.positional[:2][-1].start)
    return found


def _take_value(tool: Tool, found: _Arguments, option: str, value: Word) -> None:
    if option in tool.target_options:
        found.targets += (Word(m[0], value.start + m.start()) for m in re.finditer("[^,]+", value.text))
    elif option in tool.package_options:
        found.packages.append(value)
    elif option in _FOLDER_OPTIONS:
        found.folder, found.is_folder_sure = value.text, True
    else:
        found.is_anywhere = True
        found.unsure_from = found.unsure_from or value.start
