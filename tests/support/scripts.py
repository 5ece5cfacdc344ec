"""Scripts for fake providers."""

import asyncio
from dataclasses import replace

from websearch_core import Provider, SearchResult, Spec, Tier, api_key
from websearch_core.provider import FILTERS
from websearch_core.testing import fake_provider

FOR_EVER = 1e6


def hits(query="tides", count=10, site="site{}.example"):
    return [SearchResult(f"{query} {n}", f"https://{site.format(n)}/{n}", f"About {query}.") for n in range(count)]


class Service:
    """Answers after `seconds` with `reply`: rows, an error, or by default rows on the query. Both may be functions."""

    def __init__(self, name, seconds=0.2, reply=None, **traits):
        self.seconds, self.reply, self.requests = seconds, reply, []
        self.spec = fake_provider(name, search=self.search, **traits)

    @property
    def calls(self):
        return len(self.requests)

    async def search(self, request):
        self.requests.append(request)
        reply = self.reply(request) if callable(self.reply) else self.reply
        await asyncio.sleep(self.seconds() if callable(self.seconds) else self.seconds)
        return hits(request.query) if reply is None else reply

    def but(self, **fields):
        self.spec = replace(self.spec, **fields)
        return self


def keyed(name, reply, keyless=False):
    """A provider with NAME_API_KEY whose rows or error are `reply(key)`."""

    class Keyed(Provider):
        filters = FILTERS

        async def search(self, request):
            if isinstance(result := reply(self.key), Exception):
                raise result
            return result

    return Spec(name, Keyed, credential=api_key(f"{name.upper()}_API_KEY"), keyless=Tier.KEYLESS if keyless else None)
