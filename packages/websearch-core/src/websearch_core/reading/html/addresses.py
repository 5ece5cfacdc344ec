"""Making a page's addresses absolute."""

import re
from urllib.parse import urljoin

from websearch_core.text.clean import clean

_LONGEST_URL = 2_000
_SCHEME = re.compile(r"([^/:]*):")
_ORIGIN = re.compile(r"https?://[^/?#]+")
_PLAIN_PATH = re.compile(r"(?:/[\w%-][\w%.-]*+)++/?(?:[?#][\w%.=&#-]++)?")


def absolute_url(base: str, target: str) -> str | None:
    """`target` resolved against `base`, or None when it is malformed or is not a web or mail address."""
    url = target.strip()
    if len(url) > _LONGEST_URL:
        return None
    if not (url.isascii() and url.isprintable()):
        url = clean(url)
    if url.startswith(("https://", "http://")):
        return url
    # Most links start at the root, and `urljoin` would be a tenth of the time to write a page.
    if _PLAIN_PATH.fullmatch(url) and (origin := _ORIGIN.match(base)):
        return clean(origin[0]) + url
    try:
        url = clean(urljoin(base, url))
    except ValueError:
        return None
    scheme = _SCHEME.match(url)
    return url if not scheme or scheme[1].lower() in ("http", "https", "mailto", "ftp") else None
