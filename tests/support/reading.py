"""Fixtures and sample bodies for reading pages from loopback servers."""

import socket
from ipaddress import ip_address

import pytest

from tests.support.server import Response
from websearch_core import AsyncClient

PUBLIC_ADDRESS = "93.184.216.34"  # Only ever judged: every request for it goes to the loopback proxy.
PROSE = "The tide rises twice a day, because the moon pulls on the sea and the earth turns beneath it."
SHELL = '<html><head><title>App</title></head><body><div id="root"></div><script src="/app.js"></script></body></html>'
WALL = "<title>Just a moment...</title><p>Verify you are human by completing the action below.</p>"


def article(text=PROSE, head=""):
    return f"<!doctype html><html><head>{head}<title>Tides</title></head><body><main><p>{text}</p></main></body></html>"


def typed(body, content_type, **headers):
    return Response(body.encode() if isinstance(body, str) else body, headers={"content-type": content_type, **headers})


def redirect(to, **headers):
    return Response(status=302, headers={"location": to, **headers})


def pdf(*pages, locked=False):
    """A PDF with the lines of each text on a page of its own."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
        "<< /Title (Tide tables) >>",
    ]
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for text in pages:
        drawing = f"BT /F 9 Tf 11 TL 40 780 Td {' '.join(f'({line}) Tj T*' for line in text.splitlines())} ET"
        page = f"/Parent 2 0 R /MediaBox [0 0 600 800] /Resources {font} /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page {page} >>", f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream"]
    data, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>" if locked else ""
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {lock} >>\nstartxref\n{len(data)}\n%%EOF"
    return (data + table + trailer).encode()


@pytest.fixture
def dns(monkeypatch):
    """Maps a name, or "*", to its addresses or to a function that gives them. Other names do not resolve."""
    records = {}

    def resolve(host):
        if not (found := records.get(host, records.get("*"))):
            raise socket.gaierror
        return [ip_address(address) for address in (found() if callable(found) else found)]

    monkeypatch.setattr("websearch_core.reading.guard.resolve", resolve)
    return records


@pytest.fixture
async def connect(dns):
    """`connect(*plugins, **settings)` is a client that may fetch from 127.0.0.1. A test's clients share a store."""
    clients = []

    def make(*plugins, **settings):
        clients.append(AsyncClient(plugins=plugins, settings={"WEB_SEARCH_ALLOW_HOSTS": "127.0.0.1", **settings}))
        return clients[-1]

    yield make
    for client in clients:
        await client.aclose()


@pytest.fixture
def web(connect, serve, dns, tmp_path):
    """`web(handler, *plugins, **settings)` is a client for which every https host is public, and the server behind."""

    def make(handler, *plugins, **settings):
        dns.setdefault("*", [PUBLIC_ADDRESS])
        server = serve(handler)
        return connect(*plugins, **server.as_the_web(tmp_path) | settings), server

    return make
