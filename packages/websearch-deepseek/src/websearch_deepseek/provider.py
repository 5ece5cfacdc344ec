"""DeepSeek as a provider: cited answers from its models, and its plain search and fetch APIs."""

import re
from dataclasses import replace
from datetime import timedelta

from websearch_core.answers.models import Answer, Health, Question
from websearch_core.errors import Fault, ProviderError
from websearch_core.models import Document, SearchResult
from websearch_core.provider import Context, Provider, SearchRequest
from websearch_core.search.domains import with_site_operators
from websearch_deepseek.api import Api, parts, text
from websearch_deepseek.deep import DeepInquiry
from websearch_deepseek.health import check_health
from websearch_deepseek.inquiry import Inquiry
from websearch_deepseek.model import Model
from websearch_deepseek.results import search_result
from websearch_deepseek.spec import DEEP_QUERIES

_QUERY_CHARS = 128  # Operators included.
_LANGUAGES = {"en", "zh"}  # A code that the service does not know gives no results at all.
_PAGE_STATUSES = {400, 403, 404, 408, 413, 504}  # These concern the URL, and say nothing of the key or the service.
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class DeepSeek(Provider):
    per_second = 25

    def __init__(self, context: Context, key: str | None) -> None:
        super().__init__(context, key)
        self._api = Api(context, key)

    async def answer(self, question: Question) -> Answer:
        inquiry = Inquiry(question, Model(self._api), self.context)
        if question.depth == "deep":
            return await DeepInquiry(inquiry, self.context.settings[DEEP_QUERIES]).run()
        return await inquiry.run()

    async def health(self) -> Health:
        return await check_health(self._api)

    def adapt(self, request: SearchRequest) -> SearchRequest:
        """Filters are operators in the query, so each is kept only if it fits, the most telling first."""
        kept = SearchRequest(request.query[:_QUERY_CHARS], request.count, country=request.country)
        for name in ("include_domains", "time_range", "exclude_domains", *["lang"] * (request.lang in _LANGUAGES)):
            wider = replace(kept, **{name: getattr(request, name)})
            kept = wider if len(_query(wider)) <= _QUERY_CHARS else kept
        return kept

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        reply = await self._api.call("/v1/tools/search", {"query": _query(request), "count": min(request.count, 50)})
        if reply.status != 200:
            raise reply.error()
        found = reply.json()
        rows = [search_result(row) for row in parts(found, "results")]
        if not (rows or (isinstance(found, dict) and found.get("results") == [])):
            raise ProviderError(Fault.BAD_REPLY)
        return rows

    async def read(self, url: str, *, live: bool) -> Document:
        reply = await self._api.call("/v1/tools/fetch", {"url": url})
        if reply.status != 200:
            raise reply.error(Fault.BAD_PAGE if reply.status in _PAGE_STATUSES else None)
        page = reply.json()
        if not (isinstance(page, dict) and isinstance(page.get("content"), str)):
            raise ProviderError(Fault.BAD_REPLY)
        notes = ["deepseek cannot be asked for a fresh copy, so this may be a stored one."] if live else []
        return Document(url, text(page, "title"), _ESCAPED.sub(r"\1", page["content"]), notes=notes)


def _query(request: SearchRequest) -> str:
    plain = replace(request, query=re.sub(r"[()]", " ", request.query))  # A parenthesis gives no results at all.
    after = f" after:{request.since - timedelta(1)}" if request.since else ""  # It means after the end of that day.
    return with_site_operators(plain) + after + (f" lang:{request.lang}" if request.lang else "")
