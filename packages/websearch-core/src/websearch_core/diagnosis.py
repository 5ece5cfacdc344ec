"""What `doctor` finds: where settings came from, the store's state, and which providers are usable."""

import asyncio
import platform
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from websearch_core import __version__
from websearch_core.answers.models import Health
from websearch_core.errors import Fault, ProviderError, WebsearchError
from websearch_core.provider import Can, SearchRequest, Spec, Tier
from websearch_core.reading.guard import Guard
from websearch_core.roster import Roster, Route
from websearch_core.routing.router import Router
from websearch_core.search.inquiry import Inquiry
from websearch_core.settings import ALLOW_HOSTS, CORE_SETTINGS, TIMEOUT_S, Settings
from websearch_core.store.database import Database
from websearch_core.text.dates import duration

_JOBS = {Can.SEARCH: "search", Can.READ: "read", Can.ANSWER: "answer"}
_SAMPLE_QUERY = "weather"
_SAMPLE_PAGE = "https://example.com/"


@dataclass(frozen=True)
class SettingInForce:
    name: str
    value: str  # Only "(set)" for a secret.
    source: str


@dataclass(frozen=True)
class Check:
    """`status` is "off", "ready" or "cooling"; after a real call, "ok" or "failed"."""

    job: str
    provider: str
    status: str
    detail: str = ""


@dataclass(frozen=True)
class Diagnosis:
    version: str
    python: str
    env_file: str
    env_file_exists: bool
    cache_db: str
    store_problem: str | None
    settings: list[SettingInForce]
    providers: list[Check]

    @property
    def ok(self) -> bool:
        """False when a real call failed."""
        return all(check.status != "failed" for check in self.providers)


@dataclass(frozen=True)
class Doctor:
    settings: Settings
    roster: Roster
    database: Database
    routers: Mapping[Can, Router]
    answer_health: Callable[[], Awaitable[Health]]

    async def examine(self, *, live: bool) -> Diagnosis:
        Guard(self.settings[ALLOW_HOSTS])  # A bad rule would otherwise show only at the first fetch.
        checks = await asyncio.gather(
            *(self._check(spec, job, live) for job in _JOBS for spec in self.roster.able(job))
        )
        self.routers[Can.SEARCH].board.update(lambda _: None)  # Only a write shows a read-only or full disk.
        return Diagnosis(
            version=__version__,
            python=platform.python_version(),
            env_file=str(self.settings.env_file),
            env_file_exists=self.settings.env_file_exists,
            cache_db=str(self.database.path),
            store_problem=self.database.problem,
            settings=[
                SettingInForce(setting.name, self.settings.shown(setting), source)
                for setting in dict.fromkeys((*CORE_SETTINGS, *self.roster.declared_settings()))
                if (source := self.settings.source(setting))
            ],
            providers=[check for of_spec in checks for check in of_spec],
        )

    async def _check(self, spec: Spec, job: Can, live: bool) -> list[Check]:
        if reason := self.roster.why_not(spec, job):
            return [Check(_JOBS[job], spec.name, "off", reason)]
        if job is Can.ANSWER:
            return [await self._try_answers(spec) if live else Check(_JOBS[job], spec.name, "ready")]
        routes = self.roster.routes(spec, job)
        if live:
            return await asyncio.gather(*(self._try(route, job) for route in routes))
        return [self._standing(route, job) for route in routes]

    def _standing(self, route: Route, job: Can) -> Check:
        records = self.routers[job].board.read()
        if (left := records[route].cooling_until - records.now) > 0:
            return Check(_JOBS[job], route.label, "cooling", f"for {duration(left)} more: {records[route].reason}")
        return Check(_JOBS[job], route.label, "ready")

    async def _try(self, route: Route, job: Can) -> Check:
        started = time.monotonic()
        deadline = asyncio.get_running_loop().time() + self.settings[TIMEOUT_S]
        outcome = await self.routers[job].probe(route, _sample_search if job is Can.SEARCH else _sample_read, deadline)
        if route in outcome.answers:
            return Check(
                _JOBS[job], route.label, "ok", f"{outcome.answers[route]} in {time.monotonic() - started:.1f} s"
            )
        return Check(_JOBS[job], route.label, "failed", str(outcome.failures[route]))

    async def _try_answers(self, spec: Spec) -> Check:
        try:
            health = await self.answer_health()
        except WebsearchError as error:
            return Check("answer", spec.name, "failed", str(error))
        return Check("answer", spec.name, "ok" if health.ok else "failed", health.summary)


async def _sample_search(route: Route) -> str:
    request = SearchRequest(_SAMPLE_QUERY, lang="en")
    if route.provider.adapt(request) is None:
        request = SearchRequest(_SAMPLE_QUERY, lang="en", topic="news")
    rows = await Inquiry(request).ask(route)
    if route.tier is not Tier.FILL_IN and not any(row.snippet for row in rows):  # An encyclopedia may have no entry.
        raise ProviderError(Fault.BAD_REPLY, "a common query gave no result with text; the service may have changed")
    return f"{len(rows)} result{'s' * (len(rows) != 1)}"


async def _sample_read(route: Route) -> str:
    page = await route.provider.read(_SAMPLE_PAGE, live=False)
    if not page.markdown.strip():
        raise ProviderError(Fault.BAD_REPLY, "a plain page gave no text; the service may have changed")
    return f"{len(page.markdown)} characters"
