"""Carrying out a plan: ask, go on at once after a failure, hedge a silence, and stop at the deadline."""

import asyncio
import itertools
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from websearch_core.errors import Fault, ProviderError, SettingsError
from websearch_core.roster import Route
from websearch_core.routing.hedging import Patience
from websearch_core.routing.ledger import Ledger
from websearch_core.routing.outcome import Outcome
from websearch_core.routing.plan import Turn

T = TypeVar("T")
_ENOUGH_EMPTY = 3  # More providers would only spend quota to agree that there is nothing.


@dataclass
class _Runner:
    route: Route
    may_retry: bool
    sent: float  # On the ledger's clock. In the future while the request waits for its slot.
    launched: float  # On the loop's clock.
    patience: Patience


class Race(Generic[T]):
    """One call's attempts. `ask` returns a route's answer, something false for "nothing matches", or raises.

    `deadline` is on the event loop's clock. With `wanted` above 1, that many indexes are asked at once.
    """

    def __init__(
        self,
        ledger: Ledger,
        turns: Iterable[Turn],
        ask: Callable[[Route], Awaitable[T]],
        deadline: float,
        wanted: int = 1,
    ) -> None:
        self._ledger = ledger
        self._ask = ask
        self._deadline = deadline
        self._wanted = wanted
        self._now = asyncio.get_running_loop().time
        self._unseen = iter(turns)
        self._waiting: list[Turn] = []
        self._running: dict[asyncio.Task[T], _Runner] = {}
        self._asked: Counter[Route] = Counter()
        self._settled: list[Route] = []  # These have had their say: another key would get the same reply.
        self._retries: list[Turn] = []
        self._lanes = wanted  # One more for each hedge.
        self._hedge_at = math.inf
        self._outcome: Outcome[T] = Outcome()

    async def run(self) -> Outcome[T]:
        try:
            while not self._is_decided() and self._fill_lanes():
                wait = min(self._hedge_at, self._deadline) - self._now()
                done, _ = await asyncio.wait(self._running, timeout=wait, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    self._finish(task)
                if self._now() >= self._deadline:
                    break
                if not done and self._now() >= self._hedge_at:
                    self._hedge()
        finally:
            self._call_off()
        return self._outcome

    def _is_decided(self) -> bool:
        answers = len(self._outcome.answers)
        return answers >= self._wanted or (not answers and len(self._outcome.empty) >= _ENOUGH_EMPTY)

    def _fill_lanes(self) -> bool:
        while (busy := len(self._running) + len(self._outcome.answers)) < self._lanes and self._now() < self._deadline:
            hedged = self._lanes > self._wanted and not self._outcome.answers
            if not (turn := self._next_turn()) or (turn.reserve and busy and not hedged):
                break
            self._launch(turn)
        return bool(self._running)

    def _next_turn(self) -> Turn | None:
        taken = {self._voice(route) for route in (*self._settled, *(each.route for each in self._running.values()))}
        for turn in itertools.chain(list(self._waiting), map(self._see, self._unseen), self._retries):
            if not turn.benched and self._voice(turn.route) not in taken:
                return turn
        return None

    def _see(self, turn: Turn) -> Turn:
        if turn.benched:
            self._outcome.failures[turn.route] = self._ledger.why_cooling(turn.route)
        else:
            self._waiting.append(turn)
        return turn

    def _voice(self, route: Route) -> str:
        return route.index if self._wanted > 1 else route.name

    def _launch(self, turn: Turn) -> None:
        (self._waiting if turn in self._waiting else self._retries).remove(turn)
        route = turn.route
        booking = self._ledger.book(route, within=self._deadline - self._now(), first=not self._asked)
        self._asked[route] += 1
        if booking is None:
            self._outcome.failures[route] = ProviderError(Fault.RATE_LIMIT, "its rate limit leaves no turn in time")
            return
        sent, patience = booking
        runner = _Runner(
            route, not turn.last and self._asked[route] < route.provider.attempts, sent, self._now(), patience
        )
        self._running[asyncio.create_task(self._attempt(runner))] = runner
        self._hedge_at = runner.launched + patience.late

    async def _attempt(self, runner: _Runner) -> T:
        if (wait := runner.sent - self._ledger.clock()) > 0:
            await asyncio.sleep(wait)
        try:
            return await self._ask(runner.route)
        except (ProviderError, SettingsError):
            raise
        except Exception as error:  # A reply of an unexpected shape. The error's text could quote it.
            raise ProviderError(Fault.BAD_REPLY, f"{Fault.BAD_REPLY} ({type(error).__name__})") from error

    def _finish(self, task: asyncio.Task[T]) -> None:
        runner = self._running.pop(task)
        route = runner.route
        try:
            answer = task.result()
        except ProviderError as error:
            self._outcome.failures[route], brief = self._ledger.failed(route, runner.sent, error)
            if error.fault is Fault.BAD_PAGE:
                self._settled.append(route)
            elif brief or runner.may_retry:
                self._retries.append(Turn(route, reserve=True))
            return
        self._ledger.succeeded(route, runner.sent, empty=not answer)
        self._settled.append(route)
        self._outcome.failures.pop(route, None)
        if not answer:
            self._outcome.empty.append(route)
            return
        self._outcome.answers[route] = answer
        # With something to show, the other indexes get only a little longer.
        self._deadline = min(self._deadline, self._now() + runner.patience.late)

    def _hedge(self) -> None:
        silent = next(reversed(self._running.values()))
        stalled_at = silent.launched + silent.patience.stalled
        stalled = self._now() >= stalled_at
        self._hedge_at = math.inf if stalled else stalled_at
        if self._outcome.answers or not (turn := self._next_turn()):
            return
        is_peer = turn.route.tier <= silent.route.tier and not turn.reserve
        if (stalled or is_peer) and self._ledger.pay_for_hedge(
            turn.route, on_credit=stalled or silent.patience.on_probation
        ):
            self._lanes += 1

    def _call_off(self) -> None:
        timed_out = not self._outcome.answers and self._now() >= self._deadline
        for task, runner in self._running.items():
            task.cancel()
            task.add_done_callback(lambda task: task.cancelled() or task.exception())  # Or asyncio would log it.
            error = self._ledger.gave_up(runner.route, runner.sent, runner.patience, timed_out=timed_out)
            self._outcome.failures[runner.route] = error
