"""Choosing which part of a page to show: a window on it, or the passages that answer a query."""

from websearch_core.reading.passages.excerpt import focus
from websearch_core.reading.passages.paging import view
from websearch_core.reading.passages.snippet import best_snippet

__all__ = ["best_snippet", "focus", "view"]
