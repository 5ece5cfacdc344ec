"""Searching: settle the language, look in the cache, share identical calls, and cut the list to size."""

import asyncio
import re
from collections import deque
from dataclasses import astuple, replace

from websearch_core.concurrency import SharedCalls
from websearch_core.models import SearchResponse
from websearch_core.provider import Can, SearchRequest
from websearch_core.roster import Roster
from websearch_core.routing.router import Router
from websearch_core.search.domains import without_site_operators
from websearch_core.search.findings import Findings
from websearch_core.search.inquiry import Inquiry
from websearch_core.search.locales import Locale, locale_of
from websearch_core.search.rows import spread
from websearch_core.settings import PER_DOMAIN, SEARCH_TTL, STRATEGY, TIMEOUT_S, Settings
from websearch_core.store.cache import Cache, key_of
from websearch_core.text.language import detect_language

_ONE_PAGE = 10  # Vendors bill the same for up to this many rows, so the spare ones are free.


class Searcher:
    def __init__(self, settings: Settings, roster: Roster, router: Router, cache: Cache) -> None:
        self._roster = roster
        self._router = router
        self._cache = cache
        self._strategy = settings[STRATEGY]
        self._ttl = settings[SEARCH_TTL]
        self._timeout = settings[TIMEOUT_S]
        self._per_domain = settings[PER_DOMAIN]
        # Whoever changes provider, instance or engine expects its results, not the last one's.
        chosen = {spec.name: [str(settings[each]) for each in spec.variables] for spec in roster.chosen(Can.SEARCH)}
        self._setup = key_of(self._strategy, chosen)
        self._calls: SharedCalls[Findings] = SharedCalls()
        self.found_urls: deque[str] = deque(maxlen=1000)
        """The latest results' URLs, which a search engine knows and so are no secret."""

    async def search(self, asked: SearchRequest) -> SearchResponse:
        """`asked.lang` is the language as the caller wrote it, or None to detect it."""
        request = without_site_operators(asked)
        named = locale_of(asked.lang) if asked.lang else None
        locale = named or locale_of(detect_language(request.query)) or Locale("en")
        rows_wanted = _ONE_PAGE if asked.count <= _ONE_PAGE else asked.count + 5
        request = replace(request, count=rows_wanted, lang=locale.lang, country=locale.country)

        findings, cached = await self._find(Inquiry(request, lang_was_named=bool(named)))

        one_site = request.include_domains or re.search(r"(?<![\w-])site:", request.query)
        results = spread(findings.rows, asked.count, 0 if one_site else self._per_domain)
        self.found_urls.extend(result.url for result in results)
        notes = [*findings.notes, *findings.passing_notes]
        if asked.lang and not named:
            notes.append(f"lang={asked.lang!r} is not a known language, so {locale.lang} was used.")
        return SearchResponse(asked.query, findings.provider, results, locale.lang, cached, notes)

    async def _find(self, inquiry: Inquiry) -> tuple[Findings, bool]:
        request = inquiry.request
        # Engines ignore case, except in operators. Punctuation counts: C++ is not C#.
        words = [word if word in {"OR", "AND", "NOT"} else word.lower() for word in request.query.split()]
        key = key_of("search", words, astuple(request)[1:], inquiry.lang_was_named, self._setup)
        if stored := self._cache.look_up(key, self._ttl):
            return Findings.from_json(stored), True

        async def inquire() -> Findings:
            deadline = asyncio.get_running_loop().time() + self._timeout
            findings = await inquiry.run(self._roster, self._router, self._strategy, deadline)
            if findings.lasting:
                self._cache.put(key, findings.to_json(), self._ttl, memory_only=not findings.storable)
            return findings

        return await self._calls.run(key, inquire), False
