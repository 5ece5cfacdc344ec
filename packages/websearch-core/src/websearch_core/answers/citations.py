"""Setting an answer's claims beside the pages that they cite.

Shared words cannot tell whether a page supports a claim, so nothing here says that one does. What can be said is
which passage is closest, that a figure is not on the page, and that a page could not be read.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace

from websearch_core.answers.figures import Figures, figures_in
from websearch_core.answers.models import Citation, Source
from websearch_core.answers.numbering import Claim
from websearch_core.concurrency import in_thread
from websearch_core.errors import WebsearchError
from websearch_core.models import Document
from websearch_core.reading.passages.blocks import without_link_targets
from websearch_core.reading.passages.sentences import Sentences
from websearch_core.research.gather import Straggler, gather_enough
from websearch_core.text.clean import one_line

PAGE_LIMIT_S = 6.0  # The answer is already paid for, and should not wait long for its notes.
_PATIENCE = {0.0: PAGE_LIMIT_S, 0.5: 2.0}  # Once half of the pages have come, the rest get 2 s more.
MOST_PAGES = 24
_PASSAGE_CHARS = 320


class CitedPage:
    """A page, prepared for comparing claims with it."""

    def __init__(self, document: Document) -> None:
        text = without_link_targets(document.markdown)
        self._sentences = Sentences(text)
        self.figures = Figures(f"{document.title}\n{document.published_at or ''}\n{text}")

    def closest_passage(self, claim: str) -> str:
        return self._sentences.closest(claim, _PASSAGE_CHARS)


class CitedPages:
    """The pages of one answer, by source number. Each is read once."""

    def __init__(self, read: Callable[[str], Awaitable[Document]]) -> None:
        self._read = read
        self._pages: dict[int, CitedPage] = {}
        self._warnings: dict[int, str] = {}

    async def read(self, sources: Iterable[Source]) -> None:
        tried = {*self._pages, *self._warnings}
        new = [source for source in sources if source.number not in tried]
        results = await gather_enough(
            new, self._open, wanted=MOST_PAGES, at_once=MOST_PAGES, useful=bool, patience=_PATIENCE
        )
        for source, page in results:
            if isinstance(page, CitedPage):
                self._pages[source.number] = page
            else:
                self._warnings[source.number] = f"The page could not be read: {_cause(page)}."
        for source in new[len(results) :]:
            self._warnings[source.number] = f"The page was not read: only the first {MOST_PAGES} are."

    def with_warnings(self, source: Source) -> Source:
        if source.number in self._pages or source.number not in self._warnings:
            return source
        return replace(source, warnings=[*source.warnings, self._warnings[source.number]])

    async def compare(self, claims: Sequence[Claim]) -> list[Citation]:
        """A citation for each claim and each of its sources."""
        return await in_thread(lambda: [citation for claim in claims for citation in self._compare(claim)])

    def _compare(self, claim: Claim) -> list[Citation]:
        pages = {number: self._pages[number] for number in claim.sources if number in self._pages}
        # A sentence may take one figure from each of its sources, so all of them must be known to lack it.
        figures = figures_in(claim.text) if len(pages) == len(claim.sources) else []
        missing = [figure for figure in figures if not any(page.figures.has(figure) for page in pages.values())]
        warnings = [f"The figure {figure} is not on the cited page." for figure in missing]
        return [
            Citation(number, claim.text, pages[number].closest_passage(claim.text) if number in pages else "", warnings)
            for number in claim.sources
        ]

    async def _open(self, source: Source) -> CitedPage:
        try:
            async with asyncio.timeout(PAGE_LIMIT_S):
                return await in_thread(CitedPage, await self._read(source.url))
        except TimeoutError:
            raise Straggler from None


def _cause(error: WebsearchError) -> str:
    """The reader's reason without its URL and its next step, which are meant for whoever asked for the page."""
    if isinstance(error, Straggler):
        return "it was too slow"
    return one_line(re.sub(r"^Could not read \S+: ", "", str(error)).partition(". ")[0].rstrip("."), 160)
