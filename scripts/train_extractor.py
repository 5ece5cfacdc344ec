# /// script
# requires-python = "==3.12.*"
# dependencies = ["lightgbm==4.7.0", "numpy==2.6.0", "scikit-learn==1.10.0", "scipy==1.18.1", "websearch-core"]
#
# [tool.uv.sources]
# websearch-core = { path = "../packages/websearch-core", editable = true }
# ///
"""Train the HTML extractor's weights from a labelled corpus, or cross-validate the training by site.

uv run scripts/train_extractor.py CORPUS
uv run scripts/train_extractor.py CORPUS --cross-validate predictions.jsonl
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from extractor_training.corpus import read_html, read_labels
from extractor_training.examples import FOLDS, Example, make_example
from extractor_training.fitting import fit

from websearch_core.reading.html.extractor import extract_with
from websearch_core.reading.html.model import WEIGHTS_FILE, Model


def cross_validate(corpus: Path, examples: Sequence[Example]) -> Iterator[dict[str, str]]:
    """Each page as extracted by a model that was trained without its site."""
    for fold in range(FOLDS):
        model = Model.from_json(fit([example for example in examples if example.fold != fold]))
        for label in (example.label for example in examples if example.fold == fold):
            yield {"id": label["id"], "markdown": extract_with(model, read_html(corpus, label), label["url"]).markdown}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that holds labels.jsonl and the pages")
    parser.add_argument("--cross-validate", type=Path, metavar="FILE", help="write predictions here, and no weights")
    args = parser.parse_args()

    examples = [e for label in read_labels(args.corpus) if (e := make_example(label, read_html(args.corpus, label)))]
    if args.cross_validate:
        lines = (json.dumps(prediction) + "\n" for prediction in cross_validate(args.corpus, examples))
        args.cross_validate.write_text("".join(lines), encoding="utf-8")
    else:
        weights = json.dumps(fit(examples), ensure_ascii=False, separators=(",", ":"))
        WEIGHTS_FILE.write_text(weights + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
