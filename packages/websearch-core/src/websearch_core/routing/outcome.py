"""How a race ended, and what to tell the user about its failures."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from websearch_core.errors import Fault, ProviderError
from websearch_core.provider import Tier
from websearch_core.roster import Route
from websearch_core.text.dates import duration

T = TypeVar("T")


@dataclass
class Outcome(Generic[T]):
    answers: dict[Route, T] = field(default_factory=dict)  # In order of arrival.
    empty: list[Route] = field(default_factory=list)
    failures: dict[Route, ProviderError] = field(default_factory=dict)

    def reasons(self) -> str:
        """A line for each route that failed."""
        return "\n".join(f"- {_explain(route, error)}" for route, error in self.failures.items())

    def key_notes(self) -> list[str]:
        """Faults that only the user can mend, which another route's answer would otherwise hide."""
        return [
            f"{_explain(route, error)}."
            for route, error in self.failures.items()
            if route.tier is Tier.OWN and error.fault in {Fault.BAD_KEY, Fault.NO_CREDIT}
        ]


def _explain(route: Route, error: ProviderError) -> str:
    line = f"{route.label}: {error}"
    if error.fault is Fault.BAD_KEY and route.provider.key and route.spec.credential:
        return f"{line}; check {route.spec.credential.name}"
    return f"{line}; it asks to wait {duration(error.retry_after)}" if error.retry_after else line
