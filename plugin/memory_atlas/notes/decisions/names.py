"""What a file name or a heading says: a number, a date, a title, or that this is no record at all."""

import re
from dataclasses import dataclass

from memory_atlas.notes.decisions.dates import WrittenDate, find_date
from memory_atlas.notes.decisions.patterns import lazy
from memory_atlas.repo.paths import extension_of, name_of
from memory_atlas.repo.roles import words

_DATED = lazy(r"(?:adr[-_ ]?)?((?:19|20)\d\d([-_.]?)[01]\d\2[0-3]\d)(?!\d)[-_. ]*", re.IGNORECASE)
_PREFIX = (
    r"(?:[A-Za-z]\w{0,19}[-_ ]){0,3}?(?i:adr)(?:[-_][A-Za-z]{1,20}){0,3}?|[A-Z]{1,6}|(?i:decision|dec|dr)"
)
_NUMBERED = lazy(rf"(?:({_PREFIX})[-_ #]{{0,3}})?(\d{{1,6}})([a-z]|\.\d\d?)?(?![^\W_])[-_. ]*")
_TITLE_LEAD = lazy(
    r"(?:[^:\n]{1,40}? [-–—] (?=\S{0,40}ADR|Architecture Decision Record))?\[?"
    r"(?:(?:[\w-]{1,30}-)?(?:ADR|(?i:(?:architectur(?:e|al) )?decision(?: record)?|adr))(?:-[A-Za-z]{1,20}){0,3}?"
    r"(?:[-_ #:]{0,3}\d[\d.-]{0,12}[a-z]?\b\]?|(?: \(ADR\))?(?= ?[:–—]| - |$))"
    r"|[A-Z]{1,6}-?\d{1,6}[a-z]?\]?(?= ?[:.–—·|]| - )"
    r"|#?\d{1,8}[a-z]?\]?(?=[.:)](?!\d)| ?[–—·|]| - )|0\d{1,5}\]?(?=[ -]))"
    r"[\s.:)–—·|-]*"
)
_PLACEHOLDER = lazy(
    r"[\[{<].*[\]}>]|(?:adr |short |decision |record )*(?:title|template)(?: of .*| here)?", re.IGNORECASE
)
_UNNUMBERED = lazy(r"(?:adr[-_]?)?(?:n{3,}|x{3,}|0+x+|yyyy)(?![a-z]{3})", re.IGNORECASE)
_TOKEN = lazy(r"[^\W\d_]+")
_TEMPLATE_WORDS = words(
    "template templates empty blank skeleton example sample modele modèle vorlage plantilla tpl"
)
_INDEX_WORDS = words("readme index toc contents summary log list overview home register")
_GUIDE_WORDS = words(
    "contributing changelog license glossary process guide guidelines howto about agents claude"
)
_FILLERS = words(
    "adr adrs madr architecture architectural decision decisions record records short long full minimal"
    " bare simple new default nygard md of table the en fr de es pt ja zh"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Name:
    """A name in its parts. `head` is all that stands before the slug."""

    head: str = ""
    prefix: str = ""
    digits: str = ""
    suffix: str = ""
    """What follows the number of a follow-up record, as in `0007a` or `0007.1`."""
    date: WrittenDate | None = None
    slug: str

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits else None

    @property
    def label(self) -> str:
        """The short name, such as `ADR-0007`."""
        return f"{self.prefix or 'ADR'}-{self.digits}{self.suffix}" if self.digits else ""

    @property
    def says_adr(self) -> bool:
        return "ADR" in self.prefix.split("-")

    @property
    def is_formal(self) -> bool:
        """Whether it is numbered as records are, and not as the chapters of a guide."""
        return self.says_adr or len(self.digits) >= 3 or self.date is not None


def stem_of(path: str) -> str:
    """A file's name without its extension."""
    return name_of(path)[: -len(extension_of(path)) or None]


def read_name(stem: str) -> Name:
    """Split a file's stem or a heading into its prefix, number or date, and slug."""
    if dated := _DATED.match(stem):
        return Name(head=dated[0], date=find_date(dated[1].replace("_", "-")), slug=stem[dated.end() :])
    if match := _NUMBERED.match(stem):
        prefix = re.sub("[_ ]", "-", match[1] or "").upper()
        slug = stem[match.end() :]
        return Name(head=match[0], prefix=prefix, digits=match[2], suffix=match[3] or "", slug=slug)
    return Name(slug=stem)


def bare_title(heading: str) -> str:
    """A title without the number before it. Empty where it is only a number, or a template's words."""
    lead = _TITLE_LEAD.match(heading)
    title = heading[lead.end() :] if lead else heading
    return "" if _PLACEHOLDER.fullmatch(title) else title.strip()


def title_from(name: Name) -> str:
    """A title made from a name, for a record that has no heading."""
    title = " ".join(re.split(r"[-_\s]+", name.slug)).strip()
    return title[:1].upper() + title[1:] or name.label or name.head


def is_template(stem: str) -> bool:
    """Whether a name is a template's. `014-page-templates` is a decision about templates."""
    name = read_name(stem)
    tokens = _tokens(name)
    if _UNNUMBERED.match(stem):
        return True
    if name.date or name.digits.strip("09") or name.number in (9, 90, 99):
        return False
    return bool(tokens & _TEMPLATE_WORDS) and (tokens <= _TEMPLATE_WORDS or stem.lower().endswith("template"))


def is_index(stem: str) -> bool:
    """Whether a file is named like a list of records."""
    name = read_name(stem)
    tokens = _tokens(name)
    return not name.number and not name.date and tokens <= _INDEX_WORDS and bool(tokens or not name.digits)


def is_guide(stem: str) -> bool:
    """Whether a file is named like a guide to writing records."""
    name = read_name(stem)
    return not name.head and _tokens(name) <= _GUIDE_WORDS


def _tokens(name: Name) -> set[str]:
    return set(_TOKEN.findall(name.slug.lower())) - _FILLERS
