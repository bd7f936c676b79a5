"""What a record says of other records, before the names are looked up."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from memory_atlas.notes.decisions.dates import DATE
from memory_atlas.notes.decisions.fields import Field, FieldForm
from memory_atlas.notes.decisions.layout import Layout, Zone
from memory_atlas.notes.decisions.mentions import DecisionMention, find_mentions
from memory_atlas.notes.decisions.outline import plain
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Statement, Status, Verb
from memory_atlas.notes.decisions.statuses import STATUS_WORD
from memory_atlas.notes.decisions.verbs import VERB, verb_of
from memory_atlas.text.english import NEGATION, SENTENCE_END

_MAX_VERBS = 500
_REACH = 600
_IN_PART = {Verb.SUPERSEDES: Verb.AMENDS, Verb.SUPERSEDED_BY: Verb.AMENDED_BY}
_CLAUSE_END = lazy(
    rf"{SENTENCE_END}|\n[ >]{{0,9}}(?:\n|[*+-] |#|\||\*\*|:?[A-Z][\w -]{{0,30}}:|[A-Z][a-z])|\|"
)
_CLAUSE_START = lazy(
    rf"{SENTENCE_END}|\n[ >]{{0,9}}(?:\n|[*+-] |#)|\||\n(?=[ >*_]{{0,9}}[A-Z][a-z])|\n(?=status:)"
)
_THIS = r"(?:this|the present) (?:adr|decision(?: record)?|record|document|proposal|one)"
_ADVERB = r"is|was|has|been|now|later|since|fully|hereby|also|then|and|but|therefore|partly|partially|in part"
_OWN_SUBJECT = lazy(rf"{_THIS}(?:[^.;]{{0,80}} and)?(?:[\s*_,]{{1,9}}(?:{_ADVERB}))*[\s*_]*$", re.IGNORECASE)
_NO_SUBJECT = lazy(
    rf"(?:[\W_]|{DATE}|{STATUS_WORD}|(?:{_ADVERB}|status|formerly|note|updated?|warning|important|caution|on|it|this)\b)*+",
    re.IGNORECASE,
)
_NEGATED_OR_CONDITIONAL = lazy(
    rf"{NEGATION}|\b(?:will|would|may|might|could|should|if|when|once|until|to be|nothing)\b", re.IGNORECASE
)
_FILLER = lazy(
    r"(?:[\W_]|(?:the|a|both|decisions?|records?|adrs?|in|made|previous|earlier|new|newer|our|see|l)\b)*+",
    re.IGNORECASE,
)
_PARTLY = lazy(
    r"\b(?:in[ -]part|part(?:s|ly|ial|ially)?|sections?|portions?|clauses?|aspects?|only|except)\b|§",
    re.IGNORECASE,
)
_NARROWED = lazy(r"['’]s\b|[\s*_]{1,3}(?:for|on(?! \d)|regarding|where|with respect|as to)\b")
_LIST_SEPARATOR = lazy(r"(?:[,;&+/]|\band|\bet|\n\s*[*+-]?|<br ?/?>)[\s*_`\"'\[]*$|^[\s*_`]*$")
_EMPTY = lazy(
    r"[\W_]*(?:(?:n/?a|none|null|nil|nothing|no|not|tbd|aucune?)\b.*|.*(?:xxx|nnn|yyyy).*)?",
    re.IGNORECASE | re.DOTALL,
)


class StatedRelation(NamedTuple):
    """A relation to whatever a mention names. That may be no record, but an issue or a product."""

    verb: Verb
    mention: DecisionMention


def read_relations(
    layout: Layout, fields: Sequence[Field], statement: Statement | None
) -> list[StatedRelation]:
    """A relation for each mention in a record. Those with no verb of their own only relate."""
    outline = layout.outline
    is_superseded = statement is not None and statement.status is Status.SUPERSEDED
    labelled = [field for field in fields if field.key == "verb"]
    relations: dict[int, StatedRelation] = {}
    for relation in (*_in_fields(layout, labelled), *_in_sentences(layout, labelled, statement)):
        relations.setdefault(relation.mention.start, relation)
    if (
        statement
        and is_superseded
        and all(relation.verb is not Verb.SUPERSEDED_BY for relation in relations.values())
    ):
        # As in "Superseded. See ADR 9."
        end = next(
            (f.end for f in fields if f.key == "status" and f.start <= statement.start < f.end), statement.end
        )
        named = [
            m for m in find_mentions(outline, statement.start, end, bare=True) if m.start not in relations
        ]
        relations |= {
            mention.start: StatedRelation(Verb.SUPERSEDED_BY, mention)
            for mention in _first_run(layout, named)
        }
    for mention in find_mentions(outline, layout.start, layout.end):
        relations.setdefault(mention.start, StatedRelation(Verb.RELATES_TO, mention))
    return [relations[start] for start in sorted(relations)]


def _in_fields(layout: Layout, fields: Sequence[Field]) -> Iterator[StatedRelation]:
    for field in fields:
        zone = layout.zone_at(field.at)
        if zone is Zone.DETAIL or (zone is Zone.BODY and field.form is FieldForm.TABLE):
            continue
        yield from _after_verb(layout, verb_of(field.label), field.label, field.start, field.end)


def _in_sentences(
    layout: Layout, fields: Sequence[Field], statement: Statement | None
) -> Iterator[StatedRelation]:
    text = layout.outline.text
    labels = {field.at for field in fields}
    for match in islice(VERB.finditer(text, layout.start, layout.end), _MAX_VERBS):
        if match.start() in labels:
            continue
        verb = verb_of(match[0])
        left = max(layout.start, match.start() - _REACH)
        left = max([left, *(edge.end() for edge in _CLAUSE_START.finditer(text, left, match.start() + 2))])
        before = text[min(left, match.start()) : match.start()]
        end = _clause_end(layout, match.end())
        zone = layout.zone_at(match.start())
        is_status = statement is not None and statement.start <= match.start() < statement.end
        if _NEGATED_OR_CONDITIONAL.search(before):
            continue
        if is_status and statement and statement.status is Status.SUPERSEDED and verb is Verb.SUPERSEDED_BY:
            yield from _after_verb(layout, verb, None, match.end(), end)
        elif _OWN_SUBJECT.search(before) or (
            zone in (Zone.FRONT, Zone.LINKS) and _NO_SUBJECT.fullmatch(before)
        ):
            relations = _after_verb(layout, verb, before + match[0], match.end(), end)
            yield from (relation for relation in relations if relation.mention.is_named or is_status)
        elif is_status and (";" in before[-3:] or not find_mentions(layout.outline, left, match.start())):
            # A subject of its own, as in "Accepted; the retry policy is superseded by ADR 9".
            is_whole = _NO_SUBJECT.fullmatch(before.rpartition(";")[2])
            yield from _after_verb(
                layout, verb if is_whole else _IN_PART.get(verb, verb), match[0], match.end(), end
            )


def _clause_end(layout: Layout, start: int) -> int:
    """Where the sentence ends. A full stop inside a link does not end it."""
    limit = min(start + _REACH, layout.end)
    text = _without_links(layout, start, limit, "x")
    opening = len(text) - len(text.lstrip(" \n:*_>-"))
    end = _CLAUSE_END.search(text, opening)
    return start + end.start() if end else limit


def _after_verb(
    layout: Layout, verb: Verb, lead: str | None, start: int, end: int
) -> Iterator[StatedRelation]:
    """The relations in the words after a verb. `lead` is the text before the verb, or None if it cannot limit them."""
    text = layout.outline.text
    mentions = _first_run(layout, find_mentions(layout.outline, start, end, bare=True))
    if _EMPTY.fullmatch(text[start : mentions[0].start] + "x" if mentions else text[start:end]):
        return
    if not mentions:
        written = plain(text[start:end]).strip(" :.\"'")[:120]
        is_partial = lead is not None and bool(_PARTLY.search(lead + text[start:end]))
        yield StatedRelation(
            _IN_PART.get(verb, verb) if is_partial else verb, DecisionMention(written, start, end)
        )
        return
    between = text[start : mentions[0].start]
    for mention, following in zip(mentions, [*(m.start for m in mentions[1:]), end], strict=True):
        after = re.split(r"[.;]\s", _without_links(layout, mention.end, max(mention.end, following), " "))[0]
        is_partial = lead is not None and bool(
            _PARTLY.search(f"{lead} {between} {after}")
            or _NARROWED.match(after)
            or not _FILLER.fullmatch(between)
        )
        yield StatedRelation(_IN_PART.get(verb, verb) if is_partial else verb, mention)


def _first_run(layout: Layout, mentions: list[DecisionMention]) -> list[DecisionMention]:
    """The first mention, and those that are listed with it. Those in brackets after it are asides."""
    run = mentions[:1]
    for mention in mentions[1:]:
        gap = _without_links(layout, run[-1].end, max(run[-1].end, mention.start), " ")
        if gap.count("(") > gap.count(")"):
            continue
        if not _LIST_SEPARATOR.search(gap[-40:]) or re.search(r"\.\s+[A-Z]", gap) or VERB.search(gap):
            break
        run.append(mention)
    return run


def _without_links(layout: Layout, start: int, end: int, filler: str) -> str:
    text = layout.outline.text[start:end]
    for link in layout.outline.links_in(start, end):
        left, right = link.start - start, min(link.end, end) - start
        text = text[:left] + filler * (right - left) + text[right:]
    return text
