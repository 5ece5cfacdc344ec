"""How long research takes when a search and each page take a fixed time, with and without a page that hangs.

Usage, from the repository's root: python -m scripts.bench.research /usr/share/doc/postgresql-doc-15/html

A loopback server plays a SearXNG instance and serves the folder's sql-create*.html pages as its results.
"""

import argparse
import time
from pathlib import Path
from statistics import median

from tests.support.server import Server
from websearch_core import Client

SEARCH_S = PAGE_S = 0.5
ROUNDS = 3
NO_CACHE = {"WEB_SEARCH_CACHE_TTL": 0, "FETCH_CACHE_TTL": 0, "MAX_RESULTS_PER_DOMAIN": 0}


def measure(folder: Path, names: list[str], max_sources: int) -> str:
    def answer(request):
        server.closing.wait({"/search": SEARCH_S, "/hangs": None}.get(request.path, PAGE_S))
        if request.path == "/search":
            return {"results": [{"title": name, "url": f"{base}/{name}", "content": "create"} for name in names]}
        return None if server.closing.is_set() else (folder / request.path[1:]).read_text(encoding="utf-8")

    with Server(answer) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        settings = {"SEARXNG_URL": base, **NO_CACHE}
        with Client(providers="searxng", readers="local", allow_hosts="127.0.0.1", settings=settings) as web:
            times = []
            for _ in range(ROUNDS):
                started = time.perf_counter()
                findings = web.research("privilege needed to create", max_sources=max_sources)
                times.append(time.perf_counter() - started)
    return f"{len(findings.sources)} | {median(times):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    names = sorted(path.name for path in folder.glob("sql-create*.html"))
    print(f"One search and one page take {SEARCH_S + PAGE_S:.2f} s.\n\n| Case | Sources | Seconds |\n|---|---|---|")
    for case, results, max_sources in (
        ("One page", names[:1], 1),
        ("max_sources=5", names, 5),
        ("max_sources=10", names, 10),
        ("The first result hangs, with spares", ["hangs", *names], 5),
        ("The first of five results hangs", ["hangs", *names[:4]], 5),
    ):
        print(f"| {case} | {measure(folder, results, max_sources)} |", flush=True)


if __name__ == "__main__":
    main()
