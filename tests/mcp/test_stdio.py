"""The real command over its pipes. Each start costs a second, so a test here follows a whole session."""

import json
import os
import signal
import sys

import mcp
import pytest

from tests.mcp.conftest import HELLO

WORDS = "潮汐 thủy triều 🌊"


@pytest.mark.anyio
async def test_the_sdks_client_searches_and_reads_with_a_hand_saved_env_file(noisy_plugin, tmp_path):
    env_file = tmp_path / "my settings.env"
    env_file.write_bytes(b'\xef\xbb\xbfexport WEB_SEARCH_TOOLSET="Balanced" \r\nWEB_SEARCH_READERS=noisy \r\n')
    flags = ["-m", "websearch_mcp", "serve", "--stdio", "--env-file", str(env_file)]
    env = {**os.environ, "PYTHONIOENCODING": "gbk"}

    with (tmp_path / "stderr").open("w") as stderr:
        pipes = mcp.stdio_client(mcp.StdioServerParameters(command=sys.executable, args=flags, env=env), stderr)
        async with mcp.Client(pipes) as client:
            found = await client.call_tool("search", {"query": WORDS})
            [hit] = json.loads(found.content[0].text)["results"]
            page = await client.call_tool("fetch", {"url": hit["url"]})

    assert hit["title"] == WORDS
    assert json.loads(page.content[0].text)["result"]["content"] == "Twice a day."


@pytest.mark.parametrize("framing", ["lines", "content-length"])
def test_stdout_is_only_json_rpc_and_closing_stdin_ends_a_hung_server(start, monkeypatch, framing):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    server = start("--framing", framing, framing=framing)
    server.greet()
    server.stdin.write(server.framing.frame(b"not JSON \xff"))

    assert WORDS in server.ask("tools/call", name="web_search", arguments={"query": WORDS})["content"][0]["text"]
    for stray in ("printed at import", "written past Python", "searching, with '' on stdin"):
        server.wait_for_log(stray)

    server.send("tools/call", {"name": "web_search", "arguments": {"query": "hang"}}, id=1)
    server.wait_for_log("hanging")
    server.stdin.close()
    assert server.wait() == 0
    assert all(json.loads(rest)["jsonrpc"] == "2.0" for rest in iter(lambda: server.framing.read(server.stdout), None))
    assert b"Traceback" not in server.stderr.read()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_bad_setting_is_told_to_the_user_and_the_model_and_ctrl_c_is_quiet(start, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_TIMEOUT_S", "soon")
    monkeypatch.setenv("WEB_SEARCH_TOOLSET", "balanced")
    server = start()
    server.greet()

    assert [tool["name"] for tool in server.ask("tools/list")["tools"]] == ["search", "fetch"]
    reply = server.ask("tools/call", name="search", arguments={"query": "tides"})
    assert reply["isError"]
    assert "WEB_SEARCH_TIMEOUT_S" in reply["content"][0]["text"]
    server.wait_for_log("WEB_SEARCH_TIMEOUT_S")

    server.send_signal(signal.SIGINT)
    assert server.wait() == 130
    assert server.stderr.read() == b""


def test_a_client_with_the_other_framing_learns_which_flag_it_needs(start):
    server = start(framing="content-length")
    server.send("initialize", HELLO, id=1)

    assert server.wait() == 1
    assert server.stdout.read() == b""
    assert "--framing content-length" in server.stderr.read().decode().splitlines()[-1]
