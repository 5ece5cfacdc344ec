"""A scripted provider, for testing code that uses websearch without the network.

with Client(plugins=[fake_provider(search=[SearchResult("Tides", "https://example.org/")])]) as web: ...
"""

import inspect
from typing import Any

from websearch_core.models import Document, SearchResult
from websearch_core.provider import FILTERS, Can, Provider, SearchRequest, Spec, Tier


def fake_provider(
    name: str = "fake", *, search: object = None, read: object = None, tier: Tier = Tier.OWN, **traits: Any
) -> Spec:
    """A provider that does the jobs it has a script for. `traits` set attributes of Provider, such as `filters`.

    A script is the result, an exception to raise, or a function (plain or async) of the SearchRequest or URL.
    """

    class Fake(Provider):
        async def search(self, request: SearchRequest) -> list[SearchResult]:
            return list(await _play(search, request))

        async def read(self, url: str, *, live: bool) -> Document:
            document: Document = await _play(read, url)
            return document

    can = (Can(0) if search is None else Can.SEARCH) | (Can(0) if read is None else Can.READ)
    return Spec(name, type("Fake", (Fake,), {"filters": FILTERS, **traits}), can, keyless=tier)


async def _play(script: object, argument: object) -> Any:
    result = script(argument) if callable(script) else script
    if inspect.isawaitable(result):
        result = await result
    if isinstance(result, Exception):
        raise result
    return result
