"""From a body of any readable kind, downloaded or saved, to a document."""

import math
import re
import threading
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from w3lib.encoding import html_to_unicode

from websearch_core.concurrency import in_thread
from websearch_core.errors import FetchError
from websearch_core.models import Document
from websearch_core.reading.failures import too_large, unreadable
from websearch_core.reading.kinds import HEAD_BYTES, MAX_TEXT_BYTES, Body, Kind, kind_of
from websearch_core.text.clean import clean, one_line

if TYPE_CHECKING:
    from websearch_core.reading.html import Extracted

# A page's tree takes many times the page's size, so pages up to each size take turns in a lane of their own.
_LANES = {250_000: threading.Semaphore(4), 1_500_000: threading.Semaphore(1), math.inf: threading.Semaphore(1)}
_PDF_LANE = threading.Semaphore(3)
_PAGE_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml"}
_SAVE_AGAIN = "Save it again, once the whole page is showing."
_OBSTACLES = {
    "script_shell": "it shows its content only by running JavaScript",
    "bot_wall": "it is a bot check in place of the page",
}
_MARKDOWN_TITLE = re.compile(r"""\s*(?:---\n(?:.*\n){0,30}?title: *["']?(.+?)["']?\n|# +(.+))""")


@dataclass(frozen=True)
class Parsed:
    """A document, and for HTML what else the page declares."""

    document: Document
    page: "Extracted | None" = None

    @property
    def obstacle(self) -> str | None:
        """What stands in place of the content, if anything."""
        if self.page and self.page.obstacle:
            return _OBSTACLES[self.page.obstacle]
        return None if self.document.markdown.strip() else "it holds no text"


async def parse_aside(body: Body, url: str) -> Parsed:
    """Parse `body` off the event loop. Heavy pages take turns; light ones do not wait for them."""
    abandoned = threading.Event()
    lane = next(lane for size, lane in _LANES.items() if len(body.data) <= size)

    def work() -> Parsed:
        with _PDF_LANE if body.kind is Kind.PDF else lane:
            if abandoned.is_set():
                raise CancelledError
            try:
                return _parse(body, url, abandoned)
            except FetchError as error:
                # Its frames hold the tree, which must be freed before the next page takes the lane.
                raise error.with_traceback(None) from None

    try:
        return await in_thread(work)
    finally:
        abandoned.set()


def read_file(path: Path) -> Document:
    """A saved page, PDF or text file. Raises FetchError."""
    try:
        body = _saved_body(path)
    except OSError as error:
        raise unreadable(path, (error.strerror or "it cannot be opened").lower(), "Check the path.") from None
    parsed = _parse(body, path.resolve().as_uri(), threading.Event())
    if parsed.obstacle:
        raise unreadable(path, parsed.obstacle, _SAVE_AGAIN)
    return parsed.document


def _saved_body(path: Path) -> Body:
    if path.is_dir():
        raise FetchError(f"{path} is a folder. Give the path of a saved page, PDF or text file.")
    if path.suffix.lower() in {".mht", ".mhtml"}:
        return _archived_page(path)
    content_type = "text/html" if path.suffix.lower() in _PAGE_SUFFIXES else ""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        kind = kind_of(path, content_type, head)
        data = head + file.read(kind.max_bytes)
    if len(data) > kind.max_bytes:
        raise too_large(path, kind.max_bytes)
    return Body(kind, content_type, data)


def _archived_page(path: Path) -> Body:
    """The page in what browsers save as "Webpage, Single File". It comes before its images and styles."""
    import email

    with path.open("rb") as file:
        start = file.read(MAX_TEXT_BYTES)
    parts = [part for part in email.message_from_bytes(start).walk() if not part.is_multipart()]
    if not parts or parts[0].get_content_type() != "text/html":
        raise unreadable(path, "it is not a browser's single-file page", _SAVE_AGAIN)
    if len(parts) == 1 and len(start) == MAX_TEXT_BYTES:
        raise too_large(path, MAX_TEXT_BYTES)
    return Body(Kind.HTML, str(parts[0]["content-type"]), cast(bytes, parts[0].get_payload(decode=True)))


def _parse(body: Body, url: str, abandoned: threading.Event) -> Parsed:
    if body.kind is Kind.PDF:
        from websearch_core.reading.pdf import read_pdf

        return Parsed(read_pdf(body.data, url, abandoned))
    encoding, text = html_to_unicode(body.content_type, body.data)
    notes = [f"Some bytes are not valid {encoding} and show as \ufffd."] if "\ufffd" in text else []
    if body.kind is Kind.TEXT:
        text = clean(text)
        is_markdown = "markdown" in body.content_type or url.lower().endswith((".md", ".mdx", ".markdown"))
        title = _MARKDOWN_TITLE.match(text[:4000]) if is_markdown else None
        return Parsed(Document(url, one_line(title[1] or title[2]) if title else "", text, notes=notes))
    from websearch_core.reading.html import extract

    page = extract(text, url=url)
    notes = notes if "\ufffd" in page.markdown else []
    return Parsed(Document(url, page.title, page.markdown, page.published_at, page.anchors, notes=notes), page)
