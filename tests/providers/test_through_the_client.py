"""The real providers behind the real client."""

import subprocess
import sys

import pytest

from tests.support.engines import CAPTCHA, WEB_ENGINES
from tests.support.server import Response
from tests.support.vendors import KEYS, hits_for
from websearch_core import SearchError, SettingsError
from websearch_core.render import render

pytestmark = pytest.mark.anyio
every_provider = pytest.mark.parametrize("name", ["serper", "tavily", "exa", "keenable", "brave", "searxng", "ddgs"])


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()


def test_the_specs_import_nothing_heavy():
    code = "import sys, websearch_providers.specs; print({'httpx', 'ddgs', 'selectolax'} & set(sys.modules))"
    assert run_python(code) == "set()"


async def test_with_no_settings_one_keyless_tier_is_asked_and_then_the_engines(connect, web):
    client = connect()
    assert (await client.search("tides")).provider == "keenable"
    assert list(web.asked) == ["keenable"]
    web.scripts |= {
        name: Response(status=429, headers={"retry-after": "600"}) for name in ("keenable", "tavily", "exa")
    }
    assert (await client.search("currents")).provider.startswith("ddgs/")


async def test_choosing_engines_or_their_proxy_turns_the_keyless_tiers_off(connect, web, server):
    web.scripts |= dict.fromkeys(WEB_ENGINES, CAPTCHA)
    for settings in ({"FREE_BACKENDS": "yahoo"}, {"DDGS_PROXY": server.url}):
        with pytest.raises(SearchError):
            await connect(**settings).search("tides")
    assert not {"keenable", "tavily", "exa"} & set(web.asked)


async def test_only_the_chosen_provider_is_contacted_and_a_misspelling_is_named(connect, web):
    web.scripts["tavily"] = Response(status=500)
    with pytest.raises(SearchError):
        await connect("tavily", **KEYS).search("tides")
    assert list(web.asked) == ["tavily"]
    with pytest.raises(SettingsError, match=r"'tavilly'.*serper, keenable, tavily, exa, brave, searxng, ddgs"):
        connect("tavilly")


@pytest.mark.parametrize("block", [Response(CAPTCHA, 202), Response(CAPTCHA)])
async def test_a_blocked_engine_is_passed_over_and_nothing_is_cached_from_it(connect, web, block):
    client = connect(FREE_BACKENDS="duckduckgo,yahoo")
    web.scripts = {"duckduckgo": block, "yahoo": block}
    with pytest.raises(SearchError, match=r"duckduckgo: blocked(?s:.*)yahoo: blocked"):
        await client.search("tides")
    web.scripts = {"startpage": block}
    found = await connect(FREE_BACKENDS="startpage,yahoo").search("tides")
    assert (found.provider, found.cached, len(found.results)) == ("ddgs/yahoo", False, 5)


async def test_encyclopedias_fill_in_and_say_so(connect, web):
    web.scripts |= dict.fromkeys(WEB_ENGINES, CAPTCHA)
    web.entries["tides"] = "The rise and fall of the sea."
    found = await connect("ddgs").search("tides")
    assert "wikipedia" in found.provider
    assert "encyclopedia entries only" in found.notes[0]


@pytest.mark.parametrize("query", ["spring tides", "潮汐是怎么形成的"])
async def test_an_engines_decoys_are_not_taken_for_results(connect, web, query):
    web.hits = lambda asked: hits_for("cheap shoes" if list(web.asked) == ["duckduckgo"] else asked)
    found = await connect(FREE_BACKENDS="duckduckgo,yahoo").search(query)
    assert (list(web.asked), found.provider) == (["duckduckgo", "yahoo"], "ddgs/yahoo")


@every_provider
async def test_punctuation_reaches_the_provider(connect, name):
    client = connect(name, **KEYS)
    for query in ("C++ tutorial", "C# tutorial", "R&D 100% giá 潮汐"):
        assert (await client.search(query)).results[0].snippet == f"All about {query}."


@every_provider
async def test_only_included_domains_are_kept(connect, web, name):
    web.hits = lambda _: [("Tides", f"https://{host}/", "Tides") for host in ("notexample.org", "docs.example.org")]
    found = await connect(name, **KEYS).search("tides", include_domains="example.org")
    assert [row.url for row in found.results] == ["https://docs.example.org/"]


@every_provider
async def test_five_long_results_make_a_short_reply(connect, web, name):
    web.hits = lambda _: [(t * 30, u, s * 400) for t, u, s in hits_for("tides")]
    found = await connect(name, **KEYS).search("tides")
    assert len(found.results) == 5
    assert len(render(found)) < 3000


@pytest.mark.parametrize("name", ["tavily", "brave"])
async def test_a_long_query_goes_to_another_provider_or_is_cut_with_a_note(connect, web, name):
    query = "tides " * 100
    assert (await connect(f"{name},serper", **KEYS).search(query)).provider == "serper"
    assert "only the first" in (await connect(name, **KEYS).search(query)).notes[0]
    assert web.refused == []


async def test_a_key_that_a_refusal_echoes_is_kept_nowhere(connect, home, caplog):
    client = connect(**{name: "wrong-secret" for name in KEYS if name.endswith("KEY")})
    shown = [await client.search("tides"), await client.stats(), await client.doctor(live=True), caplog.text]
    assert "the key was refused" in str(shown[0])
    assert "wrong-secret" not in str(shown)
    assert not any(b"wrong-secret" in file.read_bytes() for file in home.rglob("*") if file.is_file())


async def test_a_live_check_passes_with_every_route(connect, web):
    web.entries["weather"] = "The state of the air."
    checks = (await connect(**KEYS).doctor(live=True)).providers
    assert {check.status for check in checks} - {"off"} == {"ok"}
    assert web.refused == []


def test_a_process_exits_while_an_engine_still_hangs(server, web, tmp_path):
    settings = server.as_the_web(tmp_path) | {"FREE_BACKENDS": "duckduckgo,yahoo"}
    web.scripts["duckduckgo"] = lambda _: server.closing.wait() and None
    code = f"""
import threading, websearch_core.routing.router as router
from websearch_core import Client
router.LATE_WITHOUT_HISTORY_S["search"] = 0.1
with Client(settings={settings!r}) as web:
    print(web.search("tides").provider, [thread.name for thread in threading.enumerate() if not thread.daemon])
"""
    assert run_python(code) == "ddgs/yahoo ['MainThread']"
