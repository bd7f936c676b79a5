"""From the words under a status label to a normal form. Nothing is guessed."""

import re
import unicodedata
from dataclasses import replace

from memory_atlas.notes.decisions.dates import DATE, find_date
from memory_atlas.notes.decisions.outline import blanked, lines_of, plain
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.notes.decisions.records import Statement, Status
from memory_atlas.text.english import SENTENCE_END

MAX_VALUE = 4000
_MAX_WORDING = 200
_WORDS = {
    Status.OTHER: "reverted|withdrawn|on[ -]hold|experimental|in[ _-]progress|tbd|deferred|postponed|abandoned"
    "|(?:partly|partially) \\w+"
    "|(?:super[sc]eded|accepted|deprecated|replaced)[ ,(]{1,3}(?:in[ -]part|partly|partial(?:ly)?)",
    Status.PROPOSED: "proposed|proposal|draft|pending|(?:in|under)[ _-]review|review|proposée?|brouillon"
    "|vorgeschlagen|entwurf|propost[oa]|propuest[oa]|borrador|提案中|提案|提议|草案|предложено",
    Status.ACCEPTED: "accepted|approved|implemented|adopted|active|decided|acceptée?|approuvée?|akzeptiert|angenommen"
    "|aceptad[oa]|aceit[oa]|aprobad[oa]|aprovad[oa]|承認済み?|承認|採用|已接受|已采纳|принято?",
    Status.REJECTED: "rejected|declined|rejetée?|refusée?|abgelehnt|rejeitad[oa]|rechazad[oa]|否認|却下|已拒绝",
    Status.DEPRECATED: "deprecated|obsolete|dépréciée?|obsolète|überholt|veraltet|obsolet[oa]|非推奨|廃止"
    "|已弃用|已废弃",
    Status.SUPERSEDED: "super[sc]ee?ded|replaced|remplacée?|ersetzt|substitu[íi]d[oa]|reemplazad[oa]|已取代",
}
STATUS_WORD = f"(?:{'|'.join(_WORDS.values())})(?![^\\W_])"
_LEAD = rf"(?:[\W_]|(?<=:)[a-z_]{{2,30}}:){{0,20}}+(?:{DATE}[\W_]{{0,12}}+)?"
_LEADING = lazy(
    _LEAD
    + r"(?:this (?:adr|decision|record) (?:is|was|has been) )?(?:"
    + "|".join(f"(?P<{status}>{words})" for status, words in _WORDS.items())
    + r")(?![^\W_])",
    re.IGNORECASE,
)
_AFTER_STEP = lazy(rf"[\W_]{{0,12}}(?:(?:on |in |le |am )?{DATE}|$)(?<!:)|[*_]{{0,3}} by ", re.IGNORECASE)
_CHECKBOX = lazy(r"[\s>*+-]{0,12}(?:\[([ xX✓✔]?)\]|([☐☑☒]))(?![(\[])")
_LIST_MARK = lazy(r"\s{0,12}(?:(?:[*+>-]|\d\d?\.)\s{1,4}){0,3}")
_QUOTE = lazy(r"\s{0,3}>")
_MENU_ITEM = lazy(r"(?:(?!\sor\s)[^|/,])+")
_EMPHASIS = lazy(r"[\s{\[(]{0,9}(?:\*|_|`)")
_STEP = lazy(rf"(?:→|⇒|➜|[-=]{{1,2}}>|(?<=[\d)])[,;.](?= ))(?={_LEAD}{STATUS_WORD})", re.IGNORECASE)
_PLACEHOLDER = lazy(
    r"[\W_]*(?:(?:n/?a|none|null|status)[\W_]*)?|<[^<>]*>|[\W_]*what is the status.*|\[.*\]\(#.*\)",
    re.IGNORECASE,
)
_STRUCK = lazy(r"(?<![\w~])~[^\s~][^~\n]{0,80}~")
_BADGE = lazy(
    r"!\[[^\[\]\n]{0,99}\]\([^()\s]{0,200}?status-([a-z_%0-9]{3,30})[^()\n]{0,200}\)", re.IGNORECASE
)
_SENTENCE_END = lazy(rf"(?<=[\w)])(?<!by \d)(?<!by \d\d){SENTENCE_END}(?=[A-Z])")
_FIELD = lazy(r"[\W_]{0,9}(?:date|deciders?|authors?|supersedes|amends)\b", re.IGNORECASE)
_LIFE_CYCLE = (
    Status.PROPOSED,
    Status.ACCEPTED,
    Status.OTHER,
    Status.REJECTED,
    Status.DEPRECATED,
    Status.SUPERSEDED,
)


def leading_status(text: str) -> Status | None:
    """The status that the first word gives, after any date or symbol. None for a word that is not known."""
    match = _leading(text)
    return Status(match.lastgroup) if match and match.lastgroup else None


def is_only_status(text: str) -> bool:
    """Whether some text is a status word with at most a date or a successor after it."""
    match = _leading(text)
    return bool(match and _AFTER_STEP.match(match.string, match.end()))


def without_unchosen(value: str) -> str:
    """A value with the options that were not chosen blanked: unticked boxes, and a menu's plain items."""
    value = blanked(value, (match.span() for match in _STRUCK.finditer(value)))
    hidden: list[tuple[int, int]] = []
    bare = []
    for start, line in lines_of(value):
        if box := _CHECKBOX.match(line):
            is_ticked = (box[1] or box[2] or "").strip(" ☐")
            hidden.append((start, start + (box.end() if is_ticked else len(line))))
        elif items := _menu(line):
            hidden += _all_but_chosen(
                [(start + item.start(), item[0]) for item in items], start, start + len(line)
            )
        elif is_only_status(line) and not find_date(line):
            mark = _mark_length(line)
            bare.append((start + mark, line[mark:]))
    offered = {leading_status(line) for _, line in bare}
    if len(offered) > 3 or {Status.ACCEPTED, Status.REJECTED, Status.PROPOSED} <= offered:
        hidden += _all_but_chosen(bare, bare[0][0], bare[-1][0] + len(bare[-1][1]))
    return blanked(value, hidden)


def read_status(value: str, start: int = 0) -> Statement | None:
    """What a field or section, which lies at `start`, states. None where it is empty or left as a menu."""
    if badge := read_badge(value, start):
        return badge
    lines = [
        (at, line)
        for at, line in lines_of(without_unchosen(value[:MAX_VALUE]), start)
        if not _PLACEHOLDER.fullmatch(line.strip()) and not _FIELD.match(line)
        if not _QUOTE.match(line) or leading_status(line)
    ]
    if not lines:
        return None
    if lines[0][1].lstrip().startswith("|"):
        steps = [step for at, line in lines if (step := _row(at, line))]
        return _latest(steps) if steps else None
    first = _steps(*lines[0])
    later = [step for at, line in lines[1:] if is_only_status(line) for step in _steps(at, line)]
    if not first and not (later and (later[0].date or lines[0][1].rstrip("* ").endswith(":"))):
        return _statement(Status.OTHER, *lines[0])
    if first and first[-1].status is Status.OTHER and not first[-1].date:
        return first[-1]
    return _latest(first[-1:] + later)


def read_badge(text: str, start: int) -> Statement | None:
    """The status that a badge image shows."""
    match = _BADGE.search(text)
    if not match:
        return None
    word = re.sub("_|%20", " ", match[1])
    status = leading_status(word) or Status.OTHER
    return Statement(status=status, text=word, start=start + match.start(), end=start + match.end())


def _leading(text: str) -> re.Match[str] | None:
    return _LEADING.match(unicodedata.normalize("NFC", text[_mark_length(text) :][:300].strip()))


def _mark_length(line: str) -> int:
    match = _LIST_MARK.match(line)
    return match.end() if match else 0


def _menu(line: str) -> list[re.Match[str]]:
    """The items of a line such as `Proposed | Accepted`, or none where it is not a choice."""
    items = list(_MENU_ITEM.finditer(line, _mark_length(line)))
    words = [item[0].removeprefix("or ").rpartition(":")[2].rpartition("such as")[2] for item in items]
    offered = {leading_status(word) for word in words if is_only_status(word)}
    least = 2 if re.search(r"[|/]|\sor\s", plain(line)) else 3
    return items if len(offered) >= least and not find_date(line) else []


def _all_but_chosen(items: list[tuple[int, str]], start: int, end: int) -> list[tuple[int, int]]:
    chosen = [(at, at + len(item)) for at, item in items if _EMPHASIS.match(item) and leading_status(item)]
    # Emphasis that opens on the first item and closes on the last chooses nothing.
    closed = [item for _, item in items if _EMPHASIS.match(item) and len(re.findall("[*_`]+", item)) > 1]
    return [(start, chosen[0][0]), (chosen[0][1], end)] if len(chosen) == 1 and closed else [(start, end)]


def _steps(start: int, line: str) -> list[Statement]:
    """The statuses on a line, of which `Proposed → Accepted` has two."""
    cuts = [cut for cut in _STEP.finditer(line) if cut[0] not in ",;." or find_date(line[cut.end() :][:40])]
    edges = zip([0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(line)], strict=True)
    steps = [
        _statement(status, start + left, line[left:right])
        for left, right in edges
        if (status := leading_status(line[left:right]))
    ]
    return [_latest(steps)] if len(steps) > 1 and all(step.date for step in steps) else steps


def _row(start: int, line: str) -> Statement | None:
    date = find_date(line)
    for cell in re.finditer(r"[^|]+", line):
        if status := leading_status(cell[0]):
            return replace(_statement(status, start + cell.start(), cell[0]), date=date and date.certain)
    return None


def _latest(steps: list[Statement]) -> Statement:
    """The newest status of a history. Without dates, the one that comes latest in a decision's life cycle."""
    is_dated = all(step.date for step in steps)
    return max(steps, key=lambda step: (step.date if is_dated else "", _LIFE_CYCLE.index(step.status)))


def _statement(status: Status, start: int, line: str) -> Statement:
    end = start + len(line.rstrip())
    words = line[_mark_length(line) :].strip()
    date = find_date(words)
    text = _SENTENCE_END.split(plain(words))[0].strip("{}\"'\\. ")[:_MAX_WORDING]
    return Statement(status=status, text=text, start=end - len(words), end=end, date=date and date.certain)
