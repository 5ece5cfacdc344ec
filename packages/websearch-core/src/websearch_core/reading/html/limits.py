"""The limits that keep a page's time linear and its memory small."""

from enum import Enum

from websearch_core.errors import FetchError

# The bytes that each of these adds to the peak, as measured with 64-bit CPython.
ELEMENT, ATTRIBUTE, TEXT_NODE = 245, 275, 110
BLOCK, BOX, LABEL, LABEL_LETTER, PART, LINK, ANCHOR = 500, 170, 750, 22, 35, 150, 100


class Limit(Enum):
    """The most that a page may have of something, and the words for having more."""

    MEGABYTES = 10, "is larger than {} MB"
    TAGS = 500_000, "has more than {:,} tags"
    NAMES = 10_000, "has more than {:,} different names of tags and attributes"
    DEPTH = 512, "is nested more than {} elements deep"
    MEMORY = 205, "has more elements and text than fit in {} MB of memory"
    MARKDOWN = 12_000_000, "makes more than {:,} characters of Markdown"

    def __init__(self, most: int, problem: str) -> None:
        self.most = most
        self._problem = problem.format(most)

    def check(self, amount: float) -> None:
        """Raise `FetchError` if `amount` is past this limit."""
        if amount > self.most:
            raise self.error()

    def error(self) -> FetchError:
        """The error for a page past this limit."""
        advice = "Look for a smaller or plain-text version."
        return FetchError(f"The page's HTML {self._problem}, the limit for reading. {advice}")


class Budget:
    """The memory that one page may still take. Caps on each count, to be safe together, would refuse real manuals."""

    def __init__(self) -> None:
        self.left = Limit.MEMORY.most * 2**20

    def spend(self, size: int) -> None:
        """Count `size` bytes. Raises `FetchError` when there are not that many."""
        self.left -= size
        if self.left < 0:
            raise Limit.MEMORY.error()
