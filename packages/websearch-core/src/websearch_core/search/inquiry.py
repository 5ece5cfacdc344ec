"""One search put to the providers: who is asked, what is made of their rows, and what the user is told."""

from dataclasses import dataclass, field

from websearch_core.errors import Fault, ProviderError, SearchError
from websearch_core.models import SearchResult
from websearch_core.provider import Can, SearchRequest, Tier
from websearch_core.roster import Roster, Route
from websearch_core.routing.outcome import Outcome
from websearch_core.routing.plan import Shortfall, groups, routes_in
from websearch_core.routing.router import Router
from websearch_core.search import rows
from websearch_core.search.domains import passes_filters
from websearch_core.search.findings import Findings

_FUSED_INDEXES = 3
Rows = list[SearchResult]


@dataclass
class Inquiry:
    request: SearchRequest
    lang_was_named: bool = False
    _suspect: dict[Route, Rows] = field(default_factory=dict)

    async def run(self, roster: Roster, router: Router, strategy: str, deadline: float) -> Findings:
        specs = roster.chosen(Can.SEARCH)
        web_routes = groups(roster, specs, Can.SEARCH, rotate=strategy != "priority")
        wanted = _FUSED_INDEXES if strategy == "fuse" else 1
        web = await router.ask(web_routes, self.ask, deadline, shortfall=self._shortfall, wanted=wanted)
        if web.answers:
            return self._findings(web.answers, web, lasting=True)

        fill_ins = [routes_in(roster, specs, Can.SEARCH, Tier.FILL_IN)]
        rest = await router.ask(fill_ins, self.ask, deadline, shortfall=self._shortfall, wanted=_FUSED_INDEXES)
        if rest.answers:
            why = "found nothing" if web.empty else "failed" if web.failures else "was not asked"
            return self._findings(rest.answers, web, f"These are encyclopedia entries only: the web search {why}.")
        if empty := web.empty or (not web.failures and rest.empty):
            failed = f" {', '.join(route.label for route in web.failures)} did not answer." if web.failures else ""
            return self._findings(
                {route: [] for route in empty}, web, f"Try fewer or other words, or fewer filters.{failed}"
            )
        if len({route.index for route in self._suspect}) > 1:  # Decoys are one engine's trick; a misspelling fools all.
            return self._findings(
                self._suspect, web, "No result shares a word with the query, so they may be unrelated."
            )
        raise SearchError(_all_failed(Outcome(failures=web.failures | rest.failures), roster))

    async def ask(self, route: Route) -> Rows:
        """The route's usable rows."""
        given = await route.provider.search(route.provider.adapt(self.request) or self.request)
        found = rows.sound(given)
        if given and not found:
            raise ProviderError(Fault.BAD_REPLY, "sent results without usable links")
        # Whatever the provider made of the domain filters, they hold.
        found = [row for row in found if passes_filters(row.url, self.request)]
        if route.tier is Tier.SCRAPED and len(found) > 2 and rows.are_unrelated(found, self.request.query):
            self._suspect[route] = found
            raise ProviderError(Fault.BAD_REPLY, "sent results that share no word with the query")
        return found

    def _shortfall(self, route: Route) -> Shortfall | None:
        if (adapted := route.provider.adapt(self.request)) is None:
            return None
        filters = len(self._given_up(adapted)) + (adapted.include_domains != self.request.include_domains)
        return Shortfall(filters, preferences=self._ignores_language(adapted))

    def _given_up(self, adapted: SearchRequest) -> list[str]:
        wanted = self.request
        losses = {
            f"could not apply time_range={wanted.time_range}": adapted.time_range != wanted.time_range,
            "has no news search, so these are general results": adapted.topic != wanted.topic,
            f"was sent only the first {len(adapted.query)} characters of the query": adapted.query != wanted.query,
        }
        return [loss for loss, happened in losses.items() if happened]

    def _ignores_language(self, adapted: SearchRequest) -> bool:
        return adapted.lang != self.request.lang and (self.lang_was_named or self.request.lang != "en")

    def _findings(
        self, answers: dict[Route, Rows], web: Outcome[Rows], *remarks: str, lasting: bool = False
    ) -> Findings:
        notes = list(remarks)
        for route in answers:
            adapted = route.provider.adapt(self.request) or self.request
            losses = self._given_up(adapted)
            if self.lang_was_named and self._ignores_language(adapted):
                losses.append(f"could not apply lang={self.request.lang}")
            if not answers[route] and adapted.include_domains != self.request.include_domains:
                losses.append("could not search within those domains, and its general results had none from them")
            notes += [f"{route.name} {loss}." for loss in losses]
        return Findings(
            provider="+".join(route.name for route in answers),
            rows=rows.shortened(rows.fused(list(answers.values())), self.request.query),
            notes=notes,
            passing_notes=web.key_notes(),
            lasting=lasting,
            storable=all(route.provider.storable for route in answers),
        )


def _all_failed(outcome: Outcome[Rows], roster: Roster) -> str:
    specs = roster.listed(Can.SEARCH) or roster.able(Can.SEARCH)
    if not specs:
        return "No search provider is installed. Install websearch-providers."
    if not outcome.failures:
        unused = "".join(f"\n- {spec.name}: {why}" for spec in specs if (why := roster.why_not(spec, Can.SEARCH)))
        return f"No provider is set up for this search.{unused}"
    if all(error.fault in {Fault.OUTAGE, Fault.SLOW} for error in outcome.failures.values()):
        advice = "Check the network connection and any proxy (HTTPS_PROXY), then try again."
    else:
        advice = "Try again in a few minutes, or set up another provider: `websearch doctor` lists them."
    return f"The search failed with every provider:\n{outcome.reasons()}\n{advice}"
