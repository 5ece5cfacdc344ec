"""Parsing HTML within limits that keep time linear and memory small."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from websearch_core.errors import FetchError

MAX_MEGABYTES = 10
MAX_ELEMENTS = 250_000
MAX_DEPTH = 512
MAX_ATTRIBUTES = 1_000

_HARMLESS_TAGS = 8_000
_SLICE = re.compile(r"(?:<?[^<]*+){1,500}")
# Left unclosed, these are copied into every later paragraph, so a small page can grow a huge tree.
_FORMATTING = re.compile(r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]", re.IGNORECASE)
_PROBE = "websearch-probe"


def parse(html: str | bytes) -> LexborHTMLParser:
    """The tree of `html`. Raises `FetchError` past a limit."""
    if len(html) > MAX_MEGABYTES * 2**20:
        raise past_limit(f"is larger than {MAX_MEGABYTES} MB")
    if isinstance(html, bytes):
        from w3lib.encoding import html_to_unicode

        html = html_to_unicode(None, html)[1]
    tags = html.count("<")
    if tags > _HARMLESS_TAGS or tags * len(_FORMATTING.findall(html)) > MAX_ELEMENTS:
        _rehearse(html)
    return _tree(html.removeprefix("\ufeff"))


def past_limit(problem: str) -> FetchError:
    """The error for a page that `problem` describes."""
    return FetchError(f"The page's HTML {problem}, the limit for reading. Look for a smaller or plain-text version.")


def check_depth(depth: int) -> None:
    """Refuse elements nested `depth` deep, if that is past the limit."""
    if depth > MAX_DEPTH:
        raise past_limit(f"is nested more than {MAX_DEPTH} elements deep")


def _tree(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _rehearse(html: str) -> None:
    """Check the limits by parsing a slice at a time, each inside the elements that the last left open.

    The parser is quadratic in depth and cannot be interrupted, and only it knows which tags close which.
    """
    still_open: list[str] = []
    elements = 0
    for piece in _SLICE.finditer(html):
        # The number keeps the parser from merging equal tags. A template would hide its content from the count.
        opening = "".join(f"<{tag} n={number}>" for number, tag in enumerate(still_open))
        tree = _tree(f"{opening}{piece[0].lower().replace('template', 'object')}.<script id={_PROBE}>")
        found = tree.css("body *")
        elements += len(found) - len(still_open) - 1
        if elements > MAX_ELEMENTS:
            raise past_limit(f"has more than {MAX_ELEMENTS:,} elements")
        # The probe is missing when the slice ends inside a script or a comment.
        probe = tree.css_first(f"#{_PROBE}")
        still_open = _path(probe.parent if probe else tree.css("*")[-1])
        check_depth(len(still_open))


def _path(node: LexborNode | None) -> list[str]:
    tags = []
    while node and node.tag not in ("html", "head", "body"):
        tags.append(node.tag or "")
        node = node.parent
    return tags[::-1]
