"""The user's own SearXNG instance. The route's `key` is its URL."""

from functools import partial

from websearch_core import Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.provider import FILTERS
from websearch_core.search.domains import with_site_operators
from websearch_core.text.dates import iso_date
from websearch_providers.common.paging import paged
from websearch_providers.common.queries import chinese_variant, given, without_commands
from websearch_providers.common.replies import Json, at, results, text_at

# BAD_KEY marks what only the user can mend, so that it is reported even when another provider answers.
_ADVICE = {
    401: (Fault.BAD_KEY, "it wants a valid user name and password in its URL"),
    403: (Fault.BAD_KEY, "JSON is not enabled; add json to search.formats in its settings.yml"),
    404: (Fault.BAD_KEY, "there is no SearXNG at this address"),
    429: (Fault.BLOCKED, "its limiter refused; add this machine to pass_ip in its limiter.toml"),
    302: (Fault.BLOCKED, "it redirects, as its limiter or a login page does"),
    **dict.fromkeys((301, 307, 308), (Fault.BAD_KEY, "it has moved to another address")),
}


class Searxng(Provider):
    filters = FILTERS

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        return await paged(partial(self._page, request), request.count)

    async def _page(self, request: SearchRequest, number: int) -> list[SearchResult]:
        fields = {
            "q": without_commands(with_site_operators(request)),
            "format": "json",
            "pageno": number,
            "language": chinese_variant(request, "zh-CN", "zh-TW") or request.lang,
            "time_range": request.time_range,
            "categories": request.topic,
        }
        reply = await self.http.get(f"{self.key}/search", params=given(fields))
        if reply.status != 200:
            fault, advice = _ADVICE.get(reply.status, (None, ""))
            raise reply.error(fault, advice and f"{advice} (HTTP {reply.status})")
        body = reply.json()
        rows = results(at(body, "results"), _row)
        if not rows and at(body, "unresponsive_engines"):
            raise ProviderError(Fault.OUTAGE, "found nothing, and some of its engines did not answer")
        return rows


def _row(item: Json) -> SearchResult:
    date = iso_date(item.get("publishedDate"))
    return SearchResult(text_at(item, "title"), text_at(item, "url"), text_at(item, "content"), date, item.get("score"))
