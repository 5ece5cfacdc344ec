from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.deepseek import event_stream, item_events, last_event
from tests.support.server import Response
from websearch_core.text.clean import clean
from websearch_deepseek.transcript import Transcript

SEARCH = {"type": "web_search_call", "action": {"sources": [{"url": "https://harbour.example/"}]}}
THINKING = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hmm."}]}


def message(*texts):
    """A message whose every part is cited whole."""
    cited = {"type": "url_citation", "url": "https://harbour.example/", "start_index": 0}
    parts = [{"type": "output_text", "text": t, "annotations": [cited | {"end_index": len(t)}]} for t in texts]
    return {"type": "message", "content": parts}


def transcript_of(events):
    transcript = Transcript()
    for event in events:
        transcript.add(event)
    return transcript


@given(st.lists(st.lists(st.text(min_size=1), min_size=1, max_size=3), min_size=1, max_size=3), st.data())
def test_a_stream_cut_anywhere_gives_a_start_of_the_whole_answer(messages, data):
    output = [THINKING, SEARCH, *(message(*texts) for texts in messages)]
    events = [*item_events(output), last_event(output)]

    text, spans = transcript_of(events).answer()
    cut = transcript_of(events[: data.draw(st.integers(0, len(events) - 1))])

    assert text == "\n\n".join(map("".join, messages))
    assert [text[span.start : span.end] for span in spans] == [part for texts in messages for part in texts]
    assert not cut.ending
    assert text.startswith(cut.answer()[0])
    assert cut.answer()[1] == spans[: len(cut.answer()[1])]


NAMES = "type item action sources queries url page content text annotations delta output usage end_index status"
VALUES = st.none() | st.integers() | st.sampled_from(["message", "web_search_call", "output_text", "x"])
JSON = st.recursive(
    VALUES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES.split()), inner),
    max_leaves=6,
)
KINDS = st.sampled_from(sorted({event["type"] for event in [*item_events([message("x")]), last_event([])]}))


@given(st.lists(st.fixed_dictionaries({"type": KINDS, "item": JSON, "response": JSON, "annotation": JSON}), max_size=3))
def test_events_of_any_shape_are_survived(events):
    transcript = transcript_of(events)
    text, spans = transcript.answer()

    assert all(0 <= span.start <= span.end <= len(text) for span in spans)
    assert all(isinstance(result.url, str) for result in transcript.results)


@pytest.mark.parametrize("before", [[], [SEARCH | {"status": "failed"}]])
def test_what_was_written_before_a_search_worked_is_left_out(before):
    output = [*before, message("I recall nine fathoms."), SEARCH, message("4.2 m.")]

    assert transcript_of([last_event(output)]).answer()[0] == "4.2 m."


def test_an_opened_page_is_a_result_and_a_failed_call_is_not():
    opened = {"type": "web_search_call", "action": {"type": "open_page", "url": "https://a.example/#ws_call_id=c_1"}}
    failed = {"type": "web_search_call", "status": "failed", "action": {"url": "https://b.example/"}}

    assert [result.url for result in transcript_of([last_event([opened, failed])]).results] == ["https://a.example/"]


@pytest.mark.anyio
async def test_chunks_may_end_inside_a_character(deepseek, client):
    text = "潮高 4.2 米\u2028🌊 triều cường"
    output = [SEARCH, {"type": "message", "content": [{"type": "output_text", "text": text}]}]
    body = b"".join(event_stream(item_events(output))).replace(b"\n", b"\r\n")
    deepseek.scripts["search"] = Response(body[start:end] for start, end in pairwise(range(0, len(body) + 2, 2)))

    assert (await client().answer("tides", "fast")).text == clean(text)
