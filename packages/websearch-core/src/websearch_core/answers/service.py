"""Getting an answer once: from a job that is under way, from the cache, or from a provider, key by key."""

import asyncio
import time
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from websearch_core.answers.jobs import Jobs
from websearch_core.answers.models import KEY_FAULTS, Answer, Citation, Health, Question, Segment, Source, Usage
from websearch_core.errors import AnswerError, ProviderError
from websearch_core.models import Progress
from websearch_core.provider import Can, Spec
from websearch_core.roster import Roster, Route
from websearch_core.routing.outcome import Outcome
from websearch_core.settings import SEARCH_TTL, Settings
from websearch_core.store.cache import Cache, key_of
from websearch_core.store.log import Log

_KEY_MEMORY_S = 3600


class Answers:
    def __init__(self, settings: Settings, roster: Roster, cache: Cache, log: Log) -> None:
        self._settings = settings
        self._roster = roster
        self._cache = cache
        self._log = log
        self._jobs = Jobs()

    async def answer(self, query: str, depth: str, *, progress: Progress, patience_s: float | None) -> Answer:
        spec = self._spec()
        key = key_of("answer", spec.name, [str(self._settings[setting]) for setting in spec.settings], query, depth)
        if key not in self._jobs:
            if stored := self._cache.look_up(key, self._settings[SEARCH_TTL]):
                return _from_json(stored)
            self._jobs.start(key, query, depth, partial(self._work, spec, key), may_be_left=patience_s is not None)
        return await self._jobs.wait(key, progress, patience_s)

    async def health(self) -> Health:
        """The health of the first key that works, with a summary of them all."""
        routes = self._roster.routes(self._spec(), Can.ANSWER)
        checks = await asyncio.gather(*(route.provider.health() for route in routes))
        summaries = [
            f"{route.variant}: {check.summary}" if route.variant else check.summary
            for route, check in zip(routes, checks, strict=True)
        ]
        return replace(max(checks, key=lambda check: check.ok), summary=" ".join(summaries))

    async def aclose(self) -> None:
        await self._jobs.aclose()

    def _spec(self) -> Spec:
        if chosen := self._roster.chosen(Can.ANSWER):
            return chosen[0]
        reasons = [self._roster.why_not(spec, Can.ANSWER) or "" for spec in self._roster.able(Can.ANSWER)]
        why = "; ".join(reasons) or "no provider of answers is installed"
        raise AnswerError(f"Cited answers are off: {why}. Research gives quotations from pages, and needs no key.")

    async def _work(self, spec: Spec, key: str, question: Question) -> Answer:
        """Only a refused or empty key passes the question on. Any other failure may already have been billed."""
        started = time.monotonic()
        outcome = Outcome[Answer]()
        for route in self._in_turn(spec):
            try:
                answer = await self._attempt(route, question)
            except ProviderError as error:
                outcome.failures[route] = error
                if error.fault not in KEY_FAULTS:
                    break
            else:
                answer = replace(answer, elapsed_s=round(time.monotonic() - started, 2))
                self._remember(key, answer)
                return replace(answer, notes=[*answer.notes, *outcome.key_notes()])
        raise AnswerError(f"No cited answer could be had:\n{outcome.reasons()}")

    def _in_turn(self, spec: Spec) -> list[Route]:
        """The key that has rested longest comes first, and those that failed lately last. Processes share the log."""
        attempts = self._log.since(time.time() - _KEY_MEMORY_S)
        latest = {
            row.label: (row.outcome == "failed", place) for place, row in enumerate(attempts) if row.job == "answer"
        }
        return sorted(self._roster.routes(spec, Can.ANSWER), key=lambda route: latest.get(route.label, (False, -1)))

    async def _attempt(self, route: Route, question: Question) -> Answer:
        started = time.monotonic()
        log = partial(self._log.add, "answer", route.label)
        try:
            answer = await route.provider.answer(question)
        except asyncio.CancelledError:
            log("cancelled", time.monotonic() - started)
            raise
        except AnswerError:
            log("empty", time.monotonic() - started)
            raise
        except ProviderError as error:
            log("failed", time.monotonic() - started, str(error))
            raise
        log("ok", time.monotonic() - started)
        return answer

    def _remember(self, key: str, answer: Answer) -> None:
        # A page that no search returned may be a private one, whose text is never written to disk.
        public = {source.number for source in answer.sources if source.searched}
        citations = [cited if cited.source in public else replace(cited, passage="") for cited in answer.citations]
        if answer.status == "complete":
            self._cache.put(key, asdict(replace(answer, citations=citations)), self._settings[SEARCH_TTL])


def _from_json(stored: dict[str, Any]) -> Answer:
    def sources(parent: dict[str, Any]) -> list[Source]:
        return [Source(**source) for source in parent["sources"]]

    return replace(
        Answer(**stored),
        sources=sources(stored),
        citations=[Citation(**citation) for citation in stored["citations"]],
        segments=[replace(Segment(**segment), sources=sources(segment)) for segment in stored["segments"]],
        usage=Usage(**stored["usage"]),
        cached=True,
    )
