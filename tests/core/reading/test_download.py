import asyncio
import base64
import gzip
import itertools
import socket
import threading
import tracemalloc

import pytest

from tests.support.reading import PROSE, article, redirect, typed
from tests.support.server import Response
from websearch_core.errors import FetchError, PrivateAddressError

pytestmark = pytest.mark.anyio


async def test_a_private_address_is_refused_by_default(connect, serve):
    server = serve(lambda _: article())
    with pytest.raises(PrivateAddressError, match="WEB_SEARCH_ALLOW_HOSTS"):
        await connect(WEB_SEARCH_ALLOW_HOSTS="").fetch(server.url)
    assert not server.requests


@pytest.mark.parametrize("send_to", [redirect, lambda url: f'<meta http-equiv="refresh" content="0; url={url}">'])
async def test_an_allowed_host_cannot_redirect_to_one_that_is_not(connect, serve, dns, no_proxy, send_to):
    inner = serve(lambda _: article())
    outer = serve(lambda _: send_to(inner.url))
    dns["site.example"] = ["127.0.0.1"]
    with pytest.raises(PrivateAddressError):
        await connect(WEB_SEARCH_ALLOW_HOSTS="site.example").fetch(f"http://site.example:{outer.server_port}")
    assert [request.host for request in outer.requests] == ["site.example"]
    assert not inner.requests


async def test_a_name_that_resolves_differently_the_second_time_is_refused(connect, serve, dns, no_proxy):
    server = serve(lambda _: redirect("/again"))
    dns["site.example"] = iter([["127.0.0.1"], ["127.0.0.2"]]).__next__
    with pytest.raises(PrivateAddressError):
        await connect().fetch(f"http://site.example:{server.server_port}")
    assert len(server.requests) == 1


async def test_the_next_address_is_tried_when_one_does_not_connect(connect, serve, dns, no_proxy):
    server = serve(lambda _: article())
    dns["site.example"] = ["127.0.0.2", "127.0.0.1"]
    with socket.socket() as deaf:
        try:
            deaf.bind(("127.0.0.2", server.server_port))
        except OSError:
            pytest.skip("this system has one loopback address")
        page = await connect(WEB_SEARCH_ALLOW_HOSTS="127.0.0.0/8").fetch(f"http://site.example:{server.server_port}")
    assert page.markdown == PROSE


async def test_an_unknown_host_is_said_to_be_unknown(connect, no_proxy):
    with pytest.raises(FetchError, match=r"could not be resolved\. Check the URL"):
        await connect().fetch("https://nowhere.example")


async def test_after_a_redirect_links_are_absolute_from_the_final_url(web):
    moved = article(f'{PROSE} See <a href="tables">the tables</a>.')
    client, _ = web(lambda request: moved if request.host == "new.example" else redirect("//new.example/docs/tides"))
    page = await client.fetch("old.example/tides")
    assert page.url == "https://new.example/docs/tides"
    assert "(https://new.example/docs/tables)" in page.markdown


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (redirect("/"), "redirects more than 10 times"),
        (redirect("file:///etc/hosts"), "not a web address"),
        ('<meta http-equiv="refresh" content="2; url=/"><p>Hold on</p>', "only reloads itself"),
        (Response(article(), 404), "HTTP 404 Not Found. Check the URL"),
        (Response(article(), 500), "HTTP 500 Internal Server Error. Try again later"),
        (Response(b"", 429, {"retry-after": "30"}), "HTTP 429 Too Many Requests and asks to wait 30 s"),
        (Response(b"", 304), "HTTP 304"),
        (Response(b""), "holds no text"),
        (Response(b"<p>The tide", headers={"content-length": 99, "connection": "close"}), "connection broke"),
        (None, "connection broke"),
    ],
)
async def test_a_failure_names_its_cause_and_is_not_cached(connect, serve, answer, cause):
    server, client = serve(lambda _: answer), connect()
    with pytest.raises(FetchError, match=cause):
        await client.fetch(server.url)
    server.handler = lambda _: article()
    assert (await client.fetch(server.url)).markdown == PROSE


async def test_cookies_last_for_one_chain_and_stay_with_their_site(web):
    def handler(request):
        hops = {"/": redirect("/gate", **{"set-cookie": "pass=1"}), "/gate": redirect("https://other.example/page")}
        return hops.get(request.path, Response(article(), headers={"set-cookie": "later=1"}))

    client, server = web(handler)
    await client.fetch("site.example")
    await client.fetch("site.example/page")
    assert [request.headers["cookie"] for request in server.requests] == [None, "pass=1", None, None]


async def test_a_redirect_with_raw_utf8_in_its_headers_is_followed(web):
    raw = "页".encode().decode("latin-1")
    moved = redirect(f"/{raw}", **{"set-cookie": f"city={raw}"})
    client, _ = web(lambda request: moved if request.path == "/" else article())
    assert (await client.fetch("site.example")).url == "https://site.example/%E9%A1%B5"


async def test_a_login_goes_to_its_own_origin_and_appears_nowhere(web):
    hops = {"/": redirect("/in"), "/in": redirect("https://other.example/page"), "/gone": Response(status=404)}
    client, server = web(lambda request: hops.get(request.path, article(f'{PROSE} <a href="x">More</a>')))
    await client.fetch("https://me:hunter2@site.example/")
    basic = f"Basic {base64.b64encode(b'me:hunter2').decode()}"
    assert [request.headers["authorization"] for request in server.requests] == [basic, basic, None]
    assert "hunter2" not in repr(await client.fetch("https://me:hunter2@site.example/page?token=hunter2"))
    with pytest.raises(FetchError) as error:
        await client.fetch("https://me:hunter2@site.example/gone?token=hunter2")
    assert "hunter2" not in str(error.value)
    assert error.value.status == 404


@pytest.fixture
def dripping(serve):
    """A server whose /slow never ends. `started` is set once that reply is under way."""

    def drip():
        while not server.closing.wait(0.01):
            yield b"ab"
            server.started.set()

    server = serve(lambda request: Response(drip()) if request.path == "/slow" else article())
    server.started = threading.Event()
    return server


async def test_the_deadline_ends_a_reply_that_drips_for_ever(connect, dripping):
    with pytest.raises(FetchError, match=r"more than 0\.1 s.*WEB_SEARCH_TIMEOUT_S"):
        await connect(WEB_SEARCH_TIMEOUT_S=0.1).fetch(f"{dripping.url}/slow")


async def test_a_slow_page_holds_up_no_other_and_cancelling_closes_its_socket(connect, dripping):
    client = connect()
    slow = asyncio.create_task(client.fetch(f"{dripping.url}/slow"))
    assert await asyncio.to_thread(dripping.started.wait, 10)
    assert (await client.fetch(dripping.url)).markdown == PROSE
    assert not slow.done()
    slow.cancel()
    assert await asyncio.to_thread(dripping.abandoned.wait, 10)


def bomb(start):
    packed = gzip.compress(start + b" " * 60_000_000, compresslevel=6)
    return Response(packed, headers={"content-encoding": "gzip"})


@pytest.mark.parametrize(
    ("answer", "limit"),
    [
        (lambda: Response(itertools.repeat(b"<p>tide</p>" * 10_000)), 10),
        (lambda: Response(itertools.repeat(b"%PDF-1.4 " * 10_000)), 50),
        (lambda: Response(b"<p>tide</p>" * 1000, headers={"content-length": 200_000_000}), 10),
        (lambda: bomb(b"<html>"), 10),
        (lambda: bomb(b"%PDF-1.4"), 50),
    ],
)
async def test_a_body_past_its_limit_is_refused_in_bounded_memory(connect, serve, answer, limit):
    response = answer()
    server = serve(lambda _: response)
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match=f"larger than the limit of {limit} MB"):
            await connect().fetch(server.url)
        assert tracemalloc.get_traced_memory()[1] < (limit + 20) * 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("content_type", "start", "what"),
    [("video/mp4", b"", "a file of type video/mp4"), ("application/octet-stream", b"PK\3\4" * 300, "a ZIP archive")],
)
async def test_an_unreadable_type_is_refused_before_its_body_comes(connect, serve, content_type, start, what):
    def endless():
        yield start
        server.closing.wait()

    server = serve(lambda _: typed(endless(), content_type))
    with pytest.raises(FetchError, match=f"it is {what}"):
        await connect().fetch(server.url)
