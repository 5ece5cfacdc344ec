"""Reading JSON that may not have the shape that its service documents."""

import json
import re
from collections.abc import Callable
from typing import Any

from websearch_core import Document, Fault, ProviderError, SearchResult
from websearch_core.http import Reply
from websearch_core.text.dates import iso_date

Json = dict[str, Any]


def parsed(body: bytes | str) -> Any:
    """The JSON in `body`, or None: a failure may come as HTML or plain text."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def at(value: object, *path: str | int) -> Any:
    """What lies at `path`, or None if the way there is missing or of another type."""
    found: Any = value
    try:
        for step in path:
            found = found[step]
    except (LookupError, TypeError):
        return None
    return found


def text_at(value: object, *path: str | int) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""


def results(items: object, row: Callable[[Json], SearchResult]) -> list[SearchResult]:
    """Each item as a row. An odd item is passed over, but a list with nothing usable is not an empty result."""
    if not isinstance(items, list):
        raise ProviderError(Fault.BAD_REPLY)
    rows = [found for item in items if isinstance(item, dict) and (found := row(item)).url]
    if items and not rows:
        raise ProviderError(Fault.BAD_REPLY)
    return rows


def document(url: str, page: object, *, text: str, date: str = "", cut: bool = False, stored: bool = False) -> Document:
    """A reader's `page` for `url`, whose fields `text` and `date` name.

    `cut` says that this is only the first part, and `stored` that a live read may not have been one.
    """
    if not isinstance(markdown := at(page, text), str):
        raise ProviderError(Fault.BAD_REPLY)
    if not markdown.strip():
        raise ProviderError(Fault.BAD_PAGE, "found no text on this page")
    notes = [f"The remote reader gave only the first {len(markdown):,} characters of this page."] if cut else []
    if stored:
        notes.append("The remote reader may have given its stored copy, not the live page.")
    title = text_at(page, "title") or text_at(re.match("# (.+)", markdown), 1)
    return Document(text_at(page, "url") or url, title, markdown, iso_date(at(page, date)), notes=notes)


def page_failure(status: object = None) -> ProviderError:
    """A reader could not get the page. `status` is the site's answer, where the reader tells it."""
    return ProviderError(Fault.BAD_PAGE, f"the site answered it with HTTP {status}" if isinstance(status, int) else "")


def failure(reply: Reply, key: str | None, fault: Fault | None = None, wait: tuple[str, ...] = ()) -> ProviderError:
    """`reply` as a failure of a service that has a keyless tier. `wait` is where its body may give the delay."""
    error = reply.error(fault)
    if not key and error.fault in {Fault.BAD_KEY, Fault.NO_CREDIT}:
        error = reply.error(Fault.BLOCKED, f"refused use without a key (HTTP {reply.status})")
    delay = at(parsed(reply.body), *wait)
    if error.retry_after is None and isinstance(delay, int | float) and 0 <= delay < 1e9:
        error.retry_after = delay
    return error
