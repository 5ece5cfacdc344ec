"""A page as DeepSeek's searches describe it."""

from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import Any

from websearch_core.models import SearchResult
from websearch_deepseek.api import text

_BEIJING = timezone(timedelta(hours=8))


def search_result(row: dict[str, Any]) -> SearchResult:
    """A row of the search API, or a source of a model's search."""
    snippet = text(row, "summary") or text(row, "snippet")
    day = _day(text(row, "date") or text(row, "published_at"))
    return SearchResult(text(row, "title"), text(row, "url"), snippet, day, row.get("rerank_score"))


def _day(written: str) -> str | None:
    """A date comes as midnight in Beijing, written in UTC, which is still the day before."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(written)
        return (moment.astimezone(_BEIJING) if moment.tzinfo else moment).date().isoformat()
    return None
