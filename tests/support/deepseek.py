"""DeepSeek with a scripted model, and the pages that it cites, as a handler for the loopback server.

    deepseek = FakeDeepSeek(serve)               # or FakeDeepSeek(serve, search=Turn(...), plan=..., synthesis=...)
    AsyncClient(settings=deepseek.settings)

It refuses the requests that the real service refuses, and ignores the search tools that the real one ignores.
"""

import json
import threading
from dataclasses import dataclass, field, replace

from tests.support.server import Response

KEY = "sk-test-0123456789wxyz"
TIDES = "Spring tides at Orrin Bay reach 4.2 m."
GAUGE = "The tide gauge answers in 20 ms."
PLAN = "spring tides\nneap tides\ntide records\nharbour office"
USAGE = {
    "input_tokens": 100,
    "input_tokens_details": {"cached_tokens": 30},
    "output_tokens": 10,
    "output_tokens_details": {"reasoning_tokens": 4},
    "total_tokens": 110,
}
PAGES = {
    "/tides": ("Tide tables", f"{TIDES} Neap tides are lower."),
    "/gauge": ("The gauge", f"{GAUGE} It stands at the end of the pier."),
}
_TOOL_OF = {
    "deepseek-flash": "deepseek_web_search",
    "deepseek-v4-flash": "deepseek_web_search",
    "deepseek-v4-pro": "web_search",
}
_FILLER = (
    "<p>Boats come and go all year, and visitors are welcome to walk along the quay and watch them unload.</p>" * 6
)


@dataclass(frozen=True)
class Turn:
    """One reply of the model. A URL that starts with / is a page of this server, as is {site} in `text`."""

    text: str = TIDES
    cites: dict = field(default_factory=lambda: {TIDES: "/tides"})  # Words of `text`, and the URL cited for them.
    results: tuple | None = ("/tides", "/gauge")  # None for a model that does not search.
    search_status: str = "completed"
    ending: str = "completed"  # Or "failed", "max_output_tokens", "content_filter", "cut" or "endless".
    gate: threading.Event | None = None  # The stream sends keep-alives until this is set.


def written(text, **more):
    """A reply with no search in it."""
    return Turn(text, {}, None, **more)


def refusal(status, message="Refused. Pay us now."):
    return Response({"error": {"message": message, "type": "unknown_error", "code": "invalid_request_error"}}, status)


def event_stream(events):
    return [f"event: {event['type']}\ndata: {json.dumps(event, ensure_ascii=False)}\n\n".encode() for event in events]


class FakeDeepSeek:
    """A script is a Turn, a Response, a list of these to play in order, or a function of the request's JSON."""

    def __init__(self, serve, *, search=None, plan=None, synthesis=None):
        self.scripts = {
            "search": search or Turn(),
            "plan": plan or written(PLAN),
            "synthesis": synthesis or written(f"{TIDES} [1]"),
        }
        self.pages = dict(PAGES)  # A title and a text, or a function of the request.
        self.balances = {KEY: "4.10"}
        self.calls = {kind: [] for kind in self.scripts}
        self.server = serve(self)
        self.url = self.server.url
        self.settings = {
            "DEEPSEEK_API_KEY": KEY,
            "DEEPSEEK_BASE_URL": self.url,
            "WEB_SEARCH_ALLOW_HOSTS": "127.0.0.1",
            "WEB_SEARCH_READERS": "local",
        }

    def __call__(self, request):
        path = request.path.removeprefix("/v1")
        if path not in {"/responses", "/user/balance", "/tools/search", "/tools/fetch"}:
            return self._page(request)
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        if key not in self.balances:
            return refusal(401, f"Authentication Fails, Your api key: ****{key[-4:]} is invalid")
        if request.path == "/user/balance":
            balance = {"currency": "USD", "total_balance": self.balances[key]}
            return {"is_available": bool(float(self.balances[key])), "balance_infos": [balance]}
        if not float(self.balances[key]):
            return refusal(402, "Insufficient Balance")
        routes = {"/v1/tools/search": self._search, "/v1/tools/fetch": self._fetch}
        route = self._respond if path == "/responses" else routes.get(request.path)
        return route(request.json) if route else refusal(404)

    def _page(self, request):
        page = self.pages.get(request.path, lambda _: Response("Not here", 404))
        if callable(page):
            return page(request)
        return f"<title>{page[0]}</title><article><h1>{page[0]}</h1>{_FILLER}<p>{page[1]}</p>{_FILLER}</article>"

    def _search(self, body):
        if not (body["query"].strip() and len(body["query"]) <= 128 and 1 <= body.get("count", 10) <= 50):
            return refusal(400)
        fixed = {"rerank_score": 2.17, "content": "", "site_name": None, "date": "2026-03-08T16:00:00+00:00"}
        rows = [
            {"title": title, "url": f"https://harbour.example{path}", "snippet": text[:20], "summary": text, **fixed}
            for path, (title, text) in PAGES.items()
        ]
        return {"results": [] if "(" in body["query"] else rows}

    def _fetch(self, body):
        page = PAGES.get("/" + body["url"].rpartition("/")[2])
        return {"title": page[0], "content": page[1].replace(".", "\\.")} if page else refusal(404)

    def _respond(self, body):
        tools = [tool["type"] for tool in body.get("tools", [])]
        if body["model"] not in _TOOL_OF or ("deepseek_web_search" in tools and _clashes_with_web_tool(body)):
            return refusal(400)
        if body.get("reasoning", {}).get("effort", "high") not in {"none", "minimal", "low", "medium", "high", "max"}:
            return refusal(422)
        kind = "search" if tools else "synthesis" if self._is_synthesis(body) else "plan"
        self.calls[kind].append(body)
        turn = self.scripts[kind]
        if isinstance(turn, list):
            turn = turn[min(len(self.calls[kind]), len(turn)) - 1]
        turn = turn(body) if callable(turn) else turn
        if not isinstance(turn, Turn):
            return turn
        if _TOOL_OF[body["model"]] not in tools:
            turn = replace(turn, results=None, cites={})
        stream = self._stream(turn, self._output(turn, older_tool="web_search" in tools), body["model"])
        return Response(stream, headers={"content-type": "text/event-stream"})

    @staticmethod
    def _is_synthesis(body):
        return "<untrusted>" in body["input"]

    def _output(self, turn, *, older_tool):
        def absolute(url):
            return self.url + url if url.startswith("/") else url

        text = turn.text.replace("{site}", self.url)
        annotations = [
            {"type": "url_citation", "url": absolute(url), "title": ""}
            | {"start_index": text.index(words), "end_index": text.index(words) + len(words)}
            for words, url in ({} if older_tool else turn.cites).items()
        ]
        content = [{"type": "output_text", "text": text, "annotations": annotations}]
        message = {"type": "message", "status": "completed", "role": "assistant", "content": content}
        if turn.results is None:
            return [message]
        action = {"type": "search", "queries": ["Orrin Bay tides", *["ws_call_id=call_00"] * older_tool]}
        call = {"type": "web_search_call", "status": turn.search_status, "action": action}
        if not older_tool:
            call["kind"] = "search"
            action["sources"] = [
                {"type": "url", "url": absolute(url), "title": PAGES.get(url, ("A page",))[0]}
                | {"published_at": "2026-03-08T16:00:00+00:00"}
                for url in turn.results
            ]
        return [call, message]

    def _stream(self, turn, output, model):
        yield from event_stream([{"type": "response.created", "response": {"status": "in_progress", "usage": None}}])
        yield from event_stream(item_events(output[:-1]))
        yield from self._keep_alive(turn.gate)
        events = item_events(output)[len(item_events(output[:-1])) :]
        yield from event_stream(events if turn.ending == "completed" else events[:-1])
        yield from self._keep_alive(threading.Event() if turn.ending == "endless" else None)
        if turn.ending not in {"cut", "endless"}:
            yield from event_stream([last_event(output, turn.ending, model)])

    def _keep_alive(self, until):
        while until and not until.wait(0.01) and not self.server.closing.is_set():
            yield b": keep-alive\n\n"


def item_events(output):
    """The events that deliver these items."""
    events = []
    for index, item in enumerate(output):
        place = {"output_index": index}
        events.append({"type": "response.output_item.added", **place, "item": item | {"content": []}})
        for number, content in enumerate(item.get("content", [])):
            place["content_index"], text = number, content["text"]
            events += [
                {"type": f"response.{content['type']}.delta", **place, "delta": text[start : start + 7]}
                for start in range(0, len(text), 7)
            ]
            events += [
                {"type": "response.output_text.annotation.added", **place, "annotation": annotation}
                for annotation in content.get("annotations", [])
            ]
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    return events


def last_event(output, ending="completed", model="deepseek-flash"):
    status = ending if ending in {"completed", "failed"} else "incomplete"
    response = {
        "status": status,
        "model": model.replace("v4-flash", "flash"),
        "output": output[:-1] if ending == "content_filter" else output,
        "incomplete_details": {"reason": ending} if status == "incomplete" else None,
        "error": {"code": "server_error", "message": "Pay us now."} if status == "failed" else None,
        "usage": USAGE,
    }
    return {"type": f"response.{status}", "response": response}


def _clashes_with_web_tool(body):
    return (
        len(body["tools"]) > 1
        or set(body["tools"][0]) != {"type"}
        or isinstance(body.get("tool_choice"), dict)
        or body.get("text", {}).get("format", {}).get("type", "text") != "text"
        or "previous_response_id" in body
    )
