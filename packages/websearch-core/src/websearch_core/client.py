"""The client that every way in goes through. It checks arguments and hands each job to the part that does it."""

from __future__ import annotations

from collections.abc import Awaitable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack
from urllib.parse import unquote

from websearch_core import arguments as args
from websearch_core import settings as known
from websearch_core.concurrency import in_thread
from websearch_core.errors import UsageError
from websearch_core.models import Document, Page, Progress, SearchResponse
from websearch_core.provider import Can, Context, SearchRequest, Spec
from websearch_core.roster import Roster, installed_specs
from websearch_core.routing.router import Router
from websearch_core.search.searcher import Searcher
from websearch_core.settings import Settings
from websearch_core.store.cache import Cache
from websearch_core.store.database import Database
from websearch_core.store.log import Log
from websearch_core.text.clean import one_line
from websearch_core.tools import TOOLS, Tool

if TYPE_CHECKING:
    from websearch_core.answers.models import Answer, Health
    from websearch_core.answers.service import Answers
    from websearch_core.diagnosis import Diagnosis
    from websearch_core.http import Http
    from websearch_core.reading.reader import Reader
    from websearch_core.research.models import Research
    from websearch_core.stats import Stats

Names = str | Sequence[str] | None


class Options(TypedDict, total=False):
    """What a client can be given. Each beats the environment; `settings` takes any variable by its name."""

    providers: Names
    strategy: str | None
    readers: Names
    allow_hosts: Names
    timeout_s: float | None
    cache_db: str | Path | None
    settings: Mapping[str, object] | None
    env_file: str | Path | None
    plugins: Iterable[Spec] | None  # In place of the installed providers.


class Filters(TypedDict, total=False):
    lang: str | None
    time_range: str | None
    include_domains: Names
    exclude_domains: Names
    topic: str | None


_SHORTHANDS = {
    "providers": known.PROVIDERS.name,
    "strategy": known.STRATEGY.name,
    "readers": known.READERS.name,
    "allow_hosts": known.ALLOW_HOSTS.name,
    "timeout_s": known.TIMEOUT_S.name,
    "cache_db": known.CACHE_DB.name,
}


class AsyncClient:
    """Searches, reads and answers. Failures raise a WebsearchError whose message names the cause and the next step."""

    def __init__(self, **options: Unpack[Options]) -> None:
        _refuse_unknown(options, Options.__annotations__)
        given = {
            _SHORTHANDS[name]: value for name, value in options.items() if name in _SHORTHANDS and value is not None
        }
        self.settings = Settings({**(options.get("settings") or {}), **given}, options.get("env_file"))
        plugins = options.get("plugins")
        self._roster = Roster(installed_specs() if plugins is None else plugins, self.settings, self._context)
        for setting in (*known.CORE_SETTINGS, *self._roster.declared_settings()):
            self.settings[setting]  # A bad value is reported now, not in the middle of some later call.
        self._database = Database(self.settings[known.CACHE_DB])
        self._cache = Cache(self._database, max(1, self.settings[known.MAX_ENTRIES]))
        self._log = Log(self._database, max(1, self.settings[known.MAX_STATS_ROWS]))
        self._routers = {
            Can.SEARCH: Router("search", self._database, self._log),
            Can.READ: Router("read", self._database, self._log),
        }
        self._searcher = Searcher(self.settings, self._roster, self._routers[Can.SEARCH], self._cache)

    async def search(self, query: str, count: int = args.COUNT.default, **filters: Unpack[Filters]) -> SearchResponse:
        """Search the web. Raises SearchError when every provider fails; finding nothing is not a failure."""
        return await self._searcher.search(_request(query, count, filters))

    async def fetch(
        self,
        url: str | Path,
        max_chars: int | None = None,
        *,
        query: str | None = None,
        offset: int = args.OFFSET.default,
        live: bool = args.LIVE.default,
        reader: str = args.READER.default,
    ) -> Page:
        """Part of a page: from `offset` on, or the passages about `query`. A Path, never a str, names a saved file."""
        from websearch_core.reading.passages import view

        query, offset = args.FOCUS(query), args.OFFSET(offset)
        size = args.MAX_CHARS(max_chars) or (args.FOCUS_CHARS if query else args.PAGE_CHARS)
        document = await self.read(url, live=live, reader=reader)
        fragment = "" if isinstance(url, Path) else unquote(args.URL(url).partition("#")[2])
        return await in_thread(view, document, max_chars=size, offset=offset, query=query or None, fragment=fragment)

    async def read(
        self, url: str | Path, *, live: bool = args.LIVE.default, reader: str = args.READER.default
    ) -> Document:
        """A whole page, however long. Raises FetchError."""
        if isinstance(url, Path):
            from websearch_core.reading.formats import read_file

            return await in_thread(read_file, url)
        return await self._reader.read(args.URL(url), live=args.LIVE(live), reader=args.READER(reader))

    async def research(
        self,
        query: str,
        *,
        sub_queries: Names = None,
        max_sources: int = args.MAX_SOURCES.default,
        max_chars: int = args.RESEARCH_CHARS.default,
        progress: Progress | None = None,
        **filters: Unpack[Filters],
    ) -> Research:
        """Search, read the best pages, and quote them. Raises SearchError or ResearchError."""
        from websearch_core.research.run import research

        return await research(
            _request(query, 1, filters).query,
            sub_queries=args.SUB_QUERIES(sub_queries),
            max_sources=args.MAX_SOURCES(max_sources),
            max_chars=args.RESEARCH_CHARS(max_chars),
            search=partial(self.search, **filters),
            read=self.read,
            progress=progress or _unheard,
        )

    async def answer(
        self,
        query: str,
        depth: str = args.DEPTH.default,
        *,
        progress: Progress | None = None,
        patience_s: float | None = None,
    ) -> Answer:
        """A cited answer. After `patience_s` it returns what is finished, and the same call picks up the rest."""
        question, depth = args.LONG_QUESTION(query), args.DEPTH(depth)
        return await self._answers.answer(question, depth, progress=progress or _unheard, patience_s=patience_s)

    async def health(self) -> Health:
        """Whether answers work: key, balance, model, and a real search. This is billed."""
        return await self._answers.health()

    async def stats(self, hours: int = args.HOURS.default) -> Stats:
        from websearch_core.stats import gather_stats

        return gather_stats(args.HOURS(hours), self._database, self._log, self._cache)

    async def doctor(self, *, live: bool = False) -> Diagnosis:
        """Check the settings, the store and the providers. With `live`, make one real call to each."""
        from websearch_core.diagnosis import Doctor

        return await Doctor(self.settings, self._roster, self._database, self._routers, self.health).examine(live=live)

    async def clear_cache(self) -> int:
        """Forget every cached search, page and answer, and say how many there were."""
        return self._cache.clear()

    def tools(self) -> list[Tool[Awaitable[str]]]:
        return [
            Tool(row.name, row.description, row.input_schema, partial(row.call, self))
            for row in TOOLS
            if row.offered(self)
        ]

    @property
    def can_answer(self) -> bool:
        return bool(self._roster.chosen(Can.ANSWER))

    async def aclose(self) -> None:
        for lazy_part in ("_answers", "_http"):
            if part := vars(self).get(lazy_part):
                await part.aclose()
        self._database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    # The parts below are made on first use, because a cached search should not pay for importing them.

    @cached_property
    def _http(self) -> Http:
        from websearch_core.http import Http

        return Http(self.settings)

    @cached_property
    def _reader(self) -> Reader:
        from websearch_core.reading.reader import Reader

        return Reader(
            self.settings, self._http, self._roster, self._routers[Can.READ], self._cache, self._searcher.found_urls
        )

    @cached_property
    def _answers(self) -> Answers:
        from websearch_core.answers.service import Answers

        return Answers(self.settings, self._roster, self._cache, self._log)

    def _context(self) -> Context:
        return Context(self._http, self.settings, self.read)


def _request(query: str, count: int, filters: Filters) -> SearchRequest:
    _refuse_unknown(filters, Filters.__annotations__)
    lang = one_line(args.LANG(filters.get("lang")))
    return SearchRequest(
        one_line(args.QUERY(query)),
        args.COUNT(count),
        lang=None if lang.lower() == args.LANG.default else lang,
        time_range=args.TIME_RANGE(filters.get("time_range")),
        include_domains=args.INCLUDE_DOMAINS(filters.get("include_domains")),
        exclude_domains=args.EXCLUDE_DOMAINS(filters.get("exclude_domains")),
        topic=args.TOPIC(filters.get("topic")),
    )


def _refuse_unknown(given: Iterable[str], valid: Iterable[str]) -> None:
    if unknown := [name for name in given if name not in valid]:
        raise UsageError(f"There is no option {unknown[0]!r}. The options: {', '.join(valid)}.")


def _unheard(_: str) -> None:
    """The progress callback of a caller who gave none."""
