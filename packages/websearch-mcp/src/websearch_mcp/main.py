"""The `websearch-mcp` command: the life of the server's process."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from websearch_core.errors import SettingsError, UsageError, WebsearchError
from websearch_core.settings import Settings
from websearch_mcp.flags import Flags, parse_flags
from websearch_mcp.settings import HTTP_TOKEN, TOOLSET

logger = logging.getLogger("websearch")


def main(argv: Sequence[str] | None = None) -> None:
    """Serve until stdin closes or a signal arrives. Exits with 2 for bad usage and 1 for any other failure."""
    logging.basicConfig(format="websearch: %(message)s")
    flags = parse_flags(sys.argv[1:] if argv is None else argv)
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Nothing needs saving, and the orderly way out would wait for threads that may be hung.
        signal.signal(stop, lambda number, _: os._exit(128 + number))
    try:
        (_serve_http if flags.http else _serve_stdio)(flags)
    except WebsearchError as error:
        logger.error("%s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _serve_stdio(flags: Flags) -> None:
    with _loading():
        from websearch_core.client import AsyncClient
        from websearch_mcp import stdio
        from websearch_mcp.server import build_server

        wire = stdio.claim_wire(flags.framing)  # Before the client loads plugins, which may print.
        toolset = flags.toolset or TOOLSET.default
        try:
            toolset = flags.toolset or Settings(env_file=flags.env_file)[TOOLSET]
            server = build_server(AsyncClient(env_file=flags.env_file), toolset)
        except SettingsError as error:
            logger.error("%s", error)
            server = build_server(error, toolset)
    stdio.serve(server, wire)


def _serve_http(flags: Flags) -> None:
    with _loading():
        from websearch_core.client import AsyncClient
        from websearch_mcp import http
        from websearch_mcp.server import build_server

        client = AsyncClient(env_file=flags.env_file)
        server = build_server(client, flags.toolset or client.settings[TOOLSET])
    http.serve(server, flags.host, flags.port, flags.public_host or [], client.settings[HTTP_TOKEN])


@contextmanager
def _loading() -> Iterator[None]:
    """What start-up makes lives for ever, so the garbage collector need not look at it, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
