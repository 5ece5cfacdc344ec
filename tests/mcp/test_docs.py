"""The reference pages say what the code does."""

import re
from pathlib import Path

import pytest

from websearch_mcp.flags import parse_flags
from websearch_mcp.toolsets import TOOLSETS

DOCS = Path(__file__).parents[2] / "docs"


def sections(text, marks):
    """The text under each heading of that level, by the name that the heading gives in backticks."""
    parts = re.split(rf"^{marks} (.*)\n", text, flags=re.MULTILINE)
    return {title.split("`")[1]: body for title, body in zip(parts[1::2], parts[2::2], strict=True) if "`" in title}


def table_row(argument):
    """The name, values and default of `argument`, as the page must give them."""
    values = " ".join(f"`{choice}`" for choice in argument.shape.get("enum", ())) or argument.shape["type"]
    if bounds := re.search(r"\((\d+-\d+)\)", argument.description):
        values += f", {bounds[1]}"
    default = "" if argument.default in (None, "", ()) else f"`{str(argument.default).lower()}`"
    return argument.name, values, "required" if argument.required else default


@pytest.mark.parametrize("toolset", TOOLSETS)
def test_the_tools_page_gives_every_tool_and_argument(toolset):
    tools = sections(sections((DOCS / "tools.md").read_text("utf-8"), "##")[toolset], "###")
    row = re.compile(r"^\| `(\w+)` \| (.*?) \| (\S*?) ?\|", re.MULTILINE)

    assert {name: row.findall(text) for name, text in tools.items()} == {
        tool.name: list(map(table_row, tool.arguments)) for tool in TOOLSETS[toolset]
    }


def test_the_server_page_gives_every_flag(capsys):
    with pytest.raises(SystemExit):
        parse_flags(["--help"])
    documented = re.findall(r"^\| `(--[\w-]+)", (DOCS / "server.md").read_text("utf-8"), re.MULTILINE)

    assert set(documented) == set(re.findall(r"--[\w-]+", capsys.readouterr().out))
