import asyncio
import json
import threading
from dataclasses import replace

import pytest

from tests.support.deepseek import FakeDeepSeek, Turn
from websearch_core import Answer, Can, Document, Provider, SearchResult, Spec
from websearch_core.answers.models import Citation, Health, Segment, Source, Usage
from websearch_core.roster import installed_specs
from websearch_core.testing import fake_provider

pytestmark = pytest.mark.anyio

URL = "https://example.org/tides"
ANSWER = Answer("", "", "The moon [1].", [Source(1, URL)], usage=Usage(3, 4, 7))


async def ask(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content
    return json.loads(reply.content[0].text)


def answerer(answer=ANSWER, health=None):
    class Scripted(Provider):
        async def answer(self, question):
            return replace(answer, query=question.query, depth=question.depth)

        async def health(self):
            return health

    return Spec("scripted", Scripted, Can.ANSWER)


async def test_balanced_search(connect):
    hits = [SearchResult(f"潮 {n}", f"https://site{n}.org/", "Tides.", "2026-01-02", 0.5) for n in range(10)]
    async with connect(fake_provider(search=hits), toolset="balanced") as client:
        assert (await ask(client, "search", query="tides"))["count"] == 8
        found = await ask(client, "search", query="tides", max_results="1")

    first = {"title": "潮 0", "url": hits[0].url, "content": "Tides.", "published_at": "2026-01-02", "score": 0.5}
    assert found == {"provider": "fake", "count": 1, "results": [first]}


async def test_balanced_search_says_when_a_filter_was_not_applied(connect):
    undated = fake_provider(search=[SearchResult("Tides", URL)], filters=frozenset())
    async with connect(undated, toolset="balanced") as client:
        [note] = (await ask(client, "search", query="tides", time_range="Week"))["notes"]

    assert "time_range" in note


async def test_balanced_fetch_gives_a_way_to_go_on_only_when_it_cuts(connect):
    text = "\n\n".join(f"Paragraph {n} is about the tides." for n in range(60))
    reader = fake_provider(read=Document(URL, "Tides", text))
    async with connect(reader, toolset="balanced", readers="fake") as client:
        whole = await ask(client, "fetch", url=URL, reader="remote")
        start = await ask(client, "fetch", url=URL, max_chars=1000, reader="remote")
        rest = await ask(client, "fetch", url=URL, offset=start["next_offset"], reader="remote")

    assert whole == {"provider": "fake", "result": {"url": URL, "title": "Tides", "content": text}}
    assert f"offset={start['next_offset']}" in start["notes"][-1]
    assert start["result"]["content"] + rest["result"]["content"] == text
    assert "next_offset" not in rest


@pytest.mark.parametrize(
    ("tool", "more"),
    [
        ("web_search", {}),
        ("web_search_fast", {"mode": "fast"}),
        ("web_search_deep", {"sub_queries": [], "segments": []}),
    ],
)
async def test_deepseek_answers(connect, tool, more):
    async with connect(answerer(), toolset="deepseek") as client:
        answer = await ask(client, tool, query="Why tides?")

    assert answer.pop("elapsed_s") >= 0
    assert answer.pop("usage")["total_tokens"] == 7
    assert answer == {"query": "Why tides?", "answer": "The moon [1].", "sources": [URL], **more}


async def test_deepseek_keeps_what_went_wrong(connect):
    flawed = replace(
        ANSWER,
        sources=[Source(1, URL, warnings=["No search returned it."])],
        citations=[Citation(1, "It is 9 m.", warnings=["9 is not on the page."])],
        segments=[Segment("moon", "It pulls [1].", ANSWER.sources, ["Unread."]), Segment("sun", error="Rate limited.")],
        status="partial",
        notes=["One sub-query failed."],
    )
    async with connect(answerer(flawed), toolset="deepseek") as client:
        answer = await ask(client, "web_search_deep", query="Why tides?")

    assert answer["notes"] == ["[1] No search returned it.", "[1] 9 is not on the page.", "One sub-query failed."]
    assert answer["segments"] == [
        {"sub_query": "moon", "answer": "It pulls [1].", "sources": [URL], "notes": ["Unread."]},
        {"sub_query": "sun", "answer": "", "sources": [], "error": "Rate limited."},
    ]


@pytest.mark.parametrize(
    ("health", "verdict"),
    [
        (
            Health(True, "Works.", search_works=True, balance="5 USD", sample="Hi"),
            {"status": "ok", "web_search_ok": True, "sample_answer": "Hi", "balance": "5 USD"},
        ),
        (
            Health(False, "The key was refused."),
            {"status": "error", "web_search_ok": False, "sample_answer": "", "error": "The key was refused."},
        ),
    ],
)
async def test_deepseek_health(connect, health, verdict):
    async with connect(answerer(health=replace(health, model="m", endpoint=URL)), toolset="deepseek") as client:
        assert await ask(client, "health") == {"model": "m", "base_url": URL, **verdict}


async def test_deepseek_without_a_key_says_which_to_set(connect):
    async with connect(*installed_specs(), toolset="deepseek") as client:
        reply = await client.call_tool("web_search", {"query": "Why tides?"})

    assert reply.is_error
    assert "DEEPSEEK_API_KEY" in reply.content[0].text


async def test_only_the_default_toolset_returns_before_an_answer_is_finished(connect, serve, monkeypatch):
    monkeypatch.setattr("websearch_core.tools.ANSWER_PATIENCE_S", 0.001)
    gate = threading.Event()
    settings = FakeDeepSeek(serve, search=Turn(gate=gate)).settings

    async with connect(*installed_specs(), toolset="deepseek", settings=settings) as patient:
        waiting = asyncio.create_task(ask(patient, "web_search", query="Why tides?"))
        async with connect(*installed_specs(), settings=settings) as hasty:
            early = await hasty.call_tool("web_answer", {"query": "Why tides?"})
        gate.set()
        assert "4.2 m [1]" in (await waiting)["answer"]

    assert "Unfinished" in early.content[0].text


async def test_cancelling_an_answer_hangs_up_on_the_model(connect, serve):
    deepseek = FakeDeepSeek(serve, search=Turn(gate=threading.Event()))
    searching = asyncio.Event()

    async def hear(_, __, step):
        if "Searching" in step:
            searching.set()

    async with connect(*installed_specs(), settings=deepseek.settings) as client:
        call = asyncio.create_task(client.call_tool("web_answer", {"query": "Why tides?"}, progress_callback=hear))
        await searching.wait()
        call.cancel()
        assert await asyncio.to_thread(deepseek.server.abandoned.wait, 30)
