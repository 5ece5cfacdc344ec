"""Telling what a body is from its declared type and its first bytes. Servers often declare the wrong type."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from w3lib.encoding import html_to_unicode

from websearch_core.errors import FetchError
from websearch_core.reading.failures import unreadable

MAX_TEXT_BYTES = 10_000_000
MAX_PDF_BYTES = 50_000_000
HEAD_BYTES = 1024

_SIGNATURES: dict[bytes | tuple[bytes, ...], str] = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    (b"GIF87a", b"GIF89a"): "a GIF image",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"bplist00": "a Safari web archive (save the page as Page Source)",
}
_MEDIA = re.compile(r"(image/(?!svg)|audio/|video/(?!mp2t|vnd\.dlna)|font/)[\w.+-]{1,20}")  # .ts passes for video.
_PAGE_START = re.compile(r"(?is)(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)[\s>]")
_JSON_START = re.compile(r'[\s\[]*(?:\{\s*"|\[\s*")')


class Kind(Enum):
    HTML = auto()
    PDF = auto()
    TEXT = auto()  # Markdown, JSON, XML and source code too.

    @property
    def max_bytes(self) -> int:
        return MAX_PDF_BYTES if self is Kind.PDF else MAX_TEXT_BYTES


@dataclass(frozen=True)
class Body:
    kind: Kind
    content_type: str
    data: bytes


def refuse_media(where: object, content_type: str) -> None:
    """Raise FetchError for a type that cannot be text, so that none of it need be downloaded."""
    if media := _MEDIA.match(content_type.lower()):
        raise _unsupported(where, f"a file of type {media[0]}")


def kind_of(where: object, content_type: str, head: bytes) -> Kind:
    """The kind of a body that starts with `head`. Raises FetchError for one that cannot be read."""
    declared = content_type.partition(";")[0].strip().lower()
    if re.match(rb"[\s\0\xef\xbb\xbf]*%PDF-\d", head) or (declared == "application/pdf" and b"%PDF-" in head):
        return Kind.PDF
    for signature, name in _SIGNATURES.items():
        if head.startswith(signature):
            raise _unsupported(where, name)
    text = html_to_unicode(content_type, head)[1]
    if "html" in declared and text.lstrip().startswith("<"):
        return Kind.HTML
    if "\0" in text:
        raise _unsupported(where, "a binary file, or UTF-16 with no byte order mark")
    if "html" in declared:
        return Kind.TEXT if _JSON_START.match(text) else Kind.HTML
    # As text/plain, a page's source is what was meant.
    return Kind.HTML if _PAGE_START.match(text) and declared != "text/plain" else Kind.TEXT


def _unsupported(where: object, what: str) -> FetchError:
    return unreadable(where, f"it is {what}", "Only HTML, PDF and text can be read: look for a version in one of them.")
