"""Which providers are installed, and which routes the user's settings open."""

from __future__ import annotations

import hashlib
import logging
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import entry_points

from websearch_core.errors import SettingsError
from websearch_core.provider import Can, Context, Provider, Spec, Tier
from websearch_core.settings import PROVIDERS, READERS, Setting, Settings

LOCAL = "local"
logger = logging.getLogger("websearch")


@dataclass(frozen=True, eq=False)
class Route:
    """A provider instance, with what the router needs to know of it."""

    provider: Provider
    spec: Spec
    tier: Tier
    weight: float
    variant: str  # Tells this route's credential from the provider's others, without showing it.

    @property
    def name(self) -> str:
        return f"{self.spec.name}/{self.provider.engine}" if self.provider.engine else self.spec.name

    @property
    def label(self) -> str:
        return f"{self.name} ({self.variant})" if self.variant else self.name

    @property
    def id(self) -> str:
        """The name of the route's health record. A new key starts with a clean one."""
        return f"{self.name}#{hashlib.sha256((self.provider.key or '').encode()).hexdigest()[:8]}"

    @property
    def index(self) -> str:
        return self.provider.index or self.name


def installed_specs() -> list[Spec]:
    specs = []
    for point in entry_points(group="websearch.providers"):
        try:
            spec = point.load()
            if not isinstance(spec, Spec):
                raise TypeError("the entry point must name a Spec")
            specs.append(spec)
        except Exception as error:  # One broken plugin must not take search away.
            logger.warning("The provider plugin %r was skipped: %s", point.name, error)
    return specs


class Roster:
    """The providers in use for each job. Their code loads when their routes are first asked for."""

    def __init__(self, specs: Iterable[Spec], settings: Settings, context: Callable[[], Context]) -> None:
        self.specs = {spec.name: spec for spec in sorted(specs, key=lambda spec: spec.rank)}
        self._settings = settings
        self._context = context
        self._routes: dict[str, list[Route]] = {}
        self._weights = settings[PROVIDERS]
        self._lists = {Can.SEARCH: tuple(self._weights), Can.READ: settings[READERS]}
        self._check_names(PROVIDERS, self._weights, [spec.name for spec in self.able(Can.SEARCH)])
        self._check_names(READERS, settings[READERS], [LOCAL, *(spec.name for spec in self.able(Can.READ))])

    def able(self, job: Can) -> list[Spec]:
        """Every installed provider that can do `job`, in use or not."""
        return [spec for spec in self.specs.values() if job in spec.can]

    def chosen(self, job: Can) -> list[Spec]:
        """The providers in use for `job`, in the user's order."""
        named = list(self._lists.get(job, ()))
        specs = [spec for spec in self.able(job) if not self.why_not(spec, job)]
        return sorted(specs, key=lambda spec: named.index(spec.name)) if named else specs

    def listed(self, job: Can) -> list[Spec]:
        """The providers that the user has named for `job`, usable or not."""
        return [spec for spec in self.able(job) if spec.name in self._lists[job]]

    def why_not(self, spec: Spec, job: Can) -> str | None:
        """Why `spec` is not in use for `job`, or None when it is."""
        if spec.credential and not spec.keyless and not self._keys(spec):
            return f"{spec.credential.name} is not set"
        if job not in self._lists:
            return None
        setting = READERS if job is Can.READ else PROVIDERS
        if named := self._lists[job]:
            return None if spec.name in named else f"not named in {setting.name}"
        if spec.only_when_named:
            return f"billed, so used only when named in {setting.name}"
        if self._weights and spec.name not in self._weights:
            return f"not named in {PROVIDERS.name} or {READERS.name}"
        if job is Can.SEARCH and not self._keys(spec) and (other := self._displaced_by(spec)):
            return f"its keyless tier is off because {other} is set up; name it in {PROVIDERS.name} to use it"
        return None

    def reader_order(self) -> list[str]:
        """The names of the readers in use, LOCAL among them if it is."""
        remote = [spec.name for spec in self.chosen(Can.READ)]
        return [name for name in self._settings[READERS] or [LOCAL, *remote] if name == LOCAL or name in remote]

    def first_tier(self, spec: Spec) -> Tier:
        """The best tier that `spec` has a route in, known without loading its code."""
        return spec.keyless if spec.keyless and not self._keys(spec) else Tier.OWN

    def routes(self, spec: Spec, job: Can) -> list[Route]:
        """One route for each credential and engine, then the keyless ones."""
        if spec.name not in self._routes:
            self._routes[spec.name] = self._open(spec)
        keyless_is_off = job is Can.SEARCH and self._displaced_by(spec)
        return [route for route in self._routes[spec.name] if route.provider.key or not keyless_is_off]

    def declared_settings(self) -> list[Setting[object]]:
        return [setting for spec in self.specs.values() for setting in spec.variables]

    def _open(self, spec: Spec) -> list[Route]:
        code: type[Provider] = pkgutil.resolve_name(spec.code) if isinstance(spec.code, str) else spec.code
        keys = self._keys(spec)
        weight = self._weights.get(spec.name, 1.0)
        ways: list[tuple[str | None, Tier, float, str]] = [
            (key, Tier.OWN, weight / len(keys), f"key {number}" if len(keys) > 1 else "")
            for number, key in enumerate(keys, 1)
        ]
        if spec.keyless or not spec.credential:
            ways.append((None, spec.keyless or Tier.OWN, weight, "keyless" if spec.credential else ""))
        return [
            Route(provider, spec, provider.tier or tier, share, variant)
            for key, tier, share, variant in ways
            for provider in code.routes(self._context(), key)
        ]

    def _keys(self, spec: Spec) -> tuple[str, ...]:
        return self._settings[spec.credential] if spec.credential else ()

    def _displaced_by(self, spec: Spec) -> str | None:
        """Whoever sets up a keyless route of their own has not agreed to send queries to a vendor's."""
        if spec.keyless is not Tier.KEYLESS or spec.name in self._weights:
            return None
        return next((other.name for other in self.specs.values() if other.preferred(self._settings)), None)

    @staticmethod
    def _check_names(setting: Setting[object], named: Iterable[str], valid: list[str]) -> None:
        if unknown := [name for name in named if name not in valid]:
            choices = ", ".join(valid) or "none is installed; install websearch-providers"
            raise SettingsError(f"{setting.name} names {unknown[0]!r}, which is unknown. The valid names: {choices}.")
