import asyncio
import random

import pytest

from tests.support.scripts import FOR_EVER, Service
from tests.support.virtual_time import now
from websearch_core import SearchError, Tier

pytestmark = pytest.mark.anyio


async def timed(web, count, pause=0):
    times = []
    for n in range(count):
        started = now()
        await web.search(f"query {n} at {started}")
        times.append(round(now() - started, 2))
        await asyncio.sleep(pause)
    return times


async def test_a_hung_provider_delays_one_call_and_then_loses_its_turn(client_of):
    hung = Service("hung", FOR_EVER)
    web = client_of(hung, Service("b", 0.5), Service("c", 0.5))
    assert await timed(web, 6) == [2.0] + [0.5] * 5
    row = next(row for row in (await web.stats()).providers if row.provider == "hung")
    assert (row.calls, row.failures, row.p50_ms, row.last_error) == (1, 0, 2000, "no reply within 2.0 s")


async def test_finding_out_whether_it_still_hangs_costs_little(client_of):
    hung = Service("hung", FOR_EVER)
    times = await timed(client_of(hung, Service("b", 0.5)), 60, pause=10)
    assert 3 <= hung.calls <= 5
    assert max(times[1:]) == 1.0


async def test_a_provider_that_recovers_gets_its_share_back(client_of):
    flaky = Service("flaky", FOR_EVER)
    web = client_of(flaky, Service("b", 0.5))
    await timed(web, 1, pause=61)
    flaky.seconds = 0.5
    await timed(web, 10)
    assert flaky.calls == 6


async def test_the_delay_is_learnt(client_of):
    first = Service("a", 0.1)
    web = client_of(first, Service("b", 0.1), strategy="priority")
    await timed(web, 10)
    first.seconds = FOR_EVER
    assert await timed(web, 1) == [0.6]


async def test_a_slow_provider_of_the_users_own_is_not_ousted_by_a_free_one(client_of):
    free = Service("free", 0.3, tier=Tier.KEYLESS)
    web = client_of(Service("own", 4), free)
    assert await timed(web, 6, pause=61) == [3.3] + [4] * 5
    assert free.calls == 1


@pytest.mark.parametrize(("tier", "most"), [(Tier.OWN, 1.1), (Tier.SCRAPED, 1.3)])
@pytest.mark.parametrize("shape", [("uniform", 0.3, 1.5), ("lognormvariate", -0.3, 0.6), ("uniform", 1.5, 4)])
async def test_extra_requests_stay_within_the_budget(client_of, tier, most, shape):
    draw = getattr(random.Random(1), shape[0])
    services = [Service(name, lambda: draw(*shape[1:]), tier=tier) for name in "abc"]
    await timed(client_of(*services), 60)
    assert sum(service.calls for service in services) <= 60 * most


async def test_the_deadline_ends_the_whole_call(client_of):
    web, started = client_of(Service("a", FOR_EVER), Service("b", FOR_EVER), timeout_s=5), now()
    with pytest.raises(SearchError, match=r"a: no reply within 5.0 s\n- b: no reply within 3.5 s"):
        await web.search("tides")
    assert now() - started == pytest.approx(5, abs=0.01)


async def test_a_short_deadline_still_leaves_time_to_hedge(client_of):
    web = client_of(Service("hung", FOR_EVER), Service("free", 0.3, tier=Tier.KEYLESS), timeout_s=1)
    assert (await web.search("tides")).provider == "free"


async def test_fuse_asks_each_index_once_and_does_not_wait_for_a_hung_one(client_of):
    services = Service("a", index="bing"), Service("b", index="bing"), Service("c"), Service("hung", FOR_EVER)
    started = now()
    assert set((await client_of(*services, strategy="fuse").search("tides")).provider.split("+")) == {"a", "c"}
    assert services[1].calls == 0
    assert now() - started < 2


async def test_identical_calls_share_one_request(client_of):
    service = Service("a")
    web = client_of(service, settings={"WEB_SEARCH_CACHE_TTL": 0})
    assert all(found.results for found in await asyncio.gather(*(web.search("tides") for _ in range(100))))
    assert service.calls == 1


async def test_a_shared_request_ends_with_its_last_caller(client_of):
    web = client_of(Service("a", 1))
    leaving, staying, alone = (asyncio.create_task(web.search(query)) for query in ("tides", "tides", "waves"))
    await asyncio.sleep(0.5)
    leaving.cancel()
    alone.cancel()
    assert (await staying).results
    row = (await web.stats()).providers[0]
    assert (row.calls, row.successes, row.failures) == (2, 1, 0)
