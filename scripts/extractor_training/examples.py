"""Turning a page and its main text into a target for each block."""

import re
import zlib
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from extractor_training.corpus import Label
from websearch_core.reading.html.cues import Page
from websearch_core.reading.html.extractor import read_page

FOLDS = 5

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_SITE = re.compile(r"[^.]+(?:\.(?:ac|co|com|edu|gov|net|org))?\.[^.]+$")
_RUN = 3
_LEAST_MATCH = 0.35

Words = tuple[str, ...]


@dataclass(frozen=True)
class Example:
    """One page. `targets` has the share of each block that is in the main text, `lengths` its number of words."""

    label: Label
    page: Page
    targets: np.ndarray
    lengths: np.ndarray

    @property
    def site(self) -> str:
        found = _SITE.search(urlsplit(self.label["url"]).hostname or "")
        return found[0] if found else self.label["id"]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS


def make_example(label: Label, html: str) -> Example | None:
    """The example for one page, or None when it shows no text."""
    page = read_page(html, label["url"])[0]
    if not page.blocks:
        return None
    blocks = [_words(block.text) for block in page.blocks]
    lengths = np.array([len(words) for words in blocks])
    return Example(label, page, _align(blocks, lengths, label["text"]), lengths)


def _align(blocks: list[Words], lengths: np.ndarray, text: str) -> np.ndarray:
    """Each run of words in `text` is given to one block: long blocks first, then those among other matches.

    Otherwise a menu entry or a teaser that repeats a heading would count as content.
    """
    words = _words(text)
    unclaimed = Counter(run for size in range(1, _RUN + 1) for run in _runs(words, size))
    lines = set(map(_words, text.split("\n")))
    matches = np.array([_match(block, unclaimed) for block in blocks])
    trust = np.minimum(lengths, 20) * np.where(lengths > _RUN, 1, 0.3)
    window = [1, 2, 3, 4, 3, 2, 1]
    nearby = (np.convolve(matches * trust, window) / (np.convolve(trust, window) + 3))[3:-3]
    targets = np.zeros(len(blocks))
    for index in sorted(range(len(blocks)), key=lambda i: (lengths[i] < 8, -nearby[i])):
        block = blocks[index]
        by_chance = len(block) <= _RUN and block not in lines and nearby[index] < 0.4
        if not by_chance and (match := _match(block, unclaimed)) >= _LEAST_MATCH:
            targets[index] = match
            unclaimed.subtract(run for size in range(1, _RUN + 1) for run in _runs(block, size))
    return targets


def _match(block: Words, runs: Counter[Words]) -> float:
    """The share of `block` that `runs` cover."""
    if not block:
        return 0.0
    size = min(_RUN, len(block))
    covered = {at + i for at, run in enumerate(_runs(block, size)) if runs[run] > 0 for i in range(size)}
    return len(covered) / len(block)


def _runs(words: Words, size: int) -> list[Words]:
    return [words[at : at + size] for at in range(len(words) - size + 1)]


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text.casefold()))
