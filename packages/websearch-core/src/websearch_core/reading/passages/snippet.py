"""Shortening a search result's snippet to its most relevant part."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from websearch_core.reading.passages.blocks import last_break
from websearch_core.text.clean import one_line
from websearch_core.text.terms import terms

# Some providers send a whole page as the snippet.
_SEARCHED_CHARS = 12_000
# A sentence, or a stretch of a long one.
_STRETCH = re.compile(r".{1,120}?(?:[.!?] |[。！？]|$)|.{1,120}[ ，,]|.{1,120}")


def best_snippet(text: str, query: str, limit: int = 300) -> str:
    """The part of `text` with the most of `query`, on one line of at most `limit` characters. Cuts are marked "…"."""
    line = one_line(text[:_SEARCHED_CHARS])
    if len(line) <= limit or limit < 3:
        return line[:limit]
    room = limit - 2
    start = _best_start(_STRETCH.findall(line), set(terms(query)), room)
    end = last_break(line, start + room * 3 // 4, start + room)
    return f"{'…' if start else ''}{line[start:end].strip()}{'…' if end < len(line) else ''}"


def _best_start(stretches: list[str], wanted: set[str], room: int) -> int:
    found = [wanted.intersection(terms(stretch)) for stretch in stretches]
    spread = Counter(term for shared in found for term in shared)
    starts = [0, *accumulate(map(len, stretches))]

    def worth(first: int) -> float:
        # `last_break` may give up the last quarter of the room.
        stop = max(first + 1, bisect_right(starts, starts[first] + room * 3 // 4) - 1)
        return sum(sorted(1 + 1 / spread[term] for term in set().union(*found[first:stop])))

    return starts[max((first for first, shared in enumerate(found) if shared or not first), key=worth)]
