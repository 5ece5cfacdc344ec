"""Exa: search and page reading, through its API with a key and through its hosted MCP tools without one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from websearch_core import Document, Fault, Provider, ProviderError, SearchRequest, SearchResult
from websearch_core.provider import FILTERS, Context
from websearch_core.text.dates import iso_date
from websearch_core.text.language import detect_language
from websearch_providers.common.queries import WHOLE_PAGE_CHARS, given
from websearch_providers.common.replies import Json, at, document, failure, page_failure, parsed, results, text_at

# The keyless tools answer in prose, with pages' text unescaped. Only a whole header after a separator starts a row.
_SEPARATOR = re.compile(r"\n\n---\n\n(?=Title: .*\nURL: \S+\nPublished: .*\nAuthor: )")
_ROW = re.compile(
    r"^Title: (?P<title>.*)\nURL: (?P<url>\S+)(?:\nPublished: (?P<publishedDate>.*))?(?:\nAuthor: .*)?"
    r"(?:\n(?:Highlights|Text):\s?(?P<text>(?s:.*)))?",
    re.MULTILINE,
)
_PAGE = re.compile(
    r"# (?P<title>.*)\nURL: (?P<url>\S+)(?:\nPublished: (?P<publishedDate>.*))?(?:\nAuthor: .*)?\n*(?P<text>(?s:.*))"
)


class Exa(Provider):
    filters = FILTERS
    per_second = 10

    @classmethod
    def routes(cls, context: Context, key: str | None) -> Sequence[Provider]:
        return [cls(context, key) if key else KeylessExa(context, key)]

    def adapt(self, request: SearchRequest) -> SearchRequest | None:
        # It has no language field: results follow the query's language.
        in_language = request.lang == detect_language(request.query)
        return super().adapt(request if in_language else replace(request, lang=None))

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        fields = {
            "query": request.query,
            "numResults": request.count,
            "includeDomains": request.include_domains,
            "excludeDomains": request.exclude_domains,
            "startPublishedDate": request.since and f"{request.since}T00:00:00.000Z",
            "category": "news" if request.topic == "news" else None,
            "userLocation": request.country,
            "contents": {"highlights": True},
        }
        return results(at(await self._call("search", fields), "results"), _row)

    async def read(self, url: str, *, live: bool) -> Document:
        fields = {"urls": [url], "text": {"maxCharacters": WHOLE_PAGE_CHARS}, "maxAgeHours": 0 if live else None}
        body = await self._call("contents", fields)
        status = at(body, "statuses", 0)
        if at(status, "status") == "error":
            raise page_failure(at(status, "error", "httpStatusCode"))
        return _document(url, at(body, "results", 0), stored=live and at(status, "source") == "cached")

    async def _call(self, job: str, fields: Json) -> Any:
        reply = await self.http.post(f"https://api.exa.ai/{job}", headers={"x-api-key": self.key}, json=given(fields))
        if reply.status != 200:
            refused = reply.status == 403 and at(parsed(reply.body), "tag")  # A policy on content, not a bad key.
            raise reply.error(Fault.BAD_REQUEST if refused else None)
        return reply.json()


class KeylessExa(Exa):
    filters = frozenset({"lang"})
    per_second = 2

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        arguments = {"query": request.query, "objective": request.query, "numResults": request.count}
        text = await self._use_tool("web_search_exa", arguments)
        if text.startswith("No search results found"):
            return []
        return results([_fields(_ROW.search(part)) for part in _SEPARATOR.split(text)], _row)

    async def read(self, url: str, *, live: bool) -> Document:
        text = await self._use_tool("web_fetch_exa", {"urls": [url], "maxCharacters": WHOLE_PAGE_CHARS})
        return _document(url, _fields(_PAGE.match(text)), stored=live)

    async def _use_tool(self, name: str, arguments: Json) -> str:
        message = await self._send(
            {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        )
        text = text_at(message, "result", "content", 0, "text")
        if at(message, "error") or at(message, "result", "isError"):
            raise _tool_failure(text or text_at(message, "error", "message"))
        return text

    async def _send(self, call: Json) -> Any:
        headers = {"Accept": "application/json, text/event-stream"}
        async with self.http.stream("POST", "https://mcp.exa.ai/mcp", headers=headers, json=call) as stream:
            if stream.status != 200:
                raise failure(await stream.read(), self.key)
            if "text/event-stream" not in stream.headers.get("content-type", ""):
                return (await stream.read()).json()
            messages = [parsed(event) async for event in stream.events()]
        return next((message for message in messages if not at(message, "method")), None)  # Skip notifications.


def _tool_failure(text: str) -> ProviderError:
    if text.startswith("Error fetching URL"):
        return page_failure(404 if text.endswith("CRAWL_NOT_FOUND") else None)
    if re.search(r"rate limit|error \(429\)", text, re.IGNORECASE):
        return ProviderError(Fault.RATE_LIMIT)
    return ProviderError(Fault.BAD_REQUEST if re.search(r"error \((400|403|422)\)", text) else Fault.OUTAGE)


def _fields(found: re.Match[str] | None) -> Json:
    return {name: value for name, value in found.groupdict().items() if value != "N/A"} if found else {}


def _document(url: str, page: object, *, stored: bool) -> Document:
    cut = len(text_at(page, "text")) > 0.99 * WHOLE_PAGE_CHARS  # It does not say when it cuts.
    return document(url, page, text="text", date="publishedDate", cut=cut, stored=stored)


def _row(item: Json) -> SearchResult:
    highlights = item.get("highlights")
    parts = [part for part in highlights if isinstance(part, str)] if isinstance(highlights, list) else []
    snippet = "\n".join(parts) or text_at(item, "text")
    return SearchResult(text_at(item, "title"), text_at(item, "url"), snippet, iso_date(item.get("publishedDate")))
