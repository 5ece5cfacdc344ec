"""The blocking client: the async one, run on a private loop thread, so it also works inside a running loop."""

import asyncio
import functools
import threading
import weakref
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import wait
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from websearch_core.client import AsyncClient, Options
from websearch_core.errors import UsageError
from websearch_core.tools import Tool

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(method: Callable[Concatenate[AsyncClient, P], Awaitable[T]]) -> Callable[Concatenate["Client", P], T]:
    @functools.wraps(method)
    def call(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return client._wait(lambda: method(client._async, *args, **kwargs))

    return call


class Client:
    """AsyncClient's methods, blocking. Several threads may share one."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._async = AsyncClient(**options)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=_serve, args=(self._loop, self._async), name="websearch", daemon=True)
        self._thread.start()
        self._stop = weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop)

    search = _blocking(AsyncClient.search)
    fetch = _blocking(AsyncClient.fetch)
    read = _blocking(AsyncClient.read)
    research = _blocking(AsyncClient.research)
    answer = _blocking(AsyncClient.answer)
    health = _blocking(AsyncClient.health)
    stats = _blocking(AsyncClient.stats)
    doctor = _blocking(AsyncClient.doctor)
    clear_cache = _blocking(AsyncClient.clear_cache)

    def tools(self) -> list[Tool[str]]:
        def call(tool: Tool[Awaitable[str]], given: Mapping[str, Any]) -> str:
            return self._wait(lambda: tool.call(given))

        return [Tool(t.name, t.description, t.input_schema, functools.partial(call, t)) for t in self._async.tools()]

    def close(self) -> None:
        self._stop()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait(self, start: Callable[[], Awaitable[T]]) -> T:
        if not (self._stop.alive and self._thread.is_alive()):
            raise UsageError("This client is closed, or belongs to a parent process. Make a new one.")
        if threading.current_thread() is self._thread:
            raise UsageError("A progress callback cannot call the client that it reports on.")

        async def run() -> T:
            return await start()

        future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            while not future.done() and self._thread.is_alive():
                wait([future], timeout=0.2)  # On Windows an endless wait is deaf to Ctrl-C.
            if future.cancelled() or not future.done():
                raise UsageError("This client was closed before the call ended.")
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C the work must not go on spending.


def _serve(loop: asyncio.AbstractEventLoop, client: AsyncClient) -> None:
    async def wind_up() -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await client.aclose()
        await loop.shutdown_asyncgens()

    loop.run_forever()
    loop.run_until_complete(wind_up())
    loop.close()
