"""Build everything, install it in each way that a user can, and use it against a loopback site.

Dependencies come from the package index. Our own packages are always given by path, so no index is asked for them.
"""

import json
import os
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen

from workspace import ROOT, SUITE, Package, build, in_dependency_order, installed, npm_tarball, run

sys.path.append(str(ROOT))
from tests.support.deepseek import TIDES, FakeDeepSeek
from tests.support.reading import pdf
from tests.support.server import Server

FACT = TIDES.rstrip(".")  # An answer puts its citation before the full stop.
GIT_URL = f"git+{ROOT.as_uri()}"
NOWHERE = "http://127.0.0.1:9"
PATIENCE_S = 60

# What a library's user might write, given `web` and the address of a `page`. Each program must print the fact.
PRELUDE = "import sys, websearch_core as core; web = core.Client(); page = sys.argv[1]"
PROGRAMS = {
    "core": """
from importlib.util import find_spec
assert not find_spec("mcp") and not find_spec("ddgs"), "core must bring neither mcp nor ddgs"
assert all(getattr(core, name) for name in core.__all__)
assert core.detect_language("gia vang hom nay") == "vi"
assert "Orrin Bay" in web.fetch(page + ".pdf").markdown
print(web.fetch(page, query="spring tides").markdown)
""",
    "providers": "import ddgs; print(web.search('tides').results[0].snippet)",
    "deepseek": "print(web.answer('How high are spring tides?').text)",
}


def check(dist: Path) -> None:
    """Ends the script unless everything in `dist`, and the last commit, installs and works."""
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as servers:
        site = loopback_site(servers)

        def user(label: str) -> User:
            print(f"Checking {label}", flush=True)
            return User(Path(tempfile.mkdtemp(dir=temporary)), site)

        for package in in_dependency_order():
            needed = with_siblings(package)
            wheels = [wheel for each in needed for wheel in each.built(dist, ".whl")]
            user(package.name).try_python(package, *wheels)
            # uv lowers only the requirements that it is given directly.
            floors = [line for each in needed for line in each.outside_requirements()]
            oldest = user(f"{package.name} with its oldest dependencies")
            oldest.try_python(package, *wheels, *floors, "--resolution=lowest-direct")
        user("the git URL with uv").try_python(SUITE, GIT_URL)
        user("the npm tarball").try_npm(npm_tarball(dist))
        user("the git URL with npm").try_npm(GIT_URL)


def with_siblings(package: Package) -> set[Package]:
    return {package}.union(*map(with_siblings, package.siblings()))


def loopback_site(servers: ExitStack) -> FakeDeepSeek:
    """DeepSeek and a SearXNG instance, with the page that both find, also as a PDF."""
    site = FakeDeepSeek(lambda handler: servers.enter_context(Server(handler)))
    site.pages["/search"] = lambda _: {"results": [{"url": f"{site.url}/tides", "title": "Tides", "content": TIDES}]}
    site.pages["/tides.pdf"] = lambda _: pdf(TIDES)
    return site


class User:
    """Someone with an empty folder, whose websearch can reach only `site`."""

    def __init__(self, folder: Path, site: FakeDeepSeek) -> None:
        self.folder = folder
        self.page = f"{site.url}/tides"
        self.env = {
            **os.environ,
            **dict.fromkeys(["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"], NOWHERE),
            "NO_PROXY": "127.0.0.1",
            **site.settings,
            "SEARXNG_URL": site.url,
            "WEB_SEARCH_CACHE_DB": str(folder / "cache.db"),
            "UV_CACHE_DIR": str(folder / "uv"),
        }

    def try_python(self, package: Package, *requirements: str | Path) -> None:
        venv = self.folder / "venv"
        scripts = venv / ("Scripts" if os.name == "nt" else "bin")
        run("uv", "venv", "--quiet", "--python", sys.executable, venv, cwd=self.folder)
        run("uv", "pip", "install", "--quiet", "--python", venv, *requirements, cwd=self.folder)
        if any(each.key in {"providers", "root"} for each in with_siblings(package)):
            self.env["WEB_SEARCH_PROVIDERS"] = "searxng"

        if package.key in PROGRAMS:
            self.try_command(scripts / "python", "-I", "-c", f"{PRELUDE}\n{PROGRAMS[package.key]}", self.page)
        elif package.key == "cli":
            self.try_command(scripts / "websearch", "research", "tides")
        else:
            self.try_server(scripts / ("websearch-mcp" if package.key == "mcp" else "websearch"))

    def try_npm(self, source: str | Path) -> None:
        prefix = self.folder.with_suffix(".npm")
        run("npm", "install", "--silent", "--no-audit", "--prefix", prefix, source, cwd=self.folder)
        launcher = prefix / "node_modules/.bin/websearch"
        # The working directory is a stranger's repository, whose settings would make uv fail.
        (self.folder / "uv.toml").write_text(f'index-url = "{NOWHERE}"', encoding="utf-8")
        (self.folder / ".python-version").write_text("2.7", encoding="utf-8")

        # Only the first start, with its empty cache, can reach an index.
        online = {**os.environ, "UV_CACHE_DIR": self.env["UV_CACHE_DIR"]}
        output = run(launcher, "--version", cwd=self.folder, env=online, stderr=PIPE)
        expect(len(output.splitlines()) == 1, output)
        self.env["WEB_SEARCH_PROVIDERS"] = "searxng"
        self.try_server(launcher)

    def try_command(self, *command: str | Path) -> None:
        output = run(*command, cwd=self.folder, env=self.env, timeout=PATIENCE_S)
        expect(FACT in output, output)

    def try_server(self, program: Path) -> None:
        """The handshake and a search, with nothing but JSON on stdout."""
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
        messages = [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "web_search", "arguments": {"query": "tides"}}},
        ]
        with Popen([installed(program)], stdin=PIPE, stdout=PIPE, bufsize=0, cwd=self.folder, env=self.env) as server:
            overdue = threading.Timer(PATIENCE_S, server.terminate)
            overdue.daemon = True
            overdue.start()
            for message in messages:
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                reply = json.loads(server.stdout.readline()) if "id" in message else None
        overdue.cancel()
        expect(FACT in str(reply) and server.returncode == 0, f"{reply}, exit code {server.returncode}")


def expect(condition: bool, output: str) -> None:
    if not condition:
        raise SystemExit(f"Unexpected output: {output}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as dist:
        build(Path(dist))
        check(Path(dist))
