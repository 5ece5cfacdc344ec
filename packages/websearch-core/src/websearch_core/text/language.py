"""Guessing a query's language."""

import unicodedata

_SCRIPTS = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CJK": "zh", "THAI": "th", "CYRILLIC": "ru"}


def detect_language(text: str) -> str:
    """The ISO 639-1 code of the language of `text`, or "en" when in doubt."""
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in text}
    for script, language in _SCRIPTS.items():
        if script in scripts:
            return language
    return "vi" if set(unicodedata.normalize("NFD", text.lower())) & set("đ\u0309\u031b\u0323") else "en"
