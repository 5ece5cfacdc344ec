"""What every vendor's search must do."""

import pytest

from tests.support.server import Response
from tests.support.vendors import KEY, PITCH, refusal
from websearch_core import Fault, ProviderError, SearchRequest
from websearch_core.search.locales import locale_of
from websearch_core.text.dates import iso_date

pytestmark = pytest.mark.anyio
KEYED = ["serper", "tavily", "exa", "keenable", "brave"]
KEYLESS = ["tavily keyless", "exa keyless", "keenable keyless"]
every_route = pytest.mark.parametrize("label", [*KEYED, *KEYLESS, "searxng"])


async def search(provider, query="tides", **options):
    return await provider.search(provider.adapt(SearchRequest(query, **options)))


async def failure(provider):
    with pytest.raises(ProviderError) as caught:
        await search(provider)
    assert PITCH not in str(caught.value)
    return caught.value


@every_route
@pytest.mark.parametrize("topic", ["general", "news"])
async def test_rows_arrive_unaltered_and_dated(route, web, label, topic):
    hit = ("C++ vector<int> giá vàng", "https://example.org/a%20b?v=1&t=2", "Use vector<int>，不是 list.")
    web.hits = lambda _: [hit]
    [row] = await search(route(label), topic=topic)
    assert (row.title, row.url, row.snippet, iso_date(row.published_at)) == (*hit, "2026-03-09")


@every_route
async def test_nothing_found_is_an_empty_list(route, web, label):
    web.hits = lambda _: []
    assert await search(route(label)) == []


@every_route
async def test_twenty_results_can_be_had(route, label):
    assert len({row.url for row in await search(route(label), count=25)}) >= 20


@every_route
async def test_no_request_is_refused(route, web, label):
    provider = route(label)
    many = tuple(f"domain{n}.example" for n in range(100))
    languages = ["en", "en-GB", "zh-CN", "zh-Hant", "zh-MO", "vi", "JA", "Vietnamese", "ko", "pt", "no", "id", "fa"]
    for name in languages:
        for topic in ("general", "news"):
            await search(provider, topic=topic, **locale_of(name)._asdict())
    for time_range in ("day", "week", "month", "year"):
        await search(provider, time_range=time_range)
    for query in ("a " * 999 + "b", "潮" * 2000, "x" * 395, '"quoted words"'):
        await search(provider, query, count=25, include_domains=many[:1], exclude_domains=("203.0.113.7",))
    await search(provider, include_domains=many, exclude_domains=many)
    assert web.refused == []


@every_route
@pytest.mark.parametrize(
    "body",
    [
        "<html>Welcome to the hotel Wi-Fi</html>",
        b"",
        b"null",
        {},
        [],
        dict.fromkeys(("organic", "results", "web", "result"), "text"),
        {"organic": [1], "results": [{"url": 5}], "web": {"results": [None]}, "result": {"content": [{"text": "Hi"}]}},
    ],
)
async def test_another_shape_is_not_an_empty_result(route, web, label, body):
    web.scripts[label.split()[0]] = body
    assert (await failure(route(label))).fault is Fault.BAD_REPLY


@pytest.mark.parametrize("label", [*KEYED, "searxng"])
async def test_an_odd_row_does_not_lose_the_others(route, web, label):
    link = dict.fromkeys(("url", "link"), "https://example.org/")
    odd = {name: [{}] for name in ("title", "snippet", "content", "description", "highlights", "date", "page_age")}
    rows = [None, "text", {"title": "No link"}, link | odd]
    web.scripts[label] = {"organic": rows, "results": rows, "web": {"results": rows}}
    [row] = await search(route(label))
    assert (row.url, row.title, row.snippet, row.published_at) == ("https://example.org/", "", "", None)


@pytest.mark.parametrize("name", KEYED)
async def test_a_wrong_key_is_named_as_such_and_not_repeated(route, name):
    error = await failure(route(name, **{f"{name.upper()}_API_KEY": "wrong-secret"}))
    assert error.fault is Fault.BAD_KEY
    assert "wrong-secret" not in str(error)


@pytest.mark.parametrize(
    ("label", "status", "code", "text", "fault"),
    [
        ("serper", 400, "", "Not enough credits", Fault.NO_CREDIT),
        ("serper", 400, "", "Query pattern not allowed for free accounts.", Fault.BAD_REQUEST),
        ("tavily", 400, "", "", Fault.BAD_REQUEST),
        ("tavily", 432, "", "", Fault.NO_CREDIT),
        ("tavily", 433, "", "", Fault.NO_CREDIT),
        ("tavily keyless", 401, "", "", Fault.BLOCKED),
        ("exa", 402, "NO_MORE_CREDITS", "", Fault.NO_CREDIT),
        ("exa", 403, "FEATURE_DISABLED", "", Fault.BAD_REQUEST),
        ("exa keyless", 403, "", "", Fault.BLOCKED),
        ("keenable", 402, "insufficient_credits", "", Fault.NO_CREDIT),
        ("keenable", 403, "credentials_forbidden", "", Fault.BAD_KEY),
        ("keenable", 529, "search_overloaded", "", Fault.OUTAGE),
        ("brave", 422, "VALIDATION", "", Fault.BAD_REQUEST),
        ("brave", 400, "OPTION_NOT_IN_PLAN", "", Fault.BAD_KEY),
        ("brave", 429, "QUOTA_LIMITED", "", Fault.NO_CREDIT),
        ("brave", 402, "CREDIT_EXHAUSTED", "", Fault.NO_CREDIT),
        ("searxng", 400, "", "", Fault.BAD_REQUEST),
    ],
)
async def test_failures_are_told_apart_by_status_and_body(route, web, label, status, code, text, fault):
    name = label.split()[0]
    web.scripts[name] = refusal(name, status, code, text)
    assert (await failure(route(label))).fault is fault


@pytest.mark.parametrize("label", [*KEYED, *KEYLESS])
async def test_a_rate_limit_carries_its_delay(route, web, label):
    name = label.split()[0]
    web.scripts[name] = refusal(name, 429, headers={"Retry-After": "120"})
    error = await failure(route(label))
    assert (error.fault, error.retry_after) == (Fault.RATE_LIMIT, 120)


@every_route
async def test_a_gateways_error_page_is_an_outage(route, web, label):
    web.scripts[label.split()[0]] = Response(f"<html>{PITCH}</html>", 502)
    assert (await failure(route(label))).fault is Fault.OUTAGE


@pytest.mark.parametrize("label", KEYLESS)
async def test_keyless_requests_are_honest_and_paced(route, server, label):
    provider = route(label)
    await search(provider)
    [request] = server.requests
    assert request.headers["user-agent"].startswith("websearch/")
    assert KEY not in str(request.headers)
    assert provider.per_second <= 10
