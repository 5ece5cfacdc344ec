"""Dates as result pages display them."""

import re
from datetime import UTC, datetime, timedelta

from websearch_core.text.clean import one_line
from websearch_core.text.dates import iso_date

# Weeks and longer are left out: "2 months ago" names no day.
_UNITS = {
    "seconds": "seconds?|secs?|giây|秒钟?|秒鐘|초",
    "minutes": "minutes?|mins?|phút|分钟?|分鐘|분",
    "hours": "hours?|hrs?|giờ|tiếng|个?小时|個?小時|時間|시간",
    "days": "days?|ngày|天|日|일",
}
_UNIT = "|".join(f"(?P<{unit}>{words})" for unit, words in _UNITS.items())
_AGO = re.compile(rf"(?P<amount>\d{{1,3}}|an?) ?(?:{_UNIT}) ?(?:ago|trước|前|전)")
_YESTERDAY = {"yesterday", "hôm qua", "昨天", "昨日", "어제"}


def displayed_date(value: object, now: datetime | None = None) -> str | None:
    """The day that "Mar 9, 2026" or "2 days ago" names, as YYYY-MM-DD, or None when that is not certain."""
    text = one_line(str(value), 100).lower().strip("· ")
    if found := _AGO.fullmatch("1 day ago" if text in _YESTERDAY else text):
        amount = int(found["amount"]) if found["amount"].isdecimal() else 1
        age = timedelta(**{unit: amount for unit in _UNITS if found[unit]})
        return ((now or datetime.now(UTC)) - age).date().isoformat()
    return iso_date(value)
