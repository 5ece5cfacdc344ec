import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripts import Service
from websearch_core import Client, UsageError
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
        ({}, "query is missing or empty"),
        ({"query": " \u200b\n"}, "query is missing or empty"),
        ({"query": "x" * 2001}, "at most 2000 characters"),
        ({"query": "x", "count": "many"}, "count must be a whole number, not 'many'"),
        ({"query": "x", "time_range": "decade"}, "one of day, week, month, year, not 'decade'"),
        ({"query": "x", "include_domains": ["a|b"]}, "domains such as example.org"),
        ({"query": "x", "max_results": 3}, "no argument 'max_results'. It takes: query, count"),
        ("[1]", "must be a JSON object"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_sent(tools, service, given, message):
    with pytest.raises(UsageError, match=message):
        tools["web_search"].call(given)
    assert service.calls == 0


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
