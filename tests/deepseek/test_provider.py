import json
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.deepseek import KEY, TIDES, written
from tests.support.server import Response
from websearch_core import FetchError, SearchError

pytestmark = pytest.mark.anyio


async def test_the_billed_apis_are_not_used_unless_named(deepseek, client):
    with pytest.raises(SearchError, match="only when named"):
        await client().search("tides")
    assert not deepseek.server.requests


@pytest.mark.parametrize("suffix", ["", "/v1"])
async def test_a_search_has_its_filters_as_operators_and_beijing_dates(deepseek, client, suffix):
    web = client(WEB_SEARCH_PROVIDERS="deepseek", DEEPSEEK_BASE_URL=deepseek.url + suffix)

    found = await web.search("tides(spring)", lang="zh", time_range="week", include_domains=["harbour.example"])

    assert (found.results[0].published_at, found.results[0].score) == ("2026-03-09", 2.17)
    assert TIDES in found.results[0].snippet
    *words, after, lang = deepseek.server.requests[0].json["query"].split()
    assert (words, after[:8], lang) == (["tides", "spring", "site:harbour.example"], "after:20", "lang:zh")


async def test_a_search_of_the_last_day_includes_yesterday(deepseek, client):
    await client(WEB_SEARCH_PROVIDERS="deepseek").search("tides", time_range="day")

    last_day_left_out = date.fromisoformat(deepseek.server.requests[0].json["query"].partition("after:")[2][:10])
    assert last_day_left_out < datetime.now(UTC).date() - timedelta(1)


@pytest.mark.parametrize("body", [[], {}, {"results": "none"}, {"results": [None, "text"]}, {"results": [{"url": 5}]}])
async def test_another_shape_is_not_an_empty_result(serve, client, body):
    web = client(WEB_SEARCH_PROVIDERS="deepseek", DEEPSEEK_BASE_URL=serve(lambda _: Response(json.dumps(body))).url)

    with pytest.raises(SearchError, match=r"could not be understood|without usable links"):
        await web.search("tides")


async def test_nothing_found_is_an_empty_result(serve, client):
    web = client(WEB_SEARCH_PROVIDERS="deepseek", DEEPSEEK_BASE_URL=serve(lambda _: {"results": []}).url)

    assert (await web.search("tides")).results == []


@pytest.mark.parametrize(
    ("query", "lang", "note"),
    [("潮" * 120, "zh", "time_range=week"), ("潮" * 200, "zh", "first 128 characters"), ("tides", "vi", "lang=vi")],
)
async def test_what_the_search_cannot_take_is_given_up_and_mentioned(client, query, lang, note):
    found = await client(WEB_SEARCH_PROVIDERS="deepseek").search(query, lang=lang, time_range="week")

    assert found.results
    assert note in " ".join(found.notes)


async def test_a_page_is_unescaped_and_a_missing_one_does_not_bench_the_key(client):
    web = client(WEB_SEARCH_READERS="deepseek")

    with pytest.raises(FetchError, match="could not read this page"):
        await web.fetch("https://harbour.example.org/missing", reader="remote")
    page = await web.fetch("https://harbour.example.org/tides", reader="remote")

    assert (page.title, page.reader) == ("Tide tables", "deepseek")
    assert page.markdown.startswith(TIDES)


async def test_health_reports_the_model_the_balance_and_a_sample(deepseek, client):
    health = await client().health()

    assert (health.ok, health.search_works, health.balance) == (True, True, "4.10 USD")
    assert (health.model, health.endpoint, health.sample) == ("deepseek-flash", deepseek.url, TIDES)


async def test_health_fails_when_no_search_happens(deepseek, client):
    deepseek.scripts["search"] = written("From memory.")
    web = client()

    health = await web.health()

    assert (health.ok, health.search_works, health.balance, health.sample) == (False, False, "4.10 USD", "")
    assert "did not search" in health.summary
    assert not (await web.doctor(live=True)).ok


async def test_health_names_each_key_and_shows_no_secret(deepseek, client):
    health = await client(DEEPSEEK_API_KEY=f"sk-wrong-abcd,{KEY}").health()
    behind_gateway = await client(DEEPSEEK_BASE_URL=deepseek.url.replace("//", "//me:abcd@")).health()

    assert health.ok
    assert "key 1: " in health.summary
    assert "check DEEPSEEK_API_KEY" in health.summary
    assert "abcd" not in f"{health} {behind_gateway}"
