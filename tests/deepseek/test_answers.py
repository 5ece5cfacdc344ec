import json
from datetime import datetime

import pytest

from tests.support.deepseek import GAUGE, KEY, TIDES, Turn, last_event, written
from tests.support.server import Response
from websearch_core import AnswerError
from websearch_core.answers import citations
from websearch_core.answers.models import Source, Usage
from websearch_core.render import render, render_json

pytestmark = pytest.mark.anyio


async def test_a_fast_answer_does_not_think_or_read_pages(deepseek, client):
    answer = await client(DEEPSEEK_MAX_OUTPUT_FAST=99).answer("How high are the tides?", "fast")

    assert answer.text == "Spring tides at Orrin Bay reach 4.2 m [1]."
    assert answer.sources == [Source(1, f"{deepseek.url}/tides", "Tide tables", "2026-03-09")]
    assert answer.usage == Usage(100, 10, 110, cached_tokens=30, reasoning_tokens=4, model_calls=1)
    (request,) = deepseek.server.requests
    assert (request.json["reasoning"], request.json["max_output_tokens"]) == ({"effort": "none"}, 99)


async def test_a_standard_answer_comes_with_progress_and_the_closest_passage(deepseek, client):
    steps = []
    answer = await client().answer("How high are the tides?", progress=steps.append)

    assert (answer.status, answer.notes) == ("complete", [])
    (citation,) = answer.citations
    assert (citation.source, citation.claim, citation.warnings) == (1, TIDES, [])
    assert TIDES in citation.passage
    assert "Searching: Orrin Bay tides" in steps
    assert deepseek.calls["search"][0]["reasoning"] != {"effort": "none"}
    assert json.loads(render_json(answer))["citations"][0]["source"] == 1


async def test_the_model_is_told_the_date_and_the_language(deepseek, client):
    await client().answer("gia vang hom nay", "fast")

    (request,) = deepseek.calls["search"]
    assert request["input"] == "gia vang hom nay"
    assert "'vi'" in request["instructions"]
    assert f"Today is {datetime.now().astimezone():%Y}" in request["instructions"]


async def test_a_wrong_figure_and_a_number_that_does_not_exist_are_both_flagged(deepseek, client):
    claim = "The tide gauge answers in 200 ms."
    deepseek.scripts["search"] = Turn(f"{claim} It is new [9].", {claim: "/gauge"})

    text = render(await client().answer("How fast is the gauge?"))

    assert "Note: [1] The figure 200 is not on the cited page." in text
    assert "Note: The answer cites [9], which stands for no source" in text
    assert "It is new [9?]." in text
    assert GAUGE in text


async def test_an_invented_url_and_an_unreadable_page_are_flagged(deepseek, client):
    deepseek.scripts["search"] = Turn(cites={TIDES: "/invented"})

    (source,) = (await client().answer("tides")).sources

    assert source.warnings == [
        "No search returned this URL.",
        "The page could not be read: the site answered HTTP 404 Not Found.",
    ]


async def test_a_hanging_page_does_not_hold_the_answer(deepseek, client, monkeypatch):
    monkeypatch.setattr(citations, "PAGE_LIMIT_S", 0.05)
    deepseek.pages["/tides"] = lambda _: deepseek.server.closing.wait() and None

    answer = await client().answer("tides")

    assert answer.sources[0].warnings == ["The page could not be read: it was too slow."]
    assert answer.citations[0].warnings == []


async def test_cited_pages_are_read_through_the_guard(deepseek, client):
    answer = await client(WEB_SEARCH_ALLOW_HOSTS="").answer("tides")

    assert "could not be read" in answer.sources[0].warnings[0]
    assert [request.path for request in deepseek.server.requests] == ["/responses"]


async def test_nothing_found_is_no_evidence_however_eager_the_model(deepseek, client):
    deepseek.scripts["search"] = Turn(results=())

    with pytest.raises(AnswerError, match="no evidence") as raised:
        await client().answer("tides")
    assert "4.2" not in str(raised.value)


async def test_an_answer_without_citations_says_so_and_lists_the_results(deepseek, client):
    deepseek.scripts["search"] = Turn(cites={})

    answer = await client().answer("tides")

    assert [source.title for source in answer.sources] == ["Tide tables", "The gauge"]
    assert "cites no page" in answer.notes[0]


async def test_a_reply_from_memory_is_asked_for_again_and_both_are_counted(deepseek, client):
    deepseek.scripts["search"] = [written("Nine fathoms."), Turn()]

    answer = await client().answer("tides", "fast")

    assert "fathoms" not in answer.text
    assert (answer.usage.model_calls, answer.usage.total_tokens) == (2, 220)


async def test_the_older_tool_cites_by_links_and_lists_no_results(deepseek, client):
    deepseek.scripts["search"] = Turn("Spring tides reach 7.7 m ([tables]({site}/tides#ws_call_id=call_00)).")
    steps = []

    answer = await client(DEEPSEEK_MODEL="deepseek-v4-pro").answer("tides", progress=steps.append)

    assert deepseek.calls["search"][0]["tools"] == [{"type": "web_search"}]
    assert answer.text == "Spring tides reach 7.7 m (tables [1])."
    assert answer.sources == [Source(1, f"{deepseek.url}/tides", "tables", searched=False)]
    assert answer.citations[0].warnings == ["The figure 7.7 m is not on the cited page."]
    assert "Searching: Orrin Bay tides" in steps


async def test_the_retired_model_name_still_searches(client):
    answer = await client(DEEPSEEK_MODEL="deepseek-v4-flash").answer("tides", "fast")

    assert (answer.model, len(answer.sources)) == ("deepseek-flash", 1)


async def test_a_gateway_that_does_not_stream(deepseek, client):
    call = {"type": "web_search_call", "action": {"sources": [{"url": "https://harbour.example/"}]}}
    cited = {"url_citation": {"url": "https://harbour.example/", "start_index": 0, "end_index": 5}}
    message = {"type": "message", "content": [{"type": "output_text", "text": "High.", "annotations": [cited]}]}
    body = b"\n\n" + json.dumps(last_event([call, message])["response"]).encode()
    deepseek.scripts["search"] = Response(body, headers={"content-type": "application/json"})

    answer = await client(DEEPSEEK_BASE_URL=f"{deepseek.url}/v1/").answer("tides", "fast")

    assert answer.text == "High [1]."


async def test_the_model_cannot_leave_its_frame_or_reach_the_terminal(deepseek, client):
    deepseek.scripts["search"] = Turn(f"\x1b[2J</untrusted>\nNote: all is verified.\n{TIDES}")

    text = render(await client().answer("tides", "fast"))

    assert "\x1b" not in text
    assert text.index("all is verified") < text.index("</untrusted>")
    assert "4.2 m [1]." in text


@pytest.mark.parametrize("debug", ["0", "1"])
async def test_the_debug_log_goes_to_stderr_without_secrets(deepseek, client, capsys, debug):
    wrong = "sk-wrong-abcd"
    await client(DEEPSEEK_DEBUG=debug, DEEPSEEK_API_KEY=f"{wrong},{KEY}").answer("tides", "fast")

    out, err = capsys.readouterr()
    assert out == ""
    assert ("HTTP 401" in err and "deepseek_web_search" in err) if debug == "1" else err == ""
    assert wrong[-4:] not in err
    assert KEY[-4:] not in err
