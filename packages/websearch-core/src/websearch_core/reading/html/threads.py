"""The posts of a discussion: repeated elements that the page calls posts, answers or comments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

from websearch_core.reading.html.blocks import Block, Box, indexes_in
from websearch_core.reading.html.cues import Page
from websearch_core.reading.html.tags import names

_POST_NAMES = names("comment reply answer post message")
# Sizes are in bytes of text.
_SENTENCE = 40
_SHORTEST_ARTICLE = 1_000


class Thread:
    """The posts of `page`, if it has any. `keep` says which of its blocks are kept."""

    def __init__(self, page: Page) -> None:
        self._page = page
        labels = page.labels_with(_POST_NAMES)
        named = {box: box.template for box in page.boxes if box.label in labels}
        repeats = Counter(named.values())
        self._posts = [box for box, template in named.items() if repeats[template] > 1]

    def replies(self, keep: Sequence[bool]) -> Sequence[int]:
        """Every reply, when many are kept or there is little else. Comments under a full article stay out."""
        blocks, sizes = self._page.blocks, self._page.sizes
        in_posts = list(indexes_in(self._posts))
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
        return said if size > rest and (kept > 0.3 * size or rest < _SHORTEST_ARTICLE) else ()

    def starts(self, keep: Sequence[bool]) -> set[Block]:
        """The first kept block of each post, for the outermost kind of post that holds a third of what is kept."""
        blocks, sizes = self._page.blocks, self._page.sizes
        kinds: defaultdict[tuple[str, str], list[Box]] = defaultdict(list)
        for box in self._posts:
            kinds[box.template].append(box)
        least = sum(compress(sizes, keep)) / 3
        for posts in list(kinds.values())[:10]:
            # A post has a byline as well as its text, which tells it from a paragraph of class "post-text".
            is_post = all(box.end - box.start > 1 for box in posts)
            if is_post and sum(sizes[i] for i in indexes_in(posts) if keep[i]) > least:
                firsts = (next((i for i in range(box.start, box.end) if keep[i]), None) for box in posts)
                return {blocks[index] for index in firsts if index is not None}
        return set()
