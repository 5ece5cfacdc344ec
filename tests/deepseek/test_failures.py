import json
import random
import threading
from contextlib import suppress

import pytest

from tests.support.deepseek import KEY, TIDES, Turn, item_events, last_event, refusal, written
from tests.support.server import Response
from tests.support.vendors import damaged
from websearch_core import AnswerError
from websearch_core.render import render

pytestmark = pytest.mark.anyio
ROUNDS = 30


@pytest.mark.parametrize(
    ("reply", "message", "calls"),
    [
        (refusal(429), "rate limited .* try again in a minute", 3),
        (Response(b"", 429, {"retry-after": "300"}), "asks to wait 5 min", 1),
        (refusal(503), r"unavailable \(HTTP 503\)", 3),
        (refusal(400, "Content Exists Risk"), "content review", 1),
        (refusal(404), "check DEEPSEEK_BASE_URL", 1),
        (Response("<html>Sign in</html>"), "DEEPSEEK_BASE_URL", 1),
        (Response(b"data: [1\n\n"), "not that of the Responses API", 1),
        (Response(b'data: {"error": {"message": "Pay us now."}}\n\n'), "failed in mid-reply", 1),
        (lambda _: None, "connection broke", 1),
        (written("Nine fathoms."), "did not search, twice", 2),
        (written("Nine fathoms.", ending="cut"), "stream ended", 1),
        (Turn(search_status="failed"), "searches failed, twice", 2),
        (Turn(ending="content_filter"), "content review", 1),
        (Turn("", {}, ending="max_output_tokens"), "raise DEEPSEEK_MAX_OUTPUT$", 1),
        (Turn("", {}), "holds no text", 1),
    ],
)
async def test_each_failure_is_named_in_our_own_words(deepseek, client, reply, message, calls):
    deepseek.scripts["search"] = reply

    with pytest.raises(AnswerError, match=message) as raised:
        await client().answer("tides")

    assert len(deepseek.calls["search"]) == calls
    assert not any(word in str(raised.value) for word in ("Pay us", "fathoms", "4.2", KEY[-4:]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"DEEPSEEK_API_KEY": ""}, "DEEPSEEK_API_KEY is not set"),
        ({"DEEPSEEK_API_KEY": "sk-wrong-abcd"}, "key was refused .* check DEEPSEEK_API_KEY"),
        ({"DEEPSEEK_API_KEY": "sk-empty-abcd"}, "out of credit .* top up"),
        ({"DEEPSEEK_MODEL": "deepseek-v4.1-flash"}, "check DEEPSEEK_MODEL"),
    ],
)
@pytest.mark.parametrize("depth", ["fast", "deep"])
async def test_a_wrong_setting_is_named(deepseek, client, settings, message, depth):
    deepseek.balances["sk-empty-abcd"] = "0.00"
    web = client(**settings)

    with pytest.raises(AnswerError, match=message) as raised:
        await web.answer("tides", depth)

    assert "abcd" not in f"{raised.value} {await web.stats()}"


@pytest.mark.parametrize(
    ("ending", "why"),
    [("cut", "stream ended"), ("failed", "mid-reply"), ("max_output_tokens", "DEEPSEEK_MAX_OUTPUT_FAST")],
)
async def test_text_that_was_cut_short_is_a_partial_answer_and_is_not_cached(deepseek, client, ending, why):
    deepseek.scripts["search"] = [Turn(ending=ending), Turn()]
    web = client()

    answer = await web.answer("tides", "fast")

    assert (answer.status, answer.text) == ("partial", "Spring tides at Orrin Bay reach 4.2 m [1].")
    assert why in answer.notes[0]
    assert (await web.answer("tides", "fast")).status == "complete"


async def test_endless_keep_alives_end_at_the_deadline(deepseek, client):
    deepseek.scripts["search"] = Turn(gate=threading.Event())

    with pytest.raises(AnswerError, match=r"within 0\.1 s; raise DEEPSEEK_TIMEOUT_S"):
        await client(DEEPSEEK_TIMEOUT_S=0.1).answer("tides")


async def test_a_passing_rate_limit_is_waited_out(deepseek, client):
    deepseek.scripts["search"] = [refusal(429), Turn()]

    answer = await client().answer("tides", "fast")

    assert (answer.status, answer.usage.model_calls) == ("complete", 1)


@pytest.mark.parametrize("depth", ["standard", "deep"])
async def test_a_damaged_stream_gives_an_answer_or_our_own_error(deepseek, client, depth):
    page = {"url": f"{deepseek.url}/tides", "title": "Tides", "published_at": "2026-03-08T16:00:00+00:00"}
    part = {"type": "output_text", "text": TIDES, "annotations": [page | {"start_index": 0, "end_index": 9}]}
    output = [{"type": "web_search_call", "action": {"sources": [page]}}, {"type": "message", "content": [part]}]
    events, chance = [*item_events(output), last_event(output)], random.Random(0)

    def reply(_):
        sent = (damaged(event, chance) if chance.random() < 0.3 else event for event in events)
        return Response("".join(f"data: {json.dumps(event)}\n\n" for event in sent).encode())

    deepseek.scripts = dict.fromkeys(deepseek.scripts, reply)
    web, shown = client(DEEPSEEK_DEEP_QUERIES=1), []
    for number in range(ROUNDS):
        with suppress(AnswerError):
            shown.append(render(await web.answer(f"tides {number}", depth)).encode())

    assert 0 < len(shown) < ROUNDS
