"""Finding the packages that a note names: in prose, in a stack list, in a command, or by a plugin's flag."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from memory_atlas.claims.claim import Form
from memory_atlas.claims.cues import sentence_around
from memory_atlas.claims.fences import SHELL_LANGUAGES
from memory_atlas.claims.packages.names import key_of
from memory_atlas.claims.packages.well_known import WELL_KNOWN
from memory_atlas.claims.packages.wording import describes_project, is_in_stack, stack_sections
from memory_atlas.notes.records import Note
from memory_atlas.repo.roles import words
from memory_atlas.text.markdown import Block, Document

_MAX_WORDS = 3
_REACH = 40
_WORD = re.compile(
    r"(?<![A-Za-z0-9_.@$-])(?:@(?=[\w.-]{1,99}/))?[A-Za-z][A-Za-z0-9]*+(?:[._/-][A-Za-z0-9]++)*+"
)
_NEXT_WORD = re.compile(r" [A-Z][A-Za-z0-9]*+")
_PART = re.compile(r"(?<![\w.-])[A-Z][A-Za-z0-9.-]*+|(?<=vendor/bin/)[a-z-]++")
"""A name within `Jest/Vitest` or `vendor/bin/pint`."""
_EVERYDAY_WORDS = words(
    """next nest day react express remix expo electron black rails gin cobra viper clap pest parcel rollup jasmine
    mocha turbo angular husky yup recoil inertia torch flask celery sphinx astro playwright puppeteer biome testify"""
)
_USES = re.compile(
    r"(?i)\b(?:us(?:e|es|ed|ing)|with|via|through|by|runs?|prefer)[ *_§:]{1,5}(?:the )?"
    r"(?:[\w.§-]{1,30}(?:, | and | \+ )){0,4}$"
)
_RUNNER = re.compile(
    r"(?:\b(?:npx|bunx|(?:pnpm|npm|yarn|bundle) exec|(?:uv|poetry|pdm|pipenv) run|python3? -m) |vendor/bin/)$"
)
_OPENS_COMMAND = re.compile(r"(?:^|[`\n]|&& |\$ )[ \t]*$")
_PYTEST = re.compile(r"\bpytest [^\n`;&|#]*+|`--cov\b")
_FLAG = re.compile(r"(?<=[ `])(?:-n(?= ?(?:auto|\d))|--[a-z]+)")
_PLUGINS = {
    "--cov": "pytest-cov",
    "-n": "pytest-xdist",
    "--numprocesses": "pytest-xdist",
    "--timeout": "pytest-timeout",
    "--benchmark": "pytest-benchmark",
    "--reruns": "pytest-rerunfailures",
    "--asyncio": "pytest-asyncio",
    "--html": "pytest-html",
    "--testmon": "pytest-testmon",
}


class PackageMention(NamedTuple):
    """A name that may be a package's, or a flag that needs one."""

    start: int
    end: int
    block: Block
    form: Form
    name: str
    is_run: bool = False
    """Whether a command runs it."""
    is_flag: bool = False

    @property
    def key(self) -> str:
        return key_of(self.name)


def find_packages(note: Note, is_package: Callable[[str], bool]) -> list[PackageMention]:
    """The names whose key `is_package`. In a note that may be general advice, only those of its stack."""
    document = note.document
    whole = [(document.front_matter.end, len(document.text))]
    found: list[PackageMention] = []
    for start, end in whole if describes_project(note) else stack_sections(document):
        found += _flags(document, start, end)
        mentions = (_mention(document, *place) for place in _names(document.text, start, end, is_package))
        found += (mention for mention in mentions if mention and _is_meant_as_package(document, mention))
    return sorted(found, key=lambda mention: mention.start)


def is_said_to_be_used(document: Document, mention: PackageMention) -> bool:
    """Whether words such as "uses" or "with" lead up to it."""
    return bool(_USES.search(sentence_around(document, mention.block, mention.start, mention.end)[0]))


def _names(text: str, start: int, end: int, is_package: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    is_name = cache(lambda name: is_package(key_of(name)))
    taken = start
    plain: set[str] = set()  # Most words are in lower case, and name nothing wherever they stand.
    for word in _WORD.finditer(text, start, end):
        if word[0] in plain or word.start() < taken:
            continue
        ends = [word.end()]
        while word[0][0].isupper() and len(ends) < _MAX_WORDS and (more := _NEXT_WORD.match(text, ends[-1])):
            ends.append(more.end())
        for last in reversed(ends):
            if is_name(text[word.start() : last]):
                taken = last
                yield word.start(), last
                break
        else:
            if word[0].islower() and "/" not in word[0]:
                plain.add(word[0])
            parts = _PART.finditer(text, *word.span()) if "/" in word[0] else ()
            yield from (part.span() for part in parts if is_name(part[0]))


def _mention(document: Document, start: int, end: int) -> PackageMention | None:
    """None for a name inside a link's address, struck text or code other than a command."""
    text, block = document.text, document.block_at(start)
    name, before = text[start:end], text[max(0, start - _REACH) : start]
    place = bisect_right(document.spans, start, key=lambda span: span.start)
    span = document.spans[place - 1] if place else None
    if span is None or span.end < end or span.struck or span.kind not in ("text", "code", "fence"):
        return None
    is_run = bool(_RUNNER.search(before))
    if span.kind == "text" or (span.kind == "code" and span.text == name):
        return PackageMention(
            start, end, block, Form.PROSE if span.kind == "text" else Form.CODE, name, is_run
        )
    is_shell = span.kind == "code" or block.language in SHELL_LANGUAGES
    is_program = name.islower() and text[end : end + 1].isspace() and _OPENS_COMMAND.search(before)
    if is_run or (is_shell and is_program):
        return PackageMention(start, end, block, _command_form(block), name, is_run=True)
    return None


def _is_meant_as_package(document: Document, mention: PackageMention) -> bool:
    """Whether a word is meant as a package's name. Many packages are named with ordinary words."""
    name = mention.name
    if mention.is_run or (mention.key in WELL_KNOWN and name.lower() not in _EVERYDAY_WORDS):
        return True
    if mention.form is Form.PROSE and name.islower() and name.isalpha():
        return False
    is_compound = not name.replace(" ", "").isalpha()
    if is_compound and not (mention.form is Form.PROSE and name.islower()):
        return True
    in_stack = name != "Next" and is_in_stack(document, mention.block, mention.start, mention.end)
    return in_stack or is_said_to_be_used(document, mention)


def _flags(document: Document, start: int, end: int) -> Iterator[PackageMention]:
    text = document.text
    for command in _PYTEST.finditer(text, start, end):
        if "--with" in text[max(0, command.start() - _REACH) : command.start()]:
            continue  # `uv run --with` installs a plugin for one run.
        block = document.block_at(command.start())
        first_of = {_PLUGINS.get(flag[0]): flag for flag in [*_FLAG.finditer(text, *command.span())][::-1]}
        for plugin, flag in first_of.items():
            if plugin:
                yield PackageMention(*flag.span(), block, _command_form(block), plugin, True, is_flag=True)


def _command_form(block: Block) -> Form:
    return Form.FENCE if block.kind == "fence" else Form.COMMAND
