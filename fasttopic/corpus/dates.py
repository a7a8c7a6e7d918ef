"""Dates as people and spreadsheets write them, with no guess between day and month."""

import datetime
import re
import reprlib
from collections.abc import Iterable, Sequence
from contextlib import suppress

from fasttopic.errors import InputError

#: `strptime` formats that are tried after ISO 8601.
FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%a, %d %b %Y", "%A, %B %d, %Y", "%Y-%m", "%Y"),
)
# Dates as numbers: a spreadsheet's days, Unix seconds, and the milliseconds that pandas writes.
_COUNTS = (
    (re.compile(r"([2-6]\d{4})(\.\d+)?"), datetime.date(1899, 12, 30), 1),
    (re.compile(r"([3-9]\d{8}|1\d{9})(\.\d+)?"), datetime.date(1970, 1, 1), 86_400),
    (re.compile(r"([3-9]\d{11}|[12]\d{12})(\.\d+)?"), datetime.date(1970, 1, 1), 86_400_000),
)
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")


def parse_date(value: object, formats: Sequence[str] = FORMATS) -> datetime.date | None:
    """Return the one day that `value` can mean, or None if it is blank."""
    if value is None or (isinstance(value, float | datetime.date) and value != value):  # NaN, NaT
        return None
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    text = str(value).strip()
    if not text:
        return None
    for pattern, first_day, per_day in _COUNTS:
        if match := pattern.fullmatch(text):
            return first_day + datetime.timedelta(int(match[1]) // per_day)
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text).date()
    days = {day for form in formats if (day := _read(text, form))}
    if len(days) > 1:
        raise InputError(f"date {text!r} must be written as {' or '.join(sorted(map(str, days)))}")
    if not days:
        raise InputError(f"date must be written like 1999-07-31, not {reprlib.repr(value)}")
    return days.pop()


def date_if_clear(value: object) -> datetime.date | None:
    """The date in a page's metadata, where site generators also leave templates and free text."""
    with suppress(InputError):
        return parse_date(value)
    return None


def formats_that_fit(column: Iterable[str]) -> Sequence[str]:
    """Narrow the formats by a whole column, in which one 25/03/2024 settles what 01/02/2024 is."""
    fitting = list(FORMATS)
    for text in column:
        fitting = [form for form in fitting if _read(text, form)]
        if not fitting:
            return FORMATS
    return fitting


def _read(text: str, form: str) -> datetime.date | None:
    try:
        return datetime.datetime.strptime(
            text if "%M" in form else _TIME.sub("", text), form
        ).date()
    except (ValueError, re.error):  # the latter for a format that repeats a field
        return None
