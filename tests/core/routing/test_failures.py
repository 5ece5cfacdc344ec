import asyncio

import pytest

from tests.support.scripts import Service, hits, keyed
from tests.support.virtual_time import now
from websearch_core import Fault, ProviderError, SearchError, Tier

pytestmark = pytest.mark.anyio


def failing(name, fault, seconds=0.1, retry_after=None, **traits):
    return Service(name, seconds, ProviderError(fault, retry_after=retry_after), **traits)


@pytest.mark.parametrize("reply", [ProviderError(Fault.BLOCKED), [], KeyError("results"), [None]])
async def test_the_next_provider_is_asked_at_once(client_of, reply):
    started = now()
    assert (await client_of(Service("a", 0.1, reply), Service("b", 0.2)).search("tides")).provider == "b"
    assert now() - started == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("fault", "retry_after", "pause"),
    [(Fault.OUTAGE, None, 30), (Fault.BLOCKED, None, 300), (Fault.BAD_KEY, None, 3600), (Fault.RATE_LIMIT, 950, 950)],
)
async def test_the_kind_of_failure_sets_the_cooldown_for_every_client(client_of, fault, retry_after, pause):
    services = failing("bad", fault, retry_after=retry_after), Service("good", 0)
    await client_of(*services, strategy="priority").search("first")
    await asyncio.sleep(pause - 1)
    await client_of(*services, strategy="priority").search("second")
    assert services[0].calls == 1
    await asyncio.sleep(2)
    await client_of(*services, strategy="priority").search("third")
    assert services[0].calls == 2


async def test_repeated_failure_lengthens_the_cooldown_but_a_burst_counts_once(client_of):
    bad = failing("bad", Fault.OUTAGE)
    web = client_of(bad, Service("good", 0), strategy="priority")
    await asyncio.gather(*(web.search(f"burst {n}") for n in range(5)))
    asked_after = []
    for n, pause in enumerate((31, 31, 31)):
        await asyncio.sleep(pause)
        await web.search(f"later {n}")
        asked_after.append(bad.calls)
    assert asked_after == [6, 6, 7]


async def test_a_refused_query_says_nothing_of_health(client_of):
    picky = failing("picky", Fault.BAD_REQUEST)
    web = client_of(picky, Service("good"), strategy="priority")
    await web.search("one")
    await web.search("two")
    assert picky.calls == 2


async def test_a_bad_key_cools_alone_and_is_mentioned(client_of):
    spec = keyed("acme", lambda key: ProviderError(Fault.BAD_KEY) if key == "bad" else hits())
    web = client_of(spec, settings={"ACME_API_KEY": "bad,good"})
    assert (await web.search("tides")).notes == ["acme (key 1): the key was refused; check ACME_API_KEY."]
    assert (await web.search("tides")).notes == []
    assert [bool(row.cooling_until) for row in (await web.stats()).providers] == [True, False]


async def test_a_new_key_does_not_inherit_the_cooldown(client_of):
    spec = keyed("acme", lambda key: ProviderError(Fault.BAD_KEY) if key == "bad" else hits())
    await client_of(spec, Service("other"), settings={"ACME_API_KEY": "bad"}, strategy="priority").search("one")
    web = client_of(spec, Service("other"), settings={"ACME_API_KEY": "good"}, strategy="priority")
    assert (await web.search("two")).provider == "acme"


async def test_a_key_that_a_plugin_echoes_is_neither_shown_nor_stored(client_of, home):
    spec = keyed("acme", lambda key: ProviderError(Fault.BAD_KEY, f"no such key {key}"))
    web = client_of(spec, settings={"ACME_API_KEY": "planted-secret"})
    with pytest.raises(SearchError, match=r"no such key \*\*\*"):
        await web.search("tides")
    assert not any(b"planted-secret" in file.read_bytes() for file in home.rglob("cache.db*"))


async def test_when_all_fail_each_reason_is_given_and_nothing_is_cached(client_of):
    blocked = failing("a", Fault.BLOCKED)
    web = client_of(blocked, failing("b", Fault.RATE_LIMIT, retry_after=600))
    with pytest.raises(SearchError, match=r"- a: blocked\n- b: rate limited; it asks to wait 10 min\nTry again"):
        await web.search("tides")
    blocked.reply = None
    assert not (await web.search("tides")).cached


async def test_no_network_is_named_as_the_likely_cause(client_of):
    with pytest.raises(SearchError, match="Check the network"):
        await client_of(failing("a", Fault.OUTAGE), failing("b", Fault.OUTAGE)).search("tides")


async def test_when_all_are_blocked_only_the_one_due_soonest_is_probed(client_of):
    services = failing("a", Fault.BLOCKED), failing("b", Fault.BLOCKED), failing("c", Fault.RATE_LIMIT, retry_after=60)
    web = client_of(*services)
    for _ in range(2):
        with pytest.raises(SearchError) as raised:
            await web.search("tides")
    assert [service.calls for service in services] == [2, 1, 1]
    assert "- b: blocked; cooling down for 5 min more" in str(raised.value)


async def test_search_works_as_soon_as_the_network_is_back(client_of):
    services = failing("a", Fault.OUTAGE), failing("b", Fault.OUTAGE)
    web = client_of(*services)
    with pytest.raises(SearchError):
        await web.search("tides")
    services[1].reply = None
    assert (await web.search("tides")).provider == "b"


async def test_a_route_is_asked_again_only_after_the_others(client_of):
    order = []

    def engine(name):
        return Service(name, 0.1, lambda _: order.append(name) or ProviderError(Fault.BLOCKED), attempts=2)

    with pytest.raises(SearchError):
        await client_of(engine("a"), engine("b")).search("tides")
    assert order == ["a", "b", "a", "b"]


@pytest.mark.parametrize("known_rate", [1, None])
async def test_five_at_once_all_succeed_where_one_a_second_is_allowed(client_of, known_rate):
    served = [-9]

    def one_a_second(_):
        return ProviderError(Fault.RATE_LIMIT) if now() - served[-1] < 1 else served.append(now())

    strict = Service("strict", 0.2, one_a_second, per_second=known_rate)
    web = client_of(strict)
    assert all(found.results for found in await asyncio.gather(*(web.search(f"query {n}") for n in range(5))))
    assert strict.calls == 5 or not known_rate
    assert (await web.stats()).providers[0].cooling_until is None


async def test_a_rate_limit_that_does_not_lift_is_given_up_soon(client_of):
    limited, started = failing("a", Fault.RATE_LIMIT), now()
    with pytest.raises(SearchError, match="rate limited"):
        await client_of(limited).search("tides")
    assert limited.calls == 3
    assert now() - started < 4


async def test_requests_that_could_not_be_sent_before_the_deadline_are_refused_at_once(client_of):
    web = client_of(Service("a", 0, per_second=1), timeout_s=2)
    ends = await asyncio.gather(*(web.search(f"query {n}") for n in range(4)), return_exceptions=True)
    assert ["rate limit" in str(end) for end in ends] == [False, False, True, True]


async def test_nothing_found_is_an_honest_answer_that_is_not_cached_and_spares_quota(client_of):
    services = [Service(name, reply=[]) for name in "abcde"]
    web = client_of(*services)
    found = await web.search("tides")
    assert (found.results, sum(service.calls for service in services)) == ([], 3)
    assert not (await web.search("tides")).cached


async def test_encyclopedias_only_fill_in_and_say_so(client_of):
    engine, encyclopedia = Service("engine", tier=Tier.SCRAPED), Service("wiki", reply=hits(count=1), tier=Tier.FILL_IN)
    web = client_of(engine, encyclopedia)
    await web.search("waves")
    assert encyclopedia.calls == 0
    engine.reply = ProviderError(Fault.BLOCKED)
    for _ in range(2):
        found = await web.search("tides")
        assert (found.provider, found.cached) == ("wiki", False)
        assert "encyclopedia entries only" in found.notes[0]


async def test_an_empty_encyclopedia_does_not_hide_a_failed_search(client_of):
    web = client_of(failing("engine", Fault.BLOCKED), Service("wiki", reply=[], tier=Tier.FILL_IN))
    with pytest.raises(SearchError, match="engine: blocked"):
        await web.search("tides")
