"""What has been learnt of each route, and what follows from it. Pure policy: the time is passed in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from websearch_core.errors import Fault

MINUTE, HOUR = 60, 3600
# The first cooldown and the longest. Each further failure in a row doubles it.
COOLDOWNS = {
    Fault.BAD_KEY: (HOUR, 24 * HOUR),
    Fault.NO_CREDIT: (HOUR, 24 * HOUR),
    Fault.RATE_LIMIT: (1, 15 * MINUTE),
    Fault.BLOCKED: (5 * MINUTE, HOUR),
    Fault.OUTAGE: (30, 15 * MINUTE),
    Fault.BAD_REPLY: (30, 15 * MINUTE),
    Fault.SLOW: (MINUTE, 30 * MINUTE),
}
_BRIEF_S = 3
_SAMPLES = 40


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


@dataclass
class Standing:
    """One route's record."""

    label: str = ""
    used_at: float = 0.0
    credit: float = 0.0  # Of the weighted round-robin.
    starts: list[float] = field(default_factory=list)  # Of the latest requests, for pacing.
    latencies: list[float] = field(default_factory=list)
    waited: float = 0.0  # For the latest request, if it was given up.
    failures: int = 0
    failed_at: float = 0.0
    fault: str = ""  # The name of a Fault.
    reason: str = ""
    cooling_until: float = 0.0
    told_to_wait: bool = False

    def succeed(self, started: float, now: float) -> None:
        self.latencies = [*self.latencies, round(now - started, 3)][-_SAMPLES:]
        self.failures, self.waited = 0, 0.0
        if started >= self.failed_at:  # An older request says nothing of a newer failure.
            self.fault, self.reason, self.cooling_until, self.told_to_wait = "", "", 0.0, False

    def fail(self, fault: Fault, reason: str, retry_after: float | None, started: float, now: float) -> None:
        if fault not in COOLDOWNS:
            return
        if started >= self.failed_at or not self.failures:  # Requests that were sent together fail as one.
            self.failures += 1
        first, longest = COOLDOWNS[fault]
        pause = min(first * 2 ** min(self.failures - 1, 20), longest)
        if retry_after is not None:
            pause = min(max(retry_after, pause if fault is Fault.RATE_LIMIT else 0), 24 * HOUR)
        self.fault, self.reason, self.failed_at = fault.name, reason, now
        self.cooling_until, self.told_to_wait = now + pause, retry_after is not None
        self.waited = now - started if fault is Fault.SLOW else 0.0

    def suffers(self, *faults: Fault) -> bool:
        return any(self.fault == fault.name for fault in faults)

    def is_cooling(self, now: float) -> bool:
        return self.cooling_until > now

    def is_briefly_limited(self, now: float) -> bool:
        """True for a rate limit that is worth waiting out when no other route is ready."""
        return self.suffers(Fault.RATE_LIMIT) and 0 <= self.cooling_until - now <= _BRIEF_S

    def next_start(self, per_second: float | None, now: float) -> float:
        """When the next request may go, to stay within the service's rate and wait out a brief limit."""
        start = self.cooling_until if self.is_briefly_limited(now) else now
        if per_second and len(self.starts) >= (burst := max(1, int(per_second))):
            # The margin allows for requests that arrive closer together than they left.
            start = max(start, self.starts[-burst] + 1.1 * burst / per_second)
        return start

    def book(self, start: float) -> None:
        self.starts = [earlier for earlier in self.starts if earlier > start - 2] + [start]

    @property
    def typical(self) -> float | None:
        return percentile(self.latencies, 0.5) if self.latencies else None
