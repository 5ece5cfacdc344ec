"""How the providers and the cache have been doing."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from websearch_core.routing.board import Board
from websearch_core.routing.health import percentile
from websearch_core.store.cache import Cache
from websearch_core.store.database import Database
from websearch_core.store.log import Attempt, Log


@dataclass(frozen=True)
class ProviderStats:
    """One route at one job. A call that lost to a faster one is neither a success nor a failure. Times are ISO 8601."""

    job: str
    provider: str
    calls: int
    successes: int
    failures: int
    p50_ms: int | None
    p95_ms: int | None
    last_error: str | None
    last_error_at: str | None
    cooling_until: str | None


@dataclass(frozen=True)
class Stats:
    hours: int
    providers: list[ProviderStats]
    cache_hits: int
    cache_lookups: int
    store_problem: str | None = None  # With one, only this process's calls are counted.


def gather_stats(hours: int, database: Database, log: Log, cache: Cache) -> Stats:
    start = database.clock() - hours * 3600
    by_route: defaultdict[tuple[str, str], list[Attempt]] = defaultdict(list)
    for attempt in log.since(start):
        by_route[attempt.job, attempt.label].append(attempt)
    cooling = {job: _cooling(Board(database, job)) for job, _ in by_route}
    providers = [_summary(attempts, cooling[job].get(label)) for (job, label), attempts in sorted(by_route.items())]
    return Stats(hours, sorted(providers, key=lambda row: row.job != "search"), *cache.lookups(start), database.problem)


def _cooling(board: Board) -> dict[str, float]:
    records = board.read()
    # After a change of key two records share a label, and the later one counts.
    latest = {each.label: each for each in sorted(records.standings.values(), key=lambda each: each.used_at)}
    return {label: each.cooling_until for label, each in latest.items() if each.cooling_until > records.now}


def _summary(attempts: list[Attempt], cooling_until: float | None) -> ProviderStats:
    successes = [attempt for attempt in attempts if attempt.outcome in {"ok", "empty"}]
    # Quick failures would make a provider look fast, and leaving out its hangs would too.
    hangs = [attempt for attempt in attempts if attempt.outcome == "cancelled" and attempt.reason]
    times = [attempt.seconds for attempt in successes + hangs]
    error = next((attempt for attempt in reversed(attempts) if attempt.reason), None)
    return ProviderStats(
        job=attempts[0].job,
        provider=attempts[0].label,
        calls=len(attempts),
        successes=len(successes),
        failures=sum(attempt.outcome == "failed" for attempt in attempts),
        p50_ms=round(1000 * percentile(times, 0.5)) if times else None,
        p95_ms=round(1000 * percentile(times, 0.95)) if times else None,
        last_error=error.reason if error else None,
        last_error_at=_iso(error.at) if error else None,
        cooling_until=_iso(cooling_until) if cooling_until else None,
    )


def _iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).astimezone().isoformat(timespec="seconds")
