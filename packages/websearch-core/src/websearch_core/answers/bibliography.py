"""The pages that an answer cites, each under one number, and the pages that its searches returned."""

from collections.abc import Iterable
from urllib.parse import unquote

from websearch_core.answers.models import Source
from websearch_core.models import SearchResult
from websearch_core.search.rows import page_of, sound


class Bibliography:
    """Numbers pages in the order of their first citation. Without `results_known`, searches do not list results."""

    def __init__(self, *, results_known: bool = True) -> None:
        self._results_known = results_known
        self._results: dict[str, SearchResult] = {}
        self._cited: dict[str, tuple[int, SearchResult]] = {}

    def add_results(self, results: Iterable[SearchResult]) -> None:
        for result in sound(results):
            self._results.setdefault(_identity(result), result)

    def number(self, url: str, title: str = "") -> int | None:
        """The page's number, which is new if it was not cited before. None if `url` is not a web address."""
        for page in sound([SearchResult(title, url)]):
            return self._cited.setdefault(_identity(page), (len(self._cited) + 1, page))[0]
        return None

    @property
    def sources(self) -> list[Source]:
        return [self._source(number, page) for number, page in self._cited.values()]

    def _source(self, number: int, cited: SearchResult) -> Source:
        if result := self._results.get(_identity(cited)):
            return Source(number, result.url, result.title, result.published_at)
        warnings = ["No search returned this URL."] if self._results_known else []
        return Source(number, cited.url, cited.title, searched=False, warnings=warnings)


def _identity(page: SearchResult) -> str:
    return unquote(page_of(page.url))
