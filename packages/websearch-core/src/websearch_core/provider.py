"""The provider contract: build a request, parse the reply, name the failure. The router does the rest."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from enum import Flag, IntEnum, auto
from typing import TYPE_CHECKING

from websearch_core.models import Document, SearchResult
from websearch_core.settings import Setting, Settings

if TYPE_CHECKING:
    from websearch_core.answers.models import Answer, Health, Question
    from websearch_core.http import Http

DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}


class Can(Flag):
    """The jobs that a provider does."""

    SEARCH = auto()
    READ = auto()  # Reads any public page, as a third party.
    READ_SITE = auto()  # Reads the pages of `Spec.hosts` through that site's own API.
    ANSWER = auto()  # Gives cited answers, and checks its own health.


class Tier(IntEnum):
    """Routes are tried tier by tier."""

    OWN = auto()  # The user's key or instance.
    KEYLESS = auto()  # A vendor's official free tier.
    SCRAPED = auto()
    FILL_IN = auto()  # Encyclopedias: better than nothing, but not a web search.


@dataclass(frozen=True)
class Spec:
    """What is known of a provider before its code loads. Entry points of the group `websearch.providers` name these."""

    name: str
    code: str | type[Provider]  # The class, or "module:Class" to import it on first use.
    can: Can = Can.SEARCH
    credential: Setting[tuple[str, ...]] | None = None  # Each value, a key or an instance's URL, makes a route.
    keyless: Tier | None = None  # The tier of the route that needs no credential, if there is one.
    settings: tuple[Setting[object], ...] = ()
    only_when_named: bool = False  # For a billed service whose key is often set for another purpose.
    preferred: Callable[[Settings], bool] = lambda _: False  # True turns the vendors' keyless search tiers off.
    hosts: tuple[str, ...] = ()
    rank: int = 100  # Lower comes first where the user gives no order.

    @property
    def variables(self) -> tuple[Setting[object], ...]:
        return (self.credential, *self.settings) if self.credential else self.settings


@dataclass(frozen=True)
class Context:
    """What a provider may use. `read` is the guarded page reader."""

    http: Http
    settings: Settings
    read: Callable[[str], Awaitable[Document]]


@dataclass(frozen=True)
class SearchRequest:
    """One search. `count` includes spare rows; fewer will do. A filter at its default is not wanted."""

    query: str
    count: int = 5
    lang: str | None = None  # ISO 639-1.
    country: str | None = None  # ISO 3166-1 in capitals. With "zh", TW, HK and MO mean traditional characters.
    time_range: str | None = None
    include_domains: tuple[str, ...] = ()  # Bare ASCII hosts; subdomains count.
    exclude_domains: tuple[str, ...] = ()
    topic: str = "general"

    @property
    def since(self) -> date | None:
        """The first day of `time_range`."""
        return datetime.now(UTC).date() - timedelta(DAYS_IN[self.time_range]) if self.time_range else None


FILTERS = frozenset({"lang", "time_range", "include_domains", "exclude_domains", "topic"})


class Provider:
    """One route to a service: a key, the keyless tier (`key` is None), or an engine. Failures raise ProviderError."""

    filters: frozenset[str] = frozenset()  # Those of FILTERS that the route applies.
    max_query_chars: int | None = None
    per_second: float | None = None  # The router paces requests to this. A route may change it as it learns.
    storable = True  # False where the terms forbid keeping results on disk.
    attempts = 1  # How often one call may ask this route, once no other is left.
    engine = ""  # Tells apart the routes that share a key.
    index = ""  # Whose index answers, if not the provider's own. An index gets one vote.
    tier: Tier | None = None  # Overrides the spec's.

    def __init__(self, context: Context, key: str | None) -> None:
        self.context = context
        self.http = context.http
        self.key = key

    @classmethod
    def routes(cls, context: Context, key: str | None) -> Sequence[Provider]:
        """The routes that one credential, or none, opens."""
        return [cls(context, key)]

    def adapt(self, request: SearchRequest) -> SearchRequest | None:
        """As much of `request` as this route can honour, or None if it should not be asked.

        `search` gets this request. The router prefers routes that give up least, and tells the user what was given up.
        """
        plain = SearchRequest(request.query)
        dropped = {name: getattr(plain, name) for name in FILTERS - self.filters}
        return replace(request, query=request.query[: self.max_query_chars], **dropped)

    async def search(self, request: SearchRequest) -> list[SearchResult]:
        """Rows in rank order, as plain text of any length. An empty list means that nothing matches."""
        raise NotImplementedError

    async def read(self, url: str, *, live: bool) -> Document:
        """The page as Markdown. With `live`, not a stored copy."""
        raise NotImplementedError

    async def answer(self, question: Question) -> Answer:
        raise NotImplementedError

    async def health(self) -> Health:
        raise NotImplementedError
