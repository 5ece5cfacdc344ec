"""Choosing the blocks to keep: the model's probabilities, then rules that keep whole what belongs together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, pairwise
from operator import mul

from websearch_core.reading.html.blocks import Block, Box, Code, Table
from websearch_core.reading.html.cues import Page
from websearch_core.reading.html.tags import names

# Sizes are in bytes of text.
_TINY = 150
_SMALL = 1_000
_SENTENCE = 40
_NEAR = 3
_LISTS = names("ul ol dl blockquote")
_POST_NAMES = names("comment reply answer post message")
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


def select(page: Page, probabilities: Sequence[float]) -> set[Block]:
    """The blocks of `page` that make up its main content."""
    if page.size < _TINY:
        return set(page.blocks)
    threshold = _threshold(page.sizes, probabilities)
    keep = [probability > threshold for probability in probabilities]
    furniture = _furniture(page)
    for rule in (_manual, _thread, _too_little, _lists, _listings, _headings, _pictures):
        for index in list(rule(page, keep)):
            keep[index] = keep[index] or page.blocks[index].box not in furniture
    return set(compress(page.blocks, keep)) or set(page.blocks)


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


def _manual(page: Page, keep: Flags) -> Iterable[int]:
    """All of a generated manual."""
    labels = set(filter(_MANUAL.match, page.names))
    return _inside(box for box in page.boxes if box.label in labels)


def _thread(page: Page, keep: Flags) -> Iterable[int]:
    """Every reply, when many are kept or there is little else. Comments under a full article stay out."""
    blocks, sizes = page.blocks, page.sizes
    labels = page.labels_with(_POST_NAMES)
    named = {box: box.template for box in page.boxes if box.label in labels}
    repeats = Counter(named.values())
    in_posts = list(_inside(box for box, template in named.items() if repeats[template] > 1))
    copies = Counter(blocks[i].text for i in in_posts)
    said = [
        i
        for i in in_posts
        if blocks[i].link_share < 0.3
        and (sizes[i] > _SENTENCE or blocks[i].box.tag == "p")
        and copies[blocks[i].text] < 3
    ]
    size, kept = sum(sizes[i] for i in said), sum(sizes[i] for i in said if keep[i])
    rest = sum(compress(sizes, keep)) - kept
    return said if size > rest and (kept > 0.3 * size or rest < _SMALL) else ()


def _too_little(page: Page, keep: Flags) -> Iterable[int]:
    """Everything, when the page is small or next to nothing is kept."""
    return range(len(keep) if page.size < _SMALL or sum(compress(page.sizes, keep)) < _TINY else 0)


def _lists(page: Page, keep: Flags) -> Iterable[int]:
    """The rest of each list or quotation that is mostly kept."""
    kept = [0, *accumulate(map(mul, page.sizes, keep))]
    lists = (box for box in page.boxes if box.tag in _LISTS)
    return _inside(box for box in lists if (kept[box.end] - kept[box.start]) / page.size > 0.6 * page.share(box))


def _listings(page: Page, keep: Flags) -> Iterator[int]:
    """Code anywhere between kept blocks, and code or a table near one."""
    first = next(compress(range(len(keep)), keep), len(keep))
    last = max(compress(range(len(keep)), keep), default=0)
    for index, block in enumerate(page.blocks):
        if isinstance(block, Code | Table) and block.link_share < 0.8:
            is_near = any(keep[max(index - _NEAR, 0) : index + _NEAR])
            if is_near or (isinstance(block, Code) and first < index < last):
                yield index


def _headings(page: Page, keep: Flags) -> Iterator[int]:
    """The headline, and the headings and terms that lead to kept text."""
    rank_below = 0
    for index in reversed(range(len(keep))):
        block = page.blocks[index]
        rank = block.box.heading or (7 if block.box.tag == "dt" else 8)
        if keep[index] or (rank < rank_below and block.link_share < 0.5) or (rank == 1 and page.is_titled(block)):
            rank_below = rank
            yield index
        elif block.text:
            rank_below = 0


def _pictures(page: Page, keep: Flags) -> Iterator[int]:
    """Pictures in a short gap between kept blocks."""
    for above, below in pairwise(compress(range(len(keep)), keep)):
        if 1 < below - above <= _NEAR:
            yield from (index for index in range(above + 1, below) if not page.blocks[index].text)


def _inside(boxes: Iterable[Box]) -> Iterator[int]:
    """The index of each block in `boxes`, once."""
    done = 0
    for box in boxes:
        yield from range(max(box.start, done), box.end)
        done = max(done, box.end)
