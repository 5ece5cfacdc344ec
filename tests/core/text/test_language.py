import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_core.text.language import detect_language

QUERIES = {
    "vi": [
        "giá vàng hôm nay",
        unicodedata.normalize("NFD", "thời tiết"),
        "gia vang hom nay",
        "THOI TIET HA NOI",
        "cach cai dat docker tren ubuntu",
        "python là gì",
        "sửa lỗi module not found error in python",
    ],
    "zh": ["今天天气", "臺灣的首都", "python asyncio gather timeout 用法"],
    "ja": ["東京の天気", "東京駅", "ｺｰﾋｰ"],
    "ko": ["서울 날씨"],
    "th": ["ราคาทองวันนี้"],
    "ru": ["погода в Москве"],
    "uk": ["погода у Києві"],
    "ar": ["سعر الذهب اليوم"],
    "fr": ["où est le meilleur café de la ville"],
    "de": ["wie hoch ist der höchste Berg der Welt"],
    "es": ["cuál es el río más largo del mundo"],
    "en": [
        "",
        "404",
        "café",
        "best café in paris",
        "los angeles weather",
        "hong kong",
        "tim cook",
        "banh mi recipe",
        "best phở in new york",
        "α-synuclein",
        "what does 加油 mean",
        "du -sh",
    ],
}


@pytest.mark.parametrize(("language", "query"), [(code, query) for code in QUERIES for query in QUERIES[code]])
def test_the_language_of_a_query(language, query):
    assert detect_language(query) == language


@given(st.text(st.characters()))
def test_any_text_gets_a_code(text):
    assert len(detect_language(text)) == 2
