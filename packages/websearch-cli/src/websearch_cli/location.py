"""Telling a saved file from a web address."""

import os
import re
from contextlib import suppress
from pathlib import Path

from websearch_core import UsageError

# No host name starts like a path or ends like a document.
_PATH = re.compile(
    r"(/(?!/)|[.~\\]|[a-z]:[\\/]).*|[^/:#?]*\.(pdf|x?html?|txt|json|xml|docx?|csv)(#.*)?|[^.:/]+[\\/].*", re.IGNORECASE
)


def locate(target: str) -> str | Path:
    """A Path for a saved file. Anything else is left for core to read as a URL."""
    if target.lower().startswith("file:"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        with suppress(ValueError):
            url = urlsplit(target)
            target = url2pathname(url.path if url.netloc in {"", "localhost"} else f"//{url.netloc}{url.path}")
    elif "://" in target or not (os.path.isfile(target) or _PATH.fullmatch(target)):  # noqa: PTH113
        return target
    path = os.path.expanduser(target)  # noqa: PTH111  # Unlike pathlib's, these do not raise for an odd name.
    if not os.path.exists(path):  # noqa: PTH110
        raise UsageError(f"There is no file {target}. Check the path, or give a URL that starts with https://.")
    return Path(path)
