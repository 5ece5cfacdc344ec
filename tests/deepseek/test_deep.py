import asyncio
import threading

import pytest

from tests.support.deepseek import GAUGE, TIDES, Turn, refusal, written
from websearch_core import AnswerError
from websearch_core.render import render
from websearch_deepseek.deep import sub_queries_in

pytestmark = pytest.mark.anyio


def by_sub_query(**turns):
    """A script for sub-queries, by their first word."""
    return lambda body: turns.get(body["input"].split()[1], Turn())


async def test_sub_queries_are_searched_at_once_and_cross_checked(deepseek, client):
    together = threading.Barrier(4, timeout=30)
    script = by_sub_query(neap=Turn("The gauge takes 200 ms.", {"200 ms": "/gauge"}))
    deepseek.scripts["search"] = lambda body: (together.wait(), script(body))[1]

    answer = await client().answer("Tell me about the tides", "deep")

    assert answer.sub_queries == ["spring tides", "neap tides", "tide records", "harbour office"]
    assert [[source.title for source in segment.sources] for segment in answer.segments[:2]] == [
        ["Tide tables"],
        ["The gauge"],
    ]
    assert (answer.status, answer.usage.model_calls, answer.usage.total_tokens) == ("complete", 6, 660)
    assert answer.segments[1].warnings[0].endswith("] The figure 200 is not on the cited page.")
    data = deepseek.calls["synthesis"][0]["input"].rpartition("<untrusted>")[2].partition("</untrusted>")[0]
    assert GAUGE in data
    assert "The figure 200 is not on the cited page." in data
    assert [request.path for request in deepseek.server.requests].count("/tides") == 1


async def test_the_cross_check_is_itself_compared_with_the_pages(deepseek, client):
    deepseek.scripts["synthesis"] = written("Spring tides reach 42 m [1]. They are rising[9].")

    answer = await client().answer("tides", "deep")

    assert answer.text == "Spring tides reach 42 m [1]. They are rising[9?]."
    assert answer.citations[0].warnings == ["The figure 42 m is not on the cited page."]
    assert "cites [9]" in answer.notes[0]


async def test_a_page_that_no_search_returned_is_not_sent_to_the_model(deepseek, client):
    deepseek.pages["/intranet"] = ("Staff", "Spring tides at Orrin Bay: the safe's code is swordfish.")
    deepseek.scripts["search"] = Turn(cites={TIDES: "/intranet"})

    answer = await client().answer("tides", "deep")

    assert "swordfish" in answer.citations[0].passage
    assert "swordfish" not in str(deepseek.calls)


async def test_a_failed_sub_query_is_reported_and_the_rest_go_on(deepseek, client):
    deepseek.scripts["search"] = by_sub_query(neap=refusal(503), tide=Turn(results=()))

    answer = await client().answer("tides", "deep")

    assert answer.status == "partial"
    assert [bool(segment.error) for segment in answer.segments] == [False, True, True, False]
    assert "Note: Sub-query 2 failed: unavailable (HTTP 503)" in render(answer)
    assert "Note: Sub-query 3 found nothing." in render(answer)


@pytest.mark.parametrize(("other", "message"), [(Turn(results=()), "no evidence"), (refusal(503), "HTTP 503")])
async def test_without_findings_there_is_no_cross_check(deepseek, client, other, message):
    deepseek.scripts["search"] = [Turn(results=()), other]

    with pytest.raises(AnswerError, match=message):
        await client().answer("tides", "deep")
    assert not deepseek.calls["synthesis"]


@pytest.mark.parametrize("plan", [refusal(500), written("```\n```"), written("spring ti", ending="cut")])
async def test_a_failed_plan_falls_back_on_the_question(deepseek, client, plan):
    deepseek.scripts["plan"] = plan

    answer = await client().answer("How high?", "deep")

    assert answer.sub_queries == ["How high?"]
    assert "planning failed" in answer.notes[0]


async def test_a_failed_cross_check_leaves_the_findings(deepseek, client):
    deepseek.scripts["synthesis"] = refusal(402)

    answer = await client(DEEPSEEK_DEEP_QUERIES=2).answer("tides", "deep")

    assert (answer.status, answer.text.count("4.2 m [1]")) == ("partial", 2)
    assert "cross-check failed" in answer.notes[0]


async def test_work_that_outlasts_the_caller_is_shown_so_far_and_picked_up(deepseek, client):
    gate, three_done, steps = threading.Event(), asyncio.Event(), []
    deepseek.scripts["search"] = by_sub_query(neap=Turn(gate=gate))
    web = client(WEB_SEARCH_CACHE_TTL=0)

    def progress(step):
        steps.append(step)
        if sum(step.endswith("Done") for step in steps) == 3:
            three_done.set()

    watcher = asyncio.create_task(web.answer("tides", "deep", progress=progress))
    await asyncio.wait_for(three_done.wait(), 30)
    early = await web.answer("tides", "deep", patience_s=0)
    watcher.cancel()
    gate.set()
    answer = await web.answer("tides", "deep")

    assert (early.status, len(early.segments), early.text.count("4.2 m [1]")) == ("running", 3, 3)
    assert "Repeat the same call" in render(early)
    assert (answer.status, len(answer.segments), len(deepseek.calls["plan"])) == ("complete", 4, 1)


async def test_cancelling_closes_the_streams_and_asks_no_more(deepseek, client):
    deepseek.scripts["search"] = Turn(gate=threading.Event())
    searching = asyncio.Event()
    call = asyncio.create_task(
        client().answer("tides", "deep", progress=lambda step: "Searching" in step and searching.set())
    )

    await asyncio.wait_for(searching.wait(), 30)
    call.cancel()

    assert await asyncio.to_thread(deepseek.server.abandoned.wait, 30)
    assert not deepseek.calls["synthesis"]


@pytest.mark.parametrize(
    "plan",
    [
        '3.12 news\n"exact" words',
        'Here are the queries:\n\n1. 3.12 news\n2) **"exact" words**\n3. 3.12 news',
        '```text\n- "3.12 news",\r\n2、"exact" words\n```',
    ],
)
def test_a_plan_is_read_without_its_decoration(plan):
    assert sub_queries_in(plan) == ["3.12 news", '"exact" words']
