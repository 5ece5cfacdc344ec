"""When to ask a second route while the first is still silent, and how often that can be afforded."""

from dataclasses import dataclass

from websearch_core.errors import Fault
from websearch_core.provider import Tier
from websearch_core.roster import Route
from websearch_core.routing.board import Records
from websearch_core.routing.health import Standing, percentile

_ENOUGH_SAMPLES = 8
_SHORTEST_S = 0.5
_MOST_CREDIT = 2.0
# What one call earns towards a hedge. Vendors bill for extra requests, and scraped engines block by volume.
_EARNINGS = {"vendors": 0.07, "engines": 0.25}


@dataclass(frozen=True)
class Patience:
    """Seconds until a request is `late`, so that a peer may be asked within the budget, and until it has `stalled`.

    A stalled request is hedged whatever the cost, and only that brings in a lower tier.
    """

    late: float
    stalled: float
    on_probation: bool = False


def patience(standing: Standing, unknown_s: float, time_left: float) -> Patience:
    """`unknown_s` is the delay for a route with little history."""
    seen = standing.latencies
    usual = max(percentile(seen, 0.95), 1.5 * percentile(seen, 0.5)) if seen else 0.0
    late = min(max(usual, _SHORTEST_S if len(seen) >= _ENOUGH_SAMPLES else unknown_s), 3 * unknown_s, time_left / 3)
    # The wait for a request that was given up counts, so a route that is slow but sound gets the time it needs.
    stalled = min(2 * max(late, unknown_s, standing.waited), 6 * unknown_s, time_left / 2)
    if standing.suffers(Fault.SLOW):  # The user should not pay for finding out whether it still hangs.
        return Patience(min(late, standing.typical or _SHORTEST_S), stalled, on_probation=True)
    return Patience(late, stalled)


def earn(records: Records, route: Route) -> None:
    _add(records, route, _EARNINGS[_purse(route)])


def spend(records: Records, route: Route, *, on_credit: bool) -> bool:
    """Pay for a hedge to `route`, if that can be afforded or must be."""
    if affordable := on_credit or _add(records, route, 0) >= 1:
        _add(records, route, -1)
    return affordable


def _add(records: Records, route: Route, amount: float) -> float:
    balance = records.hedge_credit.get(_purse(route), 1.0) + amount
    records.hedge_credit[_purse(route)] = max(-_MOST_CREDIT, min(balance, _MOST_CREDIT))
    return balance


def _purse(route: Route) -> str:
    return "engines" if route.tier >= Tier.SCRAPED else "vendors"
