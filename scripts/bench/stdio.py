"""A bare MCP client over stdio, light enough to time a server with, and the commands under test."""

import asyncio
import itertools
import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

WEBSEARCH = str(Path(sys.executable).with_name("websearch"))
WEBSEARCH_MCP = str(Path(sys.executable).with_name("websearch-mcp"))


@dataclass(frozen=True)
class Reply:
    seconds: float
    text: str
    is_error: bool


class Session:
    """One server process. `start_s` is the time from its launch to its tool list, and `exit_s` from EOF to its end."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._command, self._environment = command, environment
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}

    async def __aenter__(self) -> Self:
        started, pipe = time.perf_counter(), asyncio.subprocess.PIPE
        self._process = await asyncio.create_subprocess_exec(
            *self._command,
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            env=self._environment,
            limit=2**26,
        )
        self._listener = asyncio.create_task(self._listen())
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        await self.request("initialize", hello)
        self._send(method="notifications/initialized")
        await self.request("tools/list", {})
        self.start_s = time.perf_counter() - started
        return self

    async def __aexit__(self, *_: object) -> None:
        started = time.perf_counter()
        self._process.stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), 10)
        except TimeoutError:
            self._process.kill()
        self.exit_s = time.perf_counter() - started
        await self._listener

    async def call(self, tool: str, **arguments: object) -> Reply:
        started = time.perf_counter()
        result = (await self.request("tools/call", {"name": tool, "arguments": arguments}))["result"]
        text = "".join(block["text"] for block in result["content"])
        return Reply(time.perf_counter() - started, text, bool(result.get("isError")))

    async def request(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        number = next(self._ids)
        reply = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._send(id=number, method=method, params=params)
        return await reply

    def usage(self) -> dict[str, int]:
        """The server's memory in MB, its threads and its open files. Linux only."""
        folder = Path(f"/proc/{self._process.pid}")
        status = {name: value for name, value, *_ in (f"{line} 0".split() for line in (folder / "status").open())}
        files = len(list((folder / "fd").iterdir()))
        return {"MB": int(status["VmRSS:"]) // 1024, "threads": int(status["Threads:"]), "files": files}

    def _send(self, **message: object) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def _listen(self) -> None:
        async for line in self._process.stdout:
            if "method" not in (message := json.loads(line)):
                self._waiting.pop(message["id"]).set_result(message)
        for reply in self._waiting.values():
            reply.set_exception(RuntimeError(f"{self._command[0]} ended"))


def table(*rows: list[object]) -> str:
    """A Markdown table whose first row is the header."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
