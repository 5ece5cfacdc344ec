"""Putting a request into a service's terms."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from websearch_core import SearchRequest
from websearch_core.search.domains import with_site_operators

WHOLE_PAGE_CHARS = 1_000_000  # For readers that cut a page short unless given a size.
# `!name` picks an engine or redirects to another site, `:name` sets a language, and `<3` a timeout.
_COMMAND = re.compile(r'(?<!\S)(?:![^\s"=]*|:[\w-]+|<\d+)(?!\S)')


def fitted(
    request: SearchRequest,
    max_chars: int,
    max_words: int | None = None,
    written: Callable[[SearchRequest], str] = with_site_operators,
) -> SearchRequest:
    """As much of `request` as fits once `written`. Operators go before the user's words: core filters rows anyway."""

    def cut(query: str) -> str:
        return " ".join(query.split(" ")[:max_words])[:max_chars]

    for option in (request, replace(request, exclude_domains=())):
        if cut(query := written(option)) == query:
            return option
    return replace(request, query=cut(request.query), include_domains=(), exclude_domains=())


def without_commands(query: str) -> str:
    """`query` with quotes round the words that SearXNG or DuckDuckGo would obey instead of searching for."""
    return _COMMAND.sub(r'"\g<0>"', query)


def chinese_variant(request: SearchRequest, simplified: str, traditional: str) -> str | None:
    """The service's code for the request's kind of Chinese, or None for another language."""
    if request.lang != "zh":
        return None
    return traditional if request.country in {"TW", "HK", "MO"} else simplified


def given(fields: Mapping[str, object]) -> dict[str, object]:
    """`fields` without the unset ones: services refuse a null or an empty list."""
    return {name: value for name, value in fields.items() if value not in (None, "", ())}
