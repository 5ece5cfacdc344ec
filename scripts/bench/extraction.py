# /// script
# requires-python = "==3.12.*"
# dependencies = ["rs-trafilatura==0.1.1", "trafilatura==2.4.0", "websearch-core"]
#
# [tool.uv.sources]
# websearch-core = { path = "../../packages/websearch-core", editable = true }
# ///
"""Accuracy and CPU time of the HTML extractor beside trafilatura and rs-trafilatura, in one run.

uv run scripts/bench/extraction.py CORPUS [--scorer SCORE.py] [--every N]

CORPUS is a labelled corpus, or any folder of .html files for times alone. On the corpus that the weights were trained
on, our accuracy here flatters: use `train_extractor.py --cross-validate` for that.
"""

import argparse
import gzip
import json
import runpy
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import rs_trafilatura
import trafilatura

from websearch_core.reading.html import extract

# Each is asked for Markdown with links and tables.
EXTRACTORS: dict[str, Callable[[str, str], str | None]] = {
    "websearch": lambda html, url: extract(html, url).markdown,
    "trafilatura": lambda html, url: trafilatura.extract(html, url=url, output_format="markdown", include_links=True),
    "rs-trafilatura": lambda html, url: (
        rs_trafilatura.extract(html, url=url, output_markdown=True, include_links=True).content_markdown
    ),
}


def read_pages(folder: Path, every: int) -> Iterator[tuple[dict[str, Any], str]]:
    """Every nth page of `folder`, with its label."""
    if (labels := folder / "labels.jsonl").exists():
        for label in map(json.loads, labels.read_bytes().splitlines()[::every]):
            yield label, gzip.decompress((folder / f"{label['id']}.html.gz").read_bytes()).decode()
    else:
        for path in sorted(folder.rglob("*.html"))[::every]:
            yield {"url": f"https://example.org/{path.name}"}, path.read_text(encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scorer", type=Path, help="the corpus's score.py; without it, only times are given")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    args = parser.parse_args()
    scorer = runpy.run_path(str(args.scorer)) if args.scorer else None

    seconds: dict[str, list[float]] = {name: [] for name in EXTRACTORS}
    scores: dict[str, list[object]] = {name: [] for name in EXTRACTORS}
    for run in EXTRACTORS.values():
        run("<p>Loading a model is not part of the time.</p>", "https://example.org/")
    for label, html in read_pages(args.corpus, args.every):
        for name, run in EXTRACTORS.items():
            start = time.process_time()
            markdown = run(html, label["url"])
            seconds[name].append(time.process_time() - start)
            if scorer:
                scores[name].append(scorer["score_page"](label, markdown or ""))

    for name, times in seconds.items():
        mean, median, ratio = statistics.mean(times), statistics.median(times), sum(times) / sum(seconds["websearch"])
        print(f"\n{name}: mean {mean * 1000:.1f} ms, median {median * 1000:.1f} ms, {ratio:.1f} times our CPU time")
        if scorer:
            scorer["print_table"](scorer["report"](scores[name]))


if __name__ == "__main__":
    main()
