"""A route for each engine that the installed ddgs has switched on. The set changes between its patch releases."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ddgs.engines import ENGINES

from websearch_core import Provider, SearchRequest, SearchResult, Tier
from websearch_core.concurrency import in_thread
from websearch_core.provider import DAYS_IN, Context
from websearch_core.search.domains import passes_filters, with_site_operators
from websearch_core.settings import CA_FILE, TIMEOUT_S
from websearch_providers.common.paging import paged
from websearch_providers.common.queries import fitted, without_commands
from websearch_providers.ddgs.regions import NO_REGION, duckduckgo_region, standard_region
from websearch_providers.ddgs.scraper import EngineClass, Scraper
from websearch_providers.specs import DDGS_PROXY, FREE_BACKENDS, FREE_SEARCH_RETRIES

logger = logging.getLogger("websearch")

# What the library makes each engine apply. One that is not listed is taken to apply nothing.
_BY_LANGUAGE = {"duckduckgo", "duckduckgo-news", "bing", "bing-news", "google", "mojeek", "wikipedia"}
_BY_TIME = {
    **dict.fromkeys(("duckduckgo", "yahoo", "startpage", "google", "bing", "brave"), tuple(DAYS_IN)),
    **dict.fromkeys(("duckduckgo-news", "yahoo-news"), tuple(DAYS_IN)),
    "bing-news": ("week", "month"),  # Its "day" is an hour, and its "year" a month.
}
_MAX_QUERY_CHARS = 480  # DuckDuckGo takes 499, and quotes may be added.
_MAX_TITLE_CHARS = 255
_REQUEST_TIMEOUT_S = 10.0  # A request cannot be cancelled, so this is how long an abandoned one holds its thread.


class Engine(Provider):
    def __init__(self, context: Context, name: str, code: EngineClass) -> None:
        super().__init__(context, None)
        self.engine = name
        self.index = code.provider
        self.tier = Tier.FILL_IN if code.priority > 1 else None  # The library puts its encyclopedias first.
        self.attempts = context.settings[FREE_SEARCH_RETRIES]
        self._code = code
        self._idle: list[Scraper] = []

    @classmethod
    def routes(cls, context: Context, key: str | None) -> Sequence[Provider]:
        engines = ENGINES["text"] | {f"{name}-news": code for name, code in ENGINES.get("news", {}).items()}
        named = context.settings[FREE_BACKENDS]
        chosen = [name for name in named if name in engines]
        if unknown := [name for name in named if name not in engines]:
            logger.warning(
                "%s names %s, which this version of ddgs does not offer, so %s. The valid names: %s.",
                FREE_BACKENDS.name,
                ", ".join(unknown),
                "only the rest are used" if chosen else "every engine is used",
                ", ".join(engines),
            )
        with_news = dict.fromkeys([*chosen, *(f"{name}-news" for name in chosen)])
        return [cls(context, name, engines[name]) for name in with_news or engines if name in engines]

    def adapt(self, request: SearchRequest) -> SearchRequest | None:
        topic = "news" if self._code.category == "news" else "general"
        lang = request.lang if self._speaks(request) else None
        if self.tier is Tier.FILL_IN:
            return replace(request, lang=lang) if self._may_have_an_entry(request) else None
        if topic == "news" and request.topic != "news":
            return None
        time_range = request.time_range if request.time_range in _BY_TIME.get(self.engine, ()) else None
        return fitted(replace(request, lang=lang, time_range=time_range, topic=topic), _MAX_QUERY_CHARS)

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        query = request.query if self.tier is Tier.FILL_IN else with_site_operators(request)
        if self._code.name == "duckduckgo":
            query = without_commands(query)
        timelimit = request.time_range[0] if request.time_range else None
        return await paged(partial(self._page, query, self._region(request), timelimit), request.count)

    async def _page(self, query: str, region: str, timelimit: str | None, number: int) -> list[SearchResult]:
        scraper = self._idle.pop() if self._idle else self._new_scraper()
        rows = await in_thread(scraper.search, query, region=region, timelimit=timelimit, page=number)
        self._idle.append(scraper)  # One that failed or is still at work is not lent again.
        return rows

    def _new_scraper(self) -> Scraper:
        settings = self.context.settings
        return Scraper(
            self._code,
            proxy=settings[DDGS_PROXY] or self.http.proxy_for(self._address()),
            timeout=min(settings[TIMEOUT_S], _REQUEST_TIMEOUT_S),
            verify=str(ca_file) if (ca_file := settings[CA_FILE]) else True,
        )

    def _address(self, lang: str | None = None) -> str:
        return self._code.search_url.replace("{lang}", lang or "en").partition("?")[0]

    def _region(self, request: SearchRequest) -> str:
        return duckduckgo_region(request) if self._code.name == "duckduckgo" else standard_region(request)

    def _speaks(self, request: SearchRequest) -> bool:
        if self.engine == "startpage":  # It is sent the region, but the library fixes its language.
            return request.lang == "en"
        return self.engine in _BY_LANGUAGE and self._region(request) != NO_REGION

    def _may_have_an_entry(self, request: SearchRequest) -> bool:
        """An encyclopedia matches titles, and has no dates."""
        timeless = request.topic == "general" and not request.time_range
        allowed = passes_filters(self._address(request.lang), request)
        return timeless and allowed and len(request.query) <= _MAX_TITLE_CHARS
