"""Fixtures for driving the real client against fake providers in virtual time."""

import functools

import pytest

from tests.support.virtual_time import VirtualLoop, wall_clock
from websearch_core import AsyncClient
from websearch_core.store.database import Database


@pytest.fixture
def anyio_backend():
    return "asyncio", {"loop_factory": VirtualLoop}


@pytest.fixture
async def client_of(monkeypatch):
    """`client_of(service, ...)` is a client with just those providers. All clients of a test share one store."""
    monkeypatch.setattr("websearch_core.client.Database", functools.partial(Database, clock=wall_clock))
    clients = []

    def make(*services, **options):
        clients.append(AsyncClient(plugins=[getattr(each, "spec", each) for each in services], **options))
        return clients[-1]

    yield make
    for client in clients:
        await client.aclose()
