import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.reading.passages.sentences import Sentences


@pytest.mark.parametrize(
    ("page", "claim", "closest"),
    [
        (
            "# Orrin Bay tides\nThe pier is old. Spring tides at Orrin Bay reach approx. 4.2 m in March. Neaps do not.",
            "Orrin Bay has spring tides of 4.2 m",
            "Spring tides at Orrin Bay reach approx. 4.2 m in March.",
        ),
        ("Page one.\nThe gauge answers\nin 20 ms.\nIt is new.", "gauge", "The gauge answers in 20 ms."),
        ("码头很旧。大潮可达四米。小潮较低。", "大潮有四米高", "大潮可达四米。"),
        ("Cầu tàu đã cũ. Triều cường cao\nđến bốn mét.", "trieu cuong", "Triều cường cao đến bốn mét."),
        ("Nothing about it.", "tides", ""),
    ],
)
def test_the_closest_sentence(page, claim, closest):
    assert Sentences(page).closest(claim, 320) == closest


@given(st.text("ab 潮汐.。\nA"), st.text("ab 潮汐"), st.integers(3, 40))
def test_the_closest_sentence_is_the_pages_and_keeps_the_limit(page, claim, limit):
    closest = Sentences(page).closest(claim, limit)
    assert len(closest) <= limit
    assert closest.strip("…") in " ".join(page.split())
