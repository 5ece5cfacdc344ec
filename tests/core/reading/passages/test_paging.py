from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.markdown import FILLER, manual, markdown, queries
from websearch_core.errors import UsageError
from websearch_core.models import Document
from websearch_core.reading.passages import view


def document(text, url="https://a.example/", **details):
    return Document(url, "Title", text, **details)


def pages(text, max_chars):
    offset = 0
    while offset is not None:
        page = view(document(text), max_chars=max_chars, offset=offset)
        yield page
        offset = page.next_offset


@given(markdown, st.integers(20, 3000))
def test_parts_join_with_no_gap_or_overlap(text, max_chars):
    parts = [page.markdown for page in pages(text, max_chars)]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= max_chars


def test_a_fact_at_the_end_is_reached_by_paging_or_by_one_query():
    text = manual(padding=105) + "\n\nThe otter is called Ada."
    *before, last = pages(text, 20_000)
    assert last.markdown.endswith("called Ada.")
    assert last.total_chars == len(text) > 200_000
    assert all(page.markdown.endswith("\n\n") for page in before)
    assert "called Ada." in view(document(text), max_chars=8000, query="otter").markdown


def test_the_smallest_budget_still_moves_on():
    assert [page.markdown for page in pages("a\n\nb", 1)] == ["a", "\n", "\n", "b"]


def test_a_code_block_goes_to_the_next_part_rather_than_be_divided():
    code = "```\n" + "step()\n\n" * 50 + "```"
    assert [page.markdown for page in pages(f"{FILLER}\n\n{code}", 800)][1] == code


def test_chinese_stays_under_the_token_cap():
    text = "水獭睡觉时会手牵着手。" * 6000
    page = view(document(text), max_chars=50_000)
    assert 10_000 < page.next_offset == len(page.markdown) < 17_000
    assert "25,000 tokens" in page.notes[0]
    assert len(view(document(text), max_chars=50_000, query="水獭").markdown) < 17_000


def test_english_is_not_held_back_by_the_token_cap():
    page = view(document("x" * 60_000), max_chars=50_000)
    assert (page.next_offset, page.notes) == (50_000, [])


@pytest.mark.parametrize("offset", [-1, 1200, 5000])
def test_an_offset_outside_the_page_states_the_size(offset):
    with pytest.raises(UsageError, match="1,200 characters"):
        view(document("x" * 1200), max_chars=100, offset=offset)


def test_the_documents_details_carry_over():
    details = {"published_at": "2026-01-02", "reader": "remote", "cached": True, "notes": ["Ours."]}
    page = view(document(manual(), **details), max_chars=1000, query="filler")
    assert {name: getattr(page, name) for name in details} == details


def test_the_outline_is_short_and_spans_what_is_not_shown():
    text = manual(padding=200)
    page = view(document(text), max_chars=5000)
    assert len(page.outline) == 30
    assert page.outline[0].offset >= page.next_offset
    assert page.outline[-1].offset > len(text) * 0.9
    assert all(text.startswith(f"## {heading.title}\n", heading.offset) for heading in page.outline)


def test_comments_in_source_code_are_not_an_outline():
    source = document("# a comment\nstep()\n" * 99, "https://a.example/main.py?raw=1")
    assert view(source, max_chars=100).outline == []


@pytest.mark.parametrize(
    ("fragment", "start"),
    [
        ("id7", "Anchored."),
        ("whats-new-in-c-20", "## What's new"),
        ("%E5%AE%89%E8%A3%85", "## 安装"),
        ("page=12&zoom=50", "## Page 12"),
        ("L3-L9", "## Filler 0"),
    ],
)
def test_a_fragment_starts_the_reading(fragment, start):
    text = manual("## What's new in C++ 20?", "Anchored.", "## 安装", "## Page 1", "## Page 12")
    page = view(document(text, anchors={"id7": text.index("Anchored.")}), max_chars=500, fragment=fragment)
    assert (page.offset, page.notes) == (text.index(start), [])


@pytest.mark.parametrize("fragment", ["nowhere", "L999999", "!"])
def test_an_unknown_fragment_is_mentioned(fragment):
    page = view(document(manual()), max_chars=500, fragment=fragment)
    assert page.offset == 0
    assert "not found" in page.notes[0]


def test_an_offset_outranks_the_fragment():
    assert view(document(manual()), max_chars=500, offset=7, fragment="filler-9").offset == 7


def test_a_page_that_fits_comes_whole_despite_a_query():
    page = view(document("Short."), max_chars=500, query="zebra")
    assert (page.markdown, page.passages, page.notes) == ("Short.", [], [])


def test_no_match_gives_a_note_and_the_outline():
    page = view(document(manual()), max_chars=500, query="zebra")
    assert page.markdown == ""
    assert page.outline[0].title == "Manual"
    assert page.notes[0].startswith("No passage matches")


def test_a_query_with_an_offset_searches_from_there():
    text = f"An early otter.\n\n{manual('A late otter.')}"
    page = view(document(text), max_chars=2000, offset=5000, query="otter")
    assert "late otter" in page.markdown
    assert "early otter" not in page.markdown
    assert "after character 5000" in page.notes[0]


def test_a_budget_too_small_for_any_passage_is_not_called_a_miss():
    with pytest.raises(UsageError, match="larger max_chars"):
        view(document(manual("otter")), max_chars=12, query="otter")


@given(markdown, queries, st.integers(500, 3000))
def test_passages_are_exact_ordered_and_within_the_budget(text, query, max_chars):
    page = view(document(text), max_chars=max_chars, query=query)
    assert len(page.markdown) <= max_chars
    assert all(text.startswith(passage.text, passage.offset) for passage in page.passages)
    assert all(one.offset + len(one.text) < two.offset for one, two in pairwise(page.passages))
