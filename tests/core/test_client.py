import asyncio
import gc
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import websearch_core
from tests.support.scripts import Service, hits, keyed
from websearch_core import AsyncClient, Client, Document, Fault, ProviderError, SettingsError, UsageError
from websearch_core.render import render
from websearch_core.testing import fake_provider

FAKE = fake_provider(search=hits())


def public_methods(cls):
    return {name for name, _ in inspect.getmembers(cls, inspect.isfunction) if not name.startswith("_")}


def test_every_public_name_can_be_imported():
    assert all(getattr(websearch_core, name).__name__ == name for name in websearch_core.__all__)


def test_both_clients_have_the_same_methods():
    assert public_methods(Client) ^ public_methods(AsyncClient) == {"close", "aclose"}


@pytest.mark.anyio
async def test_the_blocking_client_works_inside_a_running_loop():
    with Client(plugins=[FAKE]) as web:
        assert len(web.search("tides", count=3).results) == 3


def test_threads_can_share_a_client():
    with Client(plugins=[FAKE]) as web, ThreadPoolExecutor(8) as pool:
        assert all(found.results for found in pool.map(web.search, [f"tides {n}" for n in range(16)]))


def test_an_async_client_outlives_its_first_loop():
    web = AsyncClient(plugins=[FAKE])
    assert [asyncio.run(web.search("tides")).cached for _ in range(2)] == [False, True]
    asyncio.run(web.aclose())


def test_a_closed_client_says_so():
    web = Client(plugins=[FAKE])
    web.close()
    web.close()
    with pytest.raises(UsageError, match="closed"):
        web.search("tides")


def test_a_forgotten_client_stops_its_thread():
    before = set(threading.enumerate())
    Client(plugins=[FAKE]).search("tides")
    gc.collect()
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_a_misspelt_option_is_refused():
    with pytest.raises(UsageError, match="no option 'provider'"):
        Client(provider="a")
    with Client(plugins=[FAKE]) as web, pytest.raises(UsageError, match="no option 'language'"):
        web.search("tides", language="vi")


def test_stats_show_every_attempt_and_the_hit_rate():
    blocked = Service("blocked", 0, ProviderError(Fault.BLOCKED))
    with Client(plugins=[blocked.spec, FAKE]) as web:
        assert render(web.stats()) == "No calls in the last 24 hours."
        web.search("tides")
        web.search("tides")
        lines = render(web.stats()).splitlines()
    assert lines[2].split()[:6] == ["search", "blocked", "1", "0%", "-", "-"]
    assert lines[3].split()[:4] == ["search", "fake", "1", "100%"]
    assert lines[-2].endswith(": blocked")
    assert lines[-1] == "Cache hit rate: 50% (1 of 2)"


def test_doctor_says_what_is_usable_and_why_not_without_a_request(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "planted-secret")
    service = Service("a", 0)
    plugins = [service.spec, keyed("acme", lambda _: hits()), keyed("other", lambda _: hits())]
    with Client(plugins=plugins, providers="a,other") as web:
        found = web.doctor()
    assert [(check.provider, check.status, check.detail) for check in found.providers] == [
        ("a", "ready", ""),
        ("acme", "off", "not named in WEB_SEARCH_PROVIDERS"),
        ("other", "off", "OTHER_API_KEY is not set"),
    ]
    assert ["ACME_API_KEY", "(set)", "from", "environment"] in map(str.split, render(found).splitlines())
    assert (service.calls, found.ok) == (0, True)


def test_doctor_checks_the_allowed_hosts():
    with Client(plugins=[], allow_hosts="http://wiki:80/") as web, pytest.raises(SettingsError, match="ALLOW_HOSTS"):
        web.doctor()


def test_doctor_live_calls_each_route_once_and_ends_a_cooldown():
    mended, changed = Service("mended", 0, ProviderError(Fault.BAD_KEY)), Service("changed", 0, [], attempts=2)
    reader = fake_provider("reader", read=lambda url: Document(url, "Example", "Some text."))
    with Client(plugins=[mended.spec, changed.spec, reader]) as web:
        web.search("tides")
        assert web.doctor().providers[0].status == "cooling"
        mended.reply = None
        found = web.doctor(live=True)
        assert web.doctor().providers[0].status == "ready"
    assert ([check.status for check in found.providers], found.ok) == (["ok", "failed", "ok"], False)
    assert changed.calls == 2
