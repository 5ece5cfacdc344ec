import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.text.clean import clean, normalized, one_line
from websearch_core.text.dates import iso_date


def test_escapes_and_invisible_characters_go_but_spelling_stays():
    assert clean("\x1b[31mgia\u0301\x1b]8;;x\x07\u200b\U000e0041\r\n👩\u200d💻，") == "giá\n👩\u200d💻，"


@given(st.lists(st.sampled_from(["ệ", "が", "한", "a ", "ｶﾞ", "ộ."]), min_size=100, max_size=400))
def test_long_text_is_normalized_as_if_in_one_go(letters):
    text = unicodedata.normalize("NFD", "".join(letters))
    assert normalized("NFC", text) == unicodedata.normalize("NFC", text)


def test_a_long_run_of_marks_is_never_sorted_whole(monkeypatch):
    lengths = []
    monkeypatch.setattr(unicodedata, "normalize", lambda _, text: lengths.append(len(text)) or text)
    clean("a" + "\u0301\u0323" * 5000)
    assert max(lengths) < 300


@given(st.text(st.characters()), st.integers(1, 50))
def test_a_line_is_printable_and_within_its_limit(text, limit):
    line = one_line(text, limit)
    assert len(line) <= limit
    assert len(line.encode().decode().splitlines()) <= 1
    assert "\x1b" not in line


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-09T07:30:00Z",
        "Mon, 09 Mar 2026 07:30:00 GMT",
        "March 9, 2026",
        "2026年3月9日",
        "9 thg 3, 2026",
        1773041400,
    ],
)
def test_dates_as_services_write_them(value):
    assert iso_date(value) == "2026-03-09"


@pytest.mark.parametrize(
    "value", ["01/02/2026", "March 2026", "2026-13-40", "", None, True, 2026, 1e30, ["2026-03-09"]]
)
def test_a_doubtful_date_is_none(value):
    assert iso_date(value) is None
