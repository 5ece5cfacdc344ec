"""The first model: words that hint at whether a block is content, in what the page calls it and in what it says."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import NamedTuple

from websearch_core.reading.html.blocks import Block, Box, Layout

Weights = Mapping[str, float]

_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}")
_LOWER_WORD = re.compile(r"[a-z][a-z]+")
_TEXT_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W\d\u3400-\u9fff]+|[$€£¥©|%?]")
_OPENING = 50
_SHAPES = [[f"{size}/{links}" for links in range(3)] for size in range(32)]
# An element around nearly all the text tells nothing apart, and often has a name like "with-sidebar".
_WRAPPER_SHARE = 0.9


class Page:
    """A layout with its text measured and the labels of its boxes split into words."""

    def __init__(self, layout: Layout, title: str) -> None:
        self.blocks, self.boxes = layout
        self.title = title
        # UTF-8 bytes weigh Chinese and English text more alike than characters do.
        self.sizes = [len(block.text.encode()) + 1 for block in self.blocks]
        self.size_before = [0, *accumulate(self.sizes)]
        self.size = self.size_before[-1]
        self.names = {label: tuple(name_cues(label)) for label in {box.label for box in self.boxes}}

    def share(self, box: Box) -> float:
        """The share of the page's text that `box` holds."""
        return (self.size_before[box.end] - self.size_before[box.start]) / self.size

    def is_titled(self, block: Block) -> bool:
        """Whether `block` says a good part of the page's title and nothing else."""
        return len(block.text) > len(self.title) / 3 and block.text in self.title

    def labels_with(self, words: frozenset[str]) -> set[str]:
        """The labels that have one of `words`."""
        return {label for label, own in self.names.items() if not words.isdisjoint(own)}

    def box_cues(self) -> Iterator[tuple[Box, set[str]]]:
        """Each box, with its tag and the words of its label, less those that a box around it has."""
        inherited: set[str] = set()
        stack: list[tuple[Box, set[str]]] = []
        for box in self.boxes:
            while stack and stack[-1][0] is not box.parent:
                inherited -= stack.pop()[1]
            if not inherited and self.share(box) > _WRAPPER_SHARE:
                cues = set()
            else:
                cues = {box.tag.upper(), *self.names[box.label]} - inherited
                inherited |= cues
            stack.append((box, cues))
            yield box, cues

    def vocabulary(self) -> set[str]:
        """The words of every box's label."""
        return set().union(*self.names.values())


def name_cues(label: str) -> set[str]:
    """The words of an element's label."""
    if label.islower():
        return set(_LOWER_WORD.findall(label, 0, 200))
    return set(map(str.lower, _NAME_WORD.findall(label, 0, 200)))


def text_cues(block: Block) -> list[str]:
    """The words that `block` opens with."""
    opening = block.text[:_OPENING].lower()
    return opening.split() if opening.isascii() else _TEXT_WORD.findall(opening)


def shape_cues(block: Block, size: int) -> tuple[str, ...]:
    """The tag of `block`, its length with its share of links, and its closing punctuation."""
    last = block.text[-1:]
    return block.box.tag, _SHAPES[size.bit_length()][int(block.link_share * 2.9)], "" if last.isalnum() else last


class Odds(NamedTuple):
    """Log-odds that each block is content: in all, from the boxes around it, and from its shape."""

    total: list[float]
    around: list[float]
    shape: list[float]


@dataclass(frozen=True)
class CueModel:
    """A logistic model: the log-odds that each cue adds, by where it is found."""

    around: Weights
    inner: Weights
    text: Weights
    heading: Weights
    shape: Weights

    def odds(self, page: Page) -> Odds:
        """What the cues say of each block of `page`."""
        inner = {label: _total(self.inner, name_cues(label)) for label in {block.label for block in page.blocks}}
        weigh_around, weigh_text, weigh_shape, zeros = self.around.get, self.text.get, self.shape.get, repeat(0.0)
        around: dict[Box | None, float] = {None: 0.0}
        for box, cues in page.box_cues():
            around[box] = sum(map(weigh_around, cues, zeros), around[box.parent]) if cues else around[box.parent]
        odds = Odds([], [around[block.box] for block in page.blocks], [])
        heading = 0.0
        for block, size, outside in zip(page.blocks, page.sizes, odds.around, strict=True):
            words = text_cues(block)
            if block.box.heading:
                heading = _total(self.heading, words)
            shape = sum(map(weigh_shape, shape_cues(block, size), zeros), inner[block.label])
            odds.shape.append(shape)
            odds.total.append(sum(map(weigh_text, words, zeros), outside + heading + shape))
        return odds


def page_odds(weights: Weights, vocabulary: set[str]) -> float:
    """The log-odds, less a constant, that a page with this `vocabulary` is of the kind that `weights` describes."""
    return float(_total(weights, vocabulary) / (len(vocabulary) + 1) ** 0.5)


def _total(weights: Weights, cues: Iterable[str]) -> float:
    return sum(map(weights.get, cues, repeat(0.0)))
