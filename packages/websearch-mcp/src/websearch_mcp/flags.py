"""The command line of `websearch-mcp` and `websearch serve`."""

import argparse
import logging
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from websearch_core.settings import whole_number
from websearch_mcp import __version__
from websearch_mcp.framing import FRAMINGS
from websearch_mcp.settings import HTTP_TOKEN, TOOLSET, TOOLSET_NAMES

T = TypeVar("T")
logger = logging.getLogger("websearch")


@dataclass
class Flags:
    toolset: str | None = None
    env_file: Path | None = None
    framing: str = "lines"
    http: bool = False
    host: str = "127.0.0.1"
    port: int = 8000
    public_host: list[str] | None = None


def parse_flags(argv: Sequence[str]) -> Flags:
    """Exits with 2 for bad usage. Unknown flags only earn a warning: they are often left from another server."""
    parser = _parser()
    words = list(argv[1:] if argv and argv[0] == "serve" else argv)
    if words and not words[0].startswith("-"):
        parser.error("this command only serves MCP; for search, fetch and the other commands, see `websearch --help`")
    flags, unknown = parser.parse_known_args(words, Flags())
    if flags.http and flags.framing != Flags.framing:
        parser.error("--framing is for stdio, so it cannot go with --http")
    if not flags.http and (flags.host, flags.port, flags.public_host) != (Flags.host, Flags.port, None):
        parser.error("--host, --port and --public-host need --http")
    if unknown:
        names = [word.partition("=")[0] for word in unknown if word.startswith("-")]  # A value may be a key.
        logger.warning("Ignoring unknown arguments: %s", " ".join(names) or "words that follow no flag")
    return flags


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="websearch-mcp",
        description="Serve web search and page reading to an MCP client, over stdio unless --http is given.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"%(prog)s {__version__}")
    add("--toolset", type=str.lower, choices=TOOLSET_NAMES, help=f"which tools to serve (or {TOOLSET.name})")
    add("--env-file", type=_checked(_file), metavar="FILE", help="read settings from FILE instead of your own .env")
    add("--framing", type=str.lower, choices=FRAMINGS, help=f"how stdio delimits messages (default: {Flags.framing})")

    add = parser.add_argument_group("streamable HTTP").add_argument
    add("--http", action="store_true", help="serve at http://HOST:PORT/mcp")
    host = _checked(_host)
    add("--host", type=host, help=f"where to listen (default: {Flags.host}); off loopback, set {HTTP_TOKEN.name}")
    add("--port", type=_checked(whole_number(0, 65535)), help=f"0 picks a free one (default: {Flags.port})")
    add("--public-host", type=host, action="append", metavar="NAME", help="another name that clients use; repeatable")
    return parser


def _file(text: str) -> Path:
    if os.path.isfile(path := os.path.expanduser(text)):  # noqa: PTH111, PTH113  # Path's methods can raise.
        return Path(path)
    raise ValueError("a file that exists")


def _host(text: str) -> str:
    if re.fullmatch(r"[\w.-]+|\[?\w*:\w*:[\w:.]*\]?", text, re.ASCII):
        return text.strip("[]")
    raise ValueError("a name or an address, with no scheme or port")


def _checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """A parser of settings as an argparse type, keeping its explanation."""

    def check(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"must be {error}, not {text!r}") from None

    return check
