"""Parsing HTML, after checking what the parser would spend too much on: it cannot be interrupted."""

import re
from sys import getsizeof

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from websearch_core.reading.html.limits import ATTRIBUTE, ELEMENT, TEXT_NODE, Budget, Limit

_HARMLESS_TAGS = 15_000
_HARMLESS_COPIES = 100_000_000
_HARMLESS_ATTRIBUTES = 350_000

# Left unclosed, these and links are copied into every later paragraph, so a small page can grow a huge tree.
_FORMATTING = rb"b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_COPIED_TAG = re.compile(
    rb"<(?=[abcefinstuABCEFINSTU])(?i:(a(?=[^>]{2000})|%b)[\s/][^>]*+(?!>[^<]*+</\1>))" % _FORMATTING
)
_BULKY_AND_UNCLOSED = re.compile(
    rb"""<(a|%b)\s(?=[^<>]{200})(?:[^<>"]++|"[^"]*+")*+>(?!(?:[^<]*+<){1,100}?/\1\b)""" % _FORMATTING, re.IGNORECASE
)
_ATTRIBUTE = rb"""[\s/]*+[^\s/<>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[a-zA-Z][^\s/<>]*+(?:%b){%d}+" % (_ATTRIBUTE, Limit.NAMES.most))
_SCRIPT = re.compile(rb"<script\b.*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL)
# An attribute follows a space, a slash or another attribute's value.
_NO_SIGN_OF_ATTRIBUTE = bytes(set(range(256)) - set(b" \t\n\f\r/="))
_SLICE = re.compile(rb"(?:<?[^<]*+){1,500}")


def parse(html: str | bytes, budget: Budget) -> LexborHTMLParser:
    """The tree of `html`. Raises `FetchError` past a limit."""
    source = _utf8(html).replace(b"\0", b"")
    Limit.TAGS.check(tags := source.count(b"<"))
    budget.spend(getsizeof(html) + 2 * len(source))
    # Code such as `i<n` before a long list looks like a tag.
    if _has_crowded_tag(source) and _has_crowded_tag(_SCRIPT.sub(b"", source)):
        raise Limit.NAMES.error()
    if tags > _HARMLESS_TAGS or _may_swell(source, tags):
        source = _BULKY_AND_UNCLOSED.sub(rb"<\1>", source)
        _rehearse(source, budget)
    return _tree(source)


def _utf8(html: str | bytes) -> bytes:
    Limit.MEGABYTES.check(len(html) / 2**20)
    if isinstance(html, bytes):
        from w3lib.encoding import html_to_unicode

        html = html_to_unicode(None, html)[1]
    return html.removeprefix("\ufeff").encode(errors="ignore")


def _has_crowded_tag(source: bytes) -> bool:
    """Whether one tag has too many attributes. Such a tag is long, so sampling finds it."""
    step = 2 * Limit.NAMES.most
    starts = (source.rfind(b"<", at - step, at) for at in range(step, len(source), step))
    return any(_CROWDED_TAG.match(source, start) for start in starts if start >= 0)


def _may_swell(source: bytes, tags: int) -> bool:
    """Whether attributes, or copies of unclosed tags, could make a large tree from few tags."""
    most = _HARMLESS_ATTRIBUTES
    if len(source) > 2 * most and len(source.translate(None, _NO_SIGN_OF_ATTRIBUTE)) > most:
        return True
    return tags * sum(len(tag[0]) + ELEMENT for tag in _COPIED_TAG.finditer(source)) > _HARMLESS_COPIES


def _tree(source: bytes) -> LexborHTMLParser:
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _rehearse(source: bytes, budget: Budget) -> None:
    """Check the limits by parsing a slice at a time, each inside the elements that the last left open.

    The parser is quadratic in depth and in names, and only it knows which tags close which.
    """
    still_open: list[str] = []
    names: set[str | None] = set()
    budget.spend(ELEMENT * source.count(b"<!--") + TEXT_NODE * (source.count(b"<") - source.count(b"><")))
    for piece in _SLICE.finditer(source):
        # The number keeps the parser from merging equal tags. A template would hide its content from the count.
        opening = "".join(f"<{tag} n={number}>" for number, tag in enumerate(still_open)).encode()
        tree = _tree(opening + piece[0].lower().replace(b"template", b"object") + b".<script id=Probe>")
        found = tree.css("*")
        own = [name for element in found for name in element.attrs]
        names.update(own, [element.tag for element in found])
        elements = len(found) - len(still_open) - len(("html", "head", "body", "script"))
        budget.spend(ELEMENT * elements + ATTRIBUTE * (len(own) - len(still_open) - 1))
        # The probe is missing when the slice ends inside a script or a comment.
        probe = tree.css_first("script[id=Probe]")
        still_open = _path(probe.parent if probe else found[-1])
        Limit.DEPTH.check(len(still_open))
        Limit.NAMES.check(len(names))


def _path(node: LexborNode | None) -> list[str]:
    tags = []
    while node and node.tag not in ("html", "head", "body"):
        tags.append(node.tag or "")
        node = node.parent
    return tags[::-1]
