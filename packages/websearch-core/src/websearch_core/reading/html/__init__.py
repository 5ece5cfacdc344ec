"""A web page's main content as Markdown."""

from websearch_core.reading.html.extractor import Extracted, extract, to_markdown

__all__ = ["Extracted", "extract", "to_markdown"]
