"""What every remote reader must do."""

import pytest

from tests.support.server import Response
from tests.support.vendors import GONE, PAGE, PITCH, TITLE, refusal, tool_reply
from websearch_core import Fault, ProviderError
from websearch_providers.common.queries import WHOLE_PAGE_CHARS

pytestmark = pytest.mark.anyio
URL = "https://harbour.example/a%20b?week=2&c=%23"
every_reader = pytest.mark.parametrize(
    "label", [f"{name}{tier}" for name in ("keenable", "jina", "tavily", "exa") for tier in ("", " keyless")]
)


async def failure(provider, url=URL):
    with pytest.raises(ProviderError) as caught:
        await provider.read(url, live=False)
    assert PITCH not in str(caught.value)
    return caught.value


@every_reader
async def test_a_page_is_read_whole(route, label):
    page = await route(label).read(URL, live=False)
    assert (page.url, page.title, page.markdown, page.notes) == (URL, TITLE, PAGE, [])


@every_reader
async def test_a_missing_page_is_the_pages_failure(route, label):
    error = await failure(route(label), GONE)
    assert error.fault is Fault.BAD_PAGE
    assert "404" in str(error) or label.startswith("tavily")  # Tavily does not pass the status on.


@every_reader
@pytest.mark.parametrize("body", ["<html>Sign in</html>", {}, {"content": 5, "data": [], "results": [{"text": {}}]}])
async def test_another_shape_is_not_a_page(route, web, label, body):
    web.scripts[label.split()[0]] = body
    assert (await failure(route(label))).fault is Fault.BAD_REPLY


@pytest.mark.parametrize(
    ("label", "switch"), [("keenable", "live=true"), ("jina", "X-No-Cache: true"), ("exa", '"maxAgeHours":0')]
)
async def test_a_live_read_skips_the_readers_cache(route, server, label, switch):
    for live in (False, True):
        assert (await route(label).read(URL, live=live)).notes == []
        request = server.requests[-1]
        assert (switch in f"{request.target} {request.headers} {request.body.decode()}") is live


@pytest.mark.parametrize("label", ["tavily", "exa keyless"])
async def test_a_reader_with_no_cache_switch_says_so(route, label):
    [note] = (await route(label).read(URL, live=True)).notes
    assert "stored copy" in note


@pytest.mark.parametrize(
    ("label", "reply", "words"),
    [
        ("keenable", {"content": PAGE, "truncated": True}, f"only the first {len(PAGE)} characters"),
        ("exa keyless", tool_reply(f"# T\nURL: {URL}\n\n{'x' * WHOLE_PAGE_CHARS}"), "only the first"),
        ("jina", {"data": {"content": PAGE, "warning": "This page maybe not yet fully loaded"}}, "finished loading"),
    ],
)
async def test_part_of_a_page_comes_with_a_note(route, web, label, reply, words):
    web.scripts[label.split()[0]] = reply
    [note] = (await route(label).read(URL, live=False)).notes
    assert words in note


@pytest.mark.parametrize("published_at", ["2026-03-09T07:30:00Z", 1773041400])
async def test_the_final_url_and_date_are_kept_and_a_heading_serves_as_title(route, web, published_at):
    web.scripts["keenable"] = {"url": "https://harbour.example/new", "content": PAGE, "published_at": published_at}
    page = await route("keenable").read(URL, live=False)
    assert (page.url, page.published_at, page.title) == ("https://harbour.example/new", "2026-03-09", "Tide tables")


@pytest.mark.parametrize(
    ("label", "reply", "fault"),
    [
        ("keenable", refusal("keenable", 403, "target_blocked"), Fault.BAD_PAGE),
        ("keenable", refusal("keenable", 403, "private_url_not_allowed"), Fault.BAD_PAGE),
        ("keenable", refusal("keenable", 403, "credentials_forbidden"), Fault.BAD_KEY),
        ("keenable", refusal("keenable", 504, "target_timeout"), Fault.BAD_PAGE),
        ("keenable", refusal("keenable", 422), Fault.BAD_PAGE),
        ("keenable", Response("<html>Bad gateway</html>", 502), Fault.OUTAGE),
        ("keenable", {"content": " "}, Fault.BAD_PAGE),
        ("jina", refusal("jina", 401, "AuthenticationFailedError"), Fault.BAD_KEY),
        ("jina keyless", refusal("jina", 401, "AuthenticationRequiredError"), Fault.BLOCKED),
        ("jina", refusal("jina", 402, "InsufficientBalanceError"), Fault.NO_CREDIT),
        ("jina", refusal("jina", 402, "TierFeatureConstraintError"), Fault.BAD_REQUEST),
        ("jina", refusal("jina", 403, "OperationNotAllowedError"), Fault.BAD_PAGE),
        ("jina", Response("<html>Access denied</html>", 403), Fault.BLOCKED),
        ("jina", refusal("jina", 451, "SecurityCompromiseError"), Fault.BAD_PAGE),
        ("jina", {"data": {"content": "Wait", "warning": "This page maybe requiring CAPTCHA"}}, Fault.BAD_PAGE),
    ],
)
async def test_a_pages_failure_is_told_from_the_readers(route, web, label, reply, fault):
    web.scripts[label.split()[0]] = reply
    assert (await failure(route(label))).fault is fault


async def test_readers_are_asked_in_order_until_one_has_the_page(connect, web):
    web.scripts |= {name: Response(status=503) for name in ("keenable", "jina", "tavily")}
    page = await connect().fetch(URL, reader="remote")
    assert (page.reader, page.markdown) == ("exa", PAGE)
    assert list(web.asked) == ["keenable", "jina", "tavily", "exa"]
