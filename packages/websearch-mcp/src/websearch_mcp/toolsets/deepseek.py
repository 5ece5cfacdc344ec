"""The tool names and JSON of deepseek-search-mcp. Its callers do not repeat a call, so each waits to the end."""

from dataclasses import asdict

from websearch_core import arguments as args
from websearch_core.answers.models import Answer, Health, Segment
from websearch_core.render.answer import warnings_of
from websearch_core.tools import Operation
from websearch_mcp.toolsets.reply import json_reply, with_extras


def _answer_json(answer: Answer) -> str:
    shape: dict[str, object] = {
        "query": answer.query,
        "answer": answer.text,
        "sources": [source.url for source in answer.sources],
        "elapsed_s": round(answer.elapsed_s, 1),
        "usage": asdict(answer.usage),
    }
    if answer.depth == "fast":
        shape["mode"] = "fast"
    elif answer.depth == "deep":
        shape |= {"sub_queries": answer.sub_queries, "segments": [_segment(part) for part in answer.segments]}
    return json_reply(shape, notes=[*warnings_of(answer), *answer.notes])


def _segment(segment: Segment) -> dict[str, object]:
    urls = [source.url for source in segment.sources]
    shape = {"sub_query": segment.query, "answer": segment.text, "sources": urls}
    return with_extras(shape, notes=segment.warnings, error=segment.error)


def _health_json(health: Health) -> str:
    shape = {
        "status": "ok" if health.ok else "error",
        "model": health.model,
        "base_url": health.endpoint,
        "web_search_ok": health.search_works,
        "sample_answer": health.sample,
    }
    return json_reply(shape, balance=health.balance, error=not health.ok and health.summary)


def _answering(name: str, depth: str, description: str) -> Operation:
    return Operation(
        name,
        description,
        (args.LONG_QUESTION,),
        lambda web, given, progress: web.answer(given["query"], depth, progress=progress),
        _answer_json,
    )


DEEPSEEK = (
    _answering("web_search", "standard", "Answer a question from the web, with sources: [1] is the first. Billed."),
    _answering("web_search_fast", "fast", "A short, quick answer from the web, for simple facts. Billed."),
    _answering(
        "web_search_deep",
        "deep",
        "Split a hard question into searches and cross-check what they find. Takes minutes. Billed.",
    ),
    Operation(
        "health",
        "Check the key, the model and that search works, with one billed call.",
        (),
        lambda web, _, __: web.health(),
        _health_json,
    ),
)
