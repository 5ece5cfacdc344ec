"""Reading a URL: look in the cache, share identical calls, and keep what was read."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from websearch_core import __version__
from websearch_core.concurrency import SharedCalls
from websearch_core.errors import UsageError
from websearch_core.http import Http
from websearch_core.models import Document
from websearch_core.reading.download import NotModified, Validators, Visit
from websearch_core.reading.failures import unreadable
from websearch_core.reading.fetch import Fetch
from websearch_core.reading.guard import Guard, Reach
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
        """The whole page at `url`. Raises UsageError or FetchError."""
        target, readers = typed_url(url), self._readers(reader)
        # With the readers in the key, no page is served from one that the settings or the call now rule out.
        key = key_of("page", __version__, str(target), readers)
        if not live and (fresh := self._cache.look_up(key, self._ttl)):
            return _stored_document(fresh)
        no_secret = reader == "remote" or url in self._found_urls

        async def fetch() -> Document:
            entry = None if live else self._cache.get(key)
            stored = Validators(**entry.value["validators"]) if entry else Validators()
            visit = Visit(self._http, self._guard, live=live, timeout_s=self._timeout, stored=stored)
            try:
                document = await Fetch(self._roster, self._router, visit, target, no_secret=no_secret).run(readers)
            except NotModified:
                assert entry
                document, visit.validators = _stored_document(entry.value), stored
            except TimeoutError:
                step = f"Try again, search for another source, or raise {TIMEOUT_S.name}."
                raise unreadable(shown(target), f"it took more than {self._timeout:g} s", step) from None
            self._keep(key, document, visit)
            return replace(document, notes=[*document.notes, *visit.notes])

        return await self._calls.run((key, live, no_secret), fetch)

    def _readers(self, wanted: str) -> list[str]:
        """The names of the readers that the `reader` argument leaves, in order."""
        names = self._roster.reader_order()
        if wanted != "auto":
            names = [name for name in names if (name == LOCAL) == (wanted == LOCAL)]
        if not names:
            raise UsageError(f'No reader is in use for reader="{wanted}". The user can name one in {READERS.name}.')
        return names

    def _keep(self, key: str, document: Document, visit: Visit) -> None:
        keep_s = max(self._ttl, REVALIDATED_FOR_S) if self._ttl and visit.validators.headers else self._ttl
        value = {"document": vars(document), "validators": vars(visit.validators)}
        self._cache.put(key, value, keep_s, memory_only=visit.reach is Reach.PRIVATE or visit.used_credentials)


def _stored_document(value: dict[str, Any]) -> Document:
    return Document(**value["document"] | {"cached": True})
