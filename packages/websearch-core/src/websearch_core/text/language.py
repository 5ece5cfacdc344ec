"""Guessing a query's language from its script and its common words, quickly enough for every search."""

import unicodedata
from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import Path

LATIN_LANGUAGES = ("en", "vi", "fr", "de", "es", "pt", "it", "id", "tr", "ro", "nl", "pl", "sv", "cs")
WORD_TABLE = Path(__file__).with_name("language_words.txt")

# By the first word of a letter's Unicode name. Japanese and Korean use Chinese characters too, so they come first.
_SCRIPTS = {
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CJK": "zh",
    "THAI": "th",
    "CYRILLIC": "ru",
    "ARABIC": "ar",
    "HEBREW": "he",
    "GREEK": "el",
    "DEVANAGARI": "hi",
}
_NEIGHBOURS = {"ru": ("uk", "їєґі"), "ar": ("fa", "پچژگکی")}
_ENGLISH_FRAME = {"what", "how", "why", "who", "does", "is", "the", "of", "to", "in", "mean", "meaning", "english"}
# Bar, hook, horn and dot below.
_VIETNAMESE_MARKS = frozenset("đ\u0309\u031b\u0323")
_SEARCHED_CHARS = 500

# Evidence is counted in the word table's unit, a factor of about three in likelihood.
_LEAD_OVER_ENGLISH = 11
_VIETNAMESE_LEAD = 5
_VIETNAMESE_MARK = 9
_FOREIGN_ACCENT = 3
_NOT_A_SYLLABLE = 1


def detect_language(text: str) -> str:
    """The ISO 639-1 code of the language of `text`, or "en" when in doubt. Vietnamese is known without its accents."""
    text = unicodedata.normalize("NFKC", text[:_SEARCHED_CHARS]).lower()
    words = ["".join(letters) for is_word, letters in groupby(text, str.isalpha) if is_word]
    return _by_script(words) or _by_words(words)


def unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("đ", "d").replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _by_script(words: list[str]) -> str | None:
    letters = "".join(words)
    scripts = Counter(unicodedata.name(letter, "?").partition(" ")[0] for letter in letters)
    latin = scripts["LATIN"]
    # A Greek letter or two is a symbol, and an English question about a foreign word is still English.
    if scripts["GREEK"] <= latin:
        del scripts["GREEK"]
    if latin > len(letters) / 2 and len(_ENGLISH_FRAME.intersection(words)) > 1:
        return None
    language = next((language for script, language in _SCRIPTS.items() if scripts[script]), None)
    if language == "zh" and any(map(_is_japanese_form, letters)):
        return "ja"
    neighbour, its_letters = _NEIGHBOURS.get(language or "", (None, ""))
    return neighbour if any(letter in letters for letter in its_letters) else language


def _is_japanese_form(letter: str) -> bool:
    """Whether Japan's character set has `letter`, and neither simplified nor traditional Chinese does."""
    return not any(letter.encode(charset, "ignore") for charset in ("gb2312", "big5")) and (
        b"\x88" <= letter.encode("shift_jis", "ignore") < b"\x98\x73"  # The common kanji of JIS level 1.
    )


def _by_words(words: list[str]) -> str:
    """Naive Bayes over the word table."""
    evidence: Counter[str] = Counter()
    for word in words:
        bare = unaccented(word)
        row = _row(bare)
        evidence.update(row)
        if not row.get("vi"):
            evidence["vi"] -= _NOT_A_SYLLABLE
        elif _VIETNAMESE_MARKS.intersection(unicodedata.normalize("NFD", word)):
            evidence["vi"] += _VIETNAMESE_MARK
        if bare != word:
            evidence.subtract(dict.fromkeys(("en", "id"), _FOREIGN_ACCENT))  # Neither is written with accents.
    best, second = sorted(LATIN_LANGUAGES, key=lambda language: -evidence[language])[:2]
    lead = _VIETNAMESE_LEAD if best == "vi" else _LEAD_OVER_ENGLISH
    return best if evidence[best] - evidence["en"] >= lead and evidence[best] - evidence[second] > 1 else "en"


def _row(word: str) -> dict[str, int]:
    # Searching the file's text for a few words is quicker than parsing it.
    digits = _table().partition(f"\n{word} ")[2][: len(LATIN_LANGUAGES)]
    return dict(zip(LATIN_LANGUAGES, map(int, digits), strict=False))


@cache
def _table() -> str:
    return WORD_TABLE.read_text(encoding="ascii")
