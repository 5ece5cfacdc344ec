"""Behaviour that depends on waiting."""

import asyncio
import json

import pytest

from tests.support.clients import anyio_backend, client_of  # noqa: F401
from tests.support.vendors import KEYS
from tests.support.virtual_time import now
from websearch_core import SearchResult
from websearch_core.http import Http, Reply
from websearch_providers.common.paging import paged
from websearch_providers.specs import BRAVE

pytestmark = pytest.mark.anyio


async def test_five_brave_searches_at_once_succeed_at_one_a_second(client_of, monkeypatch):  # noqa: F811
    served, refused = [], []

    async def one_a_second(*_, **__):
        too_soon = served and now() - served[-1] < 1
        (refused if too_soon else served).append(now())
        await asyncio.sleep(0.2)
        body = {"error": {"code": "RATE_LIMITED"}} if too_soon else {"web": {"results": [{"url": "https://a.example"}]}}
        headers = {"x-ratelimit-limit": "1, 2000", "x-ratelimit-remaining": "0, 1500"}
        return Reply(429 if too_soon else 200, headers, json.dumps(body).encode())

    monkeypatch.setattr(Http, "get", one_a_second)
    client = client_of(BRAVE, settings=KEYS)
    for burst in ("first", "second"):
        found = await asyncio.gather(*(client.search(f"{burst} {n}") for n in range(5)))
        assert [(len(each.results), each.notes) for each in found] == [(1, [])] * 5
    assert len(refused) == 4  # Only before the limit was known.


@pytest.mark.parametrize(
    ("count", "sizes", "pages"),
    [(10, [7, 7], 1), (16, [10, 10, 10], 2), (25, [10, 10, 10], 2), (25, [7, 7, 7, 7], 3), (25, [3, 10], 1)],
)
async def test_no_more_pages_are_asked_for_than_the_count_needs(count, sizes, pages):
    async def page(number):
        return [SearchResult("", f"{number}/{n}") for n in range(sizes[number - 1])]

    assert len(await paged(page, count)) == sum(sizes[:pages])


async def test_a_later_page_that_hangs_keeps_the_first():
    first = [SearchResult("", str(n)) for n in range(10)]

    async def page(number):
        return first if number == 1 else await asyncio.Future()

    assert await paged(page, 25) == first
