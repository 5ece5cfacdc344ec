"""Choosing the quotations that best answer a question from several pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from websearch_core.models import Document, SearchResult
from websearch_core.reading.passages.blocks import without_link_targets
from websearch_core.reading.passages.budget import fill
from websearch_core.reading.passages.pieces import Piece, join
from websearch_core.reading.passages.ranking import PassageIndex, Scorer, best_first
from websearch_core.research.models import Source
from websearch_core.text.terms import tokens

_RANK_DISCOUNT = 0.04
_LEAST_SHARE_OF_BEST = 0.25
_COPY_OVERLAP = 0.8
_MOST_QUOTES = 200


@dataclass(frozen=True, eq=False)
class Reading:
    """A search hit whose page has been read. It is `relevant` if it shares a term with any of the queries."""

    hit: SearchResult
    document: Document
    index: PassageIndex
    relevant: bool


class _Quote(NamedTuple):
    reading: Reading
    piece: Piece


def choose_sources(
    readings: Sequence[Reading], queries: Sequence[str], max_sources: int, fits: Callable[[list[Source]], bool]
) -> list[Source]:
    """The best quotations that `fit`, by source. `readings` come in the order of the search results."""
    quotes = _distinct(_ranked(readings, queries), max_sources)
    # Every source is heard once before any is heard twice.
    leaders = {quote.reading: quote for quote in reversed(quotes)}
    quotes.sort(key=lambda quote: quote is not leaders[quote.reading])
    return _sources(fill(quotes, lambda chosen: fits(_sources(chosen))))


def _ranked(readings: Sequence[Reading], queries: Sequence[str]) -> list[_Quote]:
    """Pieces of all the pages, best first. Each query's scores are scaled to its best, so that each is answered."""
    quotes = [_Quote(reading, piece) for reading in readings for piece in reading.index.pieces]
    indexes = [reading.index for reading in readings]
    merit = [0.0] * len(quotes)
    for query in queries:
        scorer = Scorer(query, indexes)
        scores = [
            score / (1 + _RANK_DISCOUNT * rank)
            for rank, index in enumerate(indexes)
            for score in scorer.in_context(index)
        ]
        best = max(scores, default=0) or 1
        merit = [max(before, score / best) for before, score in zip(merit, scores, strict=True)]
    return [quotes[place] for place in best_first(merit, _LEAST_SHARE_OF_BEST)[:_MOST_QUOTES]]


def _distinct(quotes: Sequence[_Quote], max_sources: int) -> list[_Quote]:
    """`quotes` from the first `max_sources` pages, without near-copies. A different figure makes a different quote."""
    kept: dict[_Quote, set[tuple[str, str]]] = {}
    for quote in quotes:
        if len({quote.reading, *(other.reading for other in kept)}) > max_sources:
            continue
        words = tokens(without_link_targets(quote.reading.document.markdown[quote.piece.start : quote.piece.end]))
        pairs = set(pairwise(["", *words]))
        if not any(_copies(pairs, other) for other in kept.values()):
            kept[quote] = pairs
    return list(kept)


def _copies(pairs: set[tuple[str, str]], original: set[tuple[str, str]]) -> bool:
    new = pairs - original
    return len(new) <= len(pairs) * (1 - _COPY_OVERLAP) and not any(word[0].isdigit() for _, word in new)


def _sources(quotes: Sequence[_Quote]) -> list[Source]:
    pieces: dict[Reading, list[Piece]] = {}
    for reading, piece in quotes:
        pieces.setdefault(reading, []).append(piece)
    return [
        Source(
            title=reading.document.title or reading.hit.title,
            url=reading.document.url,
            passages=join(reading.document.markdown, chosen),
            published_at=reading.document.published_at or reading.hit.published_at,
            reader=reading.document.reader,
        )
        for reading, chosen in pieces.items()
    ]
