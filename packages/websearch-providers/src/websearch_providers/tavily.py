"""Tavily: search and page reading, with a key or on its keyless tier."""

from dataclasses import replace
from typing import Any

from websearch_core import Document, Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.http import Reply
from websearch_core.provider import FILTERS, Context
from websearch_core.text.dates import iso_date
from websearch_providers.common.queries import given
from websearch_providers.common.replies import Json, at, document, failure, page_failure, parsed, results, text_at

_MOST_RESULTS = 20
_FREE_PLAN_PER_SECOND = 100 / 60
# It takes a country by its English name only, from a closed list.
_NAMES = """
US united states, GB united kingdom, AU australia, CA canada, NZ new zealand, IE ireland, SG singapore, IN india,
CN china, TW taiwan, VN vietnam, JP japan, KR south korea, TH thailand, ID indonesia, MY malaysia, PH philippines,
FR france, DE germany, AT austria, CH switzerland, BE belgium, NL netherlands, ES spain, MX mexico, AR argentina,
BR brazil, PT portugal, IT italy, RU russia, UA ukraine, PL poland, TR turkey, SE sweden, DK denmark, NO norway,
FI finland, GR greece, HU hungary, RO romania, IL israel, SA saudi arabia
"""
_COUNTRIES = dict(entry.split(maxsplit=1) for entry in _NAMES.strip().split(","))


class Tavily(Provider):
    filters = FILTERS
    max_query_chars = 400

    def __init__(self, context: Context, key: str | None) -> None:
        super().__init__(context, key)
        self.per_second = None if key else _FREE_PLAN_PER_SECOND  # The keyless tier's rate is not published.

    def adapt(self, request: SearchRequest) -> SearchRequest | None:
        takes_country = request.topic == "general" and request.country in _COUNTRIES
        return super().adapt(request if takes_country else replace(request, country=None))

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        fields = {
            "query": request.query,
            "max_results": min(request.count, _MOST_RESULTS),
            "search_depth": "basic",
            "topic": request.topic,
            "time_range": request.time_range,
            "include_domains": request.include_domains,
            "exclude_domains": request.exclude_domains,
            "include_published_date": True,
            "language": request.lang,
            "country": _COUNTRIES.get(request.country or ""),
        }
        return results(at(await self._call("search", given(fields)), "results"), _row)

    async def read(self, url: str, *, live: bool) -> Document:
        body = await self._call("extract", {"urls": [url], "format": "markdown"})
        if at(body, "failed_results", 0):
            raise page_failure()
        return document(url, at(body, "results", 0), text="raw_content", stored=live)  # It has no cache switch.

    async def _call(self, job: str, fields: Json) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}
        reply = await self.http.post(f"https://api.tavily.com/{job}", headers=headers, json=fields)
        if reply.status != 200:
            raise self._failure(reply)
        return reply.json()

    def _failure(self, reply: Reply) -> ProviderError:
        capped = "cap_reached" in text_at(parsed(reply.body), "error", "code")  # This may come with any status.
        fault = Fault.RATE_LIMIT if capped else Fault.NO_CREDIT if reply.status in {432, 433} else None
        return failure(reply, self.key, fault, wait=("error", "retry_after_seconds"))


def _row(item: Json) -> SearchResult:
    date = iso_date(item.get("published_date"))
    return SearchResult(text_at(item, "title"), text_at(item, "url"), text_at(item, "content"), date, item.get("score"))
