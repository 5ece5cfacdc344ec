import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.text.terms import terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("connecting", "Connections"),
        ("gia vang da nang", "Giá vàng Đà Nẵng"),
        ("giá vàng", unicodedata.normalize("NFD", "giá vàng")),
        ("removeprefix", "`str.removeprefix(prefix)`"),
        ("wal size", "max\\_wal\\_size"),
        ("task group", "asyncio.TaskGroup"),
        ("init", "__init__"),
        ("金价", "今天的金价是多少"),
        ("docker", "安装Ｄｏｃｋｅｒ"),
        ("서울", "서울에서"),
        ("книга", "книгами"),
    ],
)
def test_other_forms_of_a_word_match(query, text):
    assert terms(query)
    assert set(terms(query)) <= set(terms(text))


def test_stop_words_are_left_out():
    assert terms("What does the otter eat?") == ["otter", "eat"]


def test_an_identifier_gives_itself_and_its_parts():
    assert terms("work_mem") == ["work_mem", "work", "mem"]


def test_languages_named_with_symbols_stay_apart():
    assert terms("C, C++ and C#") == ["c", "c++", "c#"]


def test_indic_words_stay_whole():
    assert terms("हिन्दी भाषा।") == ["हिन्दी", "भाषा"]


@given(st.text(st.characters()))
def test_no_term_is_empty_or_holds_a_space(text):
    assert all(term.split() == [term] for term in terms(text))
