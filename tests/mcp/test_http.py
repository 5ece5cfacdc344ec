import signal
import socket
import sys

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.mcp.conftest import HELLO
from websearch_core import AsyncClient, UsageError, WebsearchError
from websearch_mcp import http
from websearch_mcp.server import build_server

pytestmark = pytest.mark.anyio


@pytest.fixture
def server():
    return build_server(AsyncClient(plugins=[]))


async def greeting(app, headers):
    headers = {"accept": "application/json, text/event-stream", **headers}
    body = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
    async with app.router.lifespan_context(app), httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
        return await client.post("http://localhost:8000/mcp", json=body, headers=headers)


async def test_the_sdks_client_searches_over_http_until_a_signal(start, monkeypatch, no_proxy):
    monkeypatch.setenv("WEB_SEARCH_HTTP_TOKEN", "sesame")
    process = start("--http", "--port", "0")
    process.stdin.close()
    url = process.wait_for_log("serving MCP at http://127.0.0.1:").split()[-1]

    async with httpx2.AsyncClient(headers={"authorization": "Bearer sesame"}) as web:
        for mode in ("legacy", "auto"):
            async with mcp.Client(streamable_http_client(url, http_client=web), mode=mode) as client:
                reply = await client.call_tool("web_search", {"query": f"潮汐 {mode}"})
            assert f"潮汐 {mode}" in reply.content[0].text

    process.terminate()
    assert process.wait() == (1 if sys.platform == "win32" else 128 + signal.SIGTERM)
    assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "[::1]:8000", "origin": "http://localhost:6274"}, 200),
        ({"host": "search.test", "origin": "https://search.test"}, 200),
        ({"host": "other.test:8000"}, 421),
        ({"host": "localhost.other.test"}, 421),
        ({"origin": "https://other.test"}, 403),
        ({"origin": "null"}, 403),
    ],
)
@pytest.mark.parametrize("token", [None, "sesame"])
async def test_host_and_origin_are_checked_with_or_without_a_token(server, token, headers, status):
    reply = await greeting(
        http.build_app(server, ["search.test"], token), {"authorization": "Bearer sesame", **headers}
    )

    assert reply.status_code == status
    assert "mcp-session-id" not in reply.headers


@pytest.mark.parametrize("sent", [None, b"Bearer ", b"Bearer sesam", b"Bearer s\xe9same", b"Basic sesame"])
async def test_only_the_token_opens(server, sent):
    reply = await greeting(http.build_app(server, [], "sesame"), {"authorization": sent} if sent else {})

    assert reply.status_code == 401


@pytest.mark.parametrize(("host", "public_hosts"), [("0.0.0.0", []), ("::", []), ("127.0.0.1", ["search.test"])])
def test_it_is_never_open_to_other_machines_without_a_token(server, host, public_hosts):
    with pytest.raises(UsageError, match="WEB_SEARCH_HTTP_TOKEN"):
        http.serve(server, host, 0, public_hosts, None)


def test_a_host_that_is_no_address_is_bad_usage(server):
    with pytest.raises(UsageError, match="--host must be"):
        http.serve(server, "nowhere.test", 0, [], None)


def test_a_port_in_use_is_named(server):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(WebsearchError, match=f"Port {port} is in use"):
            http.serve(server, "localhost", port, [], None)
