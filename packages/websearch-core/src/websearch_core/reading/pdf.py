"""The text of a PDF, page by page."""

import re
import threading
from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from websearch_core.models import Document
from websearch_core.reading.failures import unreadable
from websearch_core.reading.sections import joined
from websearch_core.text.clean import clean, one_line

MAX_CHARS = 10_000_000
# PDFium is not thread-safe, even across documents. The lock is held a page at a time, so a short PDF need not wait.
_pdfium = threading.Lock()
_LOCKED = {pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY}


def read_pdf(data: bytes, url: str, abandoned: threading.Event) -> Document:
    """Each page's text under `## Page N`. Raises FetchError."""
    where = one_line(url, 200)
    try:
        title, pages = _title_and_pages(data, where, abandoned)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise unreadable(where, "the PDF is locked with a password", "Look for an unlocked copy.") from None
        raise unreadable(where, "the PDF is damaged or incomplete", "Look for another copy.") from None
    if not any(pages):
        raise unreadable(where, "the PDF has no text, so it is probably scanned", "Run OCR on it, or find a text copy.")
    markdown, anchors = joined((f"page={n}", f"## Page {n}\n\n{text}") for n, text in enumerate(pages, 1))
    blank = pages.count("")
    notes = [f"No text on {blank} of {len(pages)} pages: they are blank or scanned."] if blank else []
    return Document(url, title, markdown, anchors=anchors, notes=notes)


def _title_and_pages(data: bytes, where: str, abandoned: threading.Event) -> tuple[str, list[str]]:
    with _pdfium:
        pdf = pypdfium2.PdfDocument(data)
    try:
        with _pdfium:
            title, count = one_line(pdf.get_metadata_value("Title")), len(pdf)
        pages, chars = [], 0
        for index in range(count):
            if abandoned.is_set():
                raise TimeoutError
            with _pdfium, closing(pdf[index]) as page, closing(page.get_textpage()) as text:
                raw = text.get_text_range()
            if (chars := chars + len(raw)) > MAX_CHARS:
                raise unreadable(where, f"the PDF holds more than the limit of {MAX_CHARS:,} characters")
            pages.append(_tidy(raw))
        return title, pages
    finally:
        with _pdfium:
            pdf.close()


def _tidy(text: str) -> str:
    # PDFium puts U+FFFE where a hyphen broke a word across lines.
    return re.sub(r"(?m)^#", r"\\#", clean(text.replace("\ufffe", ""))).strip()
