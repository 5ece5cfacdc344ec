"""How often `focus` returns the answer to a question, beside plain truncation.

Usage: python scripts/bench/reading.py CORPUS_FOLDER

Each `*.jsonl.gz` of the folder is a set, with one document a line:
`{"text", "questions": [{"query", "query_plain", "gold": [{"text", "answer"}]}]}`.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from websearch_core.reading.passages import focus

BUDGETS = (2000, 4000, 8000)
HEADS = (4000, 8000, 20000)

Case = tuple[str, str, list[dict]]


def squeezed(text: str) -> str:
    return "".join(text.split())


def found(output: str, golds: list[dict]) -> bool:
    """Whether `output` holds some gold's short answer and 80% of its 12-character pieces."""
    output = squeezed(output)
    for gold in golds:
        text = squeezed(gold["text"])
        pieces = [text[start : start + 12] for start in range(max(1, len(text) - 11))]
        if squeezed(gold["answer"] or "") in output and sum(piece in output for piece in pieces) >= 0.8 * len(pieces):
            return True
    return False


def sets(folder: Path) -> Iterator[tuple[str, list[Case]]]:
    for path in sorted(folder.glob("*.jsonl.gz")):
        documents = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
        for field, suffix in (("query", ""), ("query_plain", " (no accents)")):
            cases = [
                (document["text"], question[field], question["gold"])
                for document in documents
                for question in document["questions"]
                if question.get(field)
            ]
            if cases:
                yield path.name.removesuffix(".jsonl.gz") + suffix, cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    columns = ["Set", "Questions", *(f"focus {size:,}" for size in BUDGETS), *(f"first {size:,}" for size in HEADS)]
    corpus = parser.parse_args().corpus
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name, cases in sets(corpus):
        shares = [mean(found(focus(text, query, size), gold) for text, query, gold in cases) for size in BUDGETS]
        shares += [mean(found(text[:size], gold) for text, _, gold in cases) for size in HEADS]
        print(f"| {name} | {len(cases)} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
