"""Typed results as the text that a model or a person reads, or as JSON."""

import json
import pkgutil
from dataclasses import asdict
from typing import Any

# By name, so that showing a search does not load the code for pages or answers.
_RENDERERS = {
    "SearchResponse": "search:render_search",
    "Page": "page:render_page",
    "Research": "research:render_research",
    "Answer": "answer:render_answer",
    "Stats": "stats:render_stats",
    "Diagnosis": "diagnosis:render_diagnosis",
}


def render(result: object) -> str:
    """The text of any result of the client."""
    text: str = pkgutil.resolve_name(f"{__name__}.{_RENDERERS[type(result).__name__]}")(result)
    return text


def render_json(result: Any) -> str:
    return json.dumps(asdict(result), ensure_ascii=False, indent=2)
