import contextlib

import pytest

from tests.support.deepseek import FakeDeepSeek
from websearch_core import AsyncClient
from websearch_deepseek import model
from websearch_deepseek.spec import DEEPSEEK


@pytest.fixture
def deepseek(serve, monkeypatch):
    monkeypatch.setattr(model, "RETRY_WAITS_S", (0, 0))
    return FakeDeepSeek(serve)


@pytest.fixture
async def client(deepseek):
    """`client(**settings)` is a client of the scripted model."""
    async with contextlib.AsyncExitStack() as clients:

        def open_client(**settings):
            web = AsyncClient(settings=deepseek.settings | settings, plugins=[DEEPSEEK])
            clients.push_async_callback(web.aclose)
            return web

        yield open_client
