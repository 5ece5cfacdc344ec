"""A labelled corpus: `labels.jsonl` and one `<id>.html.gz` for each page. docs/extraction.md has the format."""

import gzip
import json
from pathlib import Path
from typing import Any

Label = dict[str, Any]


def read_labels(corpus: Path) -> list[Label]:
    """The label of every page in `corpus`."""
    with (corpus / "labels.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_html(corpus: Path, label: Label) -> str:
    """The page that `label` describes."""
    return gzip.decompress((corpus / f"{label['id']}.html.gz").read_bytes()).decode()
