"""The steps of `websearch setup`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websearch_cli.output import remark, write
from websearch_cli.setup import keys
from websearch_cli.setup.clients import McpClient
from websearch_cli.setup.entry import is_temporary, make_entry
from websearch_cli.setup.files import LeftAloneError
from websearch_cli.setup.register import register
from websearch_cli.setup.syntaxes import snippet
from websearch_core import WebsearchError
from websearch_core.settings import Settings, default_env_file


def set_up(client: McpClient, name: str, chosen_file: str | None, *, print_only: bool) -> None:
    if is_temporary():
        remark("Warning: this copy lives in uv's cache, which may be cleared. Install it with `uv tool install`.")
    if chosen_file:
        env_file: Path | None = Settings(env_file=chosen_file).env_file.absolute()
        remark(f"The server will read its keys and settings from {env_file}. None were added to it.")
    else:
        if not print_only:
            with _changing(default_env_file()) as path:
                for line in keys.save(path, keys.shell_settings()):
                    remark(line)
        env_file = _moved_env_file()

    to_paste = snippet(client, name, make_entry(client, env_file, []))
    if print_only or not client.file:
        remark(f"For {client.title}, add this to {client.file() if client.file else client.where}:")
        write(to_paste)
        return
    try:
        with _changing(client.file()) as path:
            write(register(client, path, name, env_file))
    except WebsearchError as error:
        write(to_paste)
        raise WebsearchError(f"{error} To finish by hand, add the entry above to {client.title}.") from None


def _moved_env_file() -> Path | None:
    """Our settings file, if finding it takes a variable that a client may withhold."""
    path = default_env_file()
    moved = os.environ.get("XDG_CONFIG_HOME") and path.parents[1] != Path.home() / ".config"
    return path if moved and path.is_file() else None


@contextmanager
def _changing(path: Path) -> Iterator[Path]:
    """Names the file in any failure."""
    try:
        yield path
    except LeftAloneError as error:
        raise WebsearchError(f"{path} was left alone, because it {error}.") from None
    except OSError as error:
        raise WebsearchError(f"{path} could not be changed: {error.strerror}.") from None
