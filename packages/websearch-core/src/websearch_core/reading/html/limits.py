"""The limits that keep a page's time linear and its memory small."""

from enum import Enum

from websearch_core.errors import FetchError


class Limit(Enum):
    """The most that a page may have of something, and the words for having more."""

    MEGABYTES = 10, "is larger than {} MB"
    TAGS = 500_000, "has more than {:,} tags"
    ELEMENTS = 200_000, "has more than {:,} elements"
    NODES = 350_000, "has more than {:,} elements and attributes"
    NAMES = 10_000, "has more than {:,} different names of tags and attributes"
    DEPTH = 512, "is nested more than {} elements deep"
    BLOCKS = 60_000, "has more than {:,} paragraphs and table cells"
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
