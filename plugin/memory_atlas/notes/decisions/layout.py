"""The parts of one record: its title, the fields at its head, and what each section is for."""

import re
import unicodedata
from bisect import bisect_right
from enum import Enum, auto

from memory_atlas.notes.decisions.outline import Outline
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.text.markdown import Heading

STATUS_LABEL = (
    "(?:(?:adr|decision|current|document)[ _-])?status(?: history)?|state|statut|[ée]tat|estado|stato|статус"
    "|ステータス|状態|状态|狀態|상태"
)
DATE_LABEL = (
    "(?:(?:decision|creation)[ _-])?date(?:[ _-](?:created|decided|accepted|proposed))?|created(?:[ _-](?:at|on))?"
    "|decided(?: on)?|datum|fecha|data|дата|日付|日期|날짜"
)
TITLE_LABEL = "title|titre|titel|t[íi]tulo|タイトル|标题"

_NUMBERING = lazy(r"[\W_]*(?:\d{1,2}[.)]\s*)?")
_CONTEXT = r"conte[xs]te?o?|kontext|problem|background|motivation|why|背景|コンテキスト|上下文|контекст"
_DECISION = r"(?:the )?d[ée]cisi[oó]n(?! (?:drivers?|makers?|log|tree))|decis[ãa]o|entscheidung|決定|决策|决定|решение"
CONTEXT = lazy(rf"(?:{_CONTEXT})", re.IGNORECASE)
DECISION = lazy(rf"(?:{_DECISION})", re.IGNORECASE)
_FRONT = lazy(
    rf"(?:{STATUS_LABEL}|{DATE_LABEL}|{TITLE_LABEL}|meta ?data|meta|(?:document )?info(?:rmation)?|details|header"
    r"|deciders?|authors?|contributors|(?:table of )?contents|change ?log|(?:revision )?history|notice|warning"
    r"|updated?|note|super[sc]ede[sd](?: by)?|amend(?:s|ed by))(?: ?[:：(&/].*| and .*| \d.*)?",
    re.IGNORECASE,
)
_LINKS = lazy(r"links?|liens|relat|references?|more information|see also|notes|supersession", re.IGNORECASE)
_OPTIONS = lazy(r"\b(?:options?|alternatives?|pros|phases?|examples?|templates?|appendix)\b", re.IGNORECASE)
_SECTION = lazy(
    rf"(?:{_CONTEXT}|{_DECISION})(?: and problem statement| statement| outcome)?|summary|consequences|what"
    r"|introduction|overview|proposal|abstract|tl;?dr",
    re.IGNORECASE,
)


class Zone(Enum):
    """The part of a record that text stands in, which tells whether it is about this record or another."""

    FRONT = auto()
    """The head of the record, or a section of metadata."""
    LINKS = auto()
    BODY = auto()
    DETAIL = auto()
    """An option, an example or another subsection, which may have a status of its own."""


class Layout:
    """One record, which is a whole file or a range of one."""

    def __init__(self, outline: Outline, start: int = 0, end: int | None = None) -> None:
        self.outline = outline
        self.start = start
        self.end = len(outline.text) if end is None else end
        headings = outline.headings_in(start, self.end)
        has_title = bool(headings) and not _is_section(section_name(headings[0]))
        self.title = headings[0] if has_title else None
        self.sections = headings[1:] if has_title else headings
        self._zones = self._read_zones()

    @property
    def head_end(self) -> int:
        """Where the first section of prose starts."""
        pairs = zip(self.sections, self._zones, strict=True)
        return next((heading.start for heading, zone in pairs if zone is not Zone.FRONT), self.end)

    def zone_at(self, offset: int) -> Zone:
        index = self._sections_before(offset)
        return self._zones[index - 1] if index else Zone.FRONT

    def heading_on(self, offset: int) -> Heading | None:
        """The section heading that holds an offset."""
        index = self._sections_before(offset)
        return self.sections[index - 1] if index and offset < self.sections[index - 1].end else None

    def section_end(self, offset: int) -> int:
        """Where the next heading of any level starts."""
        index = self._sections_before(offset)
        return self.sections[index].start if index < len(self.sections) else self.end

    def has_section(self, name: re.Pattern[str]) -> bool:
        return any(name.match(section_name(heading)) for heading in self.sections)

    def _sections_before(self, offset: int) -> int:
        return bisect_right(self.sections, offset, key=lambda heading: heading.start)

    def _read_zones(self) -> list[Zone]:
        zones = []
        above: list[tuple[int, bool]] = []
        for heading in self.sections:
            name = section_name(heading)
            above = [(level, is_option) for level, is_option in above if level < heading.level]
            is_nested = any(level > 1 for level, _ in above)
            if any(is_option for _, is_option in above):
                zones.append(Zone.DETAIL)
            elif _FRONT.fullmatch(name):
                is_aside = is_nested and not re.fullmatch(STATUS_LABEL, name.partition(":")[0], re.IGNORECASE)
                zones.append(Zone.DETAIL if is_aside and zones[-1] is not Zone.FRONT else Zone.FRONT)
            elif _LINKS.match(name):
                zones.append(Zone.LINKS)
            else:
                zones.append(Zone.DETAIL if is_nested or _OPTIONS.search(name) else Zone.BODY)
            above.append((heading.level, bool(_OPTIONS.search(name))))
        return zones


def section_name(heading: Heading) -> str:
    """A heading's words, without a number, a symbol or a closing colon."""
    name = unicodedata.normalize("NFC", heading.text[:200])
    lead = _NUMBERING.match(name)
    return name[lead.end() if lead else 0 :].rstrip(" :：")


def _is_section(name: str) -> bool:
    """Whether a first heading, such as `Context`, opens a section and so is no title."""
    front = _FRONT.fullmatch(name)
    is_field = front and re.fullmatch(rf"[\w ]+|(?:{STATUS_LABEL}|{DATE_LABEL}) ?:.*", name, re.IGNORECASE)
    return bool(_SECTION.fullmatch(name) or (is_field and " and " not in name))
