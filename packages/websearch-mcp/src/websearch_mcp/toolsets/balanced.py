"""The tool names and JSON of dsh-balanced-search."""

from dataclasses import replace

from websearch_core import arguments as args
from websearch_core.models import Page, SearchResponse
from websearch_core.tools import Operation
from websearch_mcp.toolsets.reply import json_reply

MAX_RESULTS = replace(args.COUNT, name="max_results", default=8)
MAX_CHARS = args.number("max_chars", "Most characters of content", 30_000, 1, 50_000)


def _search_json(found: SearchResponse) -> str:
    results = [
        {
            "title": hit.title,
            "url": hit.url,
            "content": hit.snippet,
            "published_at": hit.published_at,
            "score": hit.score,
        }
        for hit in found.results
    ]
    return json_reply({"provider": found.provider, "count": len(results), "results": results}, notes=found.notes)


def _page_json(page: Page) -> str:
    result = {"url": page.url, "title": page.title, "content": page.markdown}
    cut = f"The page has {page.total_chars} characters. To read on, call again with offset={page.next_offset}"
    notes = page.notes if page.next_offset is None else [*page.notes, cut]
    return json_reply({"provider": page.reader, "result": result}, next_offset=page.next_offset, notes=notes)


BALANCED = (
    Operation(
        "search",
        "Search the web. Returns JSON with each result's title, URL, snippet and date.",
        (args.QUERY, MAX_RESULTS, args.TIME_RANGE),
        lambda web, given, _: web.search(given["query"], given["max_results"], time_range=given["time_range"]),
        _search_json,
    ),
    Operation(
        "fetch",
        "Read a web page or PDF. Returns JSON with its title and its content as Markdown.",
        (args.URL, MAX_CHARS, args.LIVE, args.OFFSET, args.READER),
        lambda web, given, _: web.fetch(**given),
        _page_json,
    ),
)
