"""The text of a PDF, page by page.

PDFium runs in a process of its own. It is not thread-safe, it cannot be interrupted, and a small file can make it
fill the memory or crash.
"""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from websearch_core.models import Document
from websearch_core.reading.failures import unreadable
from websearch_core.reading.sections import joined
from websearch_core.text.clean import clean, one_line

MAX_CHARS = 10_000_000
MAX_MEMORY = 250_000_000
_WORKER = Path(__file__).with_name("pdf_worker.py")
_BROKEN_WORD = re.compile(r"\b(\w{1,40}+)\ufffe(?=(\w{0,40}))")  # PDFium's mark for a hyphen at a line's end.
_COMPOUND = re.compile(r"\b(\w{1,40}+)-(?=(\w{1,40}))")
_FAULTS = {
    "locked": "the PDF is locked with a password",
    "damaged": "the PDF is damaged or incomplete",
    "long": f"the PDF holds more than the limit of {MAX_CHARS:,} characters",
    "crashed": f"the PDF crashed its reader, or needs more than the limit of {MAX_MEMORY / 1e6:g} MB of memory",
}


def read_pdf(data: bytes, url: str, abandoned: threading.Event) -> Document:
    """Each page's text under `## Page N`. Raises FetchError."""
    where = one_line(url, 200)
    try:
        found = _run_worker(data, abandoned)
    except OSError as error:
        raise unreadable(where, f"the PDF reader could not run ({error.strerror})", "Try again.") from None
    if "fault" in found:
        raise unreadable(where, _FAULTS[found["fault"]], "Look for another copy, or for an HTML version.")
    pages = _tidy(found["pages"])
    if not any(pages):
        raise unreadable(where, "the PDF has no text, so it is probably scanned", "Run OCR on it, or find a text copy.")
    markdown, anchors = joined((f"page={n}", f"## Page {n}\n\n{text}") for n, text in enumerate(pages, 1))
    blank = pages.count("")
    notes = [f"No text on {blank} of {len(pages)} pages: they are blank or scanned."] if blank else []
    return Document(url, one_line(found["title"]), markdown, anchors=anchors, notes=notes)


def _run_worker(data: bytes, abandoned: threading.Event) -> Any:
    with subprocess.Popen(
        [sys.executable, "-P", _WORKER, str(MAX_MEMORY), str(MAX_CHARS)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as worker:
        try:
            assert worker.stdin
            with suppress(OSError):  # It has died already, which its exit code will say.
                worker.stdin.write(data)
                worker.stdin.flush()
            while not abandoned.is_set():
                with suppress(subprocess.TimeoutExpired):
                    output, _ = worker.communicate(timeout=0.05)
                    return {"fault": "crashed"} if worker.returncode else json.loads(output)
            raise CancelledError
        finally:
            worker.kill()


def _tidy(pages: list[str]) -> list[str]:
    """Clean text with broken words mended. A hyphen stays if the document also writes it within a line."""
    compounds = {pair for page in pages for pair in _COMPOUND.findall(page.lower())}

    def mend(word: re.Match[str]) -> str:
        keeps_hyphen = (word[1].lower(), word[2].lower()) in compounds or not (word[1] + word[2]).isalpha()
        return word[1] + "-" * keeps_hyphen

    mended = (_BROKEN_WORD.sub(mend, page).replace("\ufffe", "-") for page in pages)
    return [re.sub(r"(?m)^#", r"\\#", clean(page)).strip() for page in mended]
