"""The faults that take too long for the test suite. Each is checked, and the script exits 1 if one is not survived.

Usage, on Linux, from the repository's root: python -m scripts.soak [--calls 10000]
"""

import argparse
import asyncio
import json
import sys
from collections.abc import Awaitable
from pathlib import Path

from scripts.bench.standin import StandIn, query
from scripts.bench.stdio import WEBSEARCH, WEBSEARCH_MCP, Reply, Session
from tests.support.server import Response
from tests.support.vendors import KEY, KEYS

PAGE = Response("<title>Subjects</title>" + "<p>This is how a subject does its work, in some detail.</p>" * 300)
DEADLINE_S = 8
Verdict = tuple[bool, str]


def mixed_call(server: Session, number: int, paths: tuple[str, ...]) -> Awaitable[Reply]:
    if number % 10 == 0:
        return server.call("web_research", query=query(number), max_sources=2)
    if number % 2:
        return server.call("web_search", query=query(number))
    return server.call(
        "fetch_page", url=f"https://site{number % 40}.example/{paths[number // 2 % len(paths)]}/{number}"
    )


async def sixteen_processes_share_a_new_store() -> Verdict:
    with StandIn((0, 0), 0).environment(SERPER_API_KEY=KEY, WEB_SEARCH_PROVIDERS="serper") as environment:

        async def command(*arguments: str) -> dict:
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                WEBSEARCH, *arguments, "--json", env=environment, stdout=pipe
            )
            return json.loads((await process.communicate())[0] or "{}")

        answers = await asyncio.gather(*(command("search", query(number)) for number in range(16)))
        recorded = sum(row["successes"] for row in (await command("stats"))["providers"])
    answered = sum(bool(answer.get("results")) for answer in answers)
    return answered == recorded == 16, f"{answered} answered, {recorded} recorded"


async def two_hundred_calls_meet_failing_providers() -> Verdict:
    kinds = ("hang", "reset", "garbage", "block")
    services = ("serper", "tavily", "exa", "brave", "keenable", "searxng", "jina", "duckduckgo", "startpage")
    web = StandIn((0.1, 0.5), 0.05, {name: kinds[n % 4] for n, name in enumerate(services)} | {k: k for k in kinds})
    web.pages["result"] = PAGE
    with web.environment(**KEYS, WEB_SEARCH_TIMEOUT_S=str(DEADLINE_S)) as environment:
        async with Session([WEBSEARCH_MCP], environment) as server:
            calls = (mixed_call(server, n, ("result", *kinds, "gone", "result")) for n in range(200))
            # A deadline runs from when the server takes the call up. An instant call at the back measures that wait.
            *replies, last = await asyncio.gather(*calls, server.call("search_stats"))
        stored = b"".join(file.read_bytes() for file in Path(environment["HOME"]).rglob("cache.db*"))  # noqa: ASYNC240
    slowest = max(reply.seconds for number, reply in enumerate(replies) if number % 10)
    slowest_research = max(reply.seconds for reply in replies[::10])  # A search and then a read.
    unclear = [reply.text for reply in replies if reply.is_error and "nexpected" in reply.text]
    leaked = KEY.encode() in stored or any(KEY in reply.text for reply in replies)
    slack = last.seconds + 0.5
    ok = slowest < DEADLINE_S + slack and slowest_research < 2 * DEADLINE_S + slack and not unclear and not leaked
    errors = sum(reply.is_error for reply in replies)
    times = f"slowest {slowest:.1f} s, research {slowest_research:.1f} s, longest wait to start {last.seconds:.1f} s"
    return ok, f"{200 - errors} results, {errors} errors ({len(unclear)} unclear), {times}"


async def the_server_exits_with_an_engine_hung() -> Verdict:
    web = StandIn((0, 0), 0, {"duckduckgo": "hang"})
    with web.environment(WEB_SEARCH_PROVIDERS="ddgs", FREE_BACKENDS="duckduckgo") as environment:
        async with Session([WEBSEARCH_MCP], environment) as server:
            call = asyncio.gather(server.call("web_search", query=query(0)), return_exceptions=True)
            while not web.searches:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        await call
    return server.exit_s < 1, f"{server.exit_s:.2f} s after stdin closed"


async def resources_level_off(calls: int) -> Verdict:
    web = StandIn((0, 0), 0)
    web.pages["result"] = PAGE
    samples, errors = [], 0
    with web.environment(SEARXNG_URL=KEYS["SEARXNG_URL"], WEB_SEARCH_PROVIDERS="searxng") as environment:
        async with Session([WEBSEARCH_MCP], environment) as server:
            for first in range(0, calls, 10):
                replies = await asyncio.gather(*(mixed_call(server, first + n, ("result",)) for n in range(10)))
                errors += sum(reply.is_error for reply in replies)
                if (first + 10) % (calls // 5) == 0:
                    size = sum(file.stat().st_size for file in Path(environment["HOME"]).rglob("cache.db*"))  # noqa: ASYNC240
                    samples.append(server.usage() | {"store MB": round(size / 1e6)})
    level = all(samples[-1][name] <= 1.1 * samples[1][name] + 5 for name in samples[0])
    trend = "; ".join(f"{name} {[sample[name] for sample in samples]}" for name in samples[0])
    return level and not errors, f"{errors} errors; {trend}"


async def main(calls: int) -> bool:
    survived = True
    for check in (
        sixteen_processes_share_a_new_store(),
        two_hundred_calls_meet_failing_providers(),
        the_server_exits_with_an_engine_hung(),
        resources_level_off(calls),
    ):
        ok, figures = await check
        print(f"{'ok    ' if ok else 'FAILED'} {check.__name__.replace('_', ' ')}: {figures}", flush=True)
        survived &= ok
    return survived


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=10_000, help="a multiple of 50")
    sys.exit(not asyncio.run(main(parser.parse_args().calls)))
