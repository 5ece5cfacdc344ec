"""A fetched page as the text that a model reads."""

from websearch_core.models import Page
from websearch_core.reading.passages.outline import MOST_LINES, outline_lines
from websearch_core.render.frame import note_lines, untrusted
from websearch_core.text.clean import one_line

_TITLE_CHARS = 200
OUTLINE_TITLE = f"Sections not shown (up to {MOST_LINES}), by offset"


def render_page(page: Page) -> str:
    """The page in the untrusted frame, then our notes, then how to read more of it."""
    reader = f"Reader: {page.reader}{' (cached)' if page.cached else ''}"
    facts = {"Title": one_line(page.title, _TITLE_CHARS), "URL": one_line(page.url), "Date": page.published_at}
    head = "\n".join([*(f"{name}: {value}" for name, value in facts.items() if value), reader])
    outline = "\n".join([f"{OUTLINE_TITLE}:", *outline_lines(page.outline)]) if page.outline else ""
    body = "\n\n".join(part for part in (head, page.markdown.strip("\n"), outline) if part)
    return "\n".join([untrusted(body), *note_lines(page.notes), *_extent(page)])


def _extent(page: Page) -> list[str]:
    if len(page.markdown) == page.total_chars:
        return []
    if page.passages:
        return [f"Best passages of {page.total_chars} characters. To read around one, give its offset and no query."]
    if not page.markdown:
        return [f"The page has {page.total_chars} characters."]
    shown = f"Characters {page.offset}-{page.offset + len(page.markdown)} of {page.total_chars}"
    if page.next_offset is None:
        return [f"{shown}: the end of the page."]
    return [f"{shown}. Give a query to get only what you need, or continue with offset={page.next_offset}"]
