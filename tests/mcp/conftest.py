import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import mcp
import pytest

from websearch_core import AsyncClient
from websearch_mcp.framing import FRAMINGS
from websearch_mcp.server import build_server

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def connect():
    """`connect(*plugins)` is the SDK's client on a server in this process."""

    def connect(*plugins, toolset="default", **options):
        return mcp.Client(build_server(AsyncClient(plugins=plugins, **options), toolset), mode="legacy")

    return connect


@pytest.fixture
def noisy_plugin(tmp_path, monkeypatch):
    """Make noisy_plugin.py the only provider of the processes that the test starts."""
    metadata = tmp_path / "noisy-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: noisy\nVersion: 1\n", "utf-8")
    (metadata / "entry_points.txt").write_text("[websearch.providers]\nnoisy = noisy_plugin:SPEC\n", "utf-8")
    shutil.copy(Path(__file__).with_name("noisy_plugin.py"), tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("WEB_SEARCH_PROVIDERS", "noisy")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


class ServerProcess(subprocess.Popen):
    """The real command, spoken to by hand, so that a test sees every byte that it writes."""

    def __init__(self, *flags, framing="lines"):
        pipe = subprocess.PIPE
        super().__init__([sys.executable, "-m", "websearch_mcp", *flags], stdin=pipe, stdout=pipe, stderr=pipe)
        self.framing = FRAMINGS[framing]

    def send(self, method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        self.stdin.write(self.framing.frame(json.dumps(message, ensure_ascii=False).encode()))
        self.stdin.flush()

    def ask(self, method, **params):
        self.send(method, params, id=method)
        return json.loads(self.framing.read(self.stdout))["result"]

    def greet(self):
        self.ask("initialize", **HELLO)
        self.send("notifications/initialized", {})

    def wait_for_log(self, words):
        return next(line for line in map(bytes.decode, self.stderr) if words in line)


@pytest.fixture
def start(noisy_plugin):
    """`start(*flags)` is a ServerProcess that ends with the test."""
    with contextlib.ExitStack() as stack:

        def start(*flags, **options):
            server = stack.enter_context(ServerProcess(*flags, **options))
            stack.callback(server.kill)
            return server

        yield start
