"""Research as the text that a model reads."""

from collections.abc import Sequence

from websearch_core.models import SearchResult
from websearch_core.reading.passages.excerpt import labelled
from websearch_core.render.frame import note_lines, untrusted
from websearch_core.research.models import Research, Source, Unread
from websearch_core.text.clean import one_line

_TITLE_CHARS = 120


def render_research(research: Research) -> str:
    """Numbered sources with their quotations, the pages that were not read, and our notes."""
    parts = [_source(number, source) for number, source in enumerate(research.sources, 1)]
    if research.unread:
        parts.append("Not read: " + untrusted("\n".join(map(_unread, research.unread))))
    return "\n".join([*parts, *note_lines(research.notes)])


def render_unreadable(pages: Sequence[tuple[SearchResult, Unread]]) -> str:
    """The message for when every page failed. The search snippets may still help, but are not evidence."""
    entries = [
        f"{_unread(unread)}\n  Search snippet: {one_line(hit.title, _TITLE_CHARS)}: {one_line(hit.snippet, 300)}"
        for hit, unread in pages
    ]
    return (
        "No page could be read, so there are no quotations. Below are the reasons and the search snippets, "
        "which were not checked against the pages. Try other words, or try again later.\n"
    ) + untrusted("\n".join(entries))


def _source(number: int, source: Source) -> str:
    date = f" ({source.published_at})" if source.published_at else ""
    reader = "" if source.reader == "local" else f" (read by {source.reader})"
    lines = [one_line(source.title, _TITLE_CHARS) + date, one_line(source.url) + reader, labelled(source.passages)]
    # The number stays outside the frame, so that one page cannot pose as another source.
    return f"[{number}] " + untrusted("\n".join(lines))


def _unread(page: Unread) -> str:
    return f"- {one_line(page.url)}: {one_line(page.reason, 200)}"
