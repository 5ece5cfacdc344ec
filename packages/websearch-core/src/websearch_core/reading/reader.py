"""Reading a URL: look in the cache, share identical calls, and ask the readers in order before one deadline."""

import asyncio
from collections.abc import Container
from dataclasses import replace
from itertools import groupby

import httpx

from websearch_core import __version__
from websearch_core.concurrency import SharedCalls
from websearch_core.errors import FetchError, UsageError
from websearch_core.http import Http
from websearch_core.models import Document
from websearch_core.reading.download import NotModified, Validators, Visit
from websearch_core.reading.failures import ANOTHER_SOURCE, RefusalError, unreadable
from websearch_core.reading.guard import Guard, Reach
from websearch_core.reading.local import read_locally
from websearch_core.reading.remote import read_remotely, why_withheld
from websearch_core.reading.urls import shown, typed_url
from websearch_core.roster import LOCAL, Roster
from websearch_core.routing.router import Router
from websearch_core.settings import ALLOW_HOSTS, FETCH_TTL, READERS, TIMEOUT_S, Settings
from websearch_core.store.cache import Cache, key_of

REVALIDATED_FOR_S = 7 * 86400


class Reader:
    def __init__(
        self, settings: Settings, http: Http, roster: Roster, router: Router, cache: Cache, found_urls: Container[str]
    ) -> None:
        self._http = http
        self._roster = roster
        self._router = router
        self._cache = cache
        self._found_urls = found_urls
        self._guard = Guard(settings[ALLOW_HOSTS])
        self._ttl = settings[FETCH_TTL]
        self._timeout = settings[TIMEOUT_S]
        self._calls: SharedCalls[Document] = SharedCalls()

    async def read(self, url: str, *, live: bool, reader: str) -> Document:
        target, order = typed_url(url), self._order(reader)
        key = key_of("page", __version__, str(target), order)
        entry = None if live else self._cache.get(key)
        if not live:
            self._cache.count_lookup(hit=bool(entry and entry.age < self._ttl))
        if entry and entry.age < self._ttl:
            return Document(**entry.value["document"] | {"cached": True})

        async def fetch() -> Document:
            stored = Validators(**entry.value["validators"]) if entry else Validators()
            visit = Visit(self._http, self._guard, live=live, stored=stored)
            deadline = asyncio.get_running_loop().time() + self._timeout
            try:
                async with asyncio.timeout_at(deadline + 0.05):
                    document = await self._ask(order, visit, target, url in self._found_urls, reader, live, deadline)
            except NotModified:
                assert entry
                document, visit.validators = Document(**entry.value["document"] | {"cached": True}), stored
            except TimeoutError:
                cause, step = f"it took more than {self._timeout:g} s", f"Try again, or raise {TIMEOUT_S.name}."
                raise unreadable(shown(target), cause, step) from None
            keep_s = max(self._ttl, REVALIDATED_FOR_S) if self._ttl and visit.validators.headers else self._ttl
            value = {"document": vars(document), "validators": vars(visit.validators)}
            self._cache.put(key, value, keep_s, memory_only=visit.reach is Reach.PRIVATE or visit.used_credentials)
            return document

        return await self._calls.run((key, live, reader), fetch)

    def _order(self, reader: str) -> list[str]:
        order = [
            name for name in self._roster.reader_order() if reader in {"auto", LOCAL if name == LOCAL else "remote"}
        ]
        if not order:
            raise UsageError(f'No {reader} reader is in use. Use reader="auto", or name one in {READERS.name}.')
        return order

    async def _ask(
        self, order: list[str], visit: Visit, url: httpx.URL, found: bool, reader: str, live: bool, deadline: float
    ) -> Document:
        cause, step = FetchError(f"Could not read {shown(url)}."), ANOTHER_SOURCE
        for is_local, names in groupby(order, LOCAL.__eq__):
            if is_local:
                try:
                    return await read_locally(visit, url, deadline)
                except RefusalError as error:
                    cause = error
                    continue
            await visit.clear(url)
            if withheld := why_withheld(url, visit.reach, found=found, insisted=reader == "remote"):
                step = withheld
                continue
            outcome = await read_remotely(self._roster, self._router, [*names], url, live=live, deadline=deadline)
            for document in outcome.answers.values():
                visit.validators = Validators()
                return replace(document, notes=[*document.notes, *outcome.key_notes()])
            step = f"The remote readers failed:\n{outcome.reasons()}\n{ANOTHER_SOURCE}"
        raise FetchError(f"{cause} {step}", status=cause.status)
