"""The user's own SearXNG instance. The route's `key` is its URL."""

import re
from functools import partial

from websearch_core import Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.http import Reply
from websearch_core.provider import FILTERS
from websearch_core.search.domains import with_site_operators
from websearch_core.text.dates import iso_date
from websearch_providers.common.paging import paged
from websearch_providers.common.queries import chinese_variant, given
from websearch_providers.common.replies import Json, at, results, text_at

# A word that starts like this picks an engine, a language or a timeout, or redirects to another site.
_COMMAND = re.compile(r"(?<!\S)[!:<]\S*")


class Searxng(Provider):
    filters = FILTERS

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        return await paged(partial(self._page, request), request.count)

    async def _page(self, request: SearchRequest, number: int) -> list[SearchResult]:
        fields = {
            "q": _COMMAND.sub(r'"\g<0>"', with_site_operators(request)),
            "format": "json",
            "pageno": number,
            "language": chinese_variant(request, "zh-CN", "zh-TW") or request.lang,
            "time_range": request.time_range,
            "categories": request.topic,
        }
        reply = await self.http.get(f"{self.key}/search", params=given(fields))
        if reply.status != 200:
            raise _failure(reply)
        body = reply.json()
        rows = results(at(body, "results"), _row)
        if not rows and at(body, "unresponsive_engines"):
            raise ProviderError(Fault.OUTAGE, "found nothing, and some of its engines did not answer")
        return rows


def _failure(reply: Reply) -> ProviderError:
    if reply.status == 401:
        return reply.error(Fault.BAD_KEY, "wants a valid user name and password in its URL (HTTP 401)")
    if reply.status == 403:
        # An outage rests for the shortest time, so the instance is soon asked again once this is mended.
        return reply.error(Fault.OUTAGE, "JSON is not enabled (HTTP 403); add json to search.formats in settings.yml")
    if reply.status == 429:
        return reply.error(Fault.BLOCKED, "its limiter refused (HTTP 429); add this address to pass_ip in limiter.toml")
    if reply.status == 404 or 300 <= reply.status < 400:
        return reply.error(reason=f"no search at this address (HTTP {reply.status}); check SEARXNG_URL and the limiter")
    return reply.error()


def _row(item: Json) -> SearchResult:
    date = iso_date(item.get("publishedDate"))
    return SearchResult(text_at(item, "title"), text_at(item, "url"), text_at(item, "content"), date, item.get("score"))
