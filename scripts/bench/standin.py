"""The web on loopback, with delays and faults, for any program that honours HTTPS_PROXY and SSL_CERT_FILE."""

import os
import random
import re
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support import vendors
from tests.support.engines import CAPTCHA, WEB_ENGINES, Web
from tests.support.server import Request, Response, Server

ENCYCLOPEDIAS = ("wikipedia", "grokipedia")
RESULT_URL = re.compile(r"https://site\d+\.example/")
_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LANG")

# The test suite's fakes refuse fields that we do not send. A peer may send others that the real services take.
vendors.fields_of = lambda request, _: request.json if request.method == "POST" else request.query


class StandIn:
    """A search takes a time drawn from `search_s`, the same for whoever asks that service that query.

    Token pages and refusals take `side_s`. `faults` maps a service to "hang", "block", "reset" or "garbage".
    """

    def __init__(self, search_s: tuple[float, float], side_s: float, faults: dict[str, str] | None = None) -> None:
        self.search_s, self.side_s, self.faults = search_s, side_s, faults or {}
        self.pages: dict[str, Response] = {}  # By the first part of the path, on every site.
        self.searches = 0  # Requests to vendors and web engines, without token pages and encyclopedias.
        self.server = Server(self.answer)

    def answer(self, request: Request) -> object:
        self.server.requests.clear()
        if request.host.startswith("site"):
            name = request.path.split("/")[1]
            return self._spoil(name) if name in self.faults else self.pages.get(name, Response("Not found", 404))
        service = Web().service(request)
        is_side = (service in WEB_ENGINES and request.path == "/") or request.query.get("action") == "query"
        self.searches += not is_side and service not in ENCYCLOPEDIAS
        if service in self.faults:
            return self._spoil(service)
        query = re.search(r"subject\S*? ?x(\d+)", f"{request.target} {request.body.decode()}")
        draw = random.Random(f"{service} {query and query[1]}")
        time.sleep(self.side_s if is_side else draw.uniform(*self.search_s))
        web = Web(_hits)
        if service in ENCYCLOPEDIAS and (is_side or draw.random() < 0.3):  # They match titles, so most queries miss.
            web.entries = dict.fromkeys(request.query.values(), "An entry on the subject.")
        return web.answer(request)

    def _spoil(self, name: str) -> object:
        fault = self.faults[name]
        if fault == "hang":
            self.server.closing.wait(30)
        time.sleep(self.side_s)
        replies = {"block": Response(CAPTCHA, 202 if name == "duckduckgo" else 429), "garbage": os.urandom(2000)}
        return replies.get(fault)

    @contextmanager
    def environment(self, **settings: str) -> Iterator[dict[str, str]]:
        """The variables of a user with an empty home, whose every request comes here."""
        with self.server, tempfile.TemporaryDirectory() as home:
            kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
            for_peers = {"FASTMCP_CHECK_FOR_UPDATES": "off", "WSP_CACHE_DIR": home}
            yield {**kept, **for_peers, "HOME": home, **self.server.as_the_web(Path(home)), **settings}


def _hits(query: str) -> list[tuple[str, str, str]]:
    page = zlib.crc32(query.encode())
    return [(f"{query} {n}", f"https://site{n}.example/result/{page}", f"All about {query}.") for n in range(30)]


def query(number: int) -> str:
    return f"how does subject x{number} work"
