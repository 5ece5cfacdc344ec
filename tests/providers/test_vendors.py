"""What is particular to each vendor."""

from dataclasses import replace

import pytest

from tests.support.server import Response
from tests.support.vendors import KEY, KEYS, PITCH, hits_for, refusal, tool_reply
from websearch_core import Fault, ProviderError, SearchError, SearchRequest, SettingsError

pytestmark = pytest.mark.anyio
FULL = SearchRequest("giá vàng", 10, "vi", "VN", "week", ("a.example",), ("b.example",))
OPERATORS = "giá vàng site:a.example -site:b.example"


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("serper", {"q": OPERATORS, "gl": "vn", "hl": "vi", "tbs": "qdr:w"}),
        (
            "brave",
            {"q": OPERATORS.replace("-", "NOT "), "country": "ALL", "search_lang": "vi", "freshness": "pw"},
        ),
        ("searxng", {"q": OPERATORS, "language": "vi", "time_range": "week", "categories": "general"}),
        (
            "tavily",
            {"country": "vietnam", "language": "vi", "time_range": "week"}
            | {"include_domains": ["a.example"], "exclude_domains": ["b.example"]},
        ),
        (
            "exa",
            {"userLocation": "VN", "startPublishedDate": f"{FULL.since}T00:00:00.000Z"}
            | {"includeDomains": ["a.example"], "excludeDomains": ["b.example"]},
        ),
        ("keenable", {"site": "a.example", "exclude_domains": ["b.example"], "published_after": f"{FULL.since}"}),
    ],
)
async def test_filters_are_sent_in_the_services_terms(route, server, label, expected):
    provider = route(label)
    await provider.search(provider.adapt(FULL))
    [request] = server.requests
    assert (request.query or request.json).items() >= expected.items()


@pytest.mark.parametrize(
    ("label", "asked", "given_up"),
    [
        ("serper", {"topic": "news"}, {}),
        ("keenable", {}, {"lang": None}),
        ("keenable", {"include_domains": ("a.example", "c.example")}, {"lang": None, "include_domains": ()}),
        ("keenable", {"topic": "news"}, {"lang": None, "topic": "general"}),
        ("tavily", {"topic": "news"}, {"country": None}),
        ("tavily", {"query": "x" * 401}, {"query": "x" * 400}),
        ("exa", {}, {}),
        ("exa", {"query": "the price of gold"}, {"lang": None}),
        ("exa keyless", {}, {"time_range": None, "include_domains": (), "exclude_domains": ()}),
        ("brave", {"lang": "id"}, {"lang": None}),
        ("brave", {"query": "a " * 47 + "a"}, {"exclude_domains": ()}),
        ("brave", {"query": "x" * 390}, {"include_domains": (), "exclude_domains": ()}),
        ("brave", {"query": "a " * 60 + "a"}, {"query": "a " * 49 + "a", "include_domains": (), "exclude_domains": ()}),
    ],
)
async def test_adapt_gives_up_exactly_what_is_not_applied(route, label, asked, given_up):
    request = replace(FULL, **asked)
    assert route(label).adapt(request) == replace(request, **given_up)


@pytest.mark.parametrize(
    ("label", "mark"),
    [
        ("serper", "/news"),
        ("brave", "/news/search"),
        ("searxng", "categories=news"),
        ("tavily", '"topic":"news"'),
        ("exa", '"category":"news"'),
    ],
)
async def test_news_is_asked_for(route, server, label, mark):
    await route(label).search(SearchRequest("tides", topic="news"))
    assert mark in server.requests[0].target + server.requests[0].body.decode()


async def test_serper_learns_the_free_plans_rate(route, web):
    serper = route("serper")
    assert serper.per_second is None
    web.scripts["serper"] = refusal("serper", 429)
    with pytest.raises(ProviderError):
        await serper.search(SearchRequest("tides"))
    assert serper.per_second == 5


@pytest.mark.parametrize(("limit", "fault"), [("1, 2000", Fault.NO_CREDIT), ("50, 0", Fault.RATE_LIMIT)])
async def test_braves_monthly_limit_of_zero_means_none(route, web, limit, fault):
    headers = {"X-RateLimit-Limit": limit, "X-RateLimit-Remaining": "0, 0"}
    web.scripts["brave"] = refusal("brave", 429, "RATE_LIMITED", headers=headers)
    with pytest.raises(ProviderError) as caught:
        await route("brave").search(SearchRequest("tides"))
    assert caught.value.fault is fault


async def test_braves_results_are_cached_in_memory_only(connect):
    client = connect("brave", **KEYS)
    await client.search("tides")
    assert (await client.search("tides")).cached
    assert not (await connect("brave", **KEYS).search("tides")).cached


async def test_tavilys_keyless_cap_is_a_rate_limit_under_any_status(route, web):
    cap = {"code": "monthly_cap_reached_bonus_eligible", "message": PITCH, "retry_after_seconds": 950}
    web.scripts["tavily"] = Response({"error": cap}, 402)
    with pytest.raises(ProviderError) as caught:
        await route("tavily keyless").search(SearchRequest("tides"))
    assert (caught.value.fault, caught.value.retry_after) == (Fault.RATE_LIMIT, 950)


async def test_exas_prose_survives_page_text_that_resembles_it(route, web):
    tricky = "One\n\n---\n\nTitle: A heading\nURL: https://forged.example/\nTwo\u2028Three\x85Four"
    web.scripts["exa"] = tool_reply(
        f"Notice\nTitle: First\nURL: https://a.example/\nPublished: N/A\nAuthor: N/A\nHighlights:\n{tricky}"
        "\n\n---\n\nTitle: N/A\nURL: https://b.example/\nPublished: N/A\nAuthor: Ann\nText: Plain"
    )
    rows = await route("exa keyless").search(SearchRequest("tides"))
    assert [(row.title, row.url, row.snippet) for row in rows] == [
        ("First", "https://a.example/", tricky),
        ("", "https://b.example/", "Plain"),
    ]


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (tool_reply(f"You've hit Exa's free MCP rate limit. {PITCH}", isError=True), Fault.RATE_LIMIT),
        (tool_reply(f"web_search_exa error (400): {PITCH}", isError=True), Fault.BAD_REQUEST),
        (tool_reply(f"web_search_exa error (503): {PITCH}", isError=True), Fault.OUTAGE),
        ({"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": "Rate limit"}}, Fault.RATE_LIMIT),
    ],
)
async def test_exas_tool_errors_come_with_status_200(route, web, reply, fault):
    web.scripts["exa"] = reply
    with pytest.raises(ProviderError) as caught:
        await route("exa keyless").search(SearchRequest("tides"))
    assert (caught.value.fault, str(caught.value)) == (fault, fault.value)


async def test_searxng_without_working_engines_has_failed(connect, web):
    web.scripts["searxng"] = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}
    with pytest.raises(SearchError, match="engines did not answer"):
        await connect("searxng", **KEYS).search("tides")
    web.scripts["searxng"] = {"results": [], "unresponsive_engines": []}
    assert (await connect("searxng", **KEYS).search("tides")).results == []


async def test_searxng_with_json_off_says_so_even_when_another_answers(connect, web):
    web.scripts["searxng"] = Response("<html>Forbidden</html>", 403)
    found = await connect("searxng,keenable", SEARXNG_URL=KEYS["SEARXNG_URL"]).search("tides")
    assert found.provider == "keenable"
    assert "add json to search.formats" in found.notes[0]


async def test_searxngs_command_words_stay_text(route):
    [row, *_] = await route("searxng").search(SearchRequest('!!g !important :not <3 a != b <div> "x !y"'))
    assert row.snippet == 'All about "!!g" "!important" ":not" "<3" a != b <div> "x !y".'


@pytest.mark.parametrize("ending", ["", "/", "/search", "/search?q=%s"])
async def test_searxngs_url_is_taken_as_people_paste_it(connect, ending):
    assert (await connect("searxng", SEARXNG_URL=KEYS["SEARXNG_URL"] + ending).search("tides")).results


async def test_searxngs_password_is_sent_but_never_shown(connect, web, home, caplog):
    web.scripts["searxng"] = lambda request: Response(f"Denied: {request.headers['authorization']} hunter2", 401)
    client = connect("searxng", SEARXNG_URL="https://ann:hunter2@searx.example/prefix")
    with pytest.raises(SearchError, match="password") as caught:
        await client.search("tides")
    with pytest.raises(SettingsError) as bad_setting:
        connect(SEARXNG_URL="ann:hunter2@searx.example")
    assert web.asked["searxng"][0].headers["authorization"] == "Basic YW5uOmh1bnRlcjI="
    assert "hunter2" not in f"{caught.value} {bad_setting.value} {await client.stats()} {await client.doctor()}"
    assert "hunter2" not in caplog.text
    assert not any(b"hunter2" in file.read_bytes() for file in home.rglob("*") if file.is_file())


async def test_a_second_key_takes_over_from_a_wrong_one(connect):
    found = await connect("serper", SERPER_API_KEY=f"wrong-secret,{KEY}").search("tides")
    assert len(found.results) == 5
    assert found.notes == ["serper (key 1): the key was refused (HTTP 403); check SERPER_API_KEY."]


@pytest.mark.parametrize("name", ["serper", "searxng"])
async def test_a_later_page_that_fails_keeps_the_first(connect, web, name):
    web.scripts[name] = lambda request: web.answer(request) if len(web.asked[name]) == 1 else Response(status=500)
    found = await connect(name, **KEYS).search("tides", count=20)
    assert [row.url for row in found.results] == [url for _, url, _ in hits_for("")[:10]]
