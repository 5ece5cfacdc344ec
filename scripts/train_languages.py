"""Rebuild the word table of `detect_language` from wordfreq.

Usage: uv run --with wordfreq python scripts/train_languages.py
"""

import re
from collections import Counter
from math import log10

from wordfreq import get_frequency_dict

from websearch_core.text.language import LATIN_LANGUAGES, WORD_TABLE, unaccented

COMMON_WORDS = 150
COMMON_ENGLISH_WORDS = 600
RAREST_SYLLABLE = 3e-6
# Onset, vowel and coda, as spelt without accents. wordfreq's Vietnamese list holds foreign words too.
SYLLABLE = re.compile(
    "(?:ngh?|[cgknpt]h|tr|qu|gi|k(?=[eiy])|[bcdghlmnprstvx])?"
    "(?:[aeiouy]|[ou][aeoy]|[iy]e|i[au]|uye|uya)(?:ch|ng|nh|[cmnptiouy])?"
)
HEADER = f"""\
# How common a word is, without its accents, in: {" ".join(LATIN_LANGUAGES)}
# A digit is twice the log10 of its count per 10 million words, less 2. Written by scripts/train_languages.py.
# Derived from wordfreq (Robyn Speer), whose data is under CC BY-SA 4.0; so is this table.
"""


def frequencies(language: str) -> Counter[str]:
    shares: Counter[str] = Counter()
    for spelling, share in get_frequency_dict(language, "small").items():
        word = unaccented(spelling)
        if word.isascii() and word.isalpha() and (language != "vi" or SYLLABLE.fullmatch(word)):
            shares[word] += share
    return shares


def digit(share: float) -> str:
    return str(min(9, max(0, round(2 * log10(share * 1e7) - 2)))) if share else "0"


def main() -> None:
    tables = {language: frequencies(language) for language in LATIN_LANGUAGES}
    words = {word for word, share in tables["vi"].items() if share >= RAREST_SYLLABLE}
    for language, table in tables.items():
        words |= {word for word, _ in table.most_common(COMMON_ENGLISH_WORDS if language == "en" else COMMON_WORDS)}
    rows = (f"{word} {''.join(digit(table[word]) for table in tables.values())}\n" for word in sorted(words))
    WORD_TABLE.write_text(HEADER + "".join(rows), encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
