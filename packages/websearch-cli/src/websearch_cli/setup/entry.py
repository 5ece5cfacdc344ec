"""The entry that starts this very installation."""

import sys
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from websearch_cli.setup.clients import Entry, McpClient

# Without -P, a file in whatever repository the client has open could pose as one of our modules.
_LAUNCH = ["-P", "-m", "websearch_cli", "serve"]


def make_entry(client: McpClient, env_file: Path | None, flags: list[str]) -> Entry:
    """`flags` are the server's. `env_file` takes the place of any that they name."""
    if env_file:
        place = flags.index("--env-file") if "--env-file" in flags else len(flags)
        flags = [*flags[:place], "--env-file", str(env_file), *flags[place + 2 :]]
    return {**client.fields, "command": sys.executable, "args": [*_LAUNCH, *flags]}


def flags_of(entry: Any) -> list[str] | None:
    """The server's flags in an entry of ours. None if the entry starts something else."""
    if not isinstance(entry, Mapping) or not isinstance(entry.get("args", []), list):
        return None
    args = [str(word) for word in entry.get("args", [])]
    if "websearch_cli" in args:
        args = args[args.index("websearch_cli") + 1 :]
    elif PureWindowsPath(str(entry.get("command"))).stem not in {"websearch", "websearch-mcp"}:  # Splits on / too.
        return None
    return [word for word in args if word != "serve"]


def is_temporary() -> bool:
    """True under uvx, whose environments live in uv's cache."""
    return any(part.startswith(("archive-v", "environments-v")) for part in Path(sys.prefix).parts)
