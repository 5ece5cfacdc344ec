"""The MCP clients: where each keeps its servers, and its own command for adding one."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

Entry = dict[str, Any]


@dataclass(frozen=True)
class McpClient:
    """A client without a `file` is set up by hand, and `where` says how."""

    title: str
    file: Callable[[], Path] | None = None
    where: str = ""
    syntax: str = "json"
    table: str = "mcpServers"
    fields: Mapping[str, str] = field(default_factory=dict)  # What an entry needs beside `command` and `args`.
    add: Callable[[str, Entry], list[str]] | None = None


def _home(variable: str, folder: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / folder)


def _app_folder(name: str) -> Path:
    return platformdirs.user_config_path(name, appauthor=False, roaming=True)


def _claude_desktop_file() -> Path:
    name = "claude_desktop_config.json"
    # Installed as a Windows app package, it reads a private copy once that exists.
    packaged = platformdirs.user_config_path().glob(f"Packages/Claude_*/LocalCache/Roaming/Claude/{name}")
    return next(packaged, _app_folder("Claude") / name)


def _mcp_add(program: str, *flags: str) -> Callable[[str, Entry], list[str]]:
    return lambda name, entry: [program, "mcp", "add", *flags, name, "--", entry["command"], *entry["args"]]


def _gemini_add(name: str, entry: Entry) -> list[str]:
    return ["gemini", "mcp", "add", "--scope", "user", name, entry["command"], "--", *entry["args"]]


CLIENTS = {
    "claude-code": McpClient(
        "Claude Code",
        lambda: _home("CLAUDE_CONFIG_DIR") / ".claude.json",
        fields={"type": "stdio"},
        add=_mcp_add("claude", "--scope", "user", "--transport", "stdio"),
    ),
    "claude-desktop": McpClient("Claude Desktop", _claude_desktop_file),
    "codex": McpClient(
        "Codex",
        lambda: _home("CODEX_HOME", ".codex") / "config.toml",
        syntax="toml",
        table="mcp_servers",
        add=_mcp_add("codex"),
    ),
    "cursor": McpClient("Cursor", lambda: Path.home() / ".cursor" / "mcp.json"),
    "vscode": McpClient(
        "VS Code",
        lambda: _app_folder("Code") / "User" / "mcp.json",
        table="servers",
        fields={"type": "stdio"},
        add=lambda name, entry: ["code", "--add-mcp", json.dumps({"name": name, **entry})],
    ),
    "gemini-cli": McpClient(
        "Gemini CLI", lambda: _home("GEMINI_CLI_HOME") / ".gemini" / "settings.json", add=_gemini_add
    ),
    "cherry-studio": McpClient("Cherry Studio", where="Settings > MCP servers > Import from JSON"),
    "hermes": McpClient("Hermes", where="~/.hermes/config.yaml", syntax="yaml", table="mcp_servers"),
    "dsh": McpClient("dsh", where="$DSH_HOME/cordis.patch.yml", syntax="dsh"),
}
