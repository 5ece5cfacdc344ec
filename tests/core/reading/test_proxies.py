import contextlib
import select
import socket
import socketserver
import threading

import pytest

from tests.support.reading import PROSE, article
from websearch_core.errors import FetchError, PrivateAddressError

pytestmark = pytest.mark.anyio


@contextlib.contextmanager
def socks_proxy(port):
    """A SOCKS5 server that joins every connection to `port` on loopback, and lists the names it was asked for."""
    names = []

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            names.append(self.rfile.read(self.rfile.read(5)[4] + 2)[:-2].decode())
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", port)) as site, contextlib.suppress(OSError):
                other = {site: self.request, self.request: site}
                while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server.server_address[1], names
        server.shutdown()


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
async def test_a_socks_proxy_is_given_the_name(connect, serve, scheme):
    with socks_proxy(serve(lambda _: article()).server_port) as (port, names):
        page = await connect(ALL_PROXY=f"{scheme}://127.0.0.1:{port}").fetch("http://site.example/")
    assert (page.markdown, names) == (PROSE, ["site.example"])


async def test_a_company_ca_works_and_its_absence_names_the_setting(web, connect):
    client, server = web(lambda _: article())
    with pytest.raises(FetchError, match=r"not trusted.*SSL_CERT_FILE"):
        await connect(HTTPS_PROXY=server.url).fetch("site.example")
    assert (await client.fetch("site.example")).markdown == PROSE


async def test_behind_a_proxy_what_resolves_here_is_still_checked(web, dns):
    client, server = web(lambda _: article())
    dns["site.example"] = ["127.0.0.2"]
    with pytest.raises(PrivateAddressError):
        await client.fetch("site.example")
    assert not server.requests


async def test_behind_a_proxy_a_hung_resolver_does_not_stall_the_call(web, dns, monkeypatch):
    monkeypatch.setattr("websearch_core.reading.guard.PROXIED_LOOKUP_S", 0.01)
    client, server = web(lambda _: article())
    dns["site.example"] = lambda: server.closing.wait() and []
    assert (await client.fetch("site.example")).markdown == PROSE


async def test_a_failing_proxy_is_blamed_without_its_password(connect):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="the proxy") as error:
            await connect(ALL_PROXY=f"http://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}").fetch("site.example")
    assert "hunter2" not in str(error.value)
