"""Search latency over MCP when providers are healthy, blocked or hanging, beside the peers.

Usage, from the repository's root: python -m scripts.bench.routing --free COMMAND --plus COMMAND [--calls 60]

The commands are those of web-search-mcp-free and web-search-plus-mcp. Both sides of a case run at the same time,
each with its own stand-in, which gives the same delay to the same service and query.
"""

import argparse
import asyncio
from dataclasses import dataclass, field

from scripts.bench.standin import RESULT_URL, StandIn, query
from scripts.bench.stdio import WEBSEARCH_MCP, Session, table
from tests.support.vendors import KEY
from websearch_core.routing.health import percentile

DDGS = {"WEB_SEARCH_PROVIDERS": "ddgs"}
THREE_KEYS = dict.fromkeys(("SERPER_API_KEY", "TAVILY_API_KEY", "EXA_API_KEY"), KEY)


@dataclass(frozen=True)
class Case:
    name: str
    peer: str
    settings: dict[str, str]
    faults: dict[str, str] = field(default_factory=dict)


CASES = (
    Case("No key, defaults", "free", {}),
    Case("ddgs only", "free", DDGS),
    Case("ddgs only, half blocked", "free", DDGS, dict.fromkeys(("duckduckgo", "startpage", "grokipedia"), "block")),
    Case("ddgs only, one hanging", "free", DDGS, {"duckduckgo": "hang"}),
    Case("Three keys", "plus", THREE_KEYS),
    Case("Three keys, one hanging", "plus", THREE_KEYS, {"serper": "hang"}),
)


@dataclass(frozen=True)
class Run:
    p50: float
    p95: float
    success: float
    searches_per_call: float

    def __str__(self) -> str:
        return f"{self.p50:.2f} / {self.p95:.2f} s, {self.success:.0%}, {self.searches_per_call:.2f}"


async def run(command: str, case: Case, calls: int) -> Run:
    web = StandIn(search_s=(0.3, 1.5), side_s=0.15)
    with web.environment(**case.settings) as environment:
        async with Session([command], environment) as server:
            await server.call("web_search", query=query(calls))  # Lazy imports are paid here.
            web.faults, web.searches = case.faults, 0
            replies = [await server.call("web_search", query=query(number)) for number in range(calls)]
    times = [reply.seconds for reply in replies]
    successes = sum(len(set(RESULT_URL.findall(reply.text))) >= 3 for reply in replies)
    return Run(percentile(times, 0.5), percentile(times, 0.95), successes / calls, web.searches / calls)


async def compare(peers: dict[str, str], calls: int) -> str:
    async def row(case: Case) -> list[object]:
        ours, theirs = await asyncio.gather(run(WEBSEARCH_MCP, case, calls), run(peers[case.peer], case, calls))
        gain = f"{theirs.p50 / ours.p50:.1f}x / {theirs.p95 / ours.p95:.1f}x"
        return [case.name, ours, f"{case.peer}: {theirs}", gain]

    header = ["Case", "websearch: p50 / p95, success, searches a call", "Peer", "Faster by"]
    return table(header, *[await row(case) for case in CASES])


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--free", required=True, help="the command of web-search-mcp-free")
    parser.add_argument("--plus", required=True, help="the command of web-search-plus-mcp")
    parser.add_argument("--calls", type=int, default=60, help="searches in each case")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_options(parser)
    options = parser.parse_args()
    print(asyncio.run(compare(vars(options), options.calls)))
