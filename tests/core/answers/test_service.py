import asyncio
from dataclasses import replace

import pytest

from websearch_core import AnswerError, AsyncClient, Can, Fault, Provider, ProviderError, Spec
from websearch_core.answers import jobs
from websearch_core.answers.models import Answer, Citation, Segment, Source, Usage
from websearch_core.settings import Setting, api_key

pytestmark = pytest.mark.anyio

SOURCE = Source(1, "https://a.example/", "Tides")
ANSWER = Answer(
    "q",
    "deep",
    "High [1].",
    [SOURCE],
    [Citation(1, "High.", "Very high.")],
    ["a"],
    [Segment("a", "b", [SOURCE])],
    usage=Usage(1),
)


async def happened(event):
    return await asyncio.wait_for(event.wait(), 30)


class Oracle:
    """A provider that answers when `go` is set."""

    def __init__(self):
        self.keys_used, self.outcomes = [], {}
        self.go, self.begun, self.ended = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self.go.set()

    def client(self, keys="one", **settings):
        class Scripted(Provider):
            async def answer(provider, question):
                return await self.answer(provider.key, question)

        model = Setting("ORACLE_MODEL", "", str)
        spec = Spec("oracle", Scripted, Can.ANSWER, api_key("ORACLE_API_KEY"), settings=(model,))
        return AsyncClient(plugins=[spec], settings={"ORACLE_API_KEY": keys, **settings})

    async def answer(self, key, question):
        self.keys_used.append(key)
        question.progress("begun")
        question.publish(replace(ANSWER, text="So far"))
        self.begun.set()
        try:
            await self.go.wait()
        finally:
            self.ended.set()
        question.progress("ended")
        if isinstance(outcome := self.outcomes.get(key, ANSWER), Exception):
            raise outcome
        return outcome


@pytest.fixture
def oracle():
    return Oracle()


@pytest.fixture
async def slow(oracle):
    """A client with no cache, whose answers wait for `oracle.go`."""
    oracle.go.clear()
    async with oracle.client(WEB_SEARCH_CACHE_TTL=0) as web:
        yield web


async def test_an_answer_is_cached_whole_for_the_same_question_depth_and_settings(oracle):
    async with oracle.client() as one, oracle.client() as two, oracle.client(ORACLE_MODEL="other") as other:
        first = await one.answer("q")
        assert await two.answer("q") == replace(first, cached=True)
        assert not (await two.answer("q", "fast")).cached
        assert not (await other.answer("q")).cached


async def test_the_text_of_a_page_that_may_be_private_is_not_stored(oracle):
    oracle.outcomes["one"] = replace(ANSWER, sources=[replace(SOURCE, searched=False)])
    async with oracle.client() as web:
        first, second = await web.answer("q"), await web.answer("q")

    assert (first.citations[0].passage, second.citations[0].passage, second.cached) == ("Very high.", "", True)


async def test_keys_take_turns_and_a_dead_one_is_passed_over(oracle):
    oracle.outcomes = {"bad": ProviderError(Fault.BAD_KEY), "empty": ProviderError(Fault.NO_CREDIT)}
    async with oracle.client("bad,empty,one,two") as web:
        answers = [await web.answer(query) for query in "abca"]

    assert oracle.keys_used == ["bad", "empty", "one", "two", "one"]
    assert answers[0].notes[0] == "oracle (key 1): the key was refused; check ORACLE_API_KEY."
    assert answers[3].notes == []


async def test_a_failure_that_may_be_billed_is_not_repeated_with_another_key(oracle):
    oracle.outcomes["one"] = ProviderError(Fault.SLOW)
    async with oracle.client("one,two") as web:
        with pytest.raises(AnswerError, match="did not answer in time"):
            await web.answer("q")
        assert "did not answer in time" in str(await web.stats())
    assert oracle.keys_used == ["one"]


async def test_identical_calls_share_the_job_and_its_progress_whoever_leaves(oracle, slow):
    heard = []
    leaver = asyncio.create_task(slow.answer("q"))
    broken = asyncio.create_task(slow.answer("q", progress=lambda _: 1 / 0))
    await happened(oracle.begun)
    late = asyncio.create_task(slow.answer("q", progress=heard.append))
    leaver.cancel()
    await asyncio.wait([leaver])
    oracle.go.set()

    assert await late == await broken
    assert (heard, oracle.keys_used) == (["begun", "ended"], ["one"])


async def test_the_last_caller_to_be_cancelled_stops_the_job(oracle, slow):
    call = asyncio.create_task(slow.answer("q", patience_s=50))
    await happened(oracle.begun)
    call.cancel()

    await happened(oracle.ended)
    oracle.go.set()
    assert (await slow.answer("q")).status == "complete"
    assert len(oracle.keys_used) == 2


@pytest.mark.parametrize("outcome", [ANSWER, ProviderError(Fault.OUTAGE)])
async def test_a_job_left_running_survives_a_cancelled_caller_and_is_picked_up_once(oracle, slow, outcome):
    oracle.outcomes["one"] = outcome
    early = await slow.answer("q", patience_s=0)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(slow.answer("q"), 0.001)
    oracle.go.set()
    await happened(oracle.ended)

    (picked_up,) = await asyncio.gather(slow.answer("q"), return_exceptions=True)

    assert (early.status, early.text) == ("running", "So far")
    assert isinstance(picked_up, Answer if outcome is ANSWER else AnswerError)
    assert len(oracle.keys_used) == 1
    await asyncio.gather(slow.answer("q"), return_exceptions=True)
    assert len(oracle.keys_used) == 2


async def test_jobs_left_running_are_bounded_in_number(slow, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_JOBS", 1)
    await slow.answer("q", patience_s=0)

    with pytest.raises(AnswerError, match="being worked on already"):
        await slow.answer("another", patience_s=0)
    assert (await slow.answer("q", patience_s=0)).status == "running"


async def test_a_job_that_nobody_comes_back_for_is_stopped(oracle, slow, monkeypatch):
    monkeypatch.setattr(jobs, "KEEP_S", 0)
    await slow.answer("q", patience_s=0)

    assert await happened(oracle.ended)


async def test_closing_the_client_stops_its_jobs(oracle, slow):
    call = asyncio.create_task(slow.answer("q"))
    await happened(oracle.begun)
    await slow.aclose()

    with pytest.raises(AnswerError, match="closed"):
        await call
