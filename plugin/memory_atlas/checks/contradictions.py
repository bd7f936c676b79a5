"""Two rules that an agent loads together, of which one says always and the other never."""

import re
from collections.abc import Iterator
from functools import cache

from memory_atlas.agents.chains import meetings
from memory_atlas.agents.directives import Directive
from memory_atlas.core.vocabulary import Category, Severity
from memory_atlas.graph.project import Project
from memory_atlas.notes.findings import Rule, RuleFinding
from memory_atlas.notes.records import Note
from memory_atlas.text.english import PROHIBITION

CONTRADICTION = Rule(
    name="contradiction",
    category=Category.HYGIENE,
    severity=Severity.WARNING,
    summary="An agent is told both always and never to do one thing.",
)
RULES = (CONTRADICTION,)

_STANCE = re.compile(
    r"(?:(?:important|note|critical|rule): )?(?:you )?(?:should |must (?=always|never))?"
    rf"(?:({PROHIBITION})|always|must):? (.+)"
)
_REASON = re.compile(r"; | [-–—]+ | because | since |, (?:as|so) ")
_FILLER = re.compile(
    r"`|\b(?:a|an|the) | (?:here|in this (?:folder|directory|package|project|repo(?:sitory)?))$"
)
# "Exception" and "override" are also words of programming, so each counts only where it speaks of rules.
_RULES = r"(?:rules?|instructions?|guidance|guidelines?|conventions?|polic(?:y|ies))\b"
_NOTES = (
    r"\b(?:this file|(?:agents|claude|gemini)\.md|(?:root|parent|nested|nearest|closest)(?:['’]s|-level)?"
    rf"(?= (?:{_RULES}|files?\b|ones?\b|notes?\b|takes?\b|overrid)|[.,;:)]|$))"
)
_RANKS = r"(?:overrid|supersed|precedence)"
_EXCEPTION = re.compile(
    rf"(?:{_RANKS}|exceptions? (?:to|from) |instead of )[^.\n]{{0,60}}(?:{_RULES}|{_NOTES}|above|elsewhere)"
    rf"|(?:{_RULES}|\bthis|\bthese)(?: is| are)? (?:overrid(?:es|den)|supersede[sd]|takes? precedence)"
    r"|\b(?:as|is|are|['’]s|makes?|with) (?:an|the|one)(?: only| \w+al| deliberate)? (?:exception|override)"
    r"(?=[.,;:)]| to | here|$)"
    r"|^[^\w\n]{0,9}(?:(?:local|known|one|an|the|[\w-]{1,30}-specific) )?(?:exceptions?|overrides?)"
    r"(?:[*_ ]{0,3}(?::|$)| (?:for|in) th(?:is|ese) )|[(.;] ?(?:exception|override)[:)]"
    r"|\bexcept (?:in|for|when|where|if|on|here|that|as|under)\b|\bunlike\b|\bcontrary to\b",
    re.IGNORECASE | re.MULTILINE,
)
_PRECEDENCE = re.compile(_RANKS, re.IGNORECASE)
_ABOUT_NOTES = re.compile(_NOTES, re.IGNORECASE)


def check(project: Project) -> Iterator[RuleFinding]:
    files = project.loading.files

    @cache
    def stances(real: str) -> list[tuple[tuple[bool, str], tuple[bool, str], Directive]]:
        """Each always-or-never rule of a file: its stance as (is for, act), the opposite stance, and itself."""
        matches = ((_STANCE.fullmatch(rule.text), rule) for rule in files.directives(real))
        found = [
            (not match[1], _FILLER.sub("", _REASON.split(match[2])[0]), rule)
            for match, rule in matches
            if match
        ]
        return [
            ((is_for, act), (not is_for, act), rule) for is_for, act, rule in found if not act.endswith(":")
        ]

    states_precedence = cache(_states_precedence)
    # Many rules may share one paragraph, which is searched once.
    has_exception = cache(lambda note, start, end: bool(_EXCEPTION.search(note.document.text[start:end])))
    seen = set()
    for link, rule, path, earlier in meetings(project.loading.chains, stances):
        note, other = files.note(link.real), files.note(path)
        pair = frozenset({(link.real, rule.text), (path, earlier.text)})
        if note is None or other is None or pair in seen:
            continue
        seen.add(pair)
        is_ranked = note is not other and (states_precedence(note) or states_precedence(other))
        places = (*_surroundings(note, rule), *_surroundings(other, earlier))
        if not (is_ranked or any(has_exception(*place) for place in places)):
            yield _contradiction(note, rule, other, earlier)


def _states_precedence(note: Note) -> bool:
    return any(_PRECEDENCE.search(line) and _ABOUT_NOTES.search(line) for line in note.text.split("\n"))


def _surroundings(note: Note, rule: Directive) -> list[tuple[Note, int, int]]:
    """Where a note may call a rule an exception."""
    heading = note.document.heading_at(rule.start)
    places = (place for place in (rule.block, rule.block.lead, rule.block.parent, heading) if place)
    return [(note, place.start, place.end) for place in places]


def _contradiction(note: Note, rule: Directive, other: Note, earlier: Directive) -> RuleFinding:
    line = other.position(earlier.start)[0]
    said = " ".join(other.document.text[earlier.start : earlier.end].replace("`", "").split())
    # Two sections of one file may be about two languages.
    is_apart = note is other and note.document.heading_at(rule.start) != note.document.heading_at(
        earlier.start
    )
    return CONTRADICTION.in_note(
        note,
        rule.start,
        subject=note.document.text[rule.start : rule.end].partition("\n")[0].rstrip(),
        severity=Severity.HINT if is_apart else Severity.WARNING,
        message=f"Line {line} of `{other.path}` says the opposite, and an agent holds both: “{said}”",
        remedy="Remove one of the two, or say that this one overrides the other.",
        evidence={"other": other.path, "other_line": line},
    )
