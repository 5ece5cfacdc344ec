from hypothesis import given
from hypothesis import strategies as st

from tests.support.markdown import FILLER, markdown, queries
from websearch_core.reading.passages import best_snippet


def test_a_short_snippet_is_only_put_on_one_line():
    assert best_snippet("Use\n vector<int>.", "otter") == "Use vector<int>."


def test_the_part_with_most_of_the_query_is_kept():
    snippet = best_snippet(f"An otter. {FILLER} Otters sleep holding hands. {FILLER}", "how does an otter sleep")
    assert snippet.startswith("…Otters sleep holding hands.")
    assert snippet.endswith("…")


def test_chinese_is_cut_at_sentences():
    assert best_snippet("这是填充的句子。" * 80 + "水獭睡觉时会牵手。", "水獭").endswith("水獭睡觉时会牵手。")


def test_without_a_match_the_beginning_is_kept():
    assert best_snippet(f"First. {FILLER}", "zebra").startswith("First. ")


@given(markdown, queries, st.integers(1, 400))
def test_a_snippet_is_one_line_within_its_limit(text, query, limit):
    snippet = best_snippet(text, query, limit)
    assert len(snippet) <= limit
    assert "\n" not in snippet
