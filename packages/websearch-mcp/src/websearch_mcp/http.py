"""Serving over stateless streamable HTTP."""

import errno
import hmac
import ipaddress
import os
import socket
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from websearch_core.errors import UsageError, WebsearchError
from websearch_mcp.settings import HTTP_TOKEN

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
SHUTDOWN_GRACE_S = 1


def serve(server: Server[Any], host: str, port: int, public_hosts: list[str], token: str | None) -> None:
    """Serve until a signal arrives. Raises WebsearchError if it cannot listen, or would be open to strangers."""
    family, address = _resolve(host)
    if not token and (public_hosts or not address.is_loopback):
        raise UsageError(
            f"Other machines could use this server and spend your keys. Set {HTTP_TOKEN.name} to a long random "
            "secret, or leave out --host and --public-host."
        )
    own_name = socket.gethostname() if address.is_unspecified else host
    app = build_app(server, [own_name, *public_hosts], token)
    with _listen(family, str(address), port) as listener:
        url = f"http://{_bracketed(own_name)}:{listener.getsockname()[1]}/mcp"
        print(f"websearch: serving MCP at {url}", file=sys.stderr, flush=True)
        if address.is_unspecified and not public_hosts:
            print("websearch: to accept another name or an address, add --public-host NAME", file=sys.stderr)
        config = uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=SHUTDOWN_GRACE_S)
        uvicorn.Server(config).run([listener])


def build_app(server: Server[Any], names: Iterable[str], token: str | None) -> Starlette:
    """The ASGI app. Host and Origin must be loopback or one of `names`, so that no web page can reach it."""
    hosts = [_bracketed(name) + port for name in (*LOOPBACK_NAMES, *names) for port in ("", ":*")]
    origins = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
    # The SDK checks tokens only when it is also told of an issuer, which it then never uses.
    issuer = AuthSettings.model_validate({"issuer_url": "http://localhost", "resource_server_url": None})
    return server.streamable_http_app(
        stateless_http=True,
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
        auth=issuer if token else None,
        token_verifier=_SharedSecret(token) if token else None,
    )


@dataclass(repr=False)
class _SharedSecret:
    secret: str

    async def verify_token(self, token: str) -> AccessToken | None:
        matches = hmac.compare_digest(token.encode(), self.secret.encode())
        return AccessToken(token=token, client_id="bearer", scopes=[]) if matches else None


def _resolve(host: str) -> tuple[socket.AddressFamily, ipaddress.IPv4Address | ipaddress.IPv6Address]:
    try:
        # IPv4 first: where localhost has both kinds of address, that is the one that every client tries.
        family, *_, address = min(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise UsageError(f"--host must be a name or an address of this machine, not {host!r}.") from None
    return family, ipaddress.ip_address(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise WebsearchError(f"Port {port} is in use. Stop what holds it, or choose another with --port.") from None
        cause = os.strerror(error.errno or 0)
        raise WebsearchError(f"Cannot listen on {address} port {port}: {cause}. Check --host and --port.") from None
    # Connections inherit this. Without it, each streamed reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _bracketed(name: str) -> str:
    """`name` as it stands in a URL."""
    return f"[{name}]" if ":" in name else name
