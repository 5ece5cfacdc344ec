"""Reading and writing the clients' files so that nothing of the user's is lost."""

import json
import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from websearch_cli.setup.clients import Entry, McpClient
from websearch_cli.setup.files import LeftAloneError


def parse(text: str, syntax: str) -> Any:
    try:
        if syntax == "toml":
            return tomlkit.parse(text)
        return json.loads(text if text.strip() else "{}", object_pairs_hook=_distinct, parse_float=_exact)
    except json.JSONDecodeError as error:
        flaw = "has a comment" if text.startswith(("//", "/*"), error.pos) else "is not valid JSON"
        raise LeftAloneError(f"{flaw} at line {error.lineno}") from None
    except (TOMLKitError, ValueError, RecursionError) as error:
        place = f" at line {line}" if (line := getattr(error, "line", None)) else ""
        raise LeftAloneError(f"is not valid {syntax.upper()}{place}") from None


def unparse(document: Any, syntax: str, like: str = "") -> str:
    """`document` as text, with the indentation and the line ends of `like`."""
    if syntax == "toml":
        text = _toml(document)
    else:
        indent = re.search(r"^[ \t]+(?=\")", like, re.MULTILINE)
        text = json.dumps(document, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n"
    return re.sub(r"\r?\n", "\r\n", text) if "\r\n" in like else text


def snippet(client: McpClient, name: str, entry: Entry) -> str:
    """What to paste into the client. JSON values are valid YAML, and spare us its quoting rules."""
    if client.syntax == "yaml":
        return f"{client.table}:\n  {name}:\n{_yaml_lines(entry, 4)}"
    if client.syntax == "dsh":
        row = f"- insert:\n    - id: mcp-{name}\n      name: '@deepseek-ai/dsh-mcp-client'\n      config:\n"
        return row + _yaml_lines({"serverName": name, "transport": "stdio", **entry}, 8)
    return unparse({client.table: {name: entry}}, client.syntax).rstrip()


def _toml(document: Any) -> str:
    text = tomlkit.dumps(document)
    # Beside dotted keys, tomlkit can place a new table so that it swallows the keys that follow.
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(text) == document:
            return text
    raise LeftAloneError("is laid out in a way that adding an entry would change its other settings")


def _yaml_lines(values: Entry, indent: int) -> str:
    return "\n".join(f"{' ' * indent}{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(values := dict(pairs)) < len(pairs):
        raise LeftAloneError("has the same key twice in one object")
    return values


def _exact(number: str) -> float:
    if Decimal(repr(float(number))) != Decimal(number):
        raise LeftAloneError("has a number that rewriting would round")
    return float(number)
