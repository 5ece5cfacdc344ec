"""One ddgs engine, driven directly and watched: the library's public call reports a block as "no results"."""

import re
from typing import Any

from ddgs.base import BaseSearchEngine
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.http_client import Response

from websearch_core import Fault, ProviderError, SearchResult, SettingsError
from websearch_core.errors import NetworkError
from websearch_core.http import Reply
from websearch_core.settings import CA_FILE
from websearch_providers.common.dates import displayed_date
from websearch_providers.ddgs.mending import mended

EngineClass = type[BaseSearchEngine[Any]]

# Markup, not words: an honest page repeats the query, which may be about captchas.
_CHALLENGE = re.compile(
    r'(?:id|class)="(?:anomaly-modal|challenge-form|anubis|g-recaptcha)|<title>\s*captcha\s*<', re.IGNORECASE
)
_CHALLENGE_URL = re.compile(r"https://(?:(?:consent|guce)\.|[^/]+/(?:sp/captcha|sorry/))")


class Scraper:
    """Keeps cookies and connections between searches. It blocks, and serves one search at a time."""

    def __init__(self, engine: EngineClass, *, proxy: str | None, timeout: float, verify: bool | str) -> None:
        # With socks5h the proxy resolves the name, as it does for every other request of ours.
        proxy = proxy and proxy.replace("socks5://", "socks5h://")
        code = mended(engine)
        try:
            self._engine = code(proxy=proxy, timeout=timeout, verify=verify)
        except Exception:  # Its message may quote the proxy's password.
            raise SettingsError(
                f"ddgs could not be set up. Check that {CA_FILE.name} names a PEM file of certificates, and the proxy."
            ) from None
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
        rows = [
            SearchResult(row.title, row.href, row.body or "", displayed_date(row.date))
            for row in found
            if row.title and row.href.startswith(("http://", "https://"))
        ]
        if not rows and (challenge := self._challenge()):
            raise challenge
        return rows

    def _watched_request(self, *args: Any, **kwargs: Any) -> Response:
        try:
            reply: Response = self._send(*args, **kwargs)
        except TimeoutException:
            raise ProviderError(Fault.SLOW) from None
        except DDGSException as error:
            untrusted = f"its certificate is not trusted; for a company CA, set {CA_FILE.name}"
            raise NetworkError(untrusted if "invalid peer certificate" in str(error) else "could not connect") from None
        if (status := reply.status_code) != 200:
            refused = status < 500 and status not in {400, 413, 414}  # DuckDuckGo refuses with a 202.
            raise Reply(status, reply._resp.headers, b"").error(Fault.BLOCKED if refused else None)
        self._replies.append(reply)
        return reply

    def _challenge(self) -> ProviderError | None:
        if any(_CHALLENGE.search(reply.text) or _CHALLENGE_URL.match(reply._resp.url) for reply in self._replies):
            return ProviderError(Fault.BLOCKED, "blocked (a captcha or consent page)")
        return None
