import contextlib

import pytest

from tests.support.engines import Web
from tests.support.vendors import KEYS
from websearch_core import AsyncClient, Can


@pytest.fixture
def web():
    return Web()


@pytest.fixture
def server(serve, web):
    return serve(web)


@pytest.fixture
async def connect(server, tmp_path):
    """`connect(providers, NAME=value)` gives a client whose every https request reaches `web`."""
    async with contextlib.AsyncExitStack() as clients:

        def connect(providers=None, **settings):
            client = AsyncClient(providers=providers, settings=server.as_the_web(tmp_path) | settings)
            clients.push_async_callback(client.aclose)
            return client

        yield connect


@pytest.fixture
def route(connect):
    """One provider, to call directly: "exa" has a good key, "exa keyless" none, and "ddgs/yahoo" is an engine."""

    def route(label, **settings):
        name = label.removesuffix(" keyless")
        roster = connect(**(KEYS if name == label else {}) | settings)._roster
        routes = roster.routes(roster.specs[name.partition("/")[0]], Can.READ)
        return next(route.provider for route in routes if route.name == name)

    return route
