import gzip

import pytest

from tests.support.server import Response
from websearch_core.errors import Fault, NetworkError, ProviderError, SettingsError, TooLargeError
from websearch_core.http import Http, Reply
from websearch_core.settings import Settings

pytestmark = pytest.mark.anyio


@pytest.fixture
async def connect():
    opened = []
    yield lambda **settings: opened.append(Http(Settings(settings))) or opened[-1]
    for http in opened:
        await http.aclose()


async def test_https_goes_through_the_proxy_and_trusts_the_company_ca(connect, serve, tmp_path):
    web = serve(lambda request: {"host": request.host, "sent": request.json})
    reply = await connect(**web.as_the_web(tmp_path)).post("https://api.example/x", json={"q": "giá"})
    assert reply.json() == {"host": "api.example", "sent": {"q": "giá"}}
    assert web.requests[0].headers["user-agent"].startswith("websearch/")


async def test_an_untrusted_certificate_names_the_setting(connect, serve):
    with pytest.raises(NetworkError, match="SSL_CERT_FILE"):
        await connect(HTTPS_PROXY=serve(lambda _: "").url).get("https://api.example/")


async def test_a_missing_ca_file_is_a_settings_error(connect, tmp_path):
    with pytest.raises(SettingsError, match="SSL_CERT_FILE"):
        await connect(SSL_CERT_FILE=tmp_path / "none.pem").get("https://api.example/")


async def test_a_pinned_address_keeps_the_host_header(connect, serve, no_proxy):
    site = serve(lambda request: request.host)
    reply = await connect().get(f"http://site.example:{site.server_port}/", address="127.0.0.1")
    assert reply.text == "site.example"


async def test_a_password_in_the_url_is_sent_as_basic_auth(connect, serve):
    site = serve(lambda request: request.headers["authorization"])
    assert (await connect().get(site.url.replace("//", "//me:p%40ss@"))).text == "Basic bWU6cEBzcw=="


async def test_gzip_is_unpacked_only_up_to_the_limit(connect, serve):
    site = serve(lambda _: Response(gzip.compress(b"a" * 1000), headers={"content-encoding": "gzip"}))
    http = connect()
    assert (await http.get(site.url)).body == b"a" * 1000
    with pytest.raises(TooLargeError):
        async with http.stream("GET", site.url) as stream:
            await stream.read(999)


async def test_a_cut_gzip_is_not_taken_for_the_whole(connect, serve):
    site = serve(lambda _: Response(gzip.compress(bytes(range(256)) * 9)[:-60], headers={"content-encoding": "gzip"}))
    with pytest.raises(NetworkError, match="cut off"):
        await connect().get(site.url)


async def test_events_split_on_newlines_only(connect, serve):
    site = serve(lambda _: iter([b": keep-alive\n\ndata: a\xe2\x80", b"\xa8b\r\n\r\ndata: c\n\n"]))
    async with connect().stream("GET", site.url) as stream:
        assert [event async for event in stream.events()] == ["a\u2028b", "c"]


async def test_failures_are_in_our_words(connect, serve, no_proxy):
    with pytest.raises(NetworkError, match="broke"):
        await connect().get(serve(lambda _: None).url)
    with pytest.raises(NetworkError, match=r"^the host name could not be resolved$"):
        await connect().get("http://me:secret@nowhere.example/")


@pytest.mark.parametrize(
    ("settings", "url", "expected"),
    [
        ({"ALL_PROXY": "socks://127.0.0.1:1080"}, "https://a.example/", "socks5://127.0.0.1:1080"),
        ({"HTTPS_PROXY": "127.0.0.1:7890"}, "https://a.example/", "http://127.0.0.1:7890"),
        ({"NO_PROXY": "x, .example"}, "https://a.example/", None),
        ({}, "http://localhost:8080/", None),
    ],
)
async def test_choice_of_proxy(connect, settings, url, expected):
    assert connect(**settings).proxy_for(url) == expected


def test_a_reply_names_its_failure():
    error = Reply(429, {"retry-after": "7"}, b"pay us").error()
    assert (error.fault, error.retry_after, str(error)) == (Fault.RATE_LIMIT, 7, "rate limited (HTTP 429)")
    assert Reply(429, {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, b"").retry_after == 0
    assert Reply(429, {"retry-after": "soon"}, b"").retry_after is None
    with pytest.raises(ProviderError):
        Reply(200, {}, b"[" * 100_000).json()
