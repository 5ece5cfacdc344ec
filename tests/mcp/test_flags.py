import subprocess
import sys
from importlib.metadata import version

import pytest

from websearch_mcp.flags import Flags, parse_flags
from websearch_mcp.settings import TOOLSET_NAMES
from websearch_mcp.toolsets import TOOLSETS


@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("", Flags()),
        ("serve", Flags()),
        ("serve --toolset Balanced --framing=content-length", Flags(toolset="balanced", framing="content-length")),
        ("--http --host [::1] --port 0", Flags(http=True, host="::1", port=0)),
        ("--http --public-host a.test --public-host b.test", Flags(http=True, public_host=["a.test", "b.test"])),
    ],
)
def test_flags(line, flags):
    assert parse_flags(line.split()) == flags


def test_unknown_flags_are_named_without_their_values_and_ignored(caplog):
    assert parse_flags(["--stdio", "--key", "secret", "--toolset", "deepseek", "--token=secret"]) == Flags("deepseek")
    assert caplog.messages == ["Ignoring unknown arguments: --stdio --key --token"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--toolset all", "balanced"),
        ("--framing xml", "content-length"),
        ("--http --port 70000", "0 to 65535"),
        ("--env-file ~nobody-at-all/.env", "a file that exists"),
        ("--http --public-host a.test:443", "no scheme or port"),
        ("--port 9000", "need --http"),
        ("--http --framing content-length", "for stdio"),
        ("search tides", "websearch --help"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(line, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse_flags(line.split())
    assert cause in capsys.readouterr().err.splitlines()[-1]


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit, match="0"):
        parse_flags(["--version"])
    assert capsys.readouterr().out == f"websearch-mcp {version('websearch-mcp')}\n"


def test_every_toolset_can_be_chosen():
    assert tuple(TOOLSETS) == TOOLSET_NAMES


def test_help_does_not_import_the_sdk():
    command = [sys.executable, "-X", "importtime", "-m", "websearch_mcp", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "--toolset" in done.stdout
    assert "argparse" in imported
    assert not imported & {"mcp", "mcp_types", "asyncio"}
