"""Writing down what happens to each attempt: in the route's record, and in the log."""

from websearch_core.errors import Fault, ProviderError
from websearch_core.roster import Route
from websearch_core.routing import hedging
from websearch_core.routing.board import Board, Records
from websearch_core.store.log import Log
from websearch_core.text.clean import one_line
from websearch_core.text.dates import duration


class Ledger:
    """The books of one job. `unknown_s` is how long a route with no history may take before it is late."""

    def __init__(self, board: Board, log: Log, unknown_s: float) -> None:
        self.board = board
        self.clock = board.clock
        self._log = log
        self._unknown_s = unknown_s

    def book(self, route: Route, *, within: float, first: bool) -> tuple[float, hedging.Patience] | None:
        """Reserve the time at which a request may go, unless that is more than `within` seconds away."""

        def reserve(records: Records) -> tuple[float, hedging.Patience] | None:
            standing = records[route]
            start = standing.next_start(route.provider.per_second, records.now)
            if start - records.now >= within:
                return None
            standing.book(start)
            standing.label, standing.used_at = route.label, records.now
            if first:
                hedging.earn(records, route)
            return start, hedging.patience(standing, self._unknown_s, within)

        return self.board.update(reserve)

    def succeeded(self, route: Route, sent: float, *, empty: bool) -> None:
        self.board.update(lambda records: records[route].succeed(sent, records.now))
        self._log.add(self.board.job, route.label, "empty" if empty else "ok", self.clock() - sent)

    def failed(self, route: Route, sent: float, error: ProviderError) -> tuple[ProviderError, bool]:
        """Returns the error in words that are safe to show, and whether it is a rate limit that will soon be over."""
        reason = one_line(str(error), 300)
        if route.provider.key and len(route.provider.key) > 7:  # A plugin may be careless.
            reason = reason.replace(route.provider.key, "***")

        def cool(records: Records) -> bool:
            records[route].fail(error.fault, reason, error.retry_after, sent, records.now)
            return error.fault is Fault.RATE_LIMIT and records[route].is_briefly_limited(records.now)

        self._log.add(self.board.job, route.label, "failed", self.clock() - sent, reason)
        return ProviderError(error.fault, reason, retry_after=error.retry_after), self.board.update(cool)

    def gave_up(self, route: Route, sent: float, patience: hedging.Patience, *, timed_out: bool) -> ProviderError:
        """A request that lost to another has not failed, but if it was late its route loses its turn all the same."""
        waited = self.clock() - sent
        error = ProviderError(Fault.SLOW, f"no reply within {max(waited, 0):.1f} s")
        if late := waited > patience.late:
            self.board.update(lambda records: records[route].fail(error.fault, str(error), None, sent, records.now))
        if waited > 0:  # Otherwise it was still waiting for its slot.
            reason = str(error) if late or timed_out else ""
            self._log.add(self.board.job, route.label, "failed" if timed_out else "cancelled", waited, reason)
        return error

    def pay_for_hedge(self, route: Route, *, on_credit: bool) -> bool:
        return self.board.update(lambda records: hedging.spend(records, route, on_credit=on_credit))

    def why_cooling(self, route: Route) -> ProviderError:
        records = self.board.read()
        standing = records[route]
        reason = f"{standing.reason}; cooling down for {duration(standing.cooling_until - records.now)} more"
        return ProviderError(Fault.__members__.get(standing.fault, Fault.OUTAGE), reason)
