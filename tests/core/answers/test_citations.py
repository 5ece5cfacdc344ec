import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.answers import citations
from websearch_core.answers.citations import CitedPages
from websearch_core.answers.figures import Figures, figures_in
from websearch_core.answers.models import Source
from websearch_core.answers.numbering import Claim
from websearch_core.errors import FetchError
from websearch_core.models import Document


def missing(claim, page):
    return [figure for figure in figures_in(claim) if not Figures(page).has(figure)]


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        ("1,234.5 t", "1.234,5 tấn"),
        ("12000 boats", "12 000 boats"),
        ("$1.2 million", "1,234,567 dollars"),
        ("120万人", "1.2m people"),
        ("3,5 tỷ đồng", "3.5 billion dong"),
        ("4.2 m", "４．１８ m"),
        ("25 boats, 3 piers", "Twenty-five boats, 三个码头"),
        ("2016年8月24日", "August 24, 2016"),
        ("24 August 2016", "24.08.2016"),
        ("in 2016", "the 2015–16 season"),
        ("Python 3.12 on x86, 5 km²", "Python 3.12.1, 5 km"),
    ],
)
def test_the_same_number_written_another_way_is_not_flagged(claim, page):
    assert missing(claim, page) == []


@pytest.mark.parametrize(
    ("claim", "page", "figure"),
    [
        ("200 ms", "20 ms", "200"),
        ("20 ms", "200 ms in 2020", "20"),
        ("42 m", "4.2 m", "42 m"),
        ("4.2 m", "42 m, or 4 m and 2 m", "4.2 m"),
        ("延迟200毫秒", "延迟20毫秒", "200"),
        ("version 3.12.2", "version 3.12.1", "3.12.2"),
        ("1.5 billion", "1,500,000", "1.5 billion"),
    ],
)
def test_another_number_is_flagged(claim, page, figure):
    assert missing(claim, page) == [figure]


def test_a_figure_is_found_across_the_pieces_that_a_page_is_normalized_in():
    assert missing("12345 t", "\u0301\uff9e" * 99 + "１２３４５ t") == []


@given(st.text("0123456789.,  -kmx万²٣１", max_size=30))
def test_a_page_has_every_figure_that_is_copied_from_it(text):
    assert missing(text, text) == []


@pytest.mark.anyio
async def test_a_figure_is_flagged_only_when_every_cited_page_is_known_to_lack_it(monkeypatch):
    texts = {"1": "Spring tides reach 4.2 m.", "2": "Neap tides reach 2.9 m."}

    async def read(url):
        if url not in texts:
            raise FetchError("The site answered 404.")
        return Document(url, "", texts[url])

    monkeypatch.setattr(citations, "MOST_PAGES", 2)
    pages, sources = CitedPages(read), [Source(number, str(number)) for number in (3, 1, 2, 4)]
    await pages.read(sources)
    claim = "Tides run from 2.9 m to 4.2 m."
    found = await pages.compare([Claim(claim, (1, 2)), Claim(claim, (1, 3)), Claim(claim, (1,))])

    assert [citation.warnings for citation in found] == [[], [], [], [], ["The figure 2.9 m is not on the cited page."]]
    assert [citation.passage for citation in found[:4]] == [texts["1"], texts["2"], texts["1"], ""]
    assert [pages.with_warnings(source).warnings for source in sources] == [
        ["The page could not be read: The site answered 404."],
        [],
        [],
        ["The page was not read: only the first 2 are."],
    ]
