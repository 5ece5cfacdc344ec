import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.markdown import FILLER, manual, markdown, queries
from websearch_core.errors import UsageError
from websearch_core.models import Passage
from websearch_core.reading.passages import focus
from websearch_core.reading.passages.ranking import PassageIndex


def test_a_passage_stands_under_its_offset_and_headings():
    page = manual(f"## Animals\n\n{FILLER}\n\n### [`Otters`](https://a.example/otters)\n\nThey hold hands.")
    offset = page.index("### [`Otters")
    assert PassageIndex(page).ranked("hands") == [
        Passage(page[offset:].partition("\n\n## ")[0], offset, ["Manual", "Animals", "Otters"])
    ]
    assert re.search(rf"(?m)^\[offset {offset}\] (Manual > )?Animals > Otters\n### ", focus(page, "hands", 300))


@pytest.mark.parametrize(
    ("fact", "query"),
    [
        ("Idle connections are closed after a minute.", "when does an idle connection close"),
        ("水獭睡觉时会手牵着手。", "水獭怎么睡觉"),
        ("小猫每天睡十五个小时。", "猫"),
        ("Giá vàng hôm nay tăng mạnh.", "gia vang"),
        ("Gia vang hom nay tang manh.", "giá vàng"),
        ("`str.removeprefix(prefix, /)` drops it.", "str.removeprefix"),
        ("WHERE comes before HAVING.", "where having"),
    ],
)
def test_a_buried_fact_is_found(fact, query):
    assert fact in focus(manual(f"## Notes\n\n{fact}"), query, 1000)


def test_passages_come_in_page_order():
    found = focus(manual("## One\n\nAn otter.", *[FILLER] * 9, "## Two\n\nAn otter and a heron."), "otter heron", 2000)
    assert found.index("An otter.") < found.index("An otter and a heron.")


@pytest.mark.parametrize("indent", ["", "    ", "> "])
def test_a_code_block_stays_whole_and_its_comments_are_not_headings(indent):
    lines = ["```python", "# setup", *(f"step({number})\n{indent}" for number in range(90)), "launch()", "```"]
    code = "\n".join(indent + line for line in lines)
    page = manual(f"## Usage\n\n{code}\n\n{FILLER}\n\nThen the otter lands.")
    assert code in focus(page, "launch", 3000)
    assert PassageIndex(page).ranked("otter")[0].path == ["Manual", "Usage"]


def test_code_longer_than_the_budget_gives_whole_lines_and_no_stray_fence():
    page = "```\n" + "\n".join(f"    step({number})" for number in range(2000)) + "\n    launch()\n```"
    found = focus(page, "launch", 1000)
    assert "\n    launch()" in found
    assert all(re.fullmatch(r"\[offset \d+\]|    \w+\(\d*\)|", line) for line in found.splitlines())


def test_rows_stay_whole_under_their_header():
    header = "| Name | Meaning |\n| --- | :-- |"
    rows = [f"| code{number} | {FILLER * 2}|" for number in range(200)]
    found = focus("\n".join([header, *rows]), "code150", 2500)
    assert found.index(header) < found.index(rows[150])
    assert {line for line in found.splitlines() if line.startswith("| code")} <= set(rows)


@given(st.integers(0, 700), st.integers(0, 99))
def test_a_row_has_its_header_wherever_the_table_starts(lead_in, number):
    header = "| Name | Meaning |\n|---|---|"
    rows = "\n".join(f"| code{number} | some meaning |" for number in range(100))
    found = focus(f"{'x' * lead_in}\n\n{header}\n{rows}", f"code{number}", 1000)
    assert found.index(header) < found.index(f"| code{number} | some meaning |")


def test_a_list_of_references_yields_to_the_text():
    page = manual(
        "## References [edit]\n\n- Otter diet. Otter Press.", f"## Food\n\nThe diet of the otter is fish. {FILLER}"
    )
    assert "is fish" in focus(page, "otter diet", 590)
    assert "Otter Press" in focus(page, "otter references", 590)


def test_words_in_a_links_address_do_not_match():
    assert PassageIndex("See [this](https://a.example/otter_(animal)).").ranked("otter") == []


def test_text_that_fits_comes_whole():
    assert focus("# Short\n\nNothing else.", "otter") == "# Short\n\nNothing else."


def test_no_match_gives_the_outline():
    assert focus(manual(padding=3), "zebra", 1000).startswith("No passage matches the query.\n0 Manual\n 10 Filler 0\n")


@pytest.mark.parametrize(("query", "max_chars"), [(" ", 100), ("otter", 0)])
def test_an_empty_query_or_budget_is_refused(query, max_chars):
    with pytest.raises(UsageError):
        focus("text", query, max_chars)


def test_an_index_answers_several_questions_with_matches_only_best_first():
    index = PassageIndex(manual("## One\n\nAn otter.", "## Two\n\nAn otter and a heron."))
    assert [passage.path[-1] for passage in index.ranked("otter heron")] == ["Two", "One"]
    assert index.ranked("zebra") == []


@given(markdown, queries, st.integers(1, 3000))
def test_the_budget_is_kept(text, query, max_chars):
    assert len(focus(text, query, max_chars)) <= max_chars


@given(markdown, queries)
def test_every_ranked_passage_is_the_pages_own_words(text, query):
    assert all(
        passage.text and text.startswith(passage.text, passage.offset) for passage in PassageIndex(text).ranked(query)
    )


def test_text_past_the_last_counted_block_is_still_searched(monkeypatch):
    monkeypatch.setattr("websearch_core.reading.passages.blocks._MOST_BLOCKS", 3)
    index = PassageIndex("# a\n" * 1000 + "An otter.")
    assert len(index.pieces) < 20
    assert "An otter." in index.ranked("otter")[0].text
