"""The text of a search."""

from websearch_core.models import SearchResponse, SearchResult
from websearch_core.render.frame import note_lines, untrusted


def render_search(response: SearchResponse) -> str:
    lines = [headline(response), *note_lines(response.notes)]
    if response.results:
        lines.append(untrusted("\n".join(_row(number, row) for number, row in enumerate(response.results, 1))))
    return "\n".join(lines)


def headline(response: SearchResponse) -> str:
    count = len(response.results)
    return f"{count or 'No'} result{'s' * (count != 1)} from {response.provider}{' (cached)' * response.cached}"


def _row(number: int, row: SearchResult) -> str:
    details = " · ".join(filter(None, (row.published_at, row.snippet)))
    return "\n   ".join(filter(None, (f"{number}. {row.title}", row.url, details)))
