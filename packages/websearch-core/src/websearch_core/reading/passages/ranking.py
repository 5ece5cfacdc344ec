"""Scoring a page's pieces against a query."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from websearch_core.models import Passage
from websearch_core.reading.passages.blocks import without_link_targets
from websearch_core.reading.passages.pieces import cut
from websearch_core.text.terms import STOP_TOKENS, is_unspaced, tokens

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.5
_MOST_TOKENS = 100


class PassageIndex:
    """A page, cut and tokenised once, to be asked several questions."""

    def __init__(self, markdown: str, *, longest: int = 4000, with_headings: bool = True) -> None:
        self.markdown = markdown
        self.pieces = cut(markdown, longest=longest, with_headings=with_headings)
        titles = {path: _searchable(" ".join(path[-2:])) for path in {piece.path for piece in self.pieces}}
        self.bodies = [_searchable(markdown[piece.start : piece.end]) + titles[piece.path] for piece in self.pieces]

    def ranked(self, query: str) -> list[Passage]:
        """The passages that share a term with `query`, best first."""
        scores = bm25(self.bodies, query)
        best = (self.pieces[place] for place in best_first(scores))
        return [Passage(self.markdown[piece.start : piece.end], piece.start, list(piece.path)) for piece in best]

    def in_context(self, scores: Sequence[float]) -> list[float]:
        padded = [0, *scores, 0]
        return [score + 0.2 * (padded[place] + padded[place + 2]) for place, score in enumerate(scores)]


def ranked_passages(markdown: str, query: str) -> list[Passage]:
    """The passages of `markdown` that share a term with `query`, best first."""
    return PassageIndex(markdown).ranked(query)


def best_first(scores: Sequence[float]) -> list[int]:
    """The places of the scores above zero."""
    return sorted((place for place, score in enumerate(scores) if score > 0), key=lambda place: -scores[place])


def _searchable(markdown: str) -> str:
    return f" {'  '.join(tokens(without_link_targets(markdown)))} "


def bm25(bodies: Sequence[str], query: str) -> list[float]:
    asked = tokens(query)[:_MOST_TOKENS]
    words = [token for token in asked if token not in STOP_TOKENS] or asked
    needles = {word if len(word) == 1 and is_unspaced(word) else f" {word} ": 1.0 for word in words}
    needles |= {f" {one}  {two} ": 0.3 for one, two in pairwise(asked) if one in words or two in words}
    mean = sum(map(len, bodies)) / max(1, len(bodies))
    scores = [0.0] * len(bodies)
    for needle, weight in needles.items():
        hits = [(place, body.count(needle)) for place, body in enumerate(bodies) if needle in body]
        rarity = weight * log(1 + (len(bodies) - len(hits) + 0.5) / (len(hits) + 0.5))
        for place, count in hits:
            length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(bodies[place]) / mean
            scores[place] += rarity * count / (count + _SATURATION * length)
    return scores
