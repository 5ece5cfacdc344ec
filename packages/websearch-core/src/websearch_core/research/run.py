"""From a question to quoted evidence: search, read, choose."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from websearch_core.concurrency import in_thread
from websearch_core.errors import ResearchError, UsageError, WebsearchError
from websearch_core.models import Document, Progress, SearchResponse, SearchResult
from websearch_core.reading.passages.budget import fill, within
from websearch_core.reading.passages.outline import has_headings
from websearch_core.reading.passages.ranking import PassageIndex, Scorer
from websearch_core.render.research import render_research, render_unreadable
from websearch_core.research.evidence import Reading, choose_sources
from websearch_core.research.gather import gather_enough
from websearch_core.research.models import Research, Source, Unread
from websearch_core.search.rows import fused
from websearch_core.text.clean import one_line

Search = Callable[[str, int], Awaitable[SearchResponse]]
Read = Callable[[str], Awaitable[Document]]

# Pages read beyond `max_sources`, so that a dead or slow one costs no second round.
_SPARE_PAGES = 2
_MOST_RESULTS = 20
# Seconds left to stragglers, by the share that has come. Another page can stand in for a page, but not so for a search.
_PAGE_PATIENCE = {1.0: 0.8, 0.5: 2.0, 0.0: 6.0}
_SEARCH_PATIENCE = {0.0: 6.0}


async def research(
    query: str,
    *,
    sub_queries: Sequence[str],
    max_sources: int,
    max_chars: int,
    search: Search,
    read: Read,
    progress: Progress,
) -> Research:
    """Exact quotations on `query` from up to `max_sources` pages, which render in at most `max_chars`.

    Raises a failed search's error if no other finds a page, and ResearchError if no page could be read.
    """
    queries = list(dict.fromkeys(filter(None, map(str.strip, [query, *sub_queries]))))
    if not query.strip():
        raise UsageError("The query is empty. Say what to research.")
    # With fewer pages than queries, some query would go unanswered.
    wanted = max(max_sources, len(queries))
    progress(f"Searching for {one_line(' | '.join(queries), 200)}")
    hits, notes = await _find(queries, search, min(wanted + 2 * _SPARE_PAGES, _MOST_RESULTS))
    if not hits:
        return Research(
            query, [], notes=["The search found nothing, so there is no evidence. Try other words.", *notes]
        )

    async def study(hit: SearchResult) -> Reading:
        reading = await in_thread(_reading, hit, await read(hit.url), queries, max_chars)
        progress(f"Read {one_line(hit.url, 200)}")
        return reading

    progress(f"Reading {min(len(hits), wanted + _SPARE_PAGES)} pages")
    outcomes = await gather_enough(
        hits,
        study,
        wanted=wanted,
        at_once=wanted + _SPARE_PAGES,
        useful=lambda reading: reading.relevant,
        patience=_PAGE_PATIENCE,
    )
    failed = [(hit, Unread(hit.url, str(error))) for hit, error in outcomes if isinstance(error, WebsearchError)]
    readings = [reading for _, reading in outcomes if isinstance(reading, Reading)]
    if not readings:
        shown = fill(failed, lambda pages: within(render_unreadable(pages), max_chars))
        raise ResearchError(render_unreadable(shown or failed[:1]))
    findings = _with_unread(Research(query, [], notes=notes), [unread for _, unread in failed], max_chars // 3)
    return await in_thread(_with_evidence, findings, readings, queries, max_sources, max_chars)


async def _find(queries: list[str], search: Search, count: int) -> tuple[list[SearchResult], list[str]]:
    """The hits of all `queries`, taking from each in turn, and the searches' notes."""
    outcomes = await gather_enough(
        queries,
        lambda query: search(query, count),
        wanted=len(queries),
        at_once=len(queries),
        useful=lambda response: bool(response.results),
        patience=_SEARCH_PATIENCE,
    )
    responses = [response for _, response in outcomes if isinstance(response, SearchResponse)]
    errors = {query: error for query, error in outcomes if isinstance(error, WebsearchError)}
    in_turn = chain(*zip_longest(*(response.results for response in responses)))
    hits = fused([[hit for hit in in_turn if hit]])
    cause = next(iter(errors.values()), None)
    if cause and not hits:
        raise cause
    notes = list(dict.fromkeys(note for response in responses for note in response.notes))
    if cause:
        notes.append(f'The search for "{one_line(" | ".join(errors), 150)}" failed: {one_line(str(cause), 150)}')
    return hits[: 2 * count], notes


def _reading(hit: SearchResult, document: Document, queries: list[str], max_chars: int) -> Reading:
    index = PassageIndex(document.markdown, longest=max(1, max_chars // 3), with_headings=has_headings(document))
    return Reading(hit, document, index, any(Scorer(query, [index]).matches(index) for query in queries))


def _with_unread(findings: Research, unread: list[Unread], room: int) -> Research:
    listed = fill(unread, lambda pages: len(render_research(Research("", [], list(pages)))) <= room)
    more = [f"Pages not read and not listed: {len(unread) - len(listed)}."] if len(listed) < len(unread) else []
    return replace(findings, unread=listed, notes=[*findings.notes, *more])


def _with_evidence(
    findings: Research, readings: list[Reading], queries: list[str], max_sources: int, max_chars: int
) -> Research:
    def fits(sources: list[Source]) -> bool:
        return within(render_research(replace(findings, sources=sources)), max_chars)

    if not any(reading.relevant for reading in readings):
        note = f"No passage matches the query in the pages read ({len(readings)}), so there is no evidence."
        return replace(findings, notes=[note, *findings.notes])
    if sources := choose_sources(readings, queries, max_sources, fits):
        return replace(findings, sources=sources)
    raise UsageError(f"No quotation fits in {max_chars} characters. Give a larger max_chars.")
