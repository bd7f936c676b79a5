"""Finding a name and its version in a note: `React 18`, `| Go | 1.22+ |`, `eslint (ESLINT) - v9`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memory_atlas.claims.claim import Form
from memory_atlas.claims.packages.names import key_of
from memory_atlas.repo.manifests.ranges import Version, parse_version
from memory_atlas.text.markdown import Block, Document

_REACH = 120
_MAX_WORDS = 4
_MANY = 3
_PARTS = r"(?:\.\d{1,4}+){0,3}+"
_NUMBER = rf"\d{{1,4}}+{_PARTS}"
_WILDCARD = r"(?:\.[x*]){0,2}+"
_VERSION = re.compile(
    # The digit comes first, so that the search can skip ahead to it.
    rf"(\d(?<=[ \t`*(@=>≥^~\"'vV].)\d{{0,3}}+{_PARTS}){_WILDCARD}(?![A-Za-z0-9_%]|[.,:]\d|-[A-Za-z]|/[A-Za-uw-z])"
)
_ALTERNATIVE = re.compile(rf"(?: ?/ ?|, (?:and |or )?| (?:or|and|&) )v?({_NUMBER}){_WILDCARD}(?![\w%])")
_OPEN_END = re.compile(
    r"\+|[`*]{0,2} ?\(?(?:(?:or|and) (?:later|newer|higher|above|greater|up)\b|minimum|以上|以降)"
    rf"|(?: ?[-–] ?| (?:to|through) (?:[A-Za-z]{{1,9}} )?)v?{_NUMBER}"
)
_AT_LEAST = re.compile(r"(?i)\b(?:at least|minimum|min\.?|msrv)\b[^,;]{0,20}$")
_UNIT = re.compile(
    r" ?(?:[kmg]i?b|m?s|px|x|times|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|weeks?|months?|years?|files?|lines?"
    r"|steps?|items?|levels?|spaces?|tests?|errors?|workers?)\b",
    re.IGNORECASE,
)
_COUNTED = re.compile(r" (?!(?:with|for|and|or|as|via|on|in|using)\b)[a-z]")
_EDITION = re.compile(r"20[1-9]\d")
# These read backwards from the number, so that each is tried in one place only.
_MARKS = r"""[ \t`*_"':|(@=>≥^~：（–—-]"""
_GAP = re.compile(rf"(?P<v>[vV](?![A-Za-z]))?(?P<marks>{_MARKS}{{0,40}}+)")
_ASIDE = re.compile(rf"\)[^()]{{1,100}}\(\]?{_MARKS}{{0,4}}+")
_FILLER_WORDS = "version|cli|orm|framework|runtime|toolchain|target|deployment"
_FILLER = re.compile(rf"(?i)(?:{_FILLER_WORDS[::-1]})\b{_MARKS}{{1,6}}+")
_NAME = re.compile(r"[A-Za-z0-9#][A-Za-z0-9_.#/@:-]*+ ?")
_COMMAND = re.compile(r"`([\w-]++) [^`]*+` \(v$")


class VersionMention(NamedTuple):
    """A name and the version that a note gives it. `start` and `end` span both."""

    start: int
    end: int
    block: Block
    name: str
    versions: tuple[Version, ...]
    """More than one where the note gives alternatives, as in `4.2/5.2`."""
    number_start: int
    number_end: int
    is_minimum: bool
    is_marked: bool
    """Whether a `v`, a dot or an operator shows that the number is a version."""
    is_one_of_many: bool = False
    """Whether its paragraph, list or table gives several versions of that name, as a table of compatibility does."""

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def form(self) -> Form:
        return Form.FENCE if self.block.kind == "fence" else Form.PROSE


def find_versions(document: Document, is_declared: Callable[[str], bool]) -> list[VersionMention]:
    """Each number that follows a name whose key `is_declared`."""

    def group_of(mention: VersionMention) -> tuple[str, Block | None]:
        return mention.key, mention.block if mention.block.kind == "paragraph" else mention.block.lead

    mentions, versions = list(_mentions(document, is_declared)), defaultdict(set)
    for mention in mentions:
        versions[group_of(mention)].add(mention.versions)
    return [item._replace(is_one_of_many=len(versions[group_of(item)]) >= _MANY) for item in mentions]


def _mentions(document: Document, is_declared: Callable[[str], bool]) -> Iterator[VersionMention]:
    text, taken = document.text, document.front_matter.end
    for match in _VERSION.finditer(text, taken):
        before = text[max(taken, match.start() - _REACH) : match.start()].rpartition("\n")[2]
        gap = _GAP.match(before[::-1])
        if not gap or _UNIT.match(text, match.end()):
            continue
        is_marked = bool(gap["v"]) or "." in match[0] or not set("@^~≥").isdisjoint(gap["marks"])
        if not is_marked and gap["marks"].strip(" *_`") and _COUNTED.match(text, match.end()):
            continue  # "Vitest (3 projects)"
        names = _names(before, gap.end())
        if _EDITION.fullmatch(match[1]):
            names = ((at, "Rust edition" if key_of(name) == "rust" else name) for at, name in names)
        found = next((item for item in names if is_declared(key_of(item[1]))), None)
        if found is None:
            continue
        start, end, versions = match.start() - len(before) + found[0], match.end(), [match[1]]
        while len(versions) < 10 and (other := _ALTERNATIVE.match(text, end)):
            end = other.end()
            versions.append(other[1])
        is_above = not set(">≥").isdisjoint(gap["marks"]) and not re.search("[-=]>", before[-gap.end() :])
        is_minimum = is_above or bool(_OPEN_END.match(text, end) or _AT_LEAST.search(before))
        taken = end + text.startswith("+", end)
        yield VersionMention(
            start=start,
            end=taken,
            block=document.block_at(start),
            name=found[1],
            versions=tuple(map(parse_version, versions)),
            number_start=match.start(),
            number_end=match.end(1),
            is_minimum=is_minimum,
            is_marked=is_marked,
        )


def _names(before: str, skipped: int) -> Iterator[tuple[int, str]]:
    """What the text before a version may call its subject, with where that starts. The likeliest comes first."""
    backwards = before[::-1]
    for pattern in (None, _FILLER, _ASIDE, _FILLER):
        if pattern and not (extra := pattern.match(backwards, skipped)):
            continue
        skipped = extra.end() if pattern and extra else skipped
        ends = [skipped]
        while len(ends) <= _MAX_WORDS and (word := _NAME.match(backwards, ends[-1])):
            ends.append(word.end())
        for end in ends[:0:-1]:
            name = backwards[skipped:end][::-1].lstrip(" -:")
            yield len(before) - skipped - len(name), name
    if before.endswith("` (v") and (command := _COMMAND.search(before)):
        yield command.start(1), command[1]
