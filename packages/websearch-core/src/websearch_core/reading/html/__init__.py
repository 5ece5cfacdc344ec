"""A web page's main content as Markdown."""

from websearch_core.reading.html.extractor import Extracted, extract

__all__ = ["Extracted", "extract"]
