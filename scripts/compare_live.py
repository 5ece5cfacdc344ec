"""Put one question to each provider that your settings make usable, and to each depth of answer.

Usage: python scripts/compare_live.py "QUESTION" [--no-answers]

This calls the real services and spends their quota: one search each, and three answers if DEEPSEEK_API_KEY is set.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from websearch_core import Client, WebsearchError
from websearch_core.arguments import DEPTH
from websearch_core.render import render
from websearch_core.render.table import columns
from websearch_core.search.domains import host_of

UNCACHED = {"WEB_SEARCH_CACHE_TTL": 0}


def measured(name: str, ask: Callable[[], Any]) -> list[str]:
    started = time.perf_counter()
    try:
        result = ask()
    except WebsearchError as error:
        return [name, f"{time.perf_counter() - started:.1f}", "-", " ".join(str(error).split())]
    sources = result.sources if hasattr(result, "sources") else result.results
    hosts = " ".join(dict.fromkeys(host_of(source.url) for source in sources))
    return [name, f"{time.perf_counter() - started:.1f}", str(len(render(result))), hosts]


def main(question: str, answers: bool) -> None:
    rows = [["provider", "seconds", "characters", "sources"]]
    with Client(settings=UNCACHED) as web:
        usable = [check for check in web.doctor().providers if check.status != "off"]
        for name in dict.fromkeys(check.provider.split()[0].split("/")[0] for check in usable if check.job == "search"):
            with Client(providers=name, settings=UNCACHED) as alone:
                rows.append(measured(name, partial(alone.search, question)))
        if answers and any(check.job == "answer" for check in usable):
            rows += [
                measured(f"answer, {depth}", partial(web.answer, question, depth)) for depth in DEPTH.shape["enum"]
            ]
    print("\n".join(columns(rows)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("question")
    parser.add_argument("--no-answers", action="store_true", help="skip the billed answers")
    options = parser.parse_args()
    main(options.question, not options.no_answers)
