"""The order in which routes are asked. It unfolds lazily, so a provider that is never reached is never loaded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from websearch_core.errors import Fault
from websearch_core.provider import Can, Spec, Tier
from websearch_core.roster import Roster, Route
from websearch_core.routing.board import Board, Records

_WEB_TIERS = (Tier.OWN, Tier.KEYLESS, Tier.SCRAPED)


@dataclass(frozen=True, order=True)
class Shortfall:
    """What a route would give up of a request: filters that change the answer, and preferences such as language."""

    filters: int = 0
    preferences: int = 0


@dataclass(frozen=True)
class Turn:
    """A route's place in a plan. A `reserve` is asked only for want of better; one that is `benched` is not asked."""

    route: Route
    reserve: bool = False
    benched: bool = False
    last: bool = False  # No further turn follows a failure.


def groups(roster: Roster, specs: Sequence[Spec], job: Can, *, rotate: bool) -> Iterator[list[Route]]:
    """The sets of routes that take turns, best first: a whole tier if `rotate`, else one provider's part of it."""
    if not rotate and roster.listed(job):  # The user's order beats the tiers.
        steps = [([spec], tier) for spec in specs for tier in _WEB_TIERS]
    else:
        peers = [list(specs)] if rotate else [[spec] for spec in specs]
        steps = [(together, tier) for tier in _WEB_TIERS for together in peers]
    for together, tier in steps:
        yield routes_in(roster, together, job, tier)


def routes_in(roster: Roster, specs: Sequence[Spec], job: Can, tier: Tier) -> list[Route]:
    reaching = [spec for spec in specs if roster.first_tier(spec) <= tier]
    return [route for spec in reaching for route in roster.routes(spec, job) if route.tier is tier]


def plan(
    board: Board, route_groups: Iterable[list[Route]], shortfall: Callable[[Route], Shortfall | None]
) -> Iterator[Turn]:
    """Ready routes that honour every filter, then the other ready ones, then those that are cooling down."""
    lacking: dict[Route, Shortfall] = {}
    cooling: list[Route] = []
    any_ready = False
    for group in route_groups:
        if not (able := {route: lack for route in group if (lack := shortfall(route))}):
            continue
        ready = board.update(partial(_rotate, able))
        any_ready = any_ready or bool(ready)
        cooling += [route for route in able if route not in ready]
        lacking |= {route: able[route] for route in ready if able[route].filters}
        yield from (Turn(route) for route in ready if route not in lacking)
    yield from (Turn(route, reserve=True) for route in sorted(lacking, key=lacking.__getitem__))
    probes = _worth_probing(cooling, board.read(), any_ready=any_ready)
    yield from (Turn(route, reserve=True) for route in probes)
    yield from (Turn(route, benched=True) for route in cooling if route not in probes)


def _rotate(able: dict[Route, Shortfall], records: Records) -> list[Route]:
    """The ready routes in order, by smooth weighted round-robin among those that fit the request best."""
    ready = [route for route in able if not records[route].is_cooling(records.now)]
    if not ready:
        return []

    def fit(route: Route) -> tuple[Shortfall, int]:
        wait = records[route].next_start(route.provider.per_second, records.now) - records.now
        return able[route], round(2 * wait)

    best = min(map(fit, ready))
    fastest = min(filter(None, (records[route].typical for route in ready)), default=0.0)
    # A much slower route keeps a small share, or it could never show that it has recovered.
    weights = {
        route: route.weight * (0.1 if (records[route].typical or 0) > 2.5 * fastest + 0.5 else 1)
        for route in ready
        if fit(route) == best
    }
    for route, weight in weights.items():
        records[route].credit += weight / sum(weights.values())
    ready.sort(key=lambda route: (fit(route), -round(records[route].credit, 9)))
    records[ready[0]].credit -= 1
    return ready


def _worth_probing(cooling: list[Route], records: Records, *, any_ready: bool) -> list[Route]:
    """The cooling routes that may still be asked, the one due soonest first. A service's own Retry-After is obeyed."""
    brief = [route for route in cooling if records[route].is_briefly_limited(records.now)]
    due = [route for route in cooling if route in brief or not records[route].told_to_wait]
    due.sort(key=lambda route: records[route].cooling_until)
    if any_ready:
        return [route for route in due if not records[route].suffers(Fault.BAD_KEY, Fault.NO_CREDIT)]
    # Asking again cannot prolong an outage, which may have been our own network's. It can prolong a block.
    harmless = (Fault.OUTAGE, Fault.SLOW, Fault.BAD_REPLY)
    return [route for route in due if route in brief or records[route].suffers(*harmless)] or due[:1]
