"""All HTTP: proxies, certificates, pinned addresses, bounded bodies, and failures in our own words.

Nothing here follows a redirect, keeps a cookie, logs a URL or sets a deadline: each is the caller's decision.
"""

import asyncio
import json
import re
import socket
import ssl
import time
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx
from socksio import SOCKSError

from websearch_core import __version__
from websearch_core.errors import Fault, NetworkError, ProviderError, SettingsError, TooLargeError
from websearch_core.settings import CA_FILE, NO_PROXY, PROXIES, Settings, proxy

URL = httpx.URL
InvalidURL = httpx.InvalidURL

USER_AGENT = f"websearch/{__version__}"
MAX_REPLY_BYTES = 16_000_000
_PIECE_BYTES = 2**18
_IDLE_HOSTS = 16
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


@dataclass(frozen=True)
class Reply:
    """A whole reply. Header names match in any case."""

    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise ProviderError(Fault.BAD_REPLY) from None

    def error(self, fault: Fault | None = None, reason: str = "") -> ProviderError:
        """This reply as a failure: of the given kind, or of the kind that its status usually means."""
        usual = {401: Fault.BAD_KEY, 402: Fault.NO_CREDIT, 403: Fault.BLOCKED, 429: Fault.RATE_LIMIT}
        usual |= dict.fromkeys((400, 413, 414, 422), Fault.BAD_REQUEST)
        fault = fault or usual.get(self.status, Fault.OUTAGE)
        return ProviderError(fault, reason or f"{fault.value} (HTTP {self.status})", retry_after=self.retry_after)

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after", "").strip()
        with suppress(ValueError, OverflowError):
            if re.fullmatch(r"[\d.]{1,12}", value):
                return float(value)
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        return None


class Stream:
    """A reply whose body is still to come. Reading past `max_bytes`, counted after unpacking, raises TooLargeError."""

    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        self.headers: Mapping[str, str] = response.headers
        self._response = response

    async def read(self, max_bytes: int = MAX_REPLY_BYTES) -> Reply:
        return Reply(self.status, self.headers, b"".join([chunk async for chunk in self.chunks(max_bytes)]))

    async def events(self, max_bytes: int = MAX_REPLY_BYTES) -> AsyncIterator[str]:
        """The data of each server-sent event."""
        from httpx_sse import EventSource

        bounded = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=self.chunks(max_bytes))
        async for event in EventSource(bounded).aiter_sse():
            if event.data:
                yield event.data

    async def chunks(self, max_bytes: int) -> AsyncIterator[bytes]:
        # httpx unpacks without a bound, so a small gzip could fill the memory before it is counted.
        encoding = self.headers.get("content-encoding", "").lower()
        if encoding in {"br", "zstd"}:
            raise NetworkError(f"the reply is packed with {encoding}, which was not asked for")
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in {"gzip", "x-gzip", "deflate"} else None
        room = max_bytes
        async for raw in self._response.aiter_raw():
            for chunk in _unpacked(unpacker, raw) if unpacker else [raw]:
                room -= len(chunk)
                if room < 0:
                    raise TooLargeError(max_bytes)
                yield chunk
        if unpacker and room < max_bytes and not unpacker.eof:
            raise NetworkError("the reply was cut off")


class Cookies:
    """What sites have asked to be sent back. httpx cannot send a cookie that is not ASCII, so those are not kept."""

    def __init__(self) -> None:
        self._jar = httpx.Cookies()

    def header_for(self, url: URL) -> dict[str, str]:
        request = httpx.Request("GET", url, cookies=self._jar)
        return {"cookie": request.headers["cookie"]} if "cookie" in request.headers else {}

    def keep(self, url: URL, stream: Stream) -> None:
        offered = filter(str.isascii, httpx.Headers(stream.headers).get_list("set-cookie"))
        headers = [("set-cookie", cookie) for cookie in offered]
        self._jar.extract_cookies(httpx.Response(200, headers=headers, request=httpx.Request("GET", url)))


class Http:
    """Sends requests. A failure of the network raises NetworkError."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # A pool for each host: one that is pinned to an address must not lend its connection to another name.
        self._pools: dict[tuple[str, str], httpx.AsyncHTTPTransport] = {}
        self._users: Counter[tuple[str, str]] = Counter()
        self._loop: asyncio.AbstractEventLoop | None = None

    async def get(self, url: str, **options: Any) -> Reply:
        async with self.stream("GET", url, **options) as stream:
            return await stream.read()

    async def post(self, url: str, **options: Any) -> Reply:
        async with self.stream("POST", url, **options) as stream:
            return await stream.read()

    @asynccontextmanager
    async def stream(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        params: Mapping[str, Any] | None = None,
        json: object = None,
        address: str | None = None,
        connect_s: float | None = None,
    ) -> AsyncIterator[Stream]:
        """Send a request. With `address`, connect there instead of resolving the host again."""
        with _in_our_words():
            request = httpx.Request(method, url, params=params, json=json, headers=headers)
            request.headers.setdefault("user-agent", USER_AGENT)
            request.headers["accept-encoding"] = "gzip"
            request.extensions["timeout"] = {"connect": connect_s}
            if request.url.userinfo:
                next(httpx.BasicAuth(request.url.username, request.url.password).auth_flow(request))
            async with self._pool(request.url) as pool:
                if address:
                    request.extensions["sni_hostname"] = request.url.raw_host.decode()
                    request.url = request.url.copy_with(host=address)
                response = await pool.handle_async_request(request)
                try:
                    yield Stream(response)
                finally:
                    await response.aclose()

    def proxy_for(self, url: str) -> str | None:
        """The proxy that a request for `url` goes through."""
        target = URL(url)
        if _LOOPBACK.fullmatch(target.host) or proxy_bypass_environment(target.netloc.decode(), self._proxies):
            return None
        found = self._proxies.get(target.scheme) or self._proxies.get("all")
        try:
            return proxy(found) if found else None
        except ValueError as error:
            raise SettingsError(f"The system's proxy must be {error}. Set HTTPS_PROXY to override it.") from None

    async def aclose(self) -> None:
        self._follow_loop()
        while self._pools:
            await self._pools.popitem()[1].aclose()

    @asynccontextmanager
    async def _pool(self, url: URL) -> AsyncIterator[httpx.AsyncHTTPTransport]:
        self._follow_loop()
        origin = (url.scheme, url.netloc.decode())
        pool = self._pools[origin] = self._pools.pop(origin) if origin in self._pools else self._new_pool(url)
        self._users[origin] += 1
        try:
            idle = [other for other in self._pools if other not in self._users]
            for unused in [self._pools.pop(other) for other in idle[:-_IDLE_HOSTS]]:
                await unused.aclose()
            yield pool
        finally:
            self._users -= Counter([origin])

    def _follow_loop(self) -> None:
        """A client may outlive one `asyncio.run`, but its connections do not."""
        if self._loop is not asyncio.get_running_loop():
            self._loop, self._pools = asyncio.get_running_loop(), {}

    def _new_pool(self, url: URL) -> httpx.AsyncHTTPTransport:
        # Loading the certificates takes longer than reading a page from a nearby host, so plain HTTP skips it.
        trust = self._trust if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=30)
        return httpx.AsyncHTTPTransport(verify=trust, proxy=self.proxy_for(str(url)), limits=limits)

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        ca_file = self._settings[CA_FILE]
        try:
            return ssl.create_default_context(cafile=ca_file) if ca_file else httpx.create_ssl_context()
        except OSError:
            raise SettingsError(f"{CA_FILE.name} must name a PEM file of certificates; {ca_file} is not one.") from None

    @cached_property
    def _proxies(self) -> dict[str, str]:
        ours = {name: self._settings[setting] for name, setting in {**PROXIES, "no": NO_PROXY}.items()}
        return getproxies() | {name: value for name, value in ours.items() if value}


def _unpacked(unpacker: "zlib._Decompress", raw: bytes) -> Iterator[bytes]:
    while not unpacker.eof and (chunk := unpacker.decompress(raw, _PIECE_BYTES)):
        yield chunk
        raw = unpacker.unconsumed_tail


@contextmanager
def _in_our_words() -> Iterator[None]:
    """The libraries' own messages can quote a URL or a header, and so a secret."""
    try:
        yield
    except (InvalidURL, httpx.LocalProtocolError, UnicodeError):
        raise ProviderError(Fault.BAD_REQUEST, "the URL or a header is malformed") from None
    except zlib.error:
        raise NetworkError("the compressed reply is damaged") from None
    except (httpx.TransportError, ssl.SSLError, SOCKSError) as error:
        raise NetworkError(_cause(error)) from None


def _cause(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted ({cause.verify_message}); for a company CA, set {CA_FILE.name}"
        if isinstance(cause, socket.gaierror):
            return "the host name could not be resolved"
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ProxyError | SOCKSError):
        return "the proxy refused or failed the connection"
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return "could not connect"
    return "the connection broke before a whole reply"
