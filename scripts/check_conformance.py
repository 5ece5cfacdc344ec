"""Check the MCP server with the official Inspector and conformance suite. They need Node 24.

The checks stay on loopback and search nothing.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workspace import installed, run

from websearch_mcp.settings import TOOLSET, TOOLSET_NAMES

NODE_MAJOR = 24
# Each checker's name here, its package, and its program there.
CHECKERS = {
    "inspector": ("@modelcontextprotocol/inspector@2.12.0", "clients/launcher/build/index.js"),
    "conformance": ("@modelcontextprotocol/conformance@0.2.0-alpha.12", "dist/index.js"),
}
# The other scenarios call fixture tools by name, or test prompts, resources and sessions, which the server lacks.
SCENARIOS = {
    "2025-11-25": [
        "server-initialize",
        "ping",
        "tools-list",
        "dns-rebinding-protection",
    ],
    "2026-07-28": ["server-stateless", "tools-list", "caching", "http-header-validation", "dns-rebinding-protection"],
}
# Checks within those scenarios that do not apply, for the same reasons.
EXCUSED = [
    "server-stateless:sep-2575-server-rejects-undeclared-capability",
    "server-stateless:sep-2575-missing-capability-http-400",
    "caching:sep-2549-prompts-list-caching-hints",
    "caching:sep-2549-resources-list-caching-hints",
    "caching:sep-2549-resources-templates-list-caching-hints",
]


def install(folder: Path) -> dict[str, list[str | Path]]:
    """The command of each checker, installed in `folder` unless it is there."""
    programs = {name: folder / "node_modules" / name / program for name, (_, program) in CHECKERS.items()}
    if not all(program.exists() for program in programs.values()):
        packages = [f"{name}@npm:{package}" for name, (package, _) in CHECKERS.items()]
        run("npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *packages)
    return {name: [installed("node"), program] for name, program in programs.items()}


def checks(url: str, server: list[str | Path], scratch: Path) -> Iterator[tuple[str, str, list[str | Path]]]:
    """Each check's title, its checker and that checker's arguments."""
    lint = ["--method", "tools/list", "--strict"]
    for toolset in TOOLSET_NAMES:
        # With a key, which is never sent, the list includes web_answer.
        settings = ["-e", f"{TOOLSET.name}={toolset}", "-e", "DEEPSEEK_API_KEY=unused"]
        yield f"strict schemas of {toolset}, stdio", "inspector", ["--cli", *server, *lint, *settings]
    for era in ("legacy", "modern"):
        call = ["--method", "tools/call", "--tool-name", "search_stats", "--protocol-era", era]
        yield f"a {era} call, stdio", "inspector", ["--cli", *server, *call]
        yield f"a {era} call, HTTP", "inspector", ["--cli", url, *call]
    excused = scratch / "excused.yaml"
    excused.write_text(json.dumps({"server": EXCUSED}), encoding="utf-8")
    for version, scenarios in SCENARIOS.items():
        target: list[str | Path] = ["server", "--url", url, "--spec-version", version, "--expected-failures", excused]
        for scenario in scenarios:
            yield f"{scenario}, {version}", "conformance", [*target, "--scenario", scenario]


@contextmanager
def serving(server: list[str | Path], env: dict[str, str]) -> Iterator[str]:
    """The URL of the server over HTTP."""
    with subprocess.Popen([*server, "--http", "--port", "0"], stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            assert process.stderr
            first_line = process.stderr.readline()
            if "http://" not in first_line:
                raise SystemExit(f"The server did not start cleanly: {first_line}")
            yield first_line.split()[-1]
        finally:
            process.terminate()


def check(checkers: Path | None, scratch: Path) -> bool:
    commands = install(checkers or scratch)
    server: list[str | Path] = [installed(Path(sys.executable).with_name("websearch-mcp"))]
    # An empty home, so that the developer's own settings play no part.
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    env |= dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(scratch))
    passed = True
    with serving(server, env) as url:
        for title, checker, arguments in checks(url, server, scratch):
            command = [*commands[checker], *arguments]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env, cwd=scratch, timeout=120)
            # The Inspector prints a lesser schema problem on stderr and still exits with 0.
            failed = bool(done.returncode or done.stderr)
            print(f"FAILED  {title}\n{done.stdout}{done.stderr}" if failed else f"ok      {title}", flush=True)
            passed &= not failed
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkers", type=os.path.abspath, metavar="FOLDER", help="keep the checkers here for reuse")
    folder = parser.parse_args().checkers
    if int((version := run("node", "--version").strip())[1:].partition(".")[0]) < NODE_MAJOR:
        raise SystemExit(f"The checkers need Node {NODE_MAJOR} or later, and this is {version}.")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if check(folder and Path(folder), Path(scratch)) else 1)


if __name__ == "__main__":
    main()
