import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripts import Service
from websearch_core import Client, UsageError, arguments
from websearch_core.testing import fake_provider
from websearch_core.tools import TOOLS

ARGUMENTS = [argument for operation in TOOLS for argument in operation.arguments]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@pytest.fixture
def service():
    return Service("a", 0)


@pytest.fixture
def tools(service):
    with Client(plugins=[service.spec]) as web:
        yield {tool.name: tool for tool in web.tools()}


def test_answers_are_offered_only_when_a_provider_can_give_them(tools):
    assert list(tools) == ["web_search", "fetch_page", "web_research", "search_stats"]


def test_a_tool_takes_a_mapping_its_json_or_keywords(tools):
    call = tools["web_search"].call
    assert call({"query": "tides"}).startswith("5 results from a\n")
    assert call('{"query": "tides"}') == call(query="tides")


def test_arguments_are_understood_as_models_send_them(tools, service):
    loose = {"count": "2", "lang": "vi-VN", "time_range": "Week", "topic": "", "exclude_domains": None}
    text = tools["web_search"].call(loose, query=2026, include_domains='["site1.example", "site2.example, x.example"]')
    sent = service.requests[0]
    assert (sent.query, sent.lang, sent.time_range, sent.topic) == ("2026", "vi", "week", "general")
    assert sent.include_domains == ("site1.example", "site2.example", "x.example")
    assert text.startswith("2 results")


@pytest.mark.parametrize(("count", "headline"), [(0, "1 result "), (-3.5, "1 result "), (1e99, "10 results")])
def test_numbers_are_clamped(tools, count, headline):
    assert tools["web_search"].call(query="tides", count=count).startswith(headline)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, r"query is missing or empty\. Give what to search for\."),
        ({"query": " \u200b\n"}, "query is missing or empty"),
        ({"query": "x" * 2001}, "at most 2000 characters"),
        ({"query": "x", "count": "many"}, "count must be a whole number, not 'many'"),
        ({"query": "x", "time_range": "decade"}, "one of day, week, month, year, not 'decade'"),
        ({"query": "x", "include_domains": ["a|b"]}, "domains such as example.org"),
        ({"query": "x", "exclude_domains": ["pinterest"]}, "domains such as example.org, not 'pinterest'"),
        ({"query": "x", "max_results": 3}, "no argument 'max_results'. It takes: query, count"),
        ("[1]", "must be a JSON object"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_sent(tools, service, given, message):
    with pytest.raises(UsageError, match=message):
        tools["web_search"].call(given)
    assert service.calls == 0


@pytest.mark.parametrize(
    ("given", "domains"),
    [
        ("null", ()),
        ("None", ()),
        ("['a.example', 'b.example']", ("a.example", "b.example")),
        ("[a.example]", ("a.example",)),
        ("-site:a.example", ("a.example",)),
        ("gov, .museum", ("gov", "museum")),
    ],
)
def test_a_list_as_models_spell_it(given, domains):
    assert arguments.EXCLUDE_DOMAINS(given) == domains


def test_the_word_null_is_no_value_except_in_free_text():
    assert (arguments.TIME_RANGE("null"), arguments.COUNT("null"), arguments.FOCUS("null")) == (None, 5, "null")


def test_oversized_text_is_refused_before_it_is_normalised(tools, monkeypatch):
    def refusing_long_text(function):
        return lambda text, *more: function(text, *more) if len(text) < 1000 else pytest.fail("quadratic work")

    huge = "\u0315\u0316" * 20_000
    monkeypatch.setattr(arguments, "host_of", refusing_long_text(arguments.host_of))
    with pytest.raises(UsageError):
        arguments.INCLUDE_DOMAINS("潮" * 5000)
    for name in ("clean", "one_line"):
        monkeypatch.setattr(arguments, name, refusing_long_text(getattr(arguments, name)))
    for argument in ARGUMENTS:
        for value in (huge, [huge]):
            with pytest.raises(UsageError):
                argument(value)
    with pytest.raises(UsageError):
        tools["web_search"].call({huge: 1})


def test_closing_the_client_ends_another_threads_call_with_our_own_error():
    asked = threading.Event()

    async def hang(*_, **__):
        asked.set()
        await asyncio.Event().wait()

    with ThreadPoolExecutor() as pool:
        with Client(plugins=[fake_provider(search=hang)]) as web:
            call = pool.submit(web.search, "tides")
            asked.wait()
        with pytest.raises(UsageError, match="closed before the call ended"):
            call.result()


def test_a_tool_never_reads_a_file(tools, tmp_path):
    (page := tmp_path / "page.txt").write_text("secret", encoding="utf-8")
    for url in (page, page.as_uri()):
        with pytest.raises(UsageError):
            tools["fetch_page"].call(url=url)


@given(JSON | JSON.map(json.dumps))
def test_any_value_is_refused_or_comes_to_a_stable_form(value):
    for argument in ARGUMENTS:
        try:
            checked = argument(value)
        except UsageError as error:
            assert len(str(error)) < 200  # noqa: PT017
        else:
            assert argument(checked) == checked
