"""Putting our entry into a client's configuration."""

import shutil
import subprocess
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from websearch_cli.setup.clients import McpClient
from websearch_cli.setup.entry import flags_of, make_entry
from websearch_cli.setup.files import LeftAloneError, read_text, replace_text
from websearch_cli.setup.syntaxes import parse, unparse
from websearch_core.text.clean import one_line

_COMMAND_TIMEOUT_S = 60


def register(client: McpClient, path: Path, name: str, env_file: Path | None) -> str:
    """Add or update the entry `name` in `path`, and say what was done."""
    text = read_text(path)
    document = parse(text, client.syntax)
    servers = _servers(client, document)
    is_new = name not in servers
    flags = [] if is_new else flags_of(servers[name])
    if flags is None:
        raise LeftAloneError(f"already has another server called {name}; choose a name for this one with --name")
    entry = make_entry(client, env_file, flags)
    if not is_new and all(servers[name].get(key) == value for key, value in entry.items()):
        return f"{client.title} is already set up in {path}."

    # The clients' commands only add: given a name in use, they refuse, or drop what the user put in the entry.
    if is_new and client.add and (program := _run(client.add(name, entry))):
        if name not in _servers(client, parse(read_text(path), client.syntax)):
            raise LeftAloneError(f"does not seem to be the file in use: `{program}` ran and did not change it")
        return f"Added {name} to {client.title} with `{program}`. Restart {client.title} to use it."

    if is_new:
        document[client.table] = servers
        document[client.table][name] = entry
    else:
        servers[name].update(entry)
    backup = replace_text(path, unparse(document, client.syntax, like=text))
    done = f"Added {name} to {path}." if is_new else f"Updated {name} in {path}."
    return f"{done}{f' The old file is kept as {backup.name}.' if backup else ''} Restart {client.title} to use it."


def _servers(client: McpClient, document: Any) -> MutableMapping[str, Any]:
    servers = document.get(client.table, {}) if isinstance(document, MutableMapping) else None
    if not isinstance(servers, MutableMapping):
        raise LeftAloneError(f"does not hold {client.table} as a set of named servers")
    return servers


def _run(command: list[str]) -> str | None:
    """Run a client's own command and return its name, or None if it is not there to run."""
    program = command[0]
    found = shutil.which(program)
    # Windows runs a batch file through cmd.exe, which would interpret the quotes and ampersands of our arguments.
    # It also looks in the working directory first, which gives a relative path.
    if not found or not Path(found).is_absolute() or found.lower().endswith((".cmd", ".bat")):
        return None
    try:
        subprocess.run(
            [found, *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=_COMMAND_TIMEOUT_S,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise LeftAloneError(f"belongs to `{program}`, which did not finish in {_COMMAND_TIMEOUT_S} s") from None
    except subprocess.CalledProcessError as failure:
        raise LeftAloneError(f"belongs to `{program}`, which failed: {one_line(failure.output, 300)}") from None
    return program
