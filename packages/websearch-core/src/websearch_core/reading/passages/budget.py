"""Keeping a reply within its characters, and within the tokens that a client accepts."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

# Claude Code refuses a reply of more than 25,000 tokens. The rest is left for the title and the outline.
_MOST_TOKENS = 21_000
_SECOND_CHANCES = 30


def within(text: str, max_chars: int) -> bool:
    """Whether `text` keeps to `max_chars` and to the cap on tokens."""
    if len(text) > max_chars:
        return False
    # A high estimate: 0.4 tokens for an ASCII character, 1.3 for a Chinese one.
    return 0.45 * len(text.encode(errors="replace")) - 0.05 * len(text) <= _MOST_TOKENS


def most(limit: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `limit` that `fits`, or 0."""
    return bisect_left(range(1, limit + 1), True, key=lambda count: not fits(count))


def fill(ranked: Sequence[T], fits: Callable[[Sequence[T]], bool]) -> list[T]:
    """The best of `ranked` that fit together. One that is too big is passed over for smaller ones behind it."""
    count = most(len(ranked), lambda count: fits(ranked[:count]))
    chosen = list(ranked[:count])
    for item in ranked[count + 1 : count + 1 + _SECOND_CHANCES]:
        if fits([*chosen, item]):
            chosen.append(item)
    return chosen
