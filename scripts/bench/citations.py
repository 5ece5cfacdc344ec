"""How good the citation notes are, on claims that people have judged against the pages that they cite.

Usage: python scripts/bench/citations.py CORPUS_FOLDER [--only WORD]

Each `*.jsonl.gz` of the folder is a set, with one claim a line: `{"id", "claim", "page", "label", "evidence"}`.
A figure warning is right when the label is not "supported". The passage, which is one sentence, is right when it holds
a sentence that was marked as evidence, or lies within one.
"""

import argparse
import gzip
import json
from pathlib import Path
from statistics import mean

from websearch_core.answers.citations import CitedPage
from websearch_core.answers.figures import figures_in
from websearch_core.models import Document


def squeezed(text: str) -> str:
    return "".join(text.split())


def share(hits: list[bool]) -> str:
    return f"{mean(hits):.1%} of {len(hits)}" if hits else "-"


def score(rows: list[dict]) -> list[str]:
    quoted, lengths, warned, supported_warned = [], [], [], []
    for row in rows:
        page = CitedPage(Document("", "", row["page"]))
        has_warning = not all(map(page.figures.has, figures_in(row["claim"])))
        if has_warning:
            warned.append(row["label"] != "supported")
        if row["label"] == "supported":
            supported_warned.append(has_warning)
        evidence = {squeezed(sentence) for marked in row["evidence"] for sentence in marked} - {""}
        if evidence and row["label"] in {"supported", "partial"}:
            passage = page.closest_passage(row["claim"])
            shown = squeezed(passage.strip("…"))
            quoted.append(bool(shown) and any(sentence in shown or shown in sentence for sentence in evidence))
            lengths.append(len(passage))
    negative = [row["label"] != "supported" for row in rows]
    return [
        share(quoted),
        f"{mean(lengths):.0f}" if lengths else "-",
        *map(share, (warned, negative, supported_warned)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", default="", help="score only the claims whose id holds this, such as dev or test")
    options = parser.parse_args()
    columns = ["Set", "Passage right", "Its length", "Warning right", "Not supported", "Supported but warned"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for path in sorted(options.corpus.glob("*.jsonl.gz")):
        rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
        if rows := [row for row in rows if "page" in row and options.only in row["id"]]:
            print(f"| {path.name.removesuffix('.jsonl.gz')} | {' | '.join(score(rows))} |", flush=True)


if __name__ == "__main__":
    main()
