import asyncio
import json

import mcp
import pytest

from websearch_core import AsyncClient, Can, Document, Fault, Provider, ProviderError, SearchResult, SettingsError, Spec
from websearch_core.testing import fake_provider
from websearch_core.tools import Operation
from websearch_mcp.server import build_server
from websearch_mcp.toolsets import TOOLSETS

pytestmark = pytest.mark.anyio

TIDES = SearchResult("Tides", "https://example.org/tides", "The moon pulls the sea.")
FAKE = fake_provider(search=[TIDES], read=lambda url: Document(url, "Tides", "The moon makes tides twice a day."))
ANSWERER = Spec("answerer", Provider, Can.ANSWER)


@pytest.fixture
def with_tool(connect, monkeypatch):
    """A client of a server whose one tool, `probe`, returns the text of `await run(progress)`."""

    def with_tool(run):
        monkeypatch.setitem(TOOLSETS, "probe", (Operation("probe", "", (), lambda _, __, tell: run(tell), str),))
        return connect(toolset="probe")

    return with_tool


async def listed(connection):
    async with connection as client:
        return [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]


async def test_web_answer_is_listed_only_when_it_can_work(connect):
    always = ["web_search", "fetch_page", "web_research", "search_stats"]
    assert [tool["name"] for tool in await listed(connect(FAKE))] == always
    assert [tool["name"] for tool in await listed(connect(FAKE, ANSWERER))] == [*always, "web_answer"]


@pytest.mark.parametrize("toolset", TOOLSETS)
async def test_the_tool_list_is_short_read_only_and_flat(connect, toolset):
    tools = await listed(connect(FAKE, ANSWERER, toolset=toolset))

    assert len(json.dumps({"tools": tools}, separators=(",", ":"))) < 4000
    for tool in tools:
        assert tool["annotations"]["readOnlyHint"]
        assert "outputSchema" not in tool
        assert set(tool["inputSchema"]) <= {"type", "properties", "required"}
        for shape in tool["inputSchema"]["properties"].values():
            assert set(shape) <= {"type", "description", "enum", "items"}
            assert shape["type"] in ("string", "integer", "boolean", "array")
            assert shape.get("items") == ({"type": "string"} if shape["type"] == "array" else None)


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
async def test_a_reply_is_one_text_in_either_style_of_the_protocol(mode):
    async with mcp.Client(build_server(AsyncClient(plugins=[FAKE])), mode=mode) as client:
        reply = await client.call_tool("web_search", {"query": "tides", "count": "1", "lang": None})

    [block] = reply.content
    assert TIDES.url in block.text
    assert not reply.is_error
    assert reply.structured_content is None


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("web_search", None, "query is missing"),
        ("web_search", {"query": "tides", "limit": 3}, "no argument 'limit'"),
        ("web_search", {"query": "tides"}, "out of credit"),
        ("web_answer", {"query": "tides"}, "The tools: web_search, fetch_page"),
    ],
)
async def test_a_failure_is_a_tool_error_that_names_the_cause(connect, tool, arguments, cause):
    async with connect(fake_provider(search=ProviderError(Fault.NO_CREDIT))) as client:
        reply = await client.call_tool(tool, arguments)

    assert reply.is_error
    assert cause in reply.content[0].text


async def test_a_bug_is_a_short_tool_error_with_its_traceback_in_the_log(with_tool, caplog):
    async def crash(_):
        raise KeyError("private words")

    async with with_tool(crash) as client:
        reply = await client.call_tool("probe")

    assert reply.is_error
    assert "internal error (KeyError)" in reply.content[0].text
    assert "private words" not in reply.content[0].text
    assert "Traceback" in caplog.text


async def test_a_bad_setting_is_the_error_of_every_call():
    async with mcp.Client(build_server(SettingsError("FREE_SEARCH_RETRIES must be a number."))) as client:
        replies = [await client.call_tool(tool.name) for tool in (await client.list_tools()).tools]

    assert {(reply.is_error, reply.content[0].text.split()[0]) for reply in replies} == {(True, "FREE_SEARCH_RETRIES")}


async def test_progress_comes_in_order_and_no_text_carries_a_lone_surrogate(with_tool):
    heard = []

    async def work(tell):
        tell("one")
        tell("two \udc00")
        return "潮 🌊 \ud800"

    async def hear(done, _, step):
        heard.append((done, step))

    async with with_tool(work) as client:
        reply = await client.call_tool("probe", progress_callback=hear)

    assert heard == [(1, "one"), (2, "two ?")]
    assert reply.content[0].text == "潮 🌊 ?"


async def test_research_reports_progress(connect):
    heard = asyncio.Event()

    async def hear(*_):
        heard.set()

    async with connect(FAKE, readers="fake") as client:
        reply = await client.call_tool("web_research", {"query": "what makes tides"}, progress_callback=hear)
        await heard.wait()

    assert "twice a day" in reply.content[0].text


async def test_cancelling_a_call_stops_the_provider_and_not_the_server(connect):
    began, stopped = asyncio.Event(), asyncio.Event()

    async def search(request):
        if request.query == "tides":
            return [TIDES]
        began.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    async with connect(fake_provider(search=search), timeout_s=3600) as client:
        call = asyncio.create_task(client.call_tool("web_search", {"query": "hang"}))
        await began.wait()
        assert not (await client.call_tool("web_search", {"query": "tides"})).is_error
        call.cancel()
        await stopped.wait()
        assert not (await client.call_tool("search_stats")).is_error
