"""Keenable: search and page reading, with a key or on its public tier."""

import re
from dataclasses import replace

from websearch_core import Document, Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.http import Reply
from websearch_core.provider import FILTERS
from websearch_core.settings import APP
from websearch_core.text.dates import iso_date
from websearch_providers.common.queries import WHOLE_PAGE_CHARS, given
from websearch_providers.common.replies import Json, at, document, failure, page_failure, parsed, results, text_at

_PAGE_CODES = {
    *("target_blocked", "target_paywalled", "target_unreachable", "target_timeout"),
    *("private_url_not_allowed", "page_not_found", "content_not_extracted"),
}
_HOST_NAME = re.compile(r"([\w-]+\.)+[a-z][\w-]*")  # It refuses an address in place of a name.


class Keenable(Provider):
    filters = FILTERS - {"lang", "topic"}
    per_second = 10

    def adapt(self, request: SearchRequest) -> SearchRequest | None:
        included, excluded = (
            tuple(filter(_HOST_NAME.fullmatch, hosts)) for hosts in (request.include_domains, request.exclude_domains)
        )
        site = included if len(request.include_domains) == 1 else ()  # It searches one site or all.
        return super().adapt(replace(request, include_domains=site, exclude_domains=excluded))

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        fields = {
            "query": request.query,
            "max_results": request.count,
            "site": at(request.include_domains, 0),
            "exclude_domains": request.exclude_domains,
            "published_after": request.since and request.since.isoformat(),
        }
        reply = await self.http.post(self._url("search"), headers=self._headers, json=given(fields))
        if reply.status != 200:
            raise self._failure(reply)
        return results(at(reply.json(), "results"), _row)

    async def read(self, url: str, *, live: bool) -> Document:
        fields = {"url": url, "max_chars": WHOLE_PAGE_CHARS, "live": live or None}
        reply = await self.http.get(self._url("fetch"), headers=self._headers, params=given(fields))
        if reply.status != 200:
            raise _page_failure(reply) or self._failure(reply)
        page = reply.json()
        return document(url, page, text="content", date="published_at", cut=bool(at(page, "truncated")))

    def _url(self, job: str) -> str:
        return f"https://api.keenable.ai/v1/{job}" + ("" if self.key else "/public")

    @property
    def _headers(self) -> dict[str, object]:
        return given({"X-Keenable-Title": APP, "X-API-Key": self.key})

    def _failure(self, reply: Reply) -> ProviderError:
        revoked = text_at(parsed(reply.body), "code") == "credentials_forbidden"
        return failure(reply, self.key, Fault.BAD_KEY if revoked else None, wait=("retry_after_seconds",))


def _page_failure(reply: Reply) -> ProviderError | None:
    body = parsed(reply.body)
    code = text_at(body, "code")
    # Older replies have no code. A gateway's own 404 or 502 is not JSON.
    uncoded = not code and at(body, "error") and reply.status in {404, 422, 502, 504}
    if code in _PAGE_CODES or at(body, "type") == "target_error" or uncoded:
        return page_failure(404 if reply.status == 404 else None)
    return None


def _row(item: Json) -> SearchResult:
    snippet = text_at(item, "snippet") or text_at(item, "description")
    return SearchResult(text_at(item, "title"), text_at(item, "url"), snippet, iso_date(item.get("published_at")))
