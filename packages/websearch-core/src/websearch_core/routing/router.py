"""The router: the one way from a request to the providers that might serve it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from websearch_core.roster import Route
from websearch_core.routing.board import Board
from websearch_core.routing.ledger import Ledger
from websearch_core.routing.outcome import Outcome
from websearch_core.routing.plan import Shortfall, Turn, plan
from websearch_core.routing.race import Race
from websearch_core.store.database import Database
from websearch_core.store.log import Log

T = TypeVar("T")
LATE_WITHOUT_HISTORY_S = {"search": 1.5, "read": 4.0}


class Router:
    """Routes one job, "search" or "read"."""

    def __init__(self, job: str, database: Database, log: Log) -> None:
        self.board = Board(database, job)
        self._ledger = Ledger(self.board, log, LATE_WITHOUT_HISTORY_S[job])

    async def ask(
        self,
        groups: Iterable[list[Route]],
        ask: Callable[[Route], Awaitable[T]],
        deadline: float,
        *,
        shortfall: Callable[[Route], Shortfall | None] = lambda _: Shortfall(),
        wanted: int = 1,
    ) -> Outcome[T]:
        """Ask routes until `wanted` have answered, none is left, or the loop's clock reaches `deadline`."""
        return await Race(self._ledger, plan(self.board, groups, shortfall), ask, deadline, wanted).run()

    async def probe(self, route: Route, ask: Callable[[Route], Awaitable[T]], deadline: float) -> Outcome[T]:
        """Ask one route, cooling or not. An answer ends its cooldown."""
        return await Race(self._ledger, [Turn(route, last=True)], ask, deadline).run()
