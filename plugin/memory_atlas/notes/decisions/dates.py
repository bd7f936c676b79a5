"""Dates as people write them, kept as precise as they are written."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from memory_atlas.notes.decisions.patterns import lazy

_MONTH_NAMES = (
    "january jan janvier janv januar enero janeiro",
    "february feb février fevrier févr februar febrero fevereiro",
    "march mar mars märz marzo março",
    "april apr avril avr abril",
    "may mai mayo maio",
    "june jun juin juni junio junho",
    "july jul juillet juil juli julio julho",
    "august aug août aout agosto",
    "september sep sept septembre septiembre setembro",
    "october oct octobre oktober octubre outubro",
    "november nov novembre noviembre novembro",
    "december dec décembre decembre déc dezember diciembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_YEAR = r"(?:19[7-9]\d|20\d\d)"
_GAP = r"(?:[-,./ ]{1,3}(?:de |of )?)"
_DAY = r"\d\d?(?:st|nd|rd|th|er)?"
DATE = (
    rf"(?<![^\W_])(?:{_YEAR}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|{_YEAR}[01]\d[0-3]\d"
    rf"|(?:{_DAY}{_GAP})?(?:{_MONTH}){_GAP}(?:{_DAY}{_GAP})?{_YEAR}|{_YEAR}{_GAP}(?:{_MONTH}){_GAP}{_DAY}"
    rf"|{_YEAR}[-年][01]?\d(?![-/.]?\d))(?!\d)"
)
"""A pattern for any date, with no groups. It needs `re.IGNORECASE`."""
_DATE = lazy(DATE, re.IGNORECASE)
_PART = lazy(rf"{_YEAR}|\d\d?|(?<![^\W\d])(?:{_MONTH})")


class WrittenDate(NamedTuple):
    """A date in ISO form. The two readings differ for one such as `05/03/2024`, and an impossible one is None."""

    day_first: str | None
    month_first: str | None

    @property
    def certain(self) -> str | None:
        """The date, if it has only one possible reading."""
        readings = {reading for reading in self if reading}
        return readings.pop() if len(readings) == 1 else None


def find_date(text: str) -> WrittenDate | None:
    """The first date in some text, unless it is impossible."""
    match = _DATE.search(unicodedata.normalize("NFC", text))
    if not match:
        return None
    parts = _PART.findall(match[0].lower())
    if len(parts) < 2:  # `re.IGNORECASE` takes `İ` for `i` in a month's name, and `lower` does not.
        return None
    year = next(part for part in parts if len(part) == 4 and part.isdigit())
    numbers = [int(part) for part in parts if len(part) <= 2]
    named = [_MONTHS[part] for part in parts if part in _MONTHS]
    if named or parts[0] == year:
        only = _iso(int(year), *(named + numbers)[:2])
        found = WrittenDate(only, only)
    else:
        found = WrittenDate(_iso(int(year), *reversed(numbers)), _iso(int(year), *numbers))
    return found if any(found) else None


def resolve_dates(dates: Iterable[WrittenDate | None]) -> list[str | None]:
    """The ISO dates of one log. Its unambiguous dates decide whether day or month comes first in the rest."""
    dates = list(dates)
    allows_day_first = all(written.day_first for written in dates if written)
    allows_month_first = all(written.month_first for written in dates if written)
    if allows_day_first == allows_month_first:
        return [written and written.certain for written in dates]
    return [written and (written.day_first if allows_day_first else written.month_first) for written in dates]


def _iso(year: int, month: int, day: int | None = None) -> str | None:
    try:
        return date(year, month, 1 if day is None else day).isoformat()[: 7 if day is None else 10]
    except ValueError:
        return None
