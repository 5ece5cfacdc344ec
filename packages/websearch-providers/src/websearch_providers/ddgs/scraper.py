"""One ddgs engine, driven directly: the library's public call hides blocks behind "no results" and damages rows.

This is the only module that relies on the library's internals.
"""

import html
import re
from dataclasses import dataclass
from types import FunctionType
from typing import Any
from urllib.parse import unquote

from ddgs.base import BaseSearchEngine
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.http_client import Response

from websearch_core import Fault, ProviderError, SearchResult
from websearch_core.errors import NetworkError
from websearch_core.http import USER_AGENT, Reply
from websearch_core.settings import CA_FILE
from websearch_providers.common.dates import displayed_date

EngineClass = type[BaseSearchEngine[Any]]

_WRAPPED_LINK = re.compile(
    r"(?:(?:https:)?//duckduckgo\.com/l/\?uddg=|/url\?q=)([^&]+)|https?://[\w.]+\.yahoo\.com/(?:.*?/)?RU=([^/]+)"
)
# Markup, not words: an honest page repeats the query, which may be about captchas.
_CHALLENGE = re.compile(r'(?:id|class)="(?:anomaly-modal|challenge-form|anubis)|<title>\s*captcha\s*<', re.IGNORECASE)
_CHALLENGE_URL = re.compile(r"https://(?:(?:consent|guce)\.|[^/]+/(?:sp/captcha|sorry/))")


@dataclass
class _Row:
    """Stands in for the library's rows, which decode URLs and delete everything between < and >."""

    title: Any = ""
    body: Any = ""
    href: Any = ""
    url: Any = ""
    date: Any = ""


class Scraper:
    """Keeps cookies and connections between searches. It blocks, and serves one search at a time."""

    def __init__(self, engine: EngineClass, *, proxy: str | None, timeout: float, verify: bool | str) -> None:
        self._engine = _mended(engine)(proxy=proxy, timeout=timeout, verify=verify)
        self._send = self._engine.http_client.request
        self._engine.http_client.request = self._watched_request
        self._replies: list[Response] = []

    def search(self, query: str, **options: Any) -> list[SearchResult]:
        """One page of rows. `options` are the library's `region`, `timelimit` and `page`."""
        self._replies = []
        try:
            found = self._engine.search(query, **options)
        except ProviderError:
            raise
        except Exception:  # The parsers let anything escape, with a message that may quote the query.
            raise self._challenge() or ProviderError(Fault.BAD_REPLY) from None
        if found is None:
            raise ProviderError(Fault.BLOCKED, "blocked (an empty page)")
        rows = [row for row in map(self._result, found) if row.title and row.url.startswith(("http://", "https://"))]
        if not rows and (challenge := self._challenge()):
            raise challenge
        return rows

    def _watched_request(self, *args: Any, **kwargs: Any) -> Response:
        try:
            reply: Response = self._send(*args, **kwargs)
        except TimeoutException:
            raise ProviderError(Fault.SLOW) from None
        except DDGSException as error:
            if "certificate" in str(error).partition("http")[0].lower() or "UnknownIssuer" in str(error):
                raise NetworkError(f"its certificate is not trusted; for a company CA, set {CA_FILE.name}") from None
            raise NetworkError("could not connect") from None
        if (status := reply.status_code) != 200:
            refused = status < 500 and status not in {400, 413, 414}  # DuckDuckGo refuses with a 202.
            raise Reply(status, reply._resp.headers, b"").error(Fault.BLOCKED if refused else None)
        self._replies.append(reply)
        return reply

    def _challenge(self) -> ProviderError | None:
        if any(_CHALLENGE.search(reply.text) or _CHALLENGE_URL.match(reply._resp.url) for reply in self._replies):
            return ProviderError(Fault.BLOCKED, "blocked (a captcha or consent page)")
        return None

    def _result(self, row: _Row) -> SearchResult:
        title, body = (text if isinstance(text, str) else "" for text in (row.title, row.body))
        if (self._engine.name, self._engine.category) == ("duckduckgo", "news"):  # Its JSON holds HTML.
            title, body = (html.unescape(re.sub("</?b>", "", text)) for text in (title, body))
        return SearchResult(title, _unwrapped(str(row.href or row.url)), body, displayed_date(row.date))


def _mended(engine: Any) -> Any:
    """A subclass of `engine` without its known defects. Other users of ddgs in this process see no change."""
    parse = engine.extract_results
    plain_rows = {"TextResult": _Row, "NewsResult": _Row}

    class Mended(engine):  # type: ignore[misc]
        result_type = _Row
        # The parsers of JSON name the row classes instead of asking for `result_type`.
        extract_results = FunctionType(parse.__code__, parse.__globals__ | plain_rows, closure=parse.__closure__)
        if engine.name == "wikipedia":  # Wikimedia asks programs to identify themselves.
            headers_update = {"User-Agent": USER_AGENT}

        def build_payload(self, **request: Any) -> Any:
            payload = super().build_payload(**request)
            if (self.name, self.category) == ("bing", "news"):  # The library skips the ten best.
                payload["first"] = str(10 * request["page"] - 9)
            return payload

        def post_extract_results(self, rows: list[_Row]) -> Any:
            if self.category == "news":  # It would read "3 hours ago" as three days.
                return rows
            for row in rows:
                row.href = _unwrapped(row.href)
            return super().post_extract_results(rows)  # Drops advertisements.

    return Mended


def _unwrapped(link: str) -> str:
    found = _WRAPPED_LINK.match(link)
    return unquote(found[1] or found[2]) if found else link
