"""Saving the shell's settings in our own file, because several clients start a server without them."""

import os
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from websearch_cli.setup.files import read_text, replace_text
from websearch_core import Client
from websearch_core.settings import CA_FILE, CACHE_DB, NO_PROXY, PROXIES, Settings
from websearch_mcp.settings import TOOLSET


def shell_settings() -> dict[str, str]:
    """Our variables that the environment sets. A bad value raises SettingsError, so it is never saved."""
    with Client() as web:
        names = [setting.name for setting in web.doctor().settings]
    settings = Settings()
    settings[TOOLSET]
    found = {name: os.environ.get(name, "") for name in (*names, TOOLSET.name)}
    for proxy in (*PROXIES.values(), NO_PROXY):
        found[proxy.name] = found.get(proxy.name) or os.environ.get(proxy.name.lower(), "")
    for file in (CACHE_DB, CA_FILE):  # The server will start in another folder.
        if found.get(file.name) and (path := settings[file]):
            found[file.name] = str(path.absolute())
    return {name: value.strip() for name, value in found.items() if value.strip()}


def save(path: Path, values: Mapping[str, str]) -> list[str]:
    """Give `values` to the settings file, keeping its other lines, and say what changed."""
    text = read_text(path)
    lines = list(parse_stream(StringIO(text)))
    saved = {line.key: line.value for line in lines}
    changed = {name: value for name, value in values.items() if saved.get(name) != value}
    if not changed:
        return []
    newline = "\r\n" if "\r\n" in text else "\n"
    fresh = {name: f"{name}={_quoted(value)}{newline}" for name, value in changed.items()}
    kept = "".join(
        _blank_start(line.original.string) + fresh[line.key] if line.key in fresh else line.original.string
        for line in lines
    )
    added = "".join(fresh[name] for name in fresh if name not in saved)
    backup = replace_text(path, kept + newline * (kept[-1:] not in "\r\n") + added, private=True)
    report = [f"Saved {', '.join(changed)} from your environment in {path}."]
    if backup and (replaced := [name for name in changed if saved.get(name)]):
        report.append(f"It had another value for {', '.join(replaced)}, which is kept in {backup.name}.")
    return report


def _blank_start(line: str) -> str:
    """The parser counts the empty lines before a line as part of it."""
    return line.removesuffix(line.lstrip())


def _quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
