"""Choosing the blocks to keep: the model's probabilities, then rules that keep whole what belongs together."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate, compress, pairwise
from operator import mul
from typing import NamedTuple

from websearch_core.reading.html.blocks import Block, Box, Code, Table, indexes_in
from websearch_core.reading.html.cues import Page
from websearch_core.reading.html.tags import names
from websearch_core.reading.html.threads import Thread

# Sizes are in bytes of text.
_TINY = 150
_SMALL = 1_000
_HUGE = 50_000
_MANY_LISTINGS = 3
_NEAR = 3
_LISTS = names("ul ol dl blockquote")
_PROSE = names("p pre dt dd table h2 h3 h4 h5 h6")
_FURNITURE_TAGS = names("nav footer button dialog")
_FURNITURE_NAMES = names(
    "nav navbar navigation navheader navfooter menu breadcrumb breadcrumbs footer sidebar cookie cookies consent "
    "share newsletter related ads advertisement feedback pagination"
)
# Elements whose id is often made from their own words, as in <section id="cookies">.
_NAMED_FOR_CONTENT = names("section article main dt p pre h1 h2 h3 h4 h5 h6")
# Documentation generators put the document, and nothing else, in elements with these labels.
_MANUAL = re.compile(
    r"(?:body|document) main$|(?:book|part|chapter|appendix|preface|reference|refentry|sect1|index) [A-Z]|"
    r"(?:\S+ )*(?:markdown-body|theme-doc-markdown|md-content__inner|vp-doc|sl-markdown-content|bd-article|"
    r"furo-main-content|docblock)(?!\S)"
)

Flags = Sequence[bool]


class Selection(NamedTuple):
    """The blocks that make up a page's main content, and those among them that open a post of a thread."""

    kept: set[Block]
    post_starts: set[Block]


def select(page: Page, probabilities: Sequence[float]) -> Selection:
    """The main content of `page`."""
    if page.size < _TINY:
        return Selection(set(page.blocks), set())
    threshold = _threshold(page.sizes, probabilities)
    keep = [probability > threshold for probability in probabilities]
    furniture = _furniture(page)

    def add(indexes: Iterable[int]) -> None:
        for index in list(indexes):
            keep[index] = keep[index] or page.blocks[index].box not in furniture

    _keep_manual(page, keep, furniture)
    thread = Thread(page)
    add(thread.replies(keep))
    for rule in (_too_little, _reference, _cut_paragraphs, _lists, _listings, _headings, _pictures):
        add(rule(page, keep))
    for index in list(_repeats(page, keep)):
        keep[index] = False
    return Selection(set(compress(page.blocks, keep)) or set(page.blocks), thread.starts(keep))


def _threshold(sizes: Sequence[int], probabilities: Sequence[float]) -> float:
    """The cut with the best expected F1, eased a little. It falls when the model is sure of nothing."""
    expected = sum(map(mul, sizes, probabilities))
    best = hits = kept = 0.0
    for probability, size in sorted(compress(zip(probabilities, sizes, strict=True), probabilities), reverse=True):
        hits += probability * size
        kept += size
        best = max(best, hits / (kept + expected))
    return 0.9 * best


def _furniture(page: Page) -> set[Box | None]:
    """The boxes that are, or lie in, what the page itself calls navigation, a footer and the like."""
    labels = page.labels_with(_FURNITURE_NAMES)
    found: set[Box | None] = set()
    for box in page.boxes:
        is_named = box.label in labels and box.tag not in _NAMED_FOR_CONTENT and page.share(box) < 0.5
        if is_named or box.parent in found or box.tag in _FURNITURE_TAGS:
            found.add(box)
    return found


def _keep_manual(page: Page, keep: list[bool], furniture: Container[Box | None]) -> None:
    """Keep all of a generated manual, and no furniture around it. Within it, "sidebar" or "share" may name a topic."""
    labels = set(filter(_MANUAL.match, page.names))
    if labels and (inside := set(indexes_in(box for box in page.boxes if box.label in labels))):
        for index, block in enumerate(page.blocks):
            if block.box not in furniture:
                keep[index] = keep[index] or index in inside
            else:
                keep[index] = index in inside and (keep[index] or block.box.tag in _PROSE)


def _reference(page: Page, keep: Flags) -> Iterable[int]:
    """The short lines of a reference, such as "Added in 2.1", when it has much code and is nearly all kept."""
    listings = [i for i, block in enumerate(page.blocks) if isinstance(block, Code) and keep[i]]
    if len(listings) < _MANY_LISTINGS:
        return ()
    box = page.blocks[listings[0]].box
    while box.parent and box.end <= listings[-1]:
        box = box.parent
    span = slice(box.start, box.end)
    if sum(compress(page.sizes[span], keep[span])) < 0.9 * sum(page.sizes[span]):
        return ()
    last = max(compress(range(box.start, box.end), keep[span]))
    return (i for i in range(keep.index(True, box.start), last) if page.blocks[i].link_share < 0.8)


def _too_little(page: Page, keep: Flags) -> Iterable[int]:
    """Everything, when the page is small or next to nothing is kept."""
    return range(len(keep) if page.size < _SMALL or sum(compress(page.sizes, keep)) < _TINY else 0)


def _cut_paragraphs(page: Page, keep: Flags) -> Iterable[int]:
    """The rest of a kept paragraph that was long enough to be cut into several."""
    if max(page.sizes) < _HUGE:
        return ()
    boxes = {block.box for block in compress(page.blocks, keep) if len(block.text) > _HUGE}
    return (index for index, block in enumerate(page.blocks) if block.box in boxes)


def _lists(page: Page, keep: Flags) -> Iterable[int]:
    """The rest of each list or quotation that is mostly kept."""
    kept = [0, *accumulate(map(mul, page.sizes, keep))]
    lists = (box for box in page.boxes if box.tag in _LISTS)
    return indexes_in(box for box in lists if (kept[box.end] - kept[box.start]) / page.size > 0.6 * page.share(box))


def _listings(page: Page, keep: Flags) -> Iterator[int]:
    """Code anywhere between kept blocks, and code or a table near one."""
    first = next(compress(range(len(keep)), keep), len(keep))
    last = max(compress(range(len(keep)), keep), default=0)
    for index, block in enumerate(page.blocks):
        if isinstance(block, (Code, Table)) and block.link_share < 0.8:
            is_near = any(keep[max(index - _NEAR, 0) : index + _NEAR])
            if is_near or (isinstance(block, Code) and first < index < last):
                yield index


def _headings(page: Page, keep: Flags) -> Iterator[int]:
    """The headline, the headings and terms that lead to kept text, and the linked heading of a kept teaser."""
    rank_below, kept_below = 0, len(keep) + _NEAR
    for index in reversed(range(len(keep))):
        block = page.blocks[index]
        rank = block.box.heading or (7 if block.box.tag == "dt" else 8)
        if keep[index] or (rank < rank_below and block.link_share < 0.5) or (rank == 1 and page.is_titled(block)):
            rank_below, kept_below = rank, index
            yield index
        elif rank < 7 and kept_below - index <= 2 and _is_teaser(block, page.blocks[kept_below]):
            rank_below = 0
            yield index
        elif block.text:
            rank_below = 0


def _is_teaser(heading: Block, text: Block) -> bool:
    """Whether `heading` is a link that opens a small box with `text` in it."""
    card = heading.box
    while card.parent and not card.holds(text.box):
        card = card.parent
    return heading.link_share >= 0.5 and not text.box.heading and heading.box.start - card.start < _NEAR


def _pictures(page: Page, keep: Flags) -> Iterator[int]:
    """Pictures in a short gap between kept blocks."""
    for above, below in pairwise(compress(range(len(keep)), keep)):
        if 1 < below - above <= _NEAR:
            yield from (index for index in range(above + 1, below) if not page.blocks[index].text)


def _repeats(page: Page, keep: Flags) -> Iterator[int]:
    """Pictures and headlines whose text is said again in the next kept block, as a product's name is."""
    for above, below in pairwise(compress(range(len(keep)), keep)):
        block, after = page.blocks[above], page.blocks[below]
        if not block.text:
            if all(part.text in after.text[:_SMALL] for part in block.parts if not isinstance(part, str)):
                yield above
        elif block.box.heading == after.box.heading == 1 and block.text == after.text:
            yield above
