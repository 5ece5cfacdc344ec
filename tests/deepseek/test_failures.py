import threading

import pytest

from tests.support.deepseek import KEY, Turn, refusal, written
from tests.support.server import Response
from websearch_core import AnswerError

pytestmark = pytest.mark.anyio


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
