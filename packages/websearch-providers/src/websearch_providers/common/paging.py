"""Long lists from services that give one short page at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from websearch_core import ProviderError, SearchResult

_ONE_PAGE = 10
_SPARE_ROWS = 5  # A request's count includes these. They are not worth another page.
_LAST_PAGE_ROWS = 4  # A page with no more than this is the last.
_MOST_PAGES = 3
LATER_PAGES_S = 4.0


async def paged(page: Callable[[int], Awaitable[list[SearchResult]]], count: int) -> list[SearchResult]:
    """The rows of `page(1)`, and of the next pages if `count` needs them. A later page that fails loses nothing."""
    rows = fresh = await page(1)
    with suppress(ProviderError, TimeoutError):
        async with asyncio.timeout(LATER_PAGES_S):
            for number in range(2, _MOST_PAGES + 1):
                if count <= _ONE_PAGE or len(rows) >= count - _SPARE_ROWS or len(fresh) <= _LAST_PAGE_ROWS:
                    break
                seen = {row.url for row in rows}
                fresh = [row for row in await page(number) if row.url not in seen]
                rows = rows + fresh
    return rows
