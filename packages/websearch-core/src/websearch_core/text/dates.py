"""Dates as services and pages write them, turned into ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,2})")
_VIETNAMESE = re.compile(r"(\d{1,2}) (?:thg|tháng) (\d{1,2}),? (?:năm )?(\d{4})", re.IGNORECASE)
_EARLIEST_TIMESTAMP = 10**8  # Anything smaller is a placeholder, a year or a count.
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)


def iso_date(value: object) -> str | None:
    """The day that `value` names, as YYYY-MM-DD, or None when it names none or is ambiguous (01/02/2026).

    Takes Unix seconds, year-first forms (ISO 8601, Chinese, Japanese, Korean), Vietnamese, and English month names.
    """
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, int | float) and value > _EARLIEST_TIMESTAMP:
            return datetime.fromtimestamp(value, UTC).date().isoformat()
        if isinstance(value, str) and (day := _written_day(value[:100])):
            return day.isoformat()
    return None


def _written_day(text: str) -> date | None:
    if found := _YEAR_FIRST.search(text):
        return date(*map(int, found.groups()))
    if found := _VIETNAMESE.search(text):
        return date(*map(int, reversed(found.groups())))
    if not _MONTH_NAME.search(text):
        return None
    from dateutil import parser

    # dateutil fills what the text leaves out from a default, so two defaults show whether the date is whole.
    first, second = (parser.parse(text, default=datetime(n, n, n, tzinfo=UTC), ignoretz=True).date() for n in (1, 3))
    return first if first == second else None


def duration(seconds: float) -> str:
    """A span of time, rounded for a message."""
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"
