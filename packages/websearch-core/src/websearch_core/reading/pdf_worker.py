"""A script that reads a PDF on stdin and writes JSON: its title and each page's text, or the name of its fault.

Its arguments are the most bytes of memory and the most characters of text. It imports nothing of ours, to start fast.
"""

import json
import sys
from contextlib import closing, suppress

import pypdfium2  # type: ignore[import-untyped]


def read(data: bytes, max_chars: int) -> dict[str, object]:
    try:
        pdf = pypdfium2.PdfDocument(data)
        pages, chars = [], 0
        for page in pdf:
            with closing(page):
                pages.append(page.get_textpage().get_text_range())
            if (chars := chars + len(pages[-1])) > max_chars:
                return {"fault": "long"}
        return {"title": pdf.get_metadata_value("Title"), "pages": pages}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in {pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY}
        return {"fault": "locked" if locked else "damaged"}


def limit_memory(max_bytes: int) -> None:
    if sys.platform == "linux":  # No other system enforces this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # PDFium aborts when memory runs out.
        with suppress(ValueError):  # A lower limit is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


if __name__ == "__main__":
    limit_memory(int(sys.argv[1]))
    result = read(sys.stdin.buffer.read(), int(sys.argv[2]))
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode(errors="replace"))
