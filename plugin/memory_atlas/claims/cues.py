"""What the words around a name say about it: that it is an example, yet to be made, gone, or somewhere else."""

import re
from collections.abc import Iterator
from enum import Flag, auto
from functools import lru_cache

from memory_atlas.text.english import NEGATION, PAST_TENSE, SENTENCE_END, is_english
from memory_atlas.text.markdown import Block, Document

_REACH = 300
_CODE = re.compile(r"`[^`]*`|\]\([^)]*\)|\S*/\S*")
_SENTENCE_END = re.compile(rf"{SENTENCE_END}|。")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|[\[\]\"“”]")
_ASIDE = re.compile(r"\([^()]*\)")


class Cue(Flag):
    """A reason why a name need not exist here."""

    NONE = 0
    EXAMPLE = auto()
    TO_BE_MADE = auto()
    OPTIONAL = auto()
    FORBIDDEN = auto()
    GONE = auto()
    ELSEWHERE = auto()


_MEANINGS = {
    Cue.EXAMPLE: "an example",
    Cue.TO_BE_MADE: "yet to be made",
    Cue.OPTIONAL: "optional",
    Cue.FORBIDDEN: "banned",
    Cue.GONE: "gone",
    Cue.ELSEWHERE: "somewhere else",
}


def explain(cues: Cue) -> str:
    """Some cues as the reason to pass a claim over."""
    return f"The words around it say that it is {' or '.join(_MEANINGS[cue] for cue in cues)}."


def _any(phrases: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{phrases})(?![\w-]){then}", re.IGNORECASE)


def _within(words: int) -> str:
    """The end of a text, at most some words on. The other names of a list do not count."""
    return rf"(?:(?:\W|\b(?:and|or)\b)*+\w[\w'’-]*+){{0,{words}}}(?:\W|\b(?:and|or)\b)*+$"


def _opening(phrases: str) -> re.Pattern[str]:
    """What is said of a name straight after it, or after the list that it is in."""
    return re.compile(
        rf"(?:[^\w;]|\b(?:and|or|files?|folder|directory)\b)*+(?:{phrases})(?![\w-])", re.IGNORECASE
    )


# A cue reaches no further than its clause. "Never edit §; change § instead" bans only the first name.
_CLAUSE_START = re.compile(
    r";|(?<![\w-])(?:but|because|so that|see|refer to|(?:defined|documented|located|lives?) (?:in|at|under))\s"
    r"|(?:[,:—–]|\s-)\s?(?:and |just |always )?(?=(?:instead(?! of)|then|so|use|prefer|run|edit|update|check|go)\b)",
    re.IGNORECASE,
)
_MAKE = r"creat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed)|generat(?:e|es|ed|ing)|outputs?|emits?|produces?"
_REMOVED = r"removed|deleted|dropped|retired|obsolete|renamed|no longer"
_BANNED = r"forbidden|banned|prohibited|disallowed"
_PLANNED = r"propos(?:ed|al)|planned|future"

_BEFORE = (
    (Cue.EXAMPLE, _any(r"e\.g\.?|eg|ex(?=[.:])|for instance|examples?|such as|suppose|imagine|naming")),
    (Cue.EXAMPLE, _any(r"hypothetical|illustrative|\w+-case|\w+_case")),
    (Cue.EXAMPLE, _any(r"like|say|named?|called|conventions?|sample|template", _within(2))),
    (Cue.TO_BE_MADE, _any(rf"{_MAKE}|scaffolds?|new (?:\w+ )?(?:file|folder|directory)|add an?", _within(7))),
    (Cue.TO_BE_MADE, _any(r"mkdir|touch|cp|git clone|symlinks?|will", _within(4))),
    (Cue.TO_BE_MADE, _any(r"cop(?:y|ies|ied)|install(?:s|ed)?|download(?:s|ed)?", r".*\b(?:to|into|in|as|at)\b")),
    (Cue.TO_BE_MADE, _any(_PLANNED)),
    (Cue.FORBIDDEN, _any(rf"{NEGATION}|{_BANNED}|❌|🚫")),
    (Cue.FORBIDDEN, _any(r"no|without(?! \w+ing)|wrong|bad|incorrect|unlike", _within(2))),
    (Cue.GONE, _any(rf"{PAST_TENSE}|old|legacy|deprecated|replac(?:e[sd]|ing)|supersedes", _within(3))),
    (Cue.GONE, _any(r"former(?:ly)?|previous(?:ly)?|historical(?:ly)?|used to(?= be| live| have| use)")),
    (Cue.ELSEWHERE, _any(r"branch(?:es)?", _within(3))),
)  # fmt: skip
_IS = r"(?:(?:is|are|was|were|gets?|has been|have been|will be) )?(?:\w+ly |now |also |the |an? )?"
_AFTER = (
    (Cue.EXAMPLE, _opening(r"(?:is|are) (?:just|only) (?:an )?examples?|for (?:example|instance)(?=\W*$)")),
    (Cue.TO_BE_MADE, _opening(rf"{_IS}(?:created|written(?! in)|produced|planned|to be \w+ed)|will be|new(?=\))")),
    (Cue.FORBIDDEN, _opening(rf"{_IS}(?:{_BANNED}|not (?:allowed|used|supported)|discouraged)|❌")),
    (Cue.FORBIDDEN, _opening(r"is wrong|(?:must|should|may)(?: not| never|n['’]t) be (?:used|added|committed)")),
    (Cue.GONE, _opening(rf"{_IS}(?:deprecated|(?:replaced|superseded) (?:by|with))|{PAST_TENSE}(?! §)|used to be")),
    (Cue.GONE, _opening(r"(?:is|are) (?:the )?(?:old|legacy|former)|(?:is|are) now §|became")),
    (Cue.GONE, _opening(rf"{_IS}(?:merged|folded|consolidated|split|inlined) into")),
    (Cue.OPTIONAL, _opening(r"generated")),
    (Cue.ELSEWHERE, _opening(r"branch(?:es)?")),
)  # fmt: skip
_ANYWHERE = (
    (Cue.OPTIONAL, _any(
        r"(?:if|when|where|unless) (?:[\w§]+ ){0,3}(?:exists?|present|available|missing|absent)|optional(?:ly)?"
        r"|(?:git-?)?ignored|untracked|(?:not|never) (?:committed|tracked|checked in)|auto-?generated|at runtime"
        r"|(?:is|are|be|gets?) (?:\w+ly )?generated|(?<=\()generated|generated (?:by|from|at|on|during|§)"
        r"|not yet|todo|tbd|coming soon"
    )),
    (Cue.FORBIDDEN, _any(  # A search for the name is meant to find nothing.
        r"(?:must|should)(?: not| never|n['’]t) (?:exist|appear|remain|return)|(?:be|stay) absent"
        r"|(?:returns?|finds?|prints?|expect) (?:nothing|(?:no|zero|0) (?:match(?:es)?|results|hits))"
    )),
    (Cue.GONE, _any(
        rf"{_REMOVED}|moved|migrated|gone|bring back|re-?(?:introduce|create|add)|there is no"
        r"|do(?:es)?(?: not|n['’]t) exist"
    )),
    (Cue.ELSEWHERE, _any(
        r"upstream|downstream|sibling|in the container"
        r"|(?:other|another|separate|external|private|their|its own|that) (?:\w+ )?(?:repo|repository|project)"
        r"|(?:§|(?:in|from|of|to|on|see) (?:the )?(?!(?:this|the|same|whole|entire|current|our|an?|git)\b)[\w-]+)"
        r" (?:repo|repository)(?! root| layer| pattern| class| interface)"
        r"|(?:your|their|(?:user|consumer|customer)(?:['’]s|s['’])?|target|host|generated|scaffolded) (?:own )?"
        r"(?:projects?|apps?|application|repos?|repository|workspace|codebase|machine|home)"
        r"|user-(?:provided|supplied|defined|created)"
        r"|(?:users|consumers|customers) (?:can |may |must |should )?(?:create|put|place|add|write|define|provide|keep)"
    )),
)  # fmt: skip
# Headings and column headers are titles: "Writing tests" does not say that its files are yet to be made.
_TITLES = (
    (Cue.EXAMPLE, _any(r"examples?|samples?|^\W*(?:\w+ )?naming")),
    (Cue.TO_BE_MADE, _any(rf"{_PLANNED}|roadmap|todo|to (?:create|add)(?=\W*$)|new files|outputs?|generated")),
    (Cue.FORBIDDEN, _any(
        rf"{_BANNED}|avoid|anti-?patterns?|❌|🚫|not to|^\W*(?:never|do not|don['’]ts?|instead of|wrong|bad|incorrect)"
    )),
    (Cue.GONE, _any(rf"{_REMOVED}|deprecated|former(?:ly)?|previous(?:ly)?|^\W*old|^\W*(?:was|before|legacy)\W*$")),
)  # fmt: skip
# These scripts put no spaces between words, and the verb may come last.
_CHINESE_AND_JAPANESE = (
    (Cue.EXAMPLE, re.compile(r"例[:：)）えば如]|[比譬]如|示例")),
    (Cue.TO_BE_MADE, re.compile(r"作成|生成|出力|创建|新建|输出|写入")),
    (Cue.FORBIDDEN, re.compile(r"禁止|不要|使わない|使用しない")),
    (Cue.GONE, re.compile(r"削除[済さし]|廃止|已(?:删除|移除)|废弃|弃用")),
)

_MEANS = _any(r"by|from|using|with|via|through|run(?:ning)?", r"\W*(?:the )?$")
_SUCCESSOR = _any(
    r"(?:moved|renamed|migrated)(?: \S+){0,5} (?:to|into)|(?:replaced|superseded)(?: §)? (?:by|with)"
    r"|in favou?r of|now(?: lives?)?(?: in| at| under)?|(?:(?<=[,;:—–(-])|(?<=[,;:—–-] ))(?:use|prefer|see)",
    r"\W*(?:the )?$",
)
_NAMES_PREDECESSOR = _opening(r"(?:moved|renamed|migrated) from|replaces|instead(?! of)")
_REPLACEMENT_COLUMN = _any(
    r"new|now|after|current|replacement|replaced by|use|instead(?! of)|do(?! not)|correct|good|✅"
)
_RENAMED_TO = re.compile(r"\s*(?:→|->|=>)\s*§")
# Whoever is told not to change or forget a thing is told that it is there.
_PRESUPPOSES = _any(
    rf"(?:{NEGATION})(?: \w+ly)? "
    r"(?:(?:hand-)?edit|modify|chang|touch|forget|skip|bypass|break|delet|remov|only|sure)\w*"
)
_POINTS_AT = _any(
    r"see|read|refer to|consult|(?:is|are|lives?|located|defined|declared|documented|described|found|handled"
    r"|configured|implemented) (?:in|at|under|by)",
    r"\W*(?:the )?$",
)
_PITFALLS = _any(r"pitfalls?|mistakes?|gotchas?")
_INSTEAD = _any(r"instead of|rather than")
_PURPOSE = re.compile(r"^\W*(?:to|when|before|after|how to) (?:(?!example|e\.g)[^,])*", re.IGNORECASE)


def cues_around(document: Document, block: Block, start: int, end: int) -> Cue:
    """The cues that bear on a range: in its sentence, in what introduces its block, and in its heading and column."""
    before, after = (_EMPHASIS.sub("", part) for part in sentence_around(document, block, start, end))
    lead = " ".join(_lead_texts(document, block))
    column, heading = _column_header(document, block, start), _heading(document, start)
    found = _search(_ANYWHERE, f"{lead} {before.rstrip()} § {after}") | _search(
        _CHINESE_AND_JAPANESE, f"{before} {after}"
    )
    found |= _search(_CHINESE_AND_JAPANESE, lead) & Cue.EXAMPLE
    found |= _context_cues(heading, column, lead)
    if block.kind == "row":
        label = before.lstrip("| ").partition("|")[0] if before.count("|") > 1 else ""
        found |= _search(_TITLES, label) if len(label.split()) <= 2 else Cue.NONE
        before = before.rpartition("|")[2]
    clause = _last_clause(before)
    own = _search(_BEFORE, clause)
    if _SUCCESSOR.search(before) or _NAMES_PREDECESSOR.match(after) or _REPLACEMENT_COLUMN.match(column):
        found &= ~(Cue.GONE | Cue.FORBIDDEN)
        own &= ~Cue.GONE
    found |= own | (Cue.GONE if _RENAMED_TO.match(after) else Cue.NONE)
    if _MEANS.search(clause):  # "Generated by §" speaks of the generator.
        found &= ~(Cue.TO_BE_MADE | Cue.OPTIONAL) if "generated" in clause.lower() else ~Cue.TO_BE_MADE
    if _PITFALLS.search(heading) and _INSTEAD.search(after):
        found |= Cue.FORBIDDEN
    if document.text.startswith("[ ]", block.start + 2):  # A step of a plan.
        found |= Cue.TO_BE_MADE
    for cue, pattern in _AFTER:
        if pattern.match(after):
            found |= cue
    return found


def is_pointed_at(document: Document, block: Block, start: int, end: int) -> bool:
    """Whether the words before a range say that it is there, as "see" and "lives in" do."""
    return bool(_POINTS_AT.search(sentence_around(document, block, start, end)[0]))


def may_hide_a_cue(document: Document, start: int, end: int) -> bool:
    """Whether a range stands in a sentence in another language, whose cues cannot be read."""
    block = document.block_at(start)
    before, after = sentence_around(document, block, start, end)
    if not any(map(str.isalpha, before)) and after.lstrip("* ").startswith((*"-–—:：|", "#")):
        return False  # It opens an entry of a list or table, and the rest describes it.
    return not is_english(f"{' '.join(_lead_texts(document, block))} {before} {after}")


def sentence_around(document: Document, block: Block, start: int, end: int) -> tuple[str, str]:
    """The words of a sentence before and after a range. Each piece of code in them is a `§`."""
    text = document.text
    first, last = max(block.start, start - _REACH), min(block.end, end + _REACH)
    if block.kind == "fence" or not block.start <= start < block.end:
        first = max(start - _REACH, text.rfind("\n", max(0, start - _REACH), start) + 1)
        last = end + len(text[end : end + _REACH].partition("\n")[0])
    before, after = text[first:start], text[end:last]
    if before.count("`") % 2:  # The range lies inside a code span.
        before, after = before.rpartition("`")[0], after.partition("`")[2]
    before, after = (" ".join(_CODE.sub("§", part).split()) + " " for part in (before, after))
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]


@lru_cache(maxsize=256)  # The claims of one list or code block share these.
def _context_cues(heading: str, column: str, lead: str) -> Cue:
    return _search(_TITLES, heading) | _search(_TITLES, column) | _search(_BEFORE, _last_clause(lead))


def _search(patterns: tuple[tuple[Cue, re.Pattern[str]], ...], text: str) -> Cue:
    found = Cue.NONE
    for cue, pattern in patterns if text.strip() else ():
        if pattern.search(text):
            found |= cue
    return found


def _last_clause(text: str) -> str:
    return _PRESUPPOSES.sub("", _CLAUSE_START.split(_ASIDE.sub("", text))[-1])


def _words(text: str) -> str:
    return " ".join(_EMPHASIS.sub("", _CODE.sub("§", text)).split())


def _heading(document: Document, offset: int) -> str:
    """The title of the section, unless that is the whole note's and other sections follow."""
    heading = document.heading_at(offset)
    if heading is None or (heading is document.headings[0] and heading.level == 1 and document.headings[1:]):
        return ""
    return _words(document.text[heading.start : heading.end][:_REACH])


def _column_header(document: Document, block: Block, offset: int) -> str:
    if block.header is None:
        return ""
    row, header = document.text[block.start : offset], document.text[block.header.start : block.header.end]
    column = len(_CELL_BORDER.findall(row.lstrip().removeprefix("|")))
    cells = _CELL_BORDER.split(header.lstrip().removeprefix("|"))
    return _words(cells[column][:_REACH]) if column < len(cells) else ""


def _lead_texts(document: Document, block: Block) -> Iterator[str]:
    """What introduces a block: the sentence before its list or code, and the item that holds it."""
    item = block.parent if block.kind == "paragraph" and block.parent else block
    for lead in () if item.kind in ("paragraph", "heading") else (item.lead, item.parent):
        if lead is not None and lead.kind != "heading":
            text = _SENTENCE_END.split(_words(document.text[max(lead.start, lead.end - _REACH) : lead.end]))[
                -1
            ]
            # "To create a plugin:" does not say that each file in its steps is new.
            yield _PURPOSE.sub("", text)
