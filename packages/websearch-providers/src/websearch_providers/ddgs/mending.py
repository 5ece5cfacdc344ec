"""Subclasses of ddgs's engines without their known defects. Other users of ddgs in the process see no change."""

import html
import re
import time
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any
from urllib.parse import unquote

from websearch_core.http import USER_AGENT

_WRAPPED_LINK = re.compile(
    r"(?:(?:https:)?//duckduckgo\.com/l/\?uddg=|/url\?q=)([^&]+)|https?://[\w.]+\.yahoo\.com/(?:.*?/)?RU=([^/]+)"
)
_TOKEN_LIFE_S = 600


@dataclass
class Row:
    """Stands in for the library's rows, which decode URLs and delete everything between < and >."""

    title: Any = ""
    body: Any = ""
    href: Any = ""
    url: Any = ""  # A news row's link.
    date: Any = ""


@cache
def mended(engine: Any) -> Any:
    which = (engine.name, engine.category)
    parse = engine.extract_results
    plain_rows = {"TextResult": Row, "NewsResult": Row}

    class Mended(engine):  # type: ignore[misc]
        result_type = Row
        # The parsers of JSON name the row classes instead of asking for `result_type`.
        extract_results = FunctionType(parse.__code__, parse.__globals__ | plain_rows, closure=parse.__closure__)
        # Wikimedia asks programs to identify themselves.
        headers_update = {"User-Agent": USER_AGENT} if engine.name == "wikipedia" else engine.headers_update
        _token, _token_expires = "", 0.0

        def get_sc(self) -> str:
            """Startpage's token, which the library fetches anew for every search."""
            if not self._token or time.time() > self._token_expires:
                self._token, self._token_expires = super().get_sc(), time.time() + _TOKEN_LIFE_S
            return self._token

        def build_payload(self, **request: Any) -> Any:
            payload = super().build_payload(**request)
            if which == ("bing", "news"):  # The library skips the ten best stories.
                payload["first"] = str(10 * request["page"] - 9)
            return payload

        def post_extract_results(self, rows: list[Row]) -> Any:
            for row in rows:
                row.href = _unwrapped(str(row.href or row.url))
                if which == ("duckduckgo", "news"):  # Its JSON holds HTML.
                    row.title, row.body = _plain(row.title), _plain(row.body)
            # For the web the library drops advertisements here. For news it would read "3 hours ago" as three days.
            return rows if engine.category == "news" else super().post_extract_results(rows)

    return Mended


def _unwrapped(link: str) -> str:
    found = _WRAPPED_LINK.match(link)
    return unquote(found[1] or found[2]) if found else link


def _plain(marked: object) -> str:
    return html.unescape(re.sub("</?b>", "", str(marked or "")))
