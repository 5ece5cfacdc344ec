"""A real HTTP server on loopback, which can also stand in for any https host by posing as a proxy."""

import contextlib
import functools
import json
import ssl
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme

CA = trustme.CA()


@dataclass
class Request:
    method: str
    host: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """A dict or list goes as JSON, a str as HTML, bytes as they are, and a generator of bytes piece by piece."""

    body: dict | list | str | bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    """Answers with `handler(request)`: a Response, just its body, or None to drop the connection.

    A handler hangs by waiting for `closing`. `abandoned` is set when a client leaves in mid-reply.
    """

    request_queue_size = 256

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.handler = handler
        self.requests = []
        self.closing = threading.Event()
        self.abandoned = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def as_the_web(self, folder):
        """The settings that send every https request here, whatever its host."""
        CA.cert_pem.write_to_path(folder / "ca.pem")
        return {"HTTPS_PROXY": self.url, "SSL_CERT_FILE": str(folder / "ca.pem")}


@functools.cache
def tls_for(host):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    CA.issue_cert(host).configure_cert(context)
    return context


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except OSError:
            self.server.abandoned.set()

    def finish(self):
        with contextlib.suppress(OSError):
            super().finish()
        self.request.close()

    def log_message(self, *_):
        pass

    def do_CONNECT(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self.rfile.close()
        self.request = tls_for(self.path.rpartition(":")[0]).wrap_socket(self.request, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = Request(self.command, urlsplit(f"//{self.headers['host']}").hostname, self.path, self.headers, body)
        self.server.requests.append(request)
        answer = self.server.handler(request)
        if answer is None:
            self.close_connection = True
        else:
            self._send(answer if isinstance(answer, Response) else Response(answer))

    do_POST = do_GET

    def _send(self, response):
        body, headers = response.body, {}
        if isinstance(body, dict | list):
            body, headers = json.dumps(body).encode(), {"content-type": "application/json"}
        elif isinstance(body, str):
            body, headers = body.encode(), {"content-type": "text/html; charset=utf-8"}
        whole = isinstance(body, bytes)
        headers |= {"content-length": len(body)} if whole else {"transfer-encoding": "chunked"}
        self.send_response(response.status)
        for name, value in (headers | {name.lower(): value for name, value in response.headers.items()}).items():
            self.send_header(name, value)
        self.end_headers()
        if whole:
            self.wfile.write(body)
            return
        for piece in filter(None, body):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")
