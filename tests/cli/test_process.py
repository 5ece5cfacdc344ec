"""What only a real process shows: encodings, signals, pipes and imports."""

import json
import os
import re
import signal
import threading

import pytest

from websearch_cli import __version__


def test_version(start):
    assert start("--version").communicate()[0].decode().strip() == f"websearch {__version__}"


def test_output_is_utf8_whatever_the_locale(start, engine):
    out, _ = start("search", "tides", env={"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}).communicate()
    assert "潮汐 🌊 Thủy triều" in out.decode()


def test_a_closed_pipe_is_quiet(start, engine):
    process = start("search", "tides")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_disk_is_a_failure(start):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start("stats", stdout=full)
    assert process.stderr.read() == b"Error: The result could not be written: No space left on device.\n"
    assert process.wait() == 1


@pytest.mark.skipif(os.name != "posix", reason="needs preexec_fn")
def test_with_stderr_closed_an_error_stays_out_of_the_results(start):
    process = start("search", " ", preexec_fn=lambda: os.close(2))
    assert (process.stdout.read(), process.wait()) == (b"", 2)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_does_not_wait_for_a_hung_provider(start, engine):
    asked = threading.Event()

    def hang(_):
        asked.set()
        engine.closing.wait()

    engine.handler = hang
    process = start("search", "tides", env={"WEB_SEARCH_TIMEOUT_S": "600"})
    asked.wait()
    process.send_signal(signal.SIGINT)
    assert (*process.communicate(), process.returncode) == (b"", b"", 130)


def test_a_hung_name_lookup_does_not_outlast_the_deadline(start, tmp_path):
    hang = "import socket, threading\nsocket.getaddrinfo = lambda *_, **__: threading.Event().wait()"
    (tmp_path / "sitecustomize.py").write_text(hang)
    settings = {"WEB_SEARCH_PROVIDERS": "searxng", "SEARXNG_URL": "http://localhost:9", "WEB_SEARCH_TIMEOUT_S": "0.3"}
    assert start("search", "tides", env={"PYTHONPATH": str(tmp_path), **settings}).wait() == 1


def test_with_no_arguments_and_a_pipe_it_serves(start):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    process = start()
    process.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).encode())
    process.stdin.write(b"\n")
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["result"]["serverInfo"]["name"] == "websearch"
    process.stdin.close()
    assert process.wait() == 0


@pytest.mark.parametrize(("line", "offered"), [("websearch fe", "fetch"), ("websearch search --time-range w", "week")])
def test_completion(start, line, offered):
    asking = {"_WEBSEARCH_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert start(env=asking).communicate()[0].decode().split() == [f"plain,{offered}"]


@pytest.mark.parametrize("words", [["--help"], ["search", "tides"]])
def test_help_and_a_cached_search_load_nothing_heavy(start, run, engine, words):
    run("search", "tides")
    out, imports = start(*words, python=["-X", "importtime"]).communicate()
    assert re.search(rb"Usage|\(cached\)", out)
    assert not re.findall(rb"\| +(mcp|rich|httpx|ddgs|selectolax|tomlkit)\s", imports)
