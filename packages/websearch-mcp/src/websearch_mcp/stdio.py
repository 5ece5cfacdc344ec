"""Serving one client over stdin and stdout.

The SDK's own streams know one framing, and start guarding stdout only after plugins have loaded.
"""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO, cast

from mcp.server import Server
from mcp.server.stdio import stdio_server

from websearch_core.errors import UsageError
from websearch_mcp.framing import FRAMINGS, Framing, FramingError

EXIT_GRACE_S = 0.7
logger = logging.getLogger("websearch")


class Wire:
    """The client's two pipes, in the shape of the text files that the SDK reads and writes.

    Each pipe has a thread, so that a slow client never holds up the event loop.
    """

    def __init__(self, incoming: BinaryIO, outgoing: int, framing: Framing) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._framing = framing
        self._writer = ThreadPoolExecutor(1)
        self.exit_status = 0

    async def __aiter__(self) -> AsyncIterator[str]:
        messages: asyncio.Queue[bytes | None] = asyncio.Queue()
        threading.Thread(target=self._listen, args=(asyncio.get_running_loop(), messages), daemon=True).start()
        while (message := await messages.get()) is not None:
            yield message.decode(errors="replace")

    async def write(self, line: str) -> None:
        self._writer.submit(self._send, self._framing.frame(line.removesuffix("\n").encode()))

    async def flush(self) -> None:
        """Nothing to wait for: the writer sends at once, and Python lets it finish before exiting."""

    def _listen(self, loop: asyncio.AbstractEventLoop, messages: asyncio.Queue[bytes | None]) -> None:
        try:
            with suppress(OSError):  # A client that dies ends the input like one that closes it.
                while (message := self._framing.read(self._incoming)) is not None:
                    loop.call_soon_threadsafe(messages.put_nowait, message)
        except FramingError as error:
            logger.error("%s", error)
            self.exit_status = 1
        loop.call_soon_threadsafe(messages.put_nowait, None)
        # At exit Python waits for any hung name look-up or plugin, and would outlive the client.
        time.sleep(EXIT_GRACE_S)
        os._exit(self.exit_status)

    def _send(self, data: bytes) -> None:
        with suppress(OSError):  # The client has gone, and the end of stdin will follow.
            while data:
                data = data[os.write(self._outgoing, data) :]


def claim_wire(framing: str) -> Wire:
    """Keep both pipes for the protocol. From here on, other code reads an empty stdin and prints to stderr."""
    if not (sys.stdin and sys.stdout):
        raise UsageError("Stdin or stdout is closed. Let an MCP client start the server, or add --http.")
    if sys.stdin.isatty():
        logger.warning("Waiting for an MCP client's messages on stdin. Ctrl-C stops; --help lists the flags.")
    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform != "win32":
        for pipe in (incoming, outgoing):
            os.set_blocking(pipe, True)  # A Node parent can hand down pipes that do not block.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return Wire(os.fdopen(incoming, "rb", closefd=False), outgoing, FRAMINGS[framing])


def serve(server: Server[Any], wire: Wire) -> None:
    """Serve until stdin closes, then exit."""

    async def run() -> None:
        async with stdio_server(cast(Any, wire), cast(Any, wire)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
    sys.exit(wire.exit_status)
