"""What searching and reading return. `notes` always holds our own words; the other text comes from the web."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str], None]
"""Receives one short line for each step of a long call."""


@dataclass(frozen=True)
class SearchResult:
    """One hit. `published_at` is an ISO 8601 date, and `score` is the provider's own, where it gives one."""

    title: str
    url: str
    snippet: str = ""
    published_at: str | None = None
    score: float | None = None


@dataclass(frozen=True)
class SearchResponse:
    """The hits of one search. An empty list means that providers answered and found nothing."""

    query: str
    provider: str
    results: list[SearchResult]
    lang: str
    cached: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    """A whole page as Markdown. `anchors` maps the page's `#fragment` names to offsets in `markdown`."""

    url: str
    title: str
    markdown: str
    published_at: str | None = None
    anchors: dict[str, int] = field(default_factory=dict)
    reader: str = "local"
    cached: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Heading:
    """One line of a page's outline."""

    level: int
    title: str
    offset: int


@dataclass(frozen=True)
class Passage:
    """The page's exact words at `offset`, under the headings of `path`, outermost first."""

    text: str
    offset: int
    path: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Page:
    """The part of a document that one fetch returns.

    Without a query, `markdown` runs from `offset` to `next_offset`, which is None at the end of the page.
    With one, it holds the `passages`, each under a label. `outline` lists sections that are not shown.
    """

    url: str
    title: str
    markdown: str
    total_chars: int
    offset: int = 0
    next_offset: int | None = None
    passages: list[Passage] = field(default_factory=list)
    outline: list[Heading] = field(default_factory=list)
    published_at: str | None = None
    reader: str = "local"
    cached: bool = False
    notes: list[str] = field(default_factory=list)
