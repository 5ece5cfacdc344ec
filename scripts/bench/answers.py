"""What websearch adds to a model's time, and what a deep answer gains by searching its sub-queries at once.

Usage, from the repository's root: python -m scripts.bench.answers [--search-s 3] [--plan-s 0.5] [--synthesis-s 1]

The model is scripted and on loopback. The baseline sends the very same requests with bare httpx, one after another,
and reads no cited page.
"""

import argparse
import asyncio
import contextlib
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

import httpx

from tests.support.deepseek import KEY, FakeDeepSeek, Turn
from tests.support.server import Server
from websearch_core import AsyncClient


def delayed(turn: Turn, seconds: float) -> Callable[[dict], Turn]:
    return lambda _: time.sleep(seconds) or turn


async def timed(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def compare(deepseek: FakeDeepSeek, web: AsyncClient, depth: str, rounds: int) -> list[tuple[float, float]]:
    """Our time and the baseline's, for each round."""
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {KEY}"}, trust_env=False, timeout=None) as bare:

        async def replay(bodies: list[dict]) -> None:
            for body in bodies:
                (await bare.post(f"{deepseek.url}/responses", json=body)).raise_for_status()

        times = []
        for number in range(rounds):
            deepseek.server.requests.clear()
            await web.clear_cache()
            ours = await timed(web.answer(f"How high are the tides on day {number}?", depth))
            sent = [request.json for request in deepseek.server.requests if request.path == "/responses"]
            times.append((ours, await timed(replay(sent))))
        return times


async def main(options: argparse.Namespace) -> None:
    with contextlib.ExitStack() as stack:
        deepseek = FakeDeepSeek(lambda handler: stack.enter_context(Server(handler)))
        cache_db = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "cache.db"
        async with AsyncClient(settings=deepseek.settings, cache_db=cache_db) as web:
            first, *later = [1000 * (ours - bare) for ours, bare in await compare(deepseek, web, "fast", 51)]
            print(f"fast adds {median(later):.1f} ms (median of {len(later)}), and {first:.0f} ms to a first call")
            for kind, turn in deepseek.scripts.items():
                deepseek.scripts[kind] = delayed(turn, getattr(options, f"{kind}_s"))
            ours, bare = map(median, zip(*await compare(deepseek, web, "deep", 3), strict=True))
            print(f"deep takes {ours:.2f} s, the same calls in sequence {bare:.2f} s: {bare / ours:.2f}x (median of 3)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"search": 3.0, "plan": 0.5, "synthesis": 1.0}.items():
        parser.add_argument(f"--{name}-s", type=float, default=default, help=f"the model's time for a {name}")
    asyncio.run(main(parser.parse_args()))
