"""Serper: Google's results, for a key."""

from functools import partial

from websearch_core import Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.http import Reply
from websearch_core.provider import FILTERS
from websearch_core.search.domains import with_site_operators
from websearch_providers.common.dates import displayed_date
from websearch_providers.common.paging import paged
from websearch_providers.common.queries import chinese_variant, given
from websearch_providers.common.replies import Json, at, parsed, results, text_at

_FREE_PLAN_PER_SECOND = 5


class Serper(Provider):
    filters = FILTERS
    index = "google"

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        return await paged(partial(self._page, request), request.count)

    async def _page(self, request: SearchRequest, number: int) -> list[SearchResult]:
        path, section = ("news", "news") if request.topic == "news" else ("search", "organic")
        fields = {  # No `num`: above 10 it costs double, and free accounts are refused it beside operators.
            "q": with_site_operators(request),
            "page": number,
            "gl": request.country and request.country.lower(),
            "hl": chinese_variant(request, "zh-cn", "zh-tw") or request.lang,
            "tbs": request.time_range and f"qdr:{request.time_range[0]}",
        }
        reply = await self.http.post(
            f"https://google.serper.dev/{path}", headers={"X-API-KEY": self.key}, json=given(fields)
        )
        if reply.status != 200:
            raise self._failure(reply)
        body = reply.json()
        if at(body, "searchParameters") and section not in body:
            return []
        return results(at(body, section), _row)

    def _failure(self, reply: Reply) -> ProviderError:
        message = text_at(parsed(reply.body), "message").lower()
        if reply.status == 429:
            self.per_second = _FREE_PLAN_PER_SECOND  # Paid plans allow ten times as many, so none is assumed before.
        if reply.status == 403 and message:
            return reply.error(Fault.BAD_KEY)
        if "not enough credits" in message:
            return reply.error(Fault.NO_CREDIT)
        if "pattern not allowed" in message:
            return reply.error(Fault.BAD_REQUEST, "a free account may not use this query's operators")
        return reply.error()


def _row(item: Json) -> SearchResult:
    return SearchResult(
        text_at(item, "title"), text_at(item, "link"), text_at(item, "snippet"), displayed_date(item.get("date"))
    )
