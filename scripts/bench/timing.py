"""Time every feature through every way in, beside the peers: start-up, each call's own cost, then routing.

Usage, on Linux, from the repository's root:
python -m scripts.bench.timing SMALL.html LARGE.html --free COMMAND --plus COMMAND [--rounds 9] [--calls 60]

For the first two tables the stand-in answers at once, so the times are the programs' own and loopback TLS.
"""

import argparse
import asyncio
import contextlib
import itertools
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from scripts.bench import routing
from scripts.bench.standin import StandIn, query
from scripts.bench.stdio import WEBSEARCH, WEBSEARCH_MCP, Session, table
from tests.support.deepseek import FakeDeepSeek
from tests.support.reading import pdf
from tests.support.server import Response, Server
from tests.support.vendors import KEY
from websearch_core import AsyncClient

BARE_SERVER = """
from mcp.server import MCPServer
server = MCPServer("bare")
server.tool(name="echo")(lambda text: text)
server.run()
"""
QUESTION = "remove a prefix from a string"
COMMANDS = {
    "web_search": "search",
    "fetch_page": "fetch",
    "web_research": "research",
    "web_answer": "answer",
    "search_stats": "stats",
}


@dataclass(frozen=True)
class Feature:
    """`arguments` makes a call from a number that no other call has. The first one is the command's positional."""

    name: str
    tool: str
    arguments: Callable[[int], dict[str, str]]
    peer_has_it: bool = False


def page(kind: str, number: int) -> dict[str, str]:
    return {"url": f"https://site0.example/{kind}/{number}"}


FEATURES = (
    Feature("Search", "web_search", lambda n: {"query": query(n)}, peer_has_it=True),
    Feature("Search, cached", "web_search", lambda _: {"query": query(0)}, peer_has_it=True),
    Feature("Small page", "fetch_page", lambda n: page("result", n), peer_has_it=True),
    Feature("Large page", "fetch_page", lambda n: page("large", n), peer_has_it=True),
    Feature("Large page, passages", "fetch_page", lambda n: page("large", n) | {"query": QUESTION}),
    Feature("Large page, second question", "fetch_page", lambda n: page("large", 0) | {"query": f"{QUESTION} {n}"}),
    Feature("PDF of 200 pages", "fetch_page", lambda n: page("pdf", n)),
    Feature("Research, small pages", "web_research", lambda n: {"query": f"convert colors {n}"}),
    Feature("Fast answer", "web_answer", lambda n: {"query": query(n), "depth": "fast"}),
    Feature("Statistics", "search_stats", lambda _: {}, peer_has_it=True),
)


async def seconds(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def run(environment: dict[str, str], *command: str) -> None:
    hidden = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(*command, env=environment, stdout=hidden, stderr=hidden)
    if await process.wait():
        raise RuntimeError(f"{command} failed")


def ms(times: list[float]) -> str:
    middle = 1000 * median(times)
    return f"{middle:.1f}" if middle < 10 else f"{middle:.0f}"


async def start_up(environment: dict[str, str], peer: str, rounds: int) -> str:
    servers = {
        "websearch-mcp": [WEBSEARCH_MCP],
        "A bare SDK server": [sys.executable, "-c", BARE_SERVER],
        "web-search-mcp-free": [peer],
    }
    commands = {"`python -c pass`": [sys.executable, "-c", "pass"], "`websearch --help`": [WEBSEARCH, "--help"]}
    times: dict[str, list[float]] = {name: [] for name in servers | commands}
    memory = {}
    for _ in range(rounds):
        for name, command in servers.items():
            async with Session(command, environment) as server:
                times[name].append(server.start_s)
                await asyncio.sleep(1)
                memory[name] = server.usage()["MB"]
        for name, command in commands.items():
            times[name].append(await seconds(run(environment, *command)))
    return table(["Start-up", "ms", "Idle MB"], *([name, ms(times[name]), memory.get(name, "")] for name in times))


async def features(environment: dict[str, str], peer: str, rounds: int) -> str:
    numbers = itertools.count(1)

    def by_command(program: str) -> Callable[[str, dict[str, str]], Awaitable[None]]:
        def call(tool: str, arguments: dict[str, str]) -> Awaitable[None]:
            words = [f"--{name}={value}" if n else value for n, (name, value) in enumerate(arguments.items())]
            return run(environment, program, COMMANDS[tool], *words)

        return call

    def by_mcp(server: Session) -> Callable[[str, dict[str, str]], Awaitable[None]]:
        async def call(tool: str, arguments: dict[str, str]) -> None:
            if (reply := await server.call(tool, **arguments)).is_error:
                raise RuntimeError(reply.text)

        return call

    library = AsyncClient(settings=environment, cache_db=Path(environment["HOME"], "library.db"))
    async with library, Session([WEBSEARCH_MCP], environment) as ours, Session([peer], environment) as theirs:
        tools = {tool.name: tool for tool in library.tools()}
        ways = {
            "Library": lambda tool, arguments: tools[tool].call(arguments),
            "MCP": by_mcp(ours),
            "CLI": by_command(WEBSEARCH),
        }
        peer_ways = {"Peer, MCP": by_mcp(theirs), "Peer, CLI": by_command(peer)}
        rows = []
        for feature in FEATURES:
            offered = ways | peer_ways if feature.peer_has_it else ways
            times: dict[str, list[float]] = {name: [] for name in offered}
            for _, (name, call) in itertools.product(range(rounds + 1), offered.items()):
                times[name].append(await seconds(call(feature.tool, feature.arguments(next(numbers)))))
            # The first round pays for imports and fills the cache.
            rows.append([feature.name, *(ms(times[name][1:]) if name in times else "" for name in ways | peer_ways)])
    return table(["ms", *ways, *peer_ways], *rows)


async def main(options: argparse.Namespace) -> None:
    web = StandIn((0, 0), 0, {"jina": "reset"})  # The peer then reads pages itself, which is its quickest route.
    html = {"content-type": "text/html; charset=utf-8"}
    web.pages = {
        "result": Response(options.small.read_bytes(), headers=html),
        "large": Response(options.large.read_bytes(), headers=html),
        "pdf": Response(pdf(*(f"Page {n} says that spring tides reach {n} cm." for n in range(200)))),
    }
    with contextlib.ExitStack() as servers:
        model = FakeDeepSeek(lambda handler: servers.enter_context(Server(handler)))
        with web.environment(**model.settings, SERPER_API_KEY=KEY) as environment:
            print(await start_up(environment, options.free, options.rounds), end="\n\n", flush=True)
            print(await features(environment, options.free, options.rounds), end="\n\n", flush=True)
    if options.calls:
        print(await routing.compare(vars(options), options.calls))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--rounds", type=int, default=9, help="timings behind each median")
    routing.add_options(parser)
    asyncio.run(main(parser.parse_args()))
