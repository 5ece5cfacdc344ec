"""Making outside text safe to print and to hand to a model."""

import re
import unicodedata
from typing import Literal

_TERMINAL_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))")
# Controls, lone surrogates, and characters that hide or reorder text. The joiners U+200C and U+200D stay:
# Persian, Indic scripts and emoji are spelt with them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
# A stretch of text with the marks and Korean letters that may combine with its last character.
_STRETCH = re.compile(r".{1,200}[\W\u1160-\u11ff]{0,30}", re.DOTALL)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """`text` in a Unicode form. Done in one go, a long run of combining marks would take quadratic time."""
    if unicodedata.is_normalized(form, text):
        return text
    return _STRETCH.sub(lambda stretch: unicodedata.normalize(form, stretch[0]), text)


def clean(text: str) -> str:
    """`text` in NFC, with plain newlines and without terminal escapes, controls or invisible characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _TERMINAL_SEQUENCE.sub("", text)
    return normalized("NFC", _UNSEEN.sub("", text))


def one_line(text: str, limit: int | None = None) -> str:
    """`text` cleaned and on one line, cut with an ellipsis to at most `limit` characters."""
    line = " ".join(clean(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def comma_list(text: str) -> list[str]:
    """The distinct items of a list typed with commas, Chinese ones included."""
    return list(dict.fromkeys(filter(None, (item.strip() for item in re.split("[,，、]", text)))))
