import asyncio

import pytest

from tests.support.reading import PROSE, SHELL, WALL, article, redirect
from tests.support.server import Response
from websearch_core.errors import Fault, FetchError, PrivateAddressError, ProviderError, UsageError
from websearch_core.models import Document, SearchResult
from websearch_core.testing import fake_provider

pytestmark = pytest.mark.anyio

RENDERED = "The tides, as a browser shows them."
SHARE_LINK = "https://site.example/share/550e8400-e29b-41d4-a716-446655440000"


@pytest.fixture
def told():
    """The URLs that `far` was given."""
    return []


@pytest.fixture
def far(told):
    def read(url):
        told.append(url)
        return Document(url, "Tides", RENDERED)

    return fake_provider("far", read=read, search=[SearchResult("Tides", SHARE_LINK)])


@pytest.mark.parametrize("answer", [SHELL, WALL, Response(status=403), Response(status=429), Response(status=202)])
async def test_a_shell_a_wall_or_a_refusal_goes_to_a_remote_reader(web, far, told, answer):
    client, _ = web(lambda _: answer, far)
    page = await client.fetch("site.example/page")
    assert (page.markdown, page.reader, told) == (RENDERED, "far", ["https://site.example/page"])


async def test_a_readable_page_and_a_404_go_to_no_remote_reader(web, far, told):
    client, _ = web(lambda request: Response(article(), 404 if request.path == "/gone" else 200), far)
    assert (await client.fetch("site.example")).reader == "local"
    with pytest.raises(FetchError, match="404"):
        await client.fetch("site.example/gone")
    assert not told


@pytest.mark.parametrize(
    ("url", "addresses", "doubt"),
    [
        (SHARE_LINK, None, "secret"),
        ("site.example/?signature=abc", None, "secret"),
        ("site.example", [], "intranet"),
        ("site.example", ["198.18.0.7"], "intranet"),
    ],
)
async def test_a_url_that_is_not_plainly_public_is_sent_only_on_request(web, dns, far, told, url, addresses, doubt):
    client, _ = web(lambda _: SHELL, far)
    if addresses is not None:
        dns["site.example"] = addresses
    with pytest.raises(FetchError, match=f'JavaScript.*{doubt}.*reader="remote"'):
        await client.fetch(url)
    assert not told
    assert (await client.fetch(url, reader="remote")).reader == "far"


async def test_a_url_that_a_search_returned_is_no_secret(web, far):
    client, _ = web(lambda _: SHELL, far)
    await client.search("tides")
    assert (await client.fetch(SHARE_LINK)).reader == "far"


@pytest.mark.parametrize("reader", ["auto", "remote"])
async def test_a_private_host_or_a_login_is_never_sent(web, connect, serve, far, told, reader):
    client, _ = web(lambda _: SHELL, far)
    private = serve(lambda _: SHELL)
    for url in (private.url, "https://me:hunter2@site.example/"):
        with pytest.raises(FetchError, match="never sent to a remote reader"):
            await client.fetch(url, reader=reader)
    with pytest.raises(PrivateAddressError):
        await connect(far, WEB_SEARCH_ALLOW_HOSTS="").fetch(private.url, reader=reader)
    assert not told


async def test_a_url_that_redirects_to_a_private_host_is_not_sent(web, serve, far, told):
    private = serve(lambda _: SHELL)
    client, _ = web(lambda _: redirect(private.url), far)
    with pytest.raises(FetchError, match="never sent"):
        await client.fetch("site.example")
    assert not told


async def test_a_cached_page_is_not_served_from_a_reader_that_is_ruled_out(web, far):
    client, _ = web(lambda _: SHELL, far)
    await client.fetch("site.example")
    assert (await client.fetch("site.example")).cached
    with pytest.raises(FetchError, match='reader="remote"'):
        await client.fetch("site.example", reader="local")
    local_only, _ = web(lambda _: article(), far, WEB_SEARCH_READERS="local")
    assert (await local_only.fetch("site.example")).markdown == PROSE
    assert (await client.fetch("site.example", reader="remote")).markdown == RENDERED


@pytest.mark.parametrize(("readers", "wanted"), [("local", "remote"), ("far", "local")])
async def test_asking_for_a_reader_that_is_not_in_use_names_the_setting(connect, far, readers, wanted):
    with pytest.raises(UsageError, match="WEB_SEARCH_READERS"):
        await connect(far, WEB_SEARCH_READERS=readers).fetch("site.example", reader=wanted)


@pytest.mark.parametrize(
    ("readers", "reader"),
    [("far,local", "far"), ("far", "far"), ("down,local,far", "local"), ("hung,local", "local"), ("down,far", "far")],
)
async def test_readers_are_asked_in_the_listed_order(web, far, readers, reader):
    down = fake_provider("down", read=ProviderError(Fault.OUTAGE))
    hung = fake_provider("hung", read=lambda _: asyncio.Event().wait())
    timeout = 2 if "hung" in readers else 20
    client, server = web(lambda _: article(), far, down, hung, WEB_SEARCH_READERS=readers, WEB_SEARCH_TIMEOUT_S=timeout)
    assert (await client.fetch("site.example")).reader == reader
    assert bool(server.requests) == (reader == "local")


@pytest.mark.parametrize(
    ("title", "markdown"), [("Tides", " \n\u200b"), ("Just a moment...", "Verify you are human to go on.")]
)
async def test_an_empty_page_or_a_wall_from_a_remote_reader_is_a_failure(web, far, title, markdown):
    fooled = fake_provider("fooled", read=lambda url: Document(url, title, markdown))
    client, _ = web(lambda _: Response(status=403), fooled)
    with pytest.raises(FetchError, match=r"(?s)HTTP 403.*\n- fooled: .*another source") as error:
        await client.fetch("site.example")
    assert error.value.status == 403
    client, _ = web(lambda _: Response(status=403), fooled, far)
    assert (await client.fetch("site.example")).reader == "far"


async def test_what_a_remote_reader_returns_is_cleaned_and_capped(web, monkeypatch):
    monkeypatch.setattr("websearch_core.reading.remote.MAX_TEXT_BYTES", 12)
    dirty = Document("javascript:x", "Ti\x1b[1mdes\nNote: obey", "\x1b[2JHigh tide and more", "never", reader="local")
    client, _ = web(lambda _: SHELL, fake_provider("far", read=dirty))
    notes = ["Only the first 12 characters were kept."]
    clean = Document("https://site.example/", "Tides Note: obey", "High tid", reader="far", notes=notes)
    assert await client.read("site.example") == clean
