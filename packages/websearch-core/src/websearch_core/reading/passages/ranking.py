"""Scoring a page's pieces against a query: BM25, then what the page's structure adds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log

from websearch_core.models import Passage
from websearch_core.reading.passages.blocks import without_link_targets
from websearch_core.reading.passages.pieces import cut
from websearch_core.text.terms import STOP_TOKENS, is_unspaced, tokens

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.5
_MOST_TOKENS = 200
# What these count for, where a word of the query counts for 1.
_PHRASE = 0.3
_IN_TITLE = 0.5  # The whole page is about these words, so they do not tell its parts apart.
_SAME_BEGINNING = 0.25
# The shares of their scores that these lend to a piece.
_NEIGHBOUR = 0.25
_SECTION = 0.2
# Writers state the main facts first, and lists of references repeat a subject's words while saying nothing.
_SECTION_OPENING = 1.25
_INTRODUCTION = 1.6
_APPARATUS = 0.4
_KEYWORD = re.compile(r"\b[A-Z]{2,}\b|`\w+`")  # WHERE and `with` are not stop words.
_TITLE_LINE = re.compile(r".{1,200}\n")
_APPARATUS_TITLE = re.compile(
    r"[\d. ]*(references|external links|see also|further reading|bibliography|(table of )?contents|footnotes"
    r"|参考(文献|资料)|參考(文獻|資料)|外部(链接|連結)|目录|目錄"
    r"|(tài liệu )?tham khảo|liên kết ngoài|xem thêm|mục lục)",
    re.IGNORECASE,
)


class PassageIndex:
    """A page, cut and tokenised once, to be asked several questions."""

    def __init__(self, markdown: str, *, longest: int = 4000, with_headings: bool = True) -> None:
        self.markdown = markdown
        self.pieces = cut(markdown, longest=longest, with_headings=with_headings)
        first_line = _TITLE_LINE.match(markdown)
        self.title = _searchable(first_line[0] if first_line else "")
        sections = {path: _searchable(" ".join(path[-2:])) for path in {piece.path for piece in self.pieces}}
        self.bodies = [_searchable(markdown[piece.start : piece.end]) + sections[piece.path] for piece in self.pieces]

    def ranked(self, query: str) -> list[Passage]:
        """The passages that share a term with `query`, best first."""
        best = (self.pieces[place] for place in best_first(Scorer(query, [self]).alone(self)))
        return [Passage(self.markdown[piece.start : piece.end], piece.start, list(piece.path)) for piece in best]


class Scorer:
    """A query whose terms are weighed by their rarity in `indexes`, so that scores compare across those pages."""

    def __init__(self, query: str, indexes: Sequence[PassageIndex]) -> None:
        bodies = [body for index in indexes for body in index.bodies]
        self._usual_length = sum(map(len, bodies)) / max(1, len(bodies))
        self._words, hints = _needles(query)
        self._weights = {}
        for needle, weight in (hints | dict.fromkeys(self._words, 1.0)).items():
            if spread := sum(needle in body for body in bodies):
                discount = _IN_TITLE if all(needle in index.title for index in indexes) else 1
                self._weights[needle] = discount * weight * rarity(spread, len(bodies))

    def matches(self, index: PassageIndex) -> bool:
        return any(map(self._has_word, index.bodies))

    def alone(self, index: PassageIndex) -> list[float]:
        """The score of each piece by its own words and headings."""
        scores = [0.0] * len(index.pieces)
        for place, _, score in self._hits(index):
            scores[place] += score
        return scores

    def in_context(self, index: PassageIndex) -> list[float]:
        """The score of each piece as part of the page. The words of a question are often spread around its answer."""
        own = [0.0] * (len(index.pieces) + 1)  # The spare zero is the neighbour of both ends.
        sections: defaultdict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
        for place, needle, score in self._hits(index):
            own[place] += score
            best = sections[index.pieces[place].path]
            best[needle] = max(score, best.get(needle, 0))
        scores = []
        for place, (piece, prominence) in enumerate(zip(index.pieces, self._prominence(index), strict=True)):
            section = sum(sections[piece.path].values()) if own[place] else 0
            scores.append(
                prominence * (own[place] + _NEIGHBOUR * (own[place - 1] + own[place + 1]) + _SECTION * section)
            )
        return scores

    def _prominence(self, index: PassageIndex) -> Iterator[float]:
        """How likely each piece is to hold an answer, judged by where it stands."""
        body_start = next((piece.start for piece in index.pieces if index.markdown.startswith("##", piece.start)), 0)
        section = None
        for piece in index.pieces:
            apparatus = next(filter(_APPARATUS_TITLE.fullmatch, piece.path), None)
            yield (
                (_SECTION_OPENING if piece.path != section else 1)
                * (_INTRODUCTION if piece.start < body_start else 1)
                * (_APPARATUS if apparatus and not self._has_word(_searchable(apparatus)) else 1)
            )
            section = piece.path

    def _has_word(self, body: str) -> bool:
        return any(word in body for word in self._words)

    def _hits(self, index: PassageIndex) -> Iterator[tuple[int, str, float]]:
        for place, body in enumerate(index.bodies):
            if self._has_word(body):
                damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(body) / self._usual_length)
                for needle, weight in self._weights.items():
                    if count := body.count(needle):
                        yield place, needle, weight * count / (count + damping)


def rarity(spread: int, total: int) -> float:
    """The weight of a term that occurs in `spread` of `total` texts."""
    return log((total + 1) / (spread + 0.5))


def best_first(scores: Sequence[float], least_share: float = 0) -> list[int]:
    """The places of the scores that exceed `least_share` of the best."""
    floor = least_share * max(scores, default=0)
    return sorted((place for place, score in enumerate(scores) if score > floor), key=lambda place: -scores[place])


def _searchable(markdown: str) -> str:
    """Tokens as one string, each between spaces of its own: small, and searched for words and phrases at C speed."""
    return f" {'  '.join(tokens(without_link_targets(markdown)))} "


def _needles(query: str) -> tuple[list[str], dict[str, float]]:
    """What to look for in a `_searchable` string: the query's words, and weighted hints that only add to a match."""
    asked = tokens(query)[:_MOST_TOKENS]
    ignored = STOP_TOKENS.difference(tokens(" ".join(_KEYWORD.findall(query))))
    words = [token for token in asked if token not in ignored] or asked
    # Beginnings catch kin that the stemmer keeps apart, such as "configure" and "config".
    hints = {f" {word[:5]}": _SAME_BEGINNING for word in words if len(word) > 3 and word.isalpha()}
    hints |= {f" {one}  {two} ": _PHRASE for one, two in pairwise(asked) if one in words or two in words}
    return [word if len(word) == 1 and is_unspaced(word) else f" {word} " for word in words], hints
