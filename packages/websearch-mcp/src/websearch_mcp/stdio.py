"""Serving one client over stdin and stdout.

The SDK's own streams know one framing, and start guarding stdout only after plugins have loaded.
"""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, BinaryIO, cast

from mcp.server import Server
from mcp.server.stdio import stdio_server

from websearch_core.concurrency import in_thread
from websearch_mcp.framing import FRAMINGS, Framing, FramingError

EXIT_GRACE_S = 0.7


class Wire:
    """The client's two pipes, in the shape of the text files that the SDK reads and writes."""

    def __init__(self, incoming: BinaryIO, outgoing: int, framing: Framing) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._framing = framing
        self.fault: FramingError | None = None

    async def __aiter__(self) -> AsyncIterator[str]:
        try:
            while (message := await in_thread(self._framing.read, self._incoming)) is not None:
                yield message.decode(errors="replace")
        except FramingError as error:
            self.fault = error
        except OSError:
            pass  # The client died. That ends the input like any other closing of it.
        _exit_soon(1 if self.fault else 0)

    async def write(self, line: str) -> None:
        await in_thread(self._send, self._framing.frame(line.removesuffix("\n").encode()))

    async def flush(self) -> None:
        """Nothing is buffered."""

    def _send(self, data: bytes) -> None:
        with suppress(OSError):  # The client has gone, and the end of stdin will follow.
            while data:
                data = data[os.write(self._outgoing, data) :]


def claim_wire(framing: str) -> Wire:
    """Keep stdout for the protocol. From here on, whatever Python or native code prints goes to stderr."""
    wire = Wire(os.fdopen(os.dup(0), "rb", closefd=False), os.dup(1), FRAMINGS[framing])
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return wire


def serve(server: Server[Any], wire: Wire) -> None:
    """Serve until stdin closes. Raises FramingError."""

    async def run() -> None:
        async with stdio_server(cast(Any, wire), cast(Any, wire)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
    if wire.fault:
        raise wire.fault


def _exit_soon(status: int) -> None:
    """Python would wait at exit for a hung name look-up or plugin, and outlive the client."""
    timer = threading.Timer(EXIT_GRACE_S, os._exit, [status])
    timer.daemon = True
    timer.start()
