"""The real ddgs against stand-ins for its engines. These tests notice when its internals change."""

import asyncio
from urllib.parse import quote

import pytest
from ddgs.results import TextResult
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.engines import CAPTCHA, NEWS_ENGINES, WEB_ENGINES, sent
from tests.support.server import Response
from websearch_core import AsyncClient, Fault, ProviderError, SearchError, SearchRequest, SettingsError, Tier
from websearch_core.search.locales import locale_of
from websearch_providers.common.dates import displayed_date

pytestmark = pytest.mark.anyio
every_engine = pytest.mark.parametrize("name", [*WEB_ENGINES, *NEWS_ENGINES])
NEWS = SearchRequest("tides", topic="news")


async def search(engine, query="tides", **options):
    topic = "news" if engine.engine in NEWS_ENGINES else "general"
    return await engine.search(engine.adapt(SearchRequest(query, topic=topic, **options)))


async def failure(engine):
    with pytest.raises(ProviderError) as caught:
        await search(engine, "private words")
    assert "private" not in str(caught.value)
    return caught.value


async def engines_in_use(client):
    checks = (await client.doctor()).providers
    return {check.provider.removeprefix("ddgs/") for check in checks if check.provider.startswith("ddgs/")}


@every_engine
async def test_rows_arrive_unaltered(route, web, name):
    hit = ("C++ vector<int> & giá vàng", "https://example.org/a%20b/C%23+?v=1&t=2", "Use vector<int>，不是 <b>.")
    web.hits = lambda _: [hit, ("", "https://untitled.example/", ""), ("No link", "javascript:void(0)", "")]
    [row] = await search(route(f"ddgs/{name}"))
    assert (row.title, row.url, row.snippet) == hit


@pytest.mark.parametrize("name", WEB_ENGINES)
@settings(max_examples=5)
@given(path=st.text(min_size=1, max_size=30))
async def test_any_url_survives_the_engines_wrapping(route, web, name, path):
    url = f"https://example.org/{quote(path, safe='/?&=+#')}"
    web.hits = lambda _: [("Title", url, "")]
    assert [row.url for row in await search(route(f"ddgs/{name}"))] == [url]


@pytest.mark.parametrize("name", ["wikipedia", "grokipedia"])
async def test_an_encyclopedias_entry_arrives_unaltered(route, web, name):
    web.entries["C#"] = "It has List<T>."
    [row] = await search(route(f"ddgs/{name}"), "C#")
    assert (row.title, row.url.rpartition("/")[2], row.snippet) == ("C#", "C%23", "It has List<T>.")
    assert TextResult(title="<b>x</b>").title == "x"  # The library itself is left as it was.


async def test_wikipedia_is_told_who_asks(route, server):
    await search(route("ddgs/wikipedia"))
    assert server.requests[0].headers["user-agent"].startswith("websearch/")


@pytest.mark.parametrize(
    ("name", "advert"),
    [("duckduckgo", "https://duckduckgo.com/y.js?ad=1"), ("yahoo", "https://www.bing.com/aclick?ld=1")],
)
async def test_advertisements_are_dropped(route, web, name, advert):
    web.hits = lambda _: [("Buy", advert, "Now"), ("Tides", "https://example.org/", "Text")]
    assert [row.title for row in await search(route(f"ddgs/{name}"))] == ["Tides"]


@pytest.mark.parametrize("name", NEWS_ENGINES)
async def test_news_starts_at_the_first_story_and_is_dated(route, name):
    before = displayed_date("1 minute ago")
    [row, *_] = await search(route(f"ddgs/{name}"))
    days = {"2026-03-09"} if name == "duckduckgo-news" else {before, displayed_date("1 minute ago")}
    assert row.title == "Result 0"
    assert row.published_at in days


@every_engine
async def test_twenty_results_can_be_had_and_five_take_one_search(route, web, name):
    engine = route(f"ddgs/{name}")
    await search(engine, count=10)
    assert len([request for request in web.asked[name] if request.path != "/"]) == 1
    assert len({row.url for row in await search(engine, count=25)}) >= (10 if name == "duckduckgo-news" else 20)


@every_engine
async def test_nothing_found_is_not_a_block_whatever_the_query(route, web, name):
    web.hits = lambda _: []
    assert await search(route(f"ddgs/{name}"), 'captcha id="challenge-form"') == []


@every_engine
@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Response(CAPTCHA, 202), Fault.BLOCKED),
        (Response(CAPTCHA), Fault.BLOCKED),
        (Response("<html>Slow down</html>", 429), Fault.BLOCKED),
        (Response("<html>Sorry</html>", 503), Fault.OUTAGE),
        (Response("<html>Too long</html>", 414), Fault.BAD_REQUEST),
        (None, Fault.OUTAGE),
    ],
)
async def test_a_refusal_is_not_an_empty_result(route, web, name, reply, fault):
    web.scripts[name] = reply
    assert (await failure(route(f"ddgs/{name}"))).fault is fault


async def test_a_redirect_to_a_captcha_is_a_block(route, web):
    to_captcha = Response(status=302, headers={"location": "/sp/captcha?x=1"})
    web.scripts["startpage"] = lambda request: to_captcha if request.method == "POST" else "<html>Hello</html>"
    assert (await failure(route("ddgs/startpage"))).fault is Fault.BLOCKED


@pytest.mark.parametrize(("name", "body", "fault"), [("yahoo", b"", Fault.BLOCKED), ("wikipedia", {}, Fault.BAD_REPLY)])
async def test_an_unreadable_reply_is_a_failure(route, web, name, body, fault):
    web.scripts[name] = body
    assert (await failure(route(f"ddgs/{name}"))).fault is fault


async def test_a_silent_engine_is_given_up(route, web, server):
    web.scripts["yahoo"] = lambda _: server.closing.wait() and None
    assert (await failure(route("ddgs/yahoo", WEB_SEARCH_TIMEOUT_S=0.1))).fault is Fault.SLOW


@pytest.mark.parametrize(
    ("lang", "duckduckgo", "startpage", "wikipedia"),
    [
        ("en", "us-en", "en_US", "en"),
        ("en-GB", "uk-en", "en_GB", "en"),
        ("Vietnamese", "vn-vi", "vi_VN", "vi"),
        ("zh-CN", "cn-zh", "zh_CN", "zh"),
        ("zh-TW", "tw-tzh", "zh_TW", "zh"),
        ("JA", "jp-jp", "ja_JP", "ja"),
        ("ko", "kr-kr", "ko_KR", "ko"),
        ("fa", "wt-wt", "en_US", "fa"),
    ],
)
async def test_each_engine_gets_a_region_that_it_knows(route, server, lang, duckduckgo, startpage, wikipedia):
    for name in ("duckduckgo", "startpage", "wikipedia"):
        await search(route(f"ddgs/{name}"), **locale_of(lang)._asdict())
    first, _token, second, third = server.requests
    assert (sent(first)["l"], sent(second)["qsr"], third.host) == (duckduckgo, startpage, f"{wikipedia}.wikipedia.org")


async def test_filters_are_sent_and_bangs_stay_text(route, server):
    await search(route("ddgs/duckduckgo"), "css !important", time_range="week", include_domains=("a.example",))
    assert sent(server.requests[0]).items() >= {"q": 'css "!important" site:a.example', "df": "w"}.items()


async def test_adapt_tells_what_each_engine_applies(route):
    vietnamese = SearchRequest("tin", lang="vi", country="VN", time_range="day", topic="news")
    adapted = {name: route(f"ddgs/{name}").adapt(vietnamese) for name in (*WEB_ENGINES, *NEWS_ENGINES)}
    assert {name: (each.lang, each.time_range, each.topic) for name, each in adapted.items()} == {
        "duckduckgo": ("vi", "day", "general"),
        "yahoo": (None, "day", "general"),
        "startpage": (None, "day", "general"),
        "duckduckgo-news": ("vi", "day", "news"),
        "bing-news": ("vi", None, "news"),
        "yahoo-news": (None, "day", "news"),
    }
    assert route("ddgs/bing-news").adapt(SearchRequest("tides")) is None


async def test_an_encyclopedia_is_asked_only_for_what_it_may_have(route):
    wikipedia = route("ddgs/wikipedia")
    assert wikipedia.tier is Tier.FILL_IN
    assert wikipedia.adapt(SearchRequest("tides", include_domains=("wikipedia.org",)))
    for request in (
        NEWS,
        SearchRequest("tides", time_range="year"),
        SearchRequest("tides", include_domains=("example.org",)),
        SearchRequest("tides", exclude_domains=("wikipedia.org",)),
        SearchRequest("tides " * 60),
    ):
        assert wikipedia.adapt(request) is None


async def test_searches_at_once_do_not_share_an_instance(route, web):
    wikipedia = route("ddgs/wikipedia")
    languages = ["vi", "zh", "ja", "de", "fr", "en"]
    web.entries = dict.fromkeys(languages, "Text")
    await search(wikipedia)
    await asyncio.gather(*(search(wikipedia, lang, lang=lang) for lang in languages))
    follow_ups = {(request.query.get("titles"), request.host) for request in web.asked["wikipedia"]}
    assert follow_ups >= {(lang, f"{lang}.wikipedia.org") for lang in languages}


async def test_startpages_token_serves_several_searches(route, server):
    startpage = route("ddgs/startpage")
    await search(startpage)
    await search(startpage)
    assert [sent(request).get("sc") for request in server.requests] == [None, "token", "token"]


async def test_cookies_are_kept_until_a_block(route, web):
    yahoo = route("ddgs/yahoo")
    statuses = iter([200, 403, 200])
    web.scripts["yahoo"] = lambda request: Response(web.answer(request), next(statuses), {"set-cookie": "seen=1"})
    await search(yahoo)
    await failure(yahoo)
    await search(yahoo)
    assert [request.headers["cookie"] for request in web.asked["yahoo"]] == [None, "seen=1", None]


@pytest.mark.parametrize("backends", ["", "auto", "ALL"])
async def test_engines_are_found_at_run_time(connect, backends, caplog):
    assert await engines_in_use(connect(FREE_BACKENDS=backends)) >= {*WEB_ENGINES, *NEWS_ENGINES, "wikipedia"}
    assert not caplog.text


async def test_wrong_backends_are_named_with_the_valid_ones(connect, caplog):
    assert await engines_in_use(connect(FREE_BACKENDS="Yahoo, duckduckog")) == {"yahoo", "yahoo-news"}
    assert "duckduckog" in caplog.text
    assert "startpage" in caplog.text
    assert await engines_in_use(connect(FREE_BACKENDS="lite")) > set(WEB_ENGINES)


async def test_news_goes_only_to_chosen_engines(connect, web):
    found = await connect(FREE_BACKENDS="startpage").search("tides", topic="news")
    assert list(web.asked) == ["startpage"]
    assert "no news search" in found.notes[0]


@pytest.mark.parametrize(("retries", "attempts"), [("0", 1), ("1", 1), ("", 2), ("3", 3)])
async def test_retries_count_every_attempt(connect, web, retries, attempts):
    web.scripts["yahoo"] = Response(status=500)
    with pytest.raises(SearchError):
        await connect(FREE_BACKENDS="yahoo", FREE_SEARCH_RETRIES=retries).search("tides")
    assert len(web.asked["yahoo"]) == attempts


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "DDGS_PROXY"])
async def test_the_proxy_and_certificates_of_the_settings_file_are_used(server, tmp_path, variable):
    certificates = server.as_the_web(tmp_path)["SSL_CERT_FILE"]
    (tmp_path / ".env").write_text(f"{variable}={server.url}\nSSL_CERT_FILE='{certificates}'\n", encoding="utf-8")
    async with AsyncClient(providers="ddgs", env_file=tmp_path / ".env") as client:
        assert (await client.search("tides")).results


async def test_an_untrusted_certificate_names_the_setting(route):
    assert "SSL_CERT_FILE" in str(await failure(route("ddgs/yahoo", SSL_CERT_FILE="")))


async def test_a_missing_certificate_file_is_a_settings_error(connect, tmp_path):
    with pytest.raises(SettingsError, match="SSL_CERT_FILE"):
        await connect("ddgs", SSL_CERT_FILE=tmp_path / "missing.pem").search("tides")
