"""The tool table: each tool's name, description and arguments, the client method behind it, and its renderer."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from websearch_core import arguments as args
from websearch_core.arguments import Argument
from websearch_core.errors import UsageError
from websearch_core.models import Progress
from websearch_core.render import render

if TYPE_CHECKING:
    from websearch_core.client import AsyncClient

R_co = TypeVar("R_co", covariant=True)
ANSWER_PATIENCE_S = 50  # Many MCP clients give up on a call after 60 s.


@dataclass(frozen=True)
class Operation:
    """One row of a tool table. `run` gets the client, the checked arguments and the progress callback."""

    name: str
    description: str
    arguments: tuple[Argument[Any], ...]
    run: Callable[[AsyncClient, dict[str, Any], Progress | None], Awaitable[Any]]
    render: Callable[[Any], str] = render
    offered: Callable[[AsyncClient], bool] = lambda _: True

    @property
    def input_schema(self) -> dict[str, Any]:
        schema = {"type": "object", "properties": {argument.name: argument.schema for argument in self.arguments}}
        required = [argument.name for argument in self.arguments if argument.required]
        return {**schema, "required": required} if required else schema

    async def call(self, client: AsyncClient, given: Mapping[str, Any], progress: Progress | None = None) -> str:
        known = {argument.name: argument for argument in self.arguments}
        if unknown := [name for name in given if name not in known]:
            takes = ", ".join(known) or "none"
            raise UsageError(f"{self.name} has no argument {args.shown(unknown[0])}. It takes: {takes}.")
        checked = {name: argument(given.get(name)) for name, argument in known.items()}
        return self.render(await self.run(client, checked, progress))


@dataclass(frozen=True)
class Tool(Generic[R_co]):
    """A tool for any agent framework."""

    name: str
    description: str
    input_schema: dict[str, Any]
    _run: Callable[[Mapping[str, Any]], R_co]

    def call(self, arguments: Mapping[str, Any] | str | None = None, /, **more: Any) -> R_co:
        """The text for the model. Takes a mapping, its JSON text, or keywords. A failure raises WebsearchError."""
        try:
            given = {**(json.loads(arguments or "{}") if isinstance(arguments, str) else arguments or {}), **more}
        except (ValueError, TypeError, RecursionError):
            raise UsageError(f"The arguments of {self.name} must be a JSON object.") from None
        return self._run(given)


TOOLS = (
    Operation(
        "web_search",
        "Search the web. Returns titles, URLs, dates and snippets. "
        "To answer a question from several pages in one call, use web_research.",
        (args.QUERY, args.COUNT, *args.SEARCH_FILTERS),
        lambda web, given, _: web.search(**given),
    ),
    Operation(
        "fetch_page",
        "Read a web page or PDF as Markdown. When you want something specific, pass query: "
        "you get only the relevant passages, from anywhere in the page, for far fewer tokens.",
        (args.URL, args.FOCUS, args.MAX_CHARS, args.OFFSET, args.LIVE, args.READER),
        lambda web, given, _: web.fetch(**given),
    ),
    Operation(
        "web_research",
        "Search, read the best pages, and return exact quotations on a question, as numbered sources to cite.",
        (args.QUESTION, args.SUB_QUERIES, args.MAX_SOURCES, args.RESEARCH_CHARS, *args.SEARCH_FILTERS),
        lambda web, given, progress: web.research(**given, progress=progress),
    ),
    Operation(
        "search_stats",
        "Show each provider's success rate, latency, latest error and cooldown. Use it when searches fail.",
        (args.HOURS,),
        lambda web, given, _: web.stats(**given),
    ),
    Operation(
        "web_answer",
        "Have a model search the web and write a cited answer. Billed. "
        "If the reply says that it is unfinished, repeat the same call.",
        (args.LONG_QUESTION, args.DEPTH),
        lambda web, given, progress: web.answer(**given, progress=progress, patience_s=ANSWER_PATIENCE_S),
        offered=lambda web: web.can_answer,
    ),
)
