"""The part of a document that one fetch returns."""

from dataclasses import replace

from websearch_core.errors import UsageError
from websearch_core.models import Document, Heading, Page
from websearch_core.reading.passages.blocks import blocks, last_break
from websearch_core.reading.passages.budget import most, within
from websearch_core.reading.passages.excerpt import NO_MATCH, best_passages, labelled, longest_piece, require_budget
from websearch_core.reading.passages.outline import compact, fragment_offset, has_headings, headings
from websearch_core.reading.passages.ranking import PassageIndex


def view(document: Document, *, max_chars: int, offset: int = 0, query: str | None = None, fragment: str = "") -> Page:
    """A window on `document` from `offset`, or else from `fragment`; with a `query`, the passages that answer it.

    Raises UsageError for an offset outside the page.
    """
    require_budget(max_chars)
    total = len(document.markdown)
    if not 0 <= offset < max(1, total):
        raise UsageError(f"Offset {offset} is outside the page, which has {total:,} characters. Give a smaller one.")
    if query and query.strip():
        if not within(document.markdown[offset:], max_chars):
            return _focused(document, query, max_chars, offset)
    elif fragment and not offset:
        start = fragment_offset(document, fragment)
        if start is None or start >= total:
            page = _window(document, max_chars, 0)
            return _noted(page, "The URL's #fragment was not found on the page, so this is its beginning.")
        offset = start
    return _window(document, max_chars, offset)


def _window(document: Document, max_chars: int, start: int) -> Page:
    markdown = document.markdown
    asked = min(max_chars, len(markdown) - start)
    room = most(asked, lambda length: within(markdown[start : start + length], max_chars))
    end = _window_end(markdown, start, room)
    page = replace(
        _blank(document),
        markdown=markdown[start:end],
        offset=start,
        next_offset=end if end < len(markdown) else None,
        outline=_outline(document, end),
    )
    return _noted(page, "Shorter than max_chars, to keep the reply under 25,000 tokens.") if room < asked else page


def _window_end(markdown: str, start: int, room: int) -> int:
    """A good break near the end of `room`, or the start of the code block or table that a break there would divide."""
    end = last_break(markdown, start + room * 4 // 5, start + room)
    if end < len(markdown):
        block = next(block for block in blocks(markdown) if block.end > end)
        if block.kind != "prose" and block.start > start + room // 2 and block.end - block.start <= room:
            return block.start
    return end


def _focused(document: Document, query: str, max_chars: int, start: int) -> Page:
    index = PassageIndex(document.markdown, longest=longest_piece(max_chars), with_headings=has_headings(document))
    passages = best_passages(index, query, lambda text: within(text, max_chars), start)
    page = replace(_blank(document), markdown=labelled(passages), offset=start, passages=passages)
    if start:
        page = _noted(page, f"Only the text after character {start} was searched. To read on there, give no query.")
    if passages:
        return page
    if any(passage.offset >= start for passage in index.ranked(query)):
        raise UsageError(f"No passage fits in {max_chars} characters. Give a larger max_chars.")
    page = replace(page, outline=_outline(document, start))
    return _noted(page, f"{NO_MATCH} Try other words, in the page's language, or read it with no query.")


def _outline(document: Document, start: int) -> list[Heading]:
    if start >= len(document.markdown) or not has_headings(document):
        return []
    return compact([heading for heading in headings(document.markdown) if heading.offset >= start])


def _blank(document: Document) -> Page:
    return Page(
        url=document.url,
        title=document.title,
        markdown="",
        total_chars=len(document.markdown),
        published_at=document.published_at,
        reader=document.reader,
        cached=document.cached,
        notes=list(document.notes),
    )


def _noted(page: Page, note: str) -> Page:
    return replace(page, notes=[*page.notes, note])
