"""Whatever a vendor sends, its parser gives rows, a page or a ProviderError."""

import json
import random
from contextlib import suppress

import pytest

from tests.support.server import Response
from tests.support.vendors import GONE, damaged, hits_for, refusal
from websearch_core import ProviderError, SearchRequest
from websearch_core.search.rows import sound

pytestmark = pytest.mark.anyio
ROUNDS = 60
BOTH = [f"{name}{tier}" for name in ("keenable", "tavily", "exa") for tier in ("", " keyless")]


@pytest.fixture
def damaging(route, web):
    """A provider whose service damages every reply, its refusals too."""

    def damaging(label):
        name, chance = label.split()[0], random.Random(label)

        def reply(request):
            whole = refusal(name, chance.choice([400, 403, 429])) if chance.random() < 0.2 else web.answer(request)
            whole = whole if isinstance(whole, Response) else Response(whole)
            body = damaged(whole.body, chance)
            return Response(body if isinstance(body, bytes) else json.dumps(body), whole.status, whole.headers)

        web.hits, web.scripts[name] = lambda query: hits_for(query)[:2], reply
        return route(label)

    return damaging


@pytest.mark.parametrize("label", [*BOTH, "serper", "brave", "searxng"])
async def test_a_search(damaging, label):
    provider, rows = damaging(label), []
    for _ in range(ROUNDS):
        with suppress(ProviderError):
            rows += sound(await provider.search(SearchRequest("tides")))

    assert rows
    assert all(isinstance(row.snippet, str) and isinstance(row.score, int | float | None) for row in rows)


@pytest.mark.parametrize("label", [*BOTH, "jina"])
async def test_a_read(damaging, label):
    provider, pages = damaging(label), []
    for url in ["https://harbour.example/", GONE] * (ROUNDS // 2):
        with suppress(ProviderError):
            pages.append(await provider.read(url, live=True))

    assert pages
    assert all(isinstance(text, str) for page in pages for text in (page.url, page.title, page.markdown))
