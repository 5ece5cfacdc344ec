import json
import os
import stat
import sys
import tomllib
from pathlib import Path

import pytest
from dotenv import dotenv_values
from hypothesis import given
from hypothesis import strategies as st

from websearch_cli.setup import keys
from websearch_cli.setup.clients import CLIENTS
from websearch_core.settings import Setting, Settings, default_env_file

ARGS = ["-P", "-m", "websearch_cli", "serve"]
ENTRY = {"command": sys.executable, "args": ARGS}
KEY = "planted-key-123"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs file modes, symlinks or a script as a program")


@pytest.fixture(autouse=True)
def programs(home, tmp_path, monkeypatch):
    """The only folder on PATH, so that no real client is ever run."""
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("WIN_PD_OVERRIDE_APPDATA", str(home / "roaming"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def put(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def config(client, text, encoding="utf-8"):
    return put(CLIENTS[client].file(), text, encoding)


def servers(client):
    text = CLIENTS[client].file().read_text(encoding="utf-8")
    return (tomllib.loads if client == "codex" else json.loads)(text)[CLIENTS[client].table]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "cache.db" not in path.name}


def install(program, code):
    put(program, f"#!{sys.executable}\nimport pathlib, sys\n{code}\n").chmod(0o755)


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
@pytest.mark.parametrize(
    ("client", "file", "table", "fields"),
    [
        ("claude-code", ".claude.json", "mcpServers", {"type": "stdio"}),
        ("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers", {}),
        ("codex", ".codex/config.toml", "mcp_servers", {}),
        ("cursor", ".cursor/mcp.json", "mcpServers", {}),
        ("vscode", ".config/Code/User/mcp.json", "servers", {"type": "stdio"}),
        ("gemini-cli", ".gemini/settings.json", "mcpServers", {}),
    ],
)
def test_each_client_is_set_up_once(run, home, client, file, table, fields):
    assert run("setup", client).exit_code == 0
    loads = tomllib.loads if client == "codex" else json.loads
    assert loads((home / file).read_text()) == {table: {"websearch": ENTRY | fields}}
    assert loads(run("setup", client, "--print").stdout) == {table: {"websearch": ENTRY | fields}}
    before = files_in(home)
    assert "already set up" in run("setup", client).stdout
    assert files_in(home) == before


@pytest.mark.parametrize("client", CLIENTS)
def test_print_writes_nothing(run, home, monkeypatch, client):
    monkeypatch.setenv("SERPER_API_KEY", KEY)
    result = run("setup", client, "--print")
    assert json.dumps(sys.executable) in result.stdout
    assert KEY not in result.output
    assert not list(home.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_our_entry_changes_and_there_is_a_backup(run, encoding):
    other = '\t"note": "深色 \\ud83d",\r\n\t"mcpServers": {\r\n\t\t"other": {\r\n\t\t\t"n": 1.5\r\n\t\t}'
    path = config("cursor", "{\r\n" + other + "\r\n\t}\r\n}", encoding)
    before = path.read_bytes()
    run("setup", "cursor")
    assert other.encode() in path.read_bytes()
    assert servers("cursor")["websearch"] == ENTRY
    assert path.with_name("mcp.json.websearch-1.bak").read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"  # why\n\n[profiles.p]\nmodel = "n"',
        '[mcp_servers.a]\ncommand = "x"\n[tui]\nk = 1\n[mcp_servers.b]\ncommand = "y"\n',
        '[mcp_servers.websearch]\ncommand = "websearch"\n[tui]\nk = 1\n[mcp_servers.websearch.env]\nA = "b"\n',
        'mcp_servers = { other = { command = "x" } }\n',
    ],
)
def test_toml_keeps_its_values_and_comments(run, text):
    path = config("codex", text)
    expected = tomllib.loads(text)
    expected["mcp_servers"].setdefault("websearch", {}).update(ENTRY)
    run("setup", "codex")
    assert tomllib.loads(path.read_text()) == expected
    assert path.read_text().count("#") == text.count("#")


@pytest.mark.parametrize(
    "old",
    [
        {"command": "/old/python", "args": [*ARGS, "--toolset", "balanced"]},
        {"command": "C:\\bin\\websearch-mcp.exe", "args": ["--toolset", "balanced"]},
        {"command": "websearch", "args": ["serve", "--toolset", "balanced"]},
    ],
)
def test_what_the_user_added_to_our_entry_stays(run, old):
    config("cursor", json.dumps({"mcpServers": {"websearch": {**old, "env": {"A": "b"}}}}))
    assert "Updated" in run("setup", "cursor").stdout
    assert servers("cursor")["websearch"] == {**ENTRY, "args": [*ARGS, "--toolset", "balanced"], "env": {"A": "b"}}


@pytest.mark.parametrize(
    ("client", "text", "cause"),
    [
        ("vscode", '{\n// mine\n"servers": {}}', "has a comment at line 2"),
        ("cursor", '{"a": 1,}', "not valid JSON at line 1"),
        ("cursor", '{"a": {"b": 1, "b": 2}}', "same key twice"),
        ("cursor", '{"a": 1e999}', "would round"),
        ("cursor", '{"a": "café"}', "not UTF-8"),
        ("cursor", "[]", "named servers"),
        ("cursor", '{"mcpServers": []}', "named servers"),
        ("cursor", '{"mcpServers": {"websearch": {"command": "npx", "args": ["websearch-mcp"]}}}', "--name"),
        ("codex", f"key = {KEY}", "not valid TOML at line 1"),
        ("codex", 'mcp_servers.other.command = "x"\nmodel = "m"\n', "would change its other settings"),
        pytest.param("cursor", "[" * 100_000, "not valid JSON", id="nested"),
    ],
)
def test_a_file_that_would_lose_something_is_left_alone(run, client, text, cause):
    path = config(client, text, "latin-1")
    result = run("setup", client)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert KEY not in result.output
    assert result.stdout == run("setup", client, "--print").stdout
    assert files_in(path.parent) == {path: text.encode("latin-1")}


def test_another_name_leaves_a_namesake_be(run):
    config("cursor", '{"mcpServers": {"websearch": {"url": "https://a.example/"}}}')
    run("setup", "cursor", "--name", "web")
    assert servers("cursor") == {"websearch": {"url": "https://a.example/"}, "web": ENTRY}
    assert run("setup", "cursor", "--name", "a b").exit_code == 2


@posix_only
def test_a_symlink_and_its_mode_are_kept(run, home):
    real = put(home / "dotfiles" / "mcp.json", "{}")
    real.chmod(0o640)
    link = CLIENTS["cursor"].file()
    link.parent.mkdir()
    link.symlink_to(real)
    run("setup", "cursor")
    assert link.is_symlink()
    assert "websearch" in servers("cursor")
    assert (stat.S_IMODE(real.stat().st_mode), list(real.parent.iterdir())) == (0o640, [real])


def test_a_failed_write_leaves_the_file_whole(run, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    run("setup", "hermes")
    path = config("cursor", "{}")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in run("setup", "cursor").stderr
    assert files_in(path.parent) == {path: b"{}"}


@posix_only
@pytest.mark.parametrize(
    ("client", "command"),
    [
        ("claude-code", f"claude mcp add --scope user --transport stdio websearch -- PYTHON {' '.join(ARGS)}"),
        ("codex", f"codex mcp add websearch -- PYTHON {' '.join(ARGS)}"),
        ("gemini-cli", f"gemini mcp add --scope user websearch PYTHON -- {' '.join(ARGS)}"),
        ("vscode", "code --add-mcp " + json.dumps({"name": "websearch", "type": "stdio", **ENTRY})),
    ],
)
def test_the_clients_own_command_adds_the_entry(run, programs, client, command):
    program, _, arguments = command.partition(" ")
    path, written = config(client, ""), run("setup", client, "--print").stdout
    log = programs / "log"
    install(
        programs / program,
        f"pathlib.Path({str(log)!r}).write_text(' '.join(sys.argv[1:]))\n"
        f"pathlib.Path({str(path)!r}).write_text({written!r})",
    )
    assert f"with `{program}`" in run("setup", client).stdout
    assert log.read_text() == arguments.replace("PYTHON", sys.executable)


@posix_only
@pytest.mark.parametrize(("code", "cause"), [("sys.exit('not allowed')", "not allowed"), ("", "did not change it")])
def test_a_command_that_adds_nothing_is_a_failure(run, programs, code, cause):
    install(programs / "claude", code)
    result = run("setup", "claude-code")
    assert result.exit_code == 1
    assert cause in result.stderr
    assert "websearch" in json.loads(result.stdout)["mcpServers"]


def test_the_shells_settings_go_to_our_file_alone(run, home, monkeypatch):
    ours = put(default_env_file(), "# mine\n\nSERPER_API_KEY=old\nEXA_API_KEY=kept")
    monkeypatch.chdir(home)
    monkeypatch.delenv("ALL_PROXY")
    shell = {"SERPER_API_KEY": KEY, "https_proxy": "http://127.0.0.1:9", "WEB_SEARCH_CACHE_DB": "cache.db", "X": "y"}
    for name, value in shell.items():
        monkeypatch.setenv(name, value)
    result = run("setup", "cursor")
    assert ours.read_text().startswith(f"# mine\n\nSERPER_API_KEY='{KEY}'\nEXA_API_KEY=kept\n")
    assert dotenv_values(ours) == {
        "SERPER_API_KEY": KEY,
        "EXA_API_KEY": "kept",
        "HTTPS_PROXY": "http://127.0.0.1:9",
        "WEB_SEARCH_CACHE_DB": str(Path.cwd() / "cache.db"),
    }
    assert all(name in result.stderr for name in ("SERPER_API_KEY", "HTTPS_PROXY", ".env.websearch-1.bak"))
    assert KEY not in result.output
    assert [path for path, data in files_in(home).items() if KEY.encode() in data] == [ours]
    assert os.name != "posix" or {stat.S_IMODE(path.stat().st_mode) for path in ours.parent.iterdir()} == {0o600}


def test_a_bad_setting_stops_setup_before_it_writes(run, home, monkeypatch):
    monkeypatch.setenv("WEB_SEARCH_TOOLSET", "nope")
    assert run("setup", "cursor").exit_code == 2
    assert not files_in(home)


def test_a_chosen_env_file_is_named_in_the_entry_and_not_changed(run, home, monkeypatch):
    monkeypatch.chdir(home)
    for name in ("first.env", "second.env"):
        put(home / name, "")
        run("setup", "cursor", "--env-file", name)
    assert servers("cursor")["websearch"]["args"] == [*ARGS, "--env-file", str(Path.cwd() / "second.env")]
    assert (home / "second.env").read_text() == ""


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CONFIG_HOME is Linux's")
def test_a_moved_config_folder_is_named_in_the_entry(run, home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "elsewhere"))
    run("setup", "cursor")
    assert servers("cursor")["websearch"]["args"][-2:] == ["--env-file", str(home / "elsewhere/websearch/.env")]


@given(st.text("ab \\'\"#$={}潮"))
def test_a_saved_value_is_read_back_the_same(tmp_path_factory, middle):
    path, value = tmp_path_factory.mktemp("keys") / ".env", f"<{middle}>"
    keys.save(path, {"SAMPLE": value})
    assert Settings(env_file=path)[Setting("SAMPLE", "", str)] == value
