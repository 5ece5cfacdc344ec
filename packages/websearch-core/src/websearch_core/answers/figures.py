"""Finding the figures of a claim that a page does not have, however either of them writes its numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

from websearch_core.text.clean import normalized

_SCALES = {
    1e3: "thousand k nghìn ngàn 千",
    1e4: "万 萬",
    1e6: "million mn m triệu 百万 百萬",
    1e7: "crore 千万 千萬",
    1e8: "亿 億",
    1e9: "billion bn b tỷ tỉ",
    1e12: "trillion tn t 万亿 萬億",
}
_SCALE_OF = {word: scale for scale, words in _SCALES.items() for word in words.split()}
_FIGURE = re.compile(
    r"(?P<digits>\d{1,3}(?: \d{3}){1,5}+(?![.,]?\d)|\d++(?:[.,]\d++)*+)"
    rf"(?:[ -]?(?P<scale>{'|'.join(sorted(_SCALE_OF, key=len, reverse=True))})(?:(?<![a-z])|(?![a-z])))?",
    re.IGNORECASE,
)
_IN_A_NAME = re.compile("(?<=[A-Za-z_])")
_SHORT_RANGE = re.compile(r"\b(\d\d)\d\d ?[-–/] ?(\d\d)\b")  # 2015–16
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "một hai ba bốn năm sáu bảy tám chín mười",
    "一 二 三 四 五 六 七 八 九 十",
)
_TENS = "ten twenty thirty forty fifty sixty seventy eighty ninety hundred"
_WORDS = {word: number for words in _COUNTING for number, word in enumerate(words.split(), 1)}
_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 1)} | {"zero": 0, "两": 2, "dozen": 12}
_WORD = re.compile(r"([^\W\d\u3400-\u9fff]++|[\u3400-\u9fff])(?:(?<=ty)-([a-z]+))?")


class Figures:
    """The numbers on a page. Each is read in every way that it could be meant: a false alarm is the worse error."""

    def __init__(self, page: str) -> None:
        text = _plain_digits(page).lower()
        values = {float(century + year) for century, year in _SHORT_RANGE.findall(text)}
        values |= {_WORDS[word] + _WORDS.get(unit, 0) for word, unit in _WORD.findall(text) if word in _WORDS}
        self._written = set()
        for digits, scale in set(_FIGURE.findall(text)):
            pieces = re.split(r"[, ]", digits)
            parts = digits.split(".")  # A date, or a version such as 3.12.1.
            self._written |= {digits, ".".join(parts[:2]), ".".join(parts[:3])}
            for number in {digits, *pieces, *(parts if len(parts) > 2 else ())}:
                values.update(value for value, _ in _readings(number, scale))
        self._values = sorted(values)

    def has(self, figure: str) -> bool:
        """Whether the page has `figure`, one of `figures_in`, or a more exact number that rounds to it."""
        digits, scale = _FIGURE.findall(figure)[0]
        return digits in self._written or any(
            bisect_left(self._values, value - slack) < bisect_left(self._values, value + slack)
            for value, slack in _readings(digits, scale)
        )


def figures_in(claim: str) -> list[str]:
    """The figures of `claim` as it writes them. Digits within a name, such as x86, are not figures."""
    text = _plain_digits(claim)
    found = (match for match in _FIGURE.finditer(text) if not _IN_A_NAME.match(text, match.start()))
    return list(dict.fromkeys(match[0] for match in found))


def _plain_digits(text: str) -> str:
    """`text` with full-width digits made plain, and without the powers of units, as in km²."""
    return normalized("NFKC", re.sub("[²³]", " ", text))


def _readings(digits: str, scale_word: str) -> Iterator[tuple[float, float]]:
    """Each value that the figure can mean, with how far from it a number may be and still round to it."""
    for point, group in (".,", ",."):
        whole, _, fraction = digits.replace(" ", "").partition(point)
        if group in whole and len(whole.rpartition(group)[2]) != 3:  # Then that mark does not separate thousands.
            continue
        with suppress(ValueError):
            value = float(f"{whole.replace(group, '')}.{fraction}")
            half_a_step = 0.5001 * 0.1 ** len(fraction)
            yield value, half_a_step if fraction else 0.001
            if scale := _SCALE_OF.get(scale_word.lower()):
                yield value * scale, half_a_step * scale
