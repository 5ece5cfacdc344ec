"""How often `detect_language` is right, and how often it wrongly says Vietnamese.

Usage: python scripts/bench/languages.py CORPUS_FOLDER

The folder's `queries.jsonl.gz` holds one query a line: `{"text", "lang", "variant"}`.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path

from websearch_core.text.language import detect_language

GROUPS = {
    "en": ["en"],
    "fr, es, pt": ["fr", "es", "pt"],
    "other Latin script": ["de", "id", "it", "ro", "sw", "tr", "yo"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    lines = gzip.decompress((parser.parse_args().corpus / "queries.jsonl.gz").read_bytes()).splitlines()
    guesses: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for query in map(json.loads, lines):
        guesses[query["lang"], query["variant"]][detect_language(query["text"])] += 1

    print("| Language | Variant | Queries | Right | Left as English |\n|---|---|---|---|---|")
    for (language, variant), counts in sorted(guesses.items()):
        total = counts.total()
        print(f"| {language} | {variant} | {total} | {counts[language] / total:.1%} | {counts['en'] / total:.1%} |")
    print("\n| Languages | Queries | Wrongly Vietnamese |\n|---|---|---|")
    for name, languages in GROUPS.items():
        counts = sum((counts for (language, _), counts in guesses.items() if language in languages), Counter())
        print(f"| {name} | {counts.total()} | {counts['vi'] / counts.total():.2%} |")


if __name__ == "__main__":
    main()
