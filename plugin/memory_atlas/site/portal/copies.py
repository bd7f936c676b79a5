"""Instructions, rules and skills that were copied between repositories, and have since drifted apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from memory_atlas.core.vocabulary import Kind
from memory_atlas.repo.paths import name_of, parent_of
from memory_atlas.site.portal.reading import SiteReader
from memory_atlas.site.portal.records import ListedNote, MemberSite
from memory_atlas.site.portal.texts import shown_blocks
from memory_atlas.text.decoding import decode

MOST_LINES = 2_000
MOST_CHARACTERS = 200_000

_KINDS = (Kind.INSTRUCTIONS, Kind.RULE, Kind.SKILL, Kind.COMMAND, Kind.SUBAGENT)
_LEAST_SHARED_LINES = 3
_LEAST_LETTERS = 12
_MOST_GROUPS_OF_A_LINE = 50  # Keeps the work linear where one line is in very many unrelated notes.
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class NoteCopy(NamedTuple):
    """One repository's copy of a text."""

    repository: str
    note: ListedNote


class DiffLine(NamedTuple):
    tag: Literal["b", "span", "del", "ins"]
    text: str


@dataclass(eq=False)
class CopyVersion:
    """One text, and the notes that have exactly that text."""

    text: str
    is_markdown: bool
    """Otherwise its site has no Markdown copy, and the text is what its page shows."""
    page: Path
    copies: list[NoteCopy] = field(default_factory=list)

    @property
    def name(self) -> str:
        path = self.copies[0].note.id
        return name_of(parent_of(path)) or path if name_of(path) == "SKILL.md" else name_of(path)

    @cached_property
    def repositories(self) -> set[str]:
        """Read only once all of its copies are known."""
        return {copy.repository for copy in self.copies}

    @cached_property
    def fingerprints(self) -> frozenset[int]:
        """The letters of each line that says something, which are alike in Markdown and on a page."""
        letters = (_NOT_LETTERS.sub("", line.lower()) for line in _lines(self.text)[1])
        return frozenset(hash(each) for each in letters if len(each) >= _LEAST_LETTERS)

    @cached_property
    def shown(self) -> str:
        return _shown_text(self.page.read_bytes()) if self.is_markdown else self.text


class Variant(NamedTuple):
    """Copies that differ from the commonest version in one way."""

    copies: Sequence[NoteCopy]
    before: str
    after: str
    is_markdown: bool

    def diff(self) -> list[DiffLine]:
        return list(_diff(self.before, self.after, numbered=self.is_markdown))


@dataclass
class CopyGroup:
    """The commonest version of a text, and those that differ from it."""

    base: CopyVersion
    same: list[NoteCopy]
    variants: list[Variant] = field(default_factory=list)

    @property
    def repositories(self) -> list[str]:
        copies = (*self.same, *(copy for variant in self.variants for copy in variant.copies))
        return sorted({copy.repository for copy in copies})

    def add(self, version: CopyVersion) -> None:
        is_markdown = self.base.is_markdown and version.is_markdown
        before, after = (each.text if is_markdown else each.shown for each in (self.base, version))
        # Two such notes in one repository are not a copy between repositories.
        holders = self.base.repositories
        copies = [copy for copy in version.copies if copy.repository not in holders]
        if _lines(before)[1] == _lines(after)[1]:
            self.same += copies
        else:
            self.variants.append(Variant(copies, before, after, is_markdown))


def read_versions(site: SiteReader, repository: MemberSite, copied_to: Path) -> Iterator[CopyVersion]:
    """The text of each note that teams copy. `copied_to` is where the portal keeps the site."""
    for page, note in {
        each.page: each for each in repository.notes if each.page and each.kind in _KINDS
    }.items():
        if markdown := site.folder.read(f"{parent_of(page)}/index.md"):
            text = decode(markdown).partition("\n\n")[2][:MOST_CHARACTERS]  # Its first line is ours.
        else:
            text = _shown_text(site.folder.read(page) or b"")
        yield CopyVersion(text, bool(markdown), copied_to / page, [NoteCopy(repository.name, note)])


def drifted_copies(versions: Iterable[CopyVersion]) -> list[CopyGroup]:
    """The groups in which some copy differs, those that span the most repositories first."""
    groups: list[CopyGroup] = []
    groups_of_line: dict[int, list[int]] = defaultdict(list)
    for version in _distinct(versions):
        lines = version.fingerprints
        shared = Counter(number for line in lines for number in groups_of_line.get(line, ()))
        ranked = ((groups[number], count) for number, count in sorted(shared.items(), key=_most_first))
        if group := next((group for group, count in ranked if _is_copy(version, group.base, count)), None):
            group.add(version)
            continue
        for line in lines:
            if len(groups_of_line[line]) < _MOST_GROUPS_OF_A_LINE:
                groups_of_line[line].append(len(groups))
        groups.append(CopyGroup(version, list(version.copies)))
    drifted = (group for group in groups if group.variants)
    return sorted(drifted, key=lambda group: (-len(group.repositories), group.base.name))


def _distinct(versions: Iterable[CopyVersion]) -> list[CopyVersion]:
    """One version for each text, the commonest first."""
    distinct: dict[tuple[bool, str], CopyVersion] = {}
    for version in versions:
        first = distinct.setdefault((version.is_markdown, "\n".join(_lines(version.text)[1])), version)
        if first is not version:
            first.copies += version.copies
    return sorted(distinct.values(), key=lambda each: (-len(each.repositories), not each.is_markdown))


def _most_first(item: tuple[int, int]) -> tuple[int, int]:
    return -item[1], item[0]


def _is_copy(version: CopyVersion, base: CopyVersion, shared: int) -> bool:
    """Whether they share half of the shorter one's lines and a quarter of the longer one's."""
    shorter, longer = sorted((len(version.fingerprints), len(base.fingerprints)))
    # A short rule's name is evidence too, unlike that of an `AGENTS.md`.
    is_namesake = version.name == base.name and base.copies[0].note.kind != Kind.INSTRUCTIONS
    is_alike = shared >= max(1 if is_namesake else _LEAST_SHARED_LINES, shorter / 2, longer / 4)
    return is_alike and not version.repositories <= base.repositories


def _shown_text(page: bytes) -> str:
    return "\n".join(shown_blocks(page))[:MOST_CHARACTERS]


def _lines(text: str) -> tuple[list[int], list[str]]:
    """The numbers and text of the lines that are not blank, without spaces at their ends."""
    lines = [line.rstrip() for line in text.split("\n")[:MOST_LINES]]
    return [number for number, line in enumerate(lines, 1) if line], [line for line in lines if line]


def _diff(before: str, after: str, *, numbered: bool) -> Iterator[DiffLine]:
    (_, old), (numbers, new) = _lines(before), _lines(after)
    for count, hunk in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(1)):
        if numbered:
            yield DiffLine("b", f"From line {numbers[min(hunk[0][3], len(numbers) - 1)]}")
        elif count:
            yield DiffLine("b", "…")
        for change, old_start, old_end, new_start, new_end in hunk:
            if change == "equal":
                yield from (DiffLine("span", line) for line in old[old_start:old_end])
            else:
                yield from (DiffLine("del", line) for line in old[old_start:old_end])
                yield from (DiffLine("ins", line) for line in new[new_start:new_end])
