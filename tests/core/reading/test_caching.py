import asyncio
import functools
import time

import pytest

from tests.support.reading import PROSE, article, redirect
from tests.support.server import Response
from websearch_core.errors import PrivateAddressError
from websearch_core.store.database import Database

pytestmark = pytest.mark.anyio


@pytest.fixture
def clock(monkeypatch):
    """A list that holds the store's time."""
    now = [time.time()]
    monkeypatch.setattr("websearch_core.client.Database", functools.partial(Database, clock=lambda: now[0]))
    return now


def on_disk(home):
    return b"".join(file.read_bytes() for file in home.rglob("cache.db*"))


async def test_a_long_page_is_downloaded_once_for_all_its_parts(web):
    text = "".join(f"Line {n} of the tide table.\n" for n in range(7000))
    client, server = web(lambda _: Response(text.encode()))
    parts = [await client.fetch("site.example")]
    while offset := parts[-1].next_offset:
        parts.append(await client.fetch("https://site.example/#top", offset=offset))
    assert "".join(part.markdown for part in parts) == text
    assert [part.cached for part in parts] == [False] + [True] * (len(parts) - 1)
    assert len(server.requests) == 1


async def test_a_public_page_is_there_for_the_next_process(web, connect, home):
    client, _ = web(lambda _: article())
    await client.fetch("site.example")
    assert (await connect().fetch("site.example")).cached
    assert PROSE.encode() in on_disk(home)


async def test_identical_calls_in_flight_share_a_download(web):
    client, server = web(lambda _: article(), FETCH_CACHE_TTL=0)
    pages = await asyncio.gather(*(client.fetch("site.example") for _ in range(5)))
    assert ({page.markdown for page in pages}, len(server.requests)) == ({PROSE}, 1)
    assert not (await client.fetch("site.example")).cached


async def test_live_passes_the_cache_and_renews_it(web):
    client, server = web(lambda _: Response(article(), headers={"etag": '"1"'}))
    await client.fetch("site.example")
    server.handler = lambda _: article("The tide has turned.")
    assert not (await client.fetch("site.example", live=True)).cached
    assert "if-none-match" not in server.requests[-1].headers
    assert (await client.fetch("site.example")).markdown == "The tide has turned."


@pytest.mark.parametrize(
    ("validator", "condition", "value"),
    [("etag", "if-none-match", 'W/"1"'), ("last-modified", "if-modified-since", "Mon, 02 Mar 2026 10:00:00 GMT")],
)
async def test_an_expired_page_is_revalidated(clock, web, validator, condition, value):
    def handler(request):
        if request.path == "/":
            return redirect("/page")
        return Response(status=304) if request.headers[condition] else Response(article(), headers={validator: value})

    client, server = web(handler)
    await client.fetch("site.example")
    for _ in range(2):
        clock[0] += 3601
        assert (await client.fetch("site.example")).markdown == PROSE
    await client.fetch("site.example")
    assert [request.headers[condition] for request in server.requests] == [None, None, None, value, None, value]

    clock[0] += 3601
    server.handler = lambda _: article("The tide has turned.")
    assert (await client.fetch("site.example")).markdown == "The tide has turned."


@pytest.mark.parametrize("url", ["https://me:hunter2@site.example/", "https://site.example/?token=hunter2"])
async def test_a_page_behind_credentials_is_kept_in_memory_only(web, home, url):
    client, _ = web(lambda _: Response(article(), headers={"etag": '"1"'}))
    await client.fetch(url)
    assert (await client.fetch(url)).cached
    assert not (await client.fetch(url.replace("hunter2", "guess"))).cached
    assert b"hunter2" not in on_disk(home)
    assert PROSE.encode() not in on_disk(home)


async def test_a_private_page_is_kept_in_memory_only_however_it_is_reached(web, connect, serve, home):
    private = serve(lambda _: article())
    client, _ = web(lambda _: redirect(private.url))
    for url in (private.url, "site.example"):
        await client.fetch(url)
        assert (await client.fetch(url)).cached
    assert PROSE.encode() not in on_disk(home)
    with pytest.raises(PrivateAddressError):
        await connect(WEB_SEARCH_ALLOW_HOSTS="").fetch(private.url)
