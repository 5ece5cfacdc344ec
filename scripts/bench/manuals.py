"""How often one focused call answers a question about a long manual page, and what the call costs.

Usage: python scripts/bench/manuals.py /usr/share/doc [--misses]

Needs Debian's python3.11-doc and postgresql-doc-15. The questions and answers of manual_questions.jsonl are
model-labelled. They were written before the ranking was tuned, and those marked `held_back` play no part in tuning.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean, median

from websearch_core.models import Document
from websearch_core.reading.html import extract
from websearch_core.reading.passages import view
from websearch_core.reading.passages.blocks import without_link_targets
from websearch_core.render.page import render_page

QUESTIONS = Path(__file__).with_name("manual_questions.jsonl")
REPLY_SIZES = (2000, 4000, 8000)
FRAME_CHARS = 300


def holds(markdown: str, answer: str) -> bool:
    """Whether `answer` occurs in `markdown`, markup and punctuation aside."""
    text, wanted = ("".join(filter(str.isalnum, part)) for part in (without_link_targets(markdown), answer))
    return wanted in text


def read(folder: Path, page: str) -> Document:
    url = f"https://docs.example.org/{page.partition('/html/')[2]}"
    extracted = extract((folder / page).read_text(encoding="utf-8"), url=url)
    return Document(url, extracted.title, extracted.markdown)


def answered(document: Document, question: dict, size: int) -> bool:
    """Whether a whole reply of at most `size` characters, frame included, holds the answer."""
    reply = render_page(view(document, max_chars=size - FRAME_CHARS, query=question["query"]))
    return len(reply) <= size and holds(reply, question["answer"])


def cpu_ms(document: Document, query: str) -> float:
    started = time.process_time()
    view(document, max_chars=8000, query=query)
    return 1000 * (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the tuning questions that 8,000 characters miss")
    args = parser.parse_args()
    questions = [json.loads(line) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    documents = {page: read(args.folder, page) for page in {question["page"] for question in questions}}
    cases = [(documents[question["page"]], question) for question in questions]

    print(f"| Set | Questions | {' | '.join(f'query, {size:,}' for size in REPLY_SIZES)} | first 20,000 |")
    print("|---" * (3 + len(REPLY_SIZES)) + "|")
    for name, held_back in (("tuning", False), ("held back", True)):
        part = [case for case in cases if case[1]["held_back"] == held_back]
        shares = [mean(answered(*case, size) for case in part) for size in REPLY_SIZES]
        shares.append(mean(holds(document.markdown[:20000], question["answer"]) for document, question in part))
        print(f"| {name} | {len(part)} | {' | '.join(f'{share:.1%}' for share in shares)} |")

    sizes = [len(document.markdown) for document in documents.values()]
    times = [cpu_ms(document, question["query"]) for document, question in cases]
    print(f"\n{len(sizes)} pages of {min(sizes):,} to {max(sizes):,} characters of Markdown.")
    print(f"CPU from Markdown to passages: median {median(times):.0f} ms, most {max(times):.0f} ms.")
    for document, question in cases if args.misses else ():
        if not question["held_back"] and not answered(document, question, 8000):
            print(f"Missed: {question['query']} ({question['page']})")


if __name__ == "__main__":
    main()
