"""One reply of the Responses API, put together from its events. It can be read however early the stream ends."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from websearch_core.answers.models import Usage
from websearch_core.answers.numbering import Span
from websearch_core.models import SearchResult
from websearch_core.text.clean import one_line
from websearch_deepseek.api import count, part, parts, text
from websearch_deepseek.results import search_result

_LAST_EVENTS = {"response.completed", "response.incomplete", "response.failed"}
_INTERNAL_ID = re.compile(r"#?ws_call_id[\w=-]*")  # The older tool leaves these in its queries and URLs.

Json = dict[str, Any]


@dataclass
class _Draft:
    """A part of a message that is still being written."""

    pieces: list[str] = field(default_factory=list)
    annotations: list[Json] = field(default_factory=list)


class Transcript:
    def __init__(self) -> None:
        self.ending = ""  # "completed", "failed", or why the reply is incomplete. Empty until the last event.
        self.model = ""
        self.usage = Usage(model_calls=1)
        self._items: dict[int, Json] = {}
        self._drafts: defaultdict[int, defaultdict[int, _Draft]] = defaultdict(lambda: defaultdict(_Draft))

    def add(self, event: Json) -> str | None:
        """Take in one event. Returns a line of progress if it begins a step."""
        kind, place, item = text(event, "type"), count(event, "output_index"), part(event, "item")
        if kind == "response.output_item.added":
            self._items[place] = item
            return _step(item)
        if kind == "response.output_item.done":
            self._items[place] = item
            self._drafts.pop(place, None)
        elif kind == "response.output_text.delta":
            self._drafts[place][count(event, "content_index")].pieces.append(text(event, "delta"))
        elif kind == "response.output_text.annotation.added":
            self._drafts[place][count(event, "content_index")].annotations.append(part(event, "annotation"))
        elif kind in _LAST_EVENTS:
            self.finish({"status": kind.removeprefix("response."), **part(event, "response")})
        elif kind == "error" or event.get("error"):
            self.ending = "failed"
        return None

    def finish(self, response: Json) -> None:
        """Take in the whole response, which overrules the events."""
        self.ending = text(part(response, "incomplete_details"), "reason") or text(response, "status") or "failed"
        self.model = one_line(text(response, "model"), 60)
        self.usage = _usage(part(response, "usage"))
        if output := parts(response, "output"):
            self._items = dict(enumerate(output))
            if self.ending != "failed":
                self._drafts.clear()

    @property
    def searches(self) -> list[Json]:
        return [item for item in self._items.values() if _is_search(item)]

    @property
    def tried_to_search(self) -> bool:
        return any(map(_is_call, self._items.values()))

    @property
    def results(self) -> list[SearchResult]:
        """The pages that the model opened, then those that its searches listed."""
        actions = [part(call, "action") for call in self.searches]
        opened = [page for page in (*(part(call, "page") for call in self.searches), *actions) if text(page, "url")]
        listed = [source for action in actions for source in parts(action, "sources")]
        return [search_result(page | {"url": _INTERNAL_ID.sub("", text(page, "url"))}) for page in opened + listed]

    def answer(self) -> tuple[str, list[Span]]:
        """The text and its citations. What was written before the first search came from memory, and is left out."""
        first_search = min((place for place, item in self._items.items() if _is_search(item)), default=-1)
        whole, spans = "", list[Span]()
        for place in sorted(place for place in {*self._items, *self._drafts} if place > first_search):
            contents = self._contents(place)
            whole += "\n\n" if whole and contents else ""
            for words, annotations in contents:
                spans += [_span(annotation, len(whole), len(words)) for annotation in annotations]
                whole += words
        return _INTERNAL_ID.sub(lambda found: "\0" * len(found[0]), whole), spans  # Cleaning drops the \0.

    def _contents(self, place: int) -> list[tuple[str, list[Json]]]:
        if place in self._drafts:
            return [("".join(draft.pieces), draft.annotations) for _, draft in sorted(self._drafts[place].items())]
        contents = [content for content in parts(self._items[place], "content") if content.get("type") == "output_text"]
        return [(text(content, "text"), parts(content, "annotations")) for content in contents]


def _is_call(item: Json) -> bool:
    return item.get("type") == "web_search_call"


def _is_search(item: Json) -> bool:
    """Whether this call searched or opened a page, and did not fail."""
    return _is_call(item) and item.get("status") != "failed"


def _step(item: Json) -> str | None:
    if not _is_call(item):
        return {"reasoning": "Thinking", "message": "Writing"}.get(text(item, "type"))
    action = part(item, "action")
    queries = action["queries"] if isinstance(action.get("queries"), list) else []
    searched = "; ".join(query for query in map(str, queries) if not _INTERNAL_ID.match(query))
    url = _INTERNAL_ID.sub("", text(action, "url"))
    return one_line(f"Opening {url}" if url else f"Searching: {searched}" if searched else "Searching", 160)


def _span(annotation: Json, offset: int, length: int) -> Span:
    cited = part(annotation, "url_citation") or annotation  # Both layouts are in use.
    end = min(count(cited, "end_index") or length, length)
    start = min(count(cited, "start_index"), end) if "start_index" in cited else end
    return Span(offset + start, offset + end, text(cited, "url"), text(cited, "title"))


def _usage(usage: Json) -> Usage:
    taken, given = count(usage, "input_tokens"), count(usage, "output_tokens")
    cached = count(part(usage, "input_tokens_details"), "cached_tokens")
    reasoning = count(part(usage, "output_tokens_details"), "reasoning_tokens")
    return Usage(taken, given, taken + given, cached, reasoning, model_calls=1)
