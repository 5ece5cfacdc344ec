"""One fetch: each reader in turn, until one has the page or the deadline comes."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from websearch_core.errors import FetchError
from websearch_core.http import URL
from websearch_core.models import Document
from websearch_core.provider import Can
from websearch_core.reading.download import Validators, Visit
from websearch_core.reading.failures import ANOTHER_SOURCE, RefusalError
from websearch_core.reading.local import read_locally
from websearch_core.reading.remote import read_through, why_withheld
from websearch_core.reading.sites import SiteReader
from websearch_core.reading.urls import has_credentials, shown, web_url
from websearch_core.roster import LOCAL, Roster, Route
from websearch_core.routing import plan
from websearch_core.routing.router import Router

SITE_API_S = 6.0


class Fetch:
    def __init__(self, roster: Roster, router: Router, visit: Visit, url: URL, *, no_secret: bool) -> None:
        self._roster = roster
        self._router = router
        self._visit = visit
        self._url = url
        self._no_secret = no_secret
        self._ask = partial(read_through, url=url, live=visit.live)
        self._refusal: RefusalError | None = None
        self._remote_failures: list[str] = []

    async def run(self, readers: Sequence[str]) -> Document:
        """Raises FetchError, TimeoutError, or NotModified."""
        for is_local, group in groupby(readers, lambda name: name == LOCAL):
            names = list(group)
            deadline = self._visit.deadline if names[-1] == readers[-1] else self._visit.halfway()
            if document := await (self._locally() if is_local else self._remotely(names, deadline)):
                return document
        raise self._failure()

    async def _locally(self) -> Document | None:
        try:
            async with asyncio.timeout_at(self._visit.deadline):
                for route in self._site_routes():
                    if document := await self._by_site(route):
                        return document
                return await read_locally(self._visit, self._url)
        except RefusalError as refusal:
            self._refusal = refusal
            return None

    def _site_routes(self) -> list[Route]:
        if self._url.port or has_credentials(self._url):
            return []
        host, sites = f".{self._url.host}", self._roster.chosen(Can.READ_SITE)
        specs = [spec for spec in sites if any(host.endswith(f".{domain}") for domain in spec.hosts)]
        return [route for spec in specs for route in self._roster.routes(spec, Can.READ_SITE)]

    async def _by_site(self, route: Route) -> Document | None:
        if isinstance(site := route.provider, SiteReader):
            if source := web_url(site.plain_source(str(self._url)) or ""):
                with suppress(FetchError, TimeoutError):
                    async with asyncio.timeout_at(self._visit.halfway()):
                        return replace(await read_locally(self._visit, source), reader=route.spec.name)
            if not site.knows(str(self._url)):
                return None
        # The ordinary page is at hand, so an API that is resting or would have to be waited for is passed over.
        records = self._router.board.read()
        standing, now = records[route], records.now
        if standing.is_cooling(now) or standing.next_start(site.per_second, now) > now:
            return None
        outcome = await self._router.ask([[route]], self._ask, self._visit.halfway(at_most_s=SITE_API_S))
        return outcome.answers.get(route)

    async def _remotely(self, names: Sequence[str], deadline: float) -> Document | None:
        if not self._refusal:  # Otherwise the guard has seen the URL already.
            async with asyncio.timeout_at(self._visit.deadline):
                await self._visit.clear(self._url)
        if self._withheld():
            return None
        specs = [self._roster.specs[name] for name in names]
        groups = plan.groups(self._roster, specs, Can.READ, rotate=False)
        outcome = await self._router.ask(groups, self._ask, deadline)
        if document := next(iter(outcome.answers.values()), None):
            self._visit.validators = Validators()  # They were the bot check's or the shell's.
            self._visit.notes += outcome.key_notes()
            return document
        self._remote_failures.append(outcome.reasons() or "- no time was left")
        return None

    def _withheld(self) -> str | None:
        return why_withheld(self._url, self._visit.reach, no_secret=self._no_secret)

    def _failure(self) -> FetchError:
        if self._remote_failures:
            step = "\n".join(["The remote readers failed:", *self._remote_failures, ANOTHER_SOURCE])
        elif self._roster.chosen(Can.READ):
            step = self._withheld() or 'Repeat with reader="remote", or search for another source.'
        else:
            step = ANOTHER_SOURCE
        cause = self._refusal or FetchError(f"Could not read {shown(self._url)}.")
        return FetchError(f"{cause} {step}", status=cause.status)
