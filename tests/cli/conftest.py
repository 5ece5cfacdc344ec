import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from websearch_cli.commands import websearch

ROWS = [
    {"title": "潮汐 🌊 Thủy triều", "url": "https://a.example/tides", "content": "The moon pulls the sea."},
    {"title": "Second", "url": "https://b.example/", "content": "More on tides."},
]


@pytest.fixture
def run():
    """Runs the command in this process."""
    return lambda *words: CliRunner().invoke(websearch, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def start():
    """Starts the command as a process of its own, with pipes unless told otherwise."""
    started = []

    def start(*words, env=None, python=(), **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, *python, "-m", "websearch_cli", *map(str, words)]
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **pipes | streams))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def engine(serve, monkeypatch):
    """The only search provider. Set its `handler` for other replies."""
    server = serve(lambda request: {"results": ROWS if request.query["pageno"] == "1" else []})
    monkeypatch.setenv("SEARXNG_URL", server.url)
    monkeypatch.setenv("WEB_SEARCH_PROVIDERS", "searxng")
    return server
