"""Downloading a page: the guard on every hop, redirects, cookies, and a bounded body."""

import asyncio
import io
import math
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache

from websearch_core.errors import NetworkError, ProviderError, TooLargeError
from websearch_core.http import URL, Cookies, Http, Reply, Stream
from websearch_core.reading.failures import bad_status, too_large, unreadable
from websearch_core.reading.guard import Guard, Reach
from websearch_core.reading.kinds import HEAD_BYTES, MAX_PDF_BYTES, Body, kind_of, refuse_media
from websearch_core.reading.urls import has_credentials, linked_url, same_origin, shown, without_secrets

MAX_REDIRECTS = 10
_ADDRESSES_TRIED = 4
_CONNECT_S = 3.0  # For an address that is not the last to try.
_LARGE_BYTES = 4_000_000
_LARGE_AT_ONCE = 2
_ACCEPT = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
_CONDITIONS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


class NotModified(Exception):
    """The site says that the stored copy is still right."""


@dataclass(frozen=True)
class Validators:
    """The request headers that ask whether the page at `url` has changed."""

    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


class Visit:
    """The requests of one fetch. Its deadline, cookies and count of redirects last this long and no longer."""

    def __init__(self, http: Http, guard: Guard, *, live: bool, timeout_s: float, stored: Validators) -> None:
        self.live = live
        self.deadline = asyncio.get_running_loop().time() + timeout_s
        self.reach = Reach.PUBLIC  # Of the least public host so far.
        self.used_credentials = False
        self.validators = Validators()  # Of the latest download.
        self.notes: list[str] = []  # About this fetch and not the page, so they are not stored with it.
        self._http = http
        self._guard = guard
        self._headers = {"accept": _ACCEPT} | ({"cache-control": "no-cache"} if live else {})
        self._stored = stored
        self._cookies = Cookies()
        self._redirects = 0

    def halfway(self, at_most_s: float = math.inf) -> float:
        """The deadline of an attempt that must leave time for another."""
        now = asyncio.get_running_loop().time()
        return now + min(at_most_s, (self.deadline - now) / 2)

    async def clear(self, url: URL) -> list[str | None]:
        """The addresses to try for `url`, where None leaves it to the proxy. Raises PrivateAddressError."""
        proxied = bool(self._http.proxy_for(str(url)))
        clearance = await self._guard.clear(url, proxied=proxied)
        self.reach = max(self.reach, clearance.reach)
        self.used_credentials |= has_credentials(url)
        return [None] if proxied else [str(address) for address in clearance.addresses[:_ADDRESSES_TRIED]]

    def redirect(self, url: URL, link: str) -> URL:
        """Count one redirect from `url`, and say where it leads."""
        self._redirects += 1
        if self._redirects > MAX_REDIRECTS:
            raise unreadable(shown(url), f"it redirects more than {MAX_REDIRECTS} times")
        if not (target := linked_url(url, link)):
            raise unreadable(shown(url), "it redirects to something that is not a web address")
        return target.copy_with(userinfo=url.userinfo) if url.userinfo and same_origin(url, target) else target

    @asynccontextmanager
    async def download(self, url: URL) -> AsyncIterator[tuple[URL, Body]]:
        """The final URL and its body. Use the body inside the block: only a few large ones may be held at once."""
        async with AsyncExitStack() as held:
            try:
                while True:
                    async with AsyncExitStack() as connection:
                        stream = await self._send(url, connection)
                        if stream.status not in {301, 302, 303, 307, 308} or "location" not in stream.headers:
                            body = await self._receive(url, stream, held)
                            break
                        await _drain(stream)
                    url = self.redirect(url, stream.headers["location"])
            except ProviderError as error:
                raise unreadable(shown(url), str(error), self._advice(url)) from None
            yield url, body

    def _advice(self, url: URL) -> str:
        check = f"Check the URL and the {'proxy' if self._http.proxy_for(str(url)) else 'network'}, then try again."
        return f'{check} If this network blocks the site, try reader="remote".' if self.reach is Reach.PUBLIC else check

    async def _send(self, url: URL, connection: AsyncExitStack) -> Stream:
        conditions = self._stored.headers if self._stored.url == without_secrets(url) else {}
        headers = {**self._headers, **conditions, **self._cookies.header_for(url)}
        failure = NetworkError("the host name could not be resolved")
        addresses = await self.clear(url)
        for address in addresses:
            connect_s = None if address == addresses[-1] else _CONNECT_S
            sending = self._http.stream("GET", str(url), headers=headers, address=address, connect_s=connect_s)
            try:
                stream = await connection.enter_async_context(sending)
            except NetworkError as error:
                failure = error
                continue
            if stream.status == 304 and conditions:
                raise NotModified
            self._cookies.keep(url, stream)
            return stream
        raise failure

    async def _receive(self, url: URL, stream: Stream, held: AsyncExitStack) -> Body:
        where, headers = shown(url), stream.headers
        if stream.status not in {200, 203}:
            raise bad_status(where, Reply(stream.status, headers, b""))
        body = await _read_body(where, stream, held)
        asked = {ask: headers[name] for name, ask in _CONDITIONS.items() if name in headers and headers[name].isascii()}
        self.validators = Validators(without_secrets(url), asked)
        return body


async def _read_body(where: str, stream: Stream, held: AsyncExitStack) -> Body:
    """Read as far as is needed to tell the body's kind, then on to that kind's limit."""
    content_type = stream.headers.get("content-type", "")
    refuse_media(where, content_type)
    chunks, data = stream.chunks(MAX_PDF_BYTES), io.BytesIO()
    while data.tell() < HEAD_BYTES and (chunk := await anext(chunks, None)) is not None:
        data.write(chunk)
    kind = kind_of(where, content_type, data.getvalue()[:HEAD_BYTES])
    if int(stream.headers.get("content-length", 0)) > kind.max_bytes:
        raise too_large(where, kind.max_bytes)
    with suppress(TooLargeError):
        async for chunk in chunks:
            if data.tell() + len(chunk) > kind.max_bytes:
                break
            if data.tell() <= _LARGE_BYTES < data.tell() + len(chunk):
                await held.enter_async_context(_room_for_large(asyncio.get_running_loop()))
            data.write(chunk)
        else:
            return Body(kind, content_type, data.getvalue())
    raise too_large(where, kind.max_bytes)


async def _drain(stream: Stream) -> None:
    """A redirect's connection can serve the next hop only once its body is read. That is not worth waiting for."""
    with suppress(Exception):
        async with asyncio.timeout(0.02):
            await stream.read(65536)


@lru_cache(maxsize=8)
def _room_for_large(_: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    """A semaphore belongs to one event loop, and a client may outlive its loop."""
    return asyncio.Semaphore(_LARGE_AT_ONCE)
