"""Parsing HTML within limits that keep time linear and memory small."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from websearch_core.errors import FetchError

MAX_MEGABYTES = 10
MAX_ELEMENTS = 250_000
MAX_DEPTH = 512

_HARMLESS_TAGS = 15_000
_SLICE = re.compile(rb"(?:<?[^<]*+){1,500}")
# Left unclosed, these are copied into every later paragraph, so a small page can grow a huge tree.
_FORMATTING = re.compile(rb"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]", re.IGNORECASE)


def parse(html: str | bytes) -> LexborHTMLParser:
    """The tree of `html`. Raises `FetchError` past a limit."""
    if len(html) > MAX_MEGABYTES * 2**20:
        raise _past_limit(f"is larger than {MAX_MEGABYTES} MB")
    if isinstance(html, bytes):
        from w3lib.encoding import html_to_unicode

        html = html_to_unicode(None, html)[1]
    source = html.removeprefix("\ufeff").encode(errors="ignore")
    tags = source.count(b"<")
    if tags > _HARMLESS_TAGS or tags * len(_FORMATTING.findall(source)) > 2 * MAX_ELEMENTS:
        _rehearse(source)
    return _tree(source)


def too_deep() -> FetchError:
    """The error for a page nested past `MAX_DEPTH`."""
    return _past_limit(f"is nested more than {MAX_DEPTH} elements deep")


def _past_limit(problem: str) -> FetchError:
    return FetchError(f"The page's HTML {problem}, the limit for reading. Look for a smaller or plain-text version.")


def _tree(source: bytes) -> LexborHTMLParser:
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _rehearse(source: bytes) -> None:
    """Check the limits by parsing a slice at a time, each inside the elements that the last left open.

    The parser is quadratic in depth and cannot be interrupted, and only it knows which tags close which.
    """
    still_open: list[str] = []
    elements = 0
    for piece in _SLICE.finditer(source):
        # The number keeps the parser from merging equal tags. A template would hide its content from the count.
        opening = "".join(f"<{tag} n={number}>" for number, tag in enumerate(still_open)).encode()
        tree = _tree(opening + piece[0].lower().replace(b"template", b"object") + b".<script id=Probe>")
        found = tree.css("*")
        elements += len(found) - len(still_open) - len(("html", "head", "body", "script"))
        if elements > MAX_ELEMENTS:
            raise _past_limit(f"has more than {MAX_ELEMENTS:,} elements")
        # The probe is missing when the slice ends inside a script or a comment.
        probe = tree.css_first("script[id=Probe]")
        still_open = _path(probe.parent if probe else found[-1])
        if len(still_open) > MAX_DEPTH:
            raise too_deep()


def _path(node: LexborNode | None) -> list[str]:
    tags = []
    while node and node.tag not in ("html", "head", "body"):
        tags.append(node.tag or "")
        node = node.parent
    return tags[::-1]
