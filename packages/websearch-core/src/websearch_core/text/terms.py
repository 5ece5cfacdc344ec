"""Turning text into the terms by which it is matched."""

import re
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

from websearch_core.text.clean import normalized

# Scripts written without spaces, and Korean, whose particles cling to its words.
_UNSPACED = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
# The vowel signs of Indic scripts are not `\w`. Endings such as those of C++ and C# belong to the word.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]+(?:\.\w+)*+(?:\+\+|#(?!\w))?")
_WORD_JOINT = re.compile(r"[._]+|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]+")
_LONGEST_WORD = 80

_STOP_WORDS = """
    a about after all also am an and any are as at be been being but by can could did do does doing for from had has
    have he her him his how i if in into is it its many me much my of on or our s she should so some such t than that
    the their them then there these they this those to us versus vs was we were what when where which while who whom
    whose why will with would you your
    什么 什麼 怎么 怎麼 么样 怎样 怎樣 如何 哪些 哪个 哪個 哪里 哪裡 哪一 多少 为什 為什 是什 是谁 是誰 请问 請問
"""


def terms(text: str) -> list[str]:
    """The `tokens` of `text` that say something about its subject."""
    return [token for token in tokens(text) if token not in STOP_TOKENS]


def tokens(text: str) -> list[str]:
    """The words of `text` in order: stemmed, in lower case and without accents.

    An identifier gives itself and then its parts. A script without spaces gives overlapping pairs of characters.
    """
    if text.isascii():
        return _word_tokens(text)
    bare = normalized("NFC", _ACCENTS.sub("", normalized("NFKD", text)))
    found: list[str] = []
    for place, run in enumerate(_UNSPACED_RUN.split(bare)):
        found += (list(map(str.__add__, run, run[1:])) or [run]) if place % 2 else _word_tokens(run)
    return found


def is_unspaced(token: str) -> bool:
    """Whether `token` is from a script whose single characters can be words."""
    return _UNSPACED_RUN.match(token) is not None


def _word_tokens(text: str) -> list[str]:
    return [token for word in _WORD.findall(text) for token in _forms(word[:_LONGEST_WORD])]


@lru_cache(maxsize=1 << 15)
def _forms(word: str) -> tuple[str, ...]:
    word = word.strip("_")
    parts = _WORD_JOINT.split(word)
    return tuple(_stem(form) for form in ([word, *parts] if len(parts) > 1 else parts) if form)


def _stem(word: str) -> str:
    word = word.casefold().replace("đ", "d")
    # Stemmers are cheap to make, and one must not be shared between threads.
    return str(Stemmer.Stemmer("russian" if "а" <= word[0] <= "я" else "english", 0).stemWord(word))


STOP_TOKENS = frozenset(map(_stem, _STOP_WORDS.split()))
