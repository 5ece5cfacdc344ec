"""Time and memory of fetching small, large and hostile bodies, each in a fresh process (Linux and macOS).

Run from the repository's root:  python -m scripts.bench.fetching
"""

import asyncio
import gzip
import itertools
import resource
import subprocess
import sys
import tempfile
import time

PARAGRAPH = (
    "<p>Tide %d rises twice a day, because <a href='/moon'>the moon</a> pulls on the sea as the earth turns.</p>"
)
CASES = [
    *("html/0.05", "html/1", "html/7", "html/9.9", "text/9.9", "pdf/10", "pdf/1000", "padded/49", "endless/1"),
    *("bomb/1000", "html/9.9*8", "text/9.9*8", "padded/49*8", "html/0.9*30"),
]


def body_of(kind, size):
    from tests.support.reading import pdf, typed
    from tests.support.server import Response

    if kind == "html":
        return "<h1>Tides</h1>" + "".join(PARAGRAPH % n for n in range(int(size * 1e6 / (len(PARAGRAPH) + 3))))
    if kind == "text":
        return typed("The tide rises twice a day.\n" * int(size * 1e6 / 28), "text/plain")
    if kind == "pdf":
        return pdf(*["The tide rises twice a day, because the moon pulls on the sea.\n" * 60] * int(size))
    if kind == "padded":  # As images pad a real PDF.
        return pdf("High water", " " * int(size * 1e6)).replace(b"/Count 2", b"/Count 1", 1)
    if kind == "endless":
        return Response(itertools.repeat(b"<p>tide</p>" * 10_000))
    return Response(gzip.compress(b"<html>" + b" " * int(size * 1e6)), headers={"content-encoding": "gzip"})


async def measure(origin, case):
    from websearch_core import AsyncClient
    from websearch_core.errors import FetchError

    async def fetch(path):
        try:
            return f"{(await client.fetch(f'{origin}/{path}', live=True)).total_chars:,} characters"
        except FetchError as error:
            return str(error).partition(": ")[2].partition(". ")[0] or str(error)

    path, _, copies = case.partition("*")
    with tempfile.TemporaryDirectory() as folder:
        async with AsyncClient(plugins=[], allow_hosts="127.0.0.1", cache_db=f"{folder}/db", timeout_s=60) as client:
            await fetch("html/0.01")
            started, stall, small = time.perf_counter(), 0.0, 0.0
            work = asyncio.gather(*(fetch(f"{path}?{n}") for n in range(int(copies or 1))))
            while not work.done():
                before = time.perf_counter()
                await asyncio.wait([work], timeout=0.2)
                stall, before = max(stall, time.perf_counter() - before - 0.2), time.perf_counter()
                if not work.done():
                    await fetch("html/0.01")
                    small = max(small, time.perf_counter() - before)
            took = time.perf_counter() - started
    print(f"| {case} | {took:.2f} | {peak_mb():.0f} | {stall:.2f} | {small:.2f} | {work.result()[-1]} |")


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    from tests.support.server import Server

    # A child's peak starts from its parent's size, so the children are started before any body is made.
    cases = sys.argv[1:] or CASES
    bodies = {"/html/0.01": body_of("html", 0.01)}
    with Server(lambda request: bodies[request.path]) as server:
        command = [sys.executable, "-m", __spec__.name, "--child", server.url]
        children = [subprocess.Popen([*command, case], stdin=subprocess.PIPE) for case in cases]
        print("| Body/size*copies | Seconds | Peak MB | Longest stall | Slowest small fetch | Result |", flush=True)
        print("|---" * 6 + "|", flush=True)
        for case, child in zip(cases, children, strict=True):
            kind, size = case.partition("*")[0].split("/")
            bodies[f"/{kind}/{size}"] = body_of(kind, float(size))
            child.communicate(b"go")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        sys.stdin.read()
        asyncio.run(measure(*sys.argv[2:]))
    else:
        main()
