"""Every argument's default, bounds and description, written once for the schemas, the checks and the help."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from websearch_core.errors import UsageError
from websearch_core.search.domains import LONGEST_HOST, host_of
from websearch_core.settings import one_of, switch
from websearch_core.text.clean import clean, comma_list, one_line

T = TypeVar("T")
MAX_QUERY_CHARS = 2000
MAX_QUESTION_CHARS = 20_000
MAX_URL_CHARS = 8192
_MAX_LIST_CHARS = 20_000
_FREE_TEXT = {"type": "string"}


@dataclass(frozen=True)
class Argument(Generic[T]):
    """`parse` takes whatever a model or a person sent, or raises ValueError with words that complete "must be ..."."""

    name: str
    description: str
    default: T
    parse: Callable[[Any], T]
    shape: dict[str, Any] = field(default_factory=_FREE_TEXT.copy)
    required: bool = False
    limit: int = 200  # Characters, counted before any work is spent on them.

    def __call__(self, value: object) -> T:
        """`value` in its proper form. None and "" mean the default, as does "null" where it can mean nothing else."""
        if isinstance(value, str):
            if len(value) > self.limit:
                raise UsageError(f"{self.name} must be at most {self.limit} characters; this has {len(value)}.")
            value = clean(value).strip() or None
        if value is None or (value in ("null", "None") and self.shape != _FREE_TEXT):
            if self.required:
                raise UsageError(f"{self.name} is missing or empty. Give {self.description.split('.')[0].lower()}.")
            return self.default
        try:
            return self.parse(value)
        except ValueError as error:
            raise UsageError(f"{self.name} must be {error}.") from None

    @property
    def help(self) -> str:
        return f"{self.description} Default {self.default}.".strip() if self.default else self.description

    @property
    def schema(self) -> dict[str, Any]:
        return {**self.shape, "description": self.help} if self.help else self.shape


def text(name: str, description: str, limit: int, *, required: bool = False, default: str = "") -> Argument[str]:
    def parse(value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ValueError("one piece of text")
        return str(value)

    return Argument(name, description, default, parse, required=required, limit=limit)


def number(name: str, description: str, default: T, low: int, high: int | None = None) -> Argument[T | int]:
    """A whole number, clamped to its bounds. They stay out of the schema, where a client would refuse instead."""

    def parse(value: Any) -> int:
        with suppress(ValueError, TypeError, OverflowError):
            if not isinstance(value, bool) and not math.isnan(amount := float(value)):
                return int(min(max(amount, low), high or 2**53))
        raise ValueError(f"a whole number, not {shown(value)}")

    bounds = f" ({low}-{high})." if high else "."
    return Argument(name, description + bounds, default, parse, {"type": "integer"})


def choice(name: str, description: str, default: T, *choices: str) -> Argument[T | str]:
    def parse(value: object) -> str:
        try:
            return one_of(*choices)(str(value))
        except ValueError as error:
            raise ValueError(f"{error}, not {shown(value)}") from None

    return Argument(name, description, default, parse, {"type": "string", "enum": list(choices)})


def flag(name: str, description: str) -> Argument[bool]:
    def parse(value: object) -> bool:
        try:
            return switch(str(value))
        except ValueError:
            raise ValueError(f"true or false, not {shown(value)}") from None

    return Argument(name, description, False, parse, {"type": "boolean"})


def listing(name: str, description: str, most: int, item: Callable[[str], list[str]]) -> Argument[tuple[str, ...]]:
    """A list, also when it comes as JSON text or with commas. `item` turns one entry into its values."""

    def parse(value: object) -> tuple[str, ...]:
        if isinstance(value, str):
            value = _entries(value)
        if not isinstance(value, list | tuple | set) or not all(isinstance(entry, str) for entry in value):
            raise ValueError("a list of strings")
        if len(value) > most:
            raise ValueError(f"a list of at most {most}; this has {len(value)}")
        if sum(map(len, value)) > _MAX_LIST_CHARS:
            raise ValueError(f"at most {_MAX_LIST_CHARS} characters in all")
        return tuple(dict.fromkeys(found for entry in value if (line := one_line(entry)) for found in item(line)))

    return Argument(name, description, (), parse, {"type": "array", "items": {"type": "string"}}, limit=_MAX_LIST_CHARS)


def _entries(text: str) -> object:
    if not (text.startswith("[") and text.endswith("]")):
        return comma_list(text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return [entry.strip("\"'") for entry in comma_list(text[1:-1])]  # As Python or YAML would write it.


def _domains(entry: str) -> list[str]:
    return [_domain(part) for part in comma_list(entry.replace(" ", ","))]


def _domain(text: str) -> str:
    name = text.removeprefix("-").removeprefix("site:")
    host = host_of(name) if len(name) <= LONGEST_HOST else ""
    # A bare word such as reddit would match nothing. A short one is a suffix, such as gov.
    if not host or (name.isalpha() and len(name) > 3 and host != "localhost"):
        raise ValueError(f"a list of domains such as example.org, not {shown(text)}")
    return host


def shown(value: object) -> str:
    """`value`, short and safe enough to quote in an error."""
    return repr(one_line(str(value)[:200], 40))


QUERY = text("query", "What to search for.", MAX_QUERY_CHARS, required=True)
COUNT = number("count", "Number of results", 5, 1, 20)
LANG = text("lang", "Language code, such as en, zh or vi.", 40, default="auto")
TIME_RANGE = choice("time_range", "Only pages this recent.", None, "day", "week", "month", "year")
INCLUDE_DOMAINS = listing("include_domains", "Only these domains.", 100, _domains)
EXCLUDE_DOMAINS = listing("exclude_domains", "Never these domains.", 100, _domains)
TOPIC = choice("topic", "", "general", "general", "news")
SEARCH_FILTERS: tuple[Argument[Any], ...] = (LANG, TIME_RANGE, INCLUDE_DOMAINS, EXCLUDE_DOMAINS, TOPIC)

URL = text("url", "The page's address. A #fragment starts at that section.", MAX_URL_CHARS, required=True)
FOCUS = text("query", "What you need from the page. Returns only the passages about it.", MAX_QUERY_CHARS)
PAGE_CHARS, FOCUS_CHARS = 20_000, 8000
MAX_CHARS = number(
    "max_chars", f"Size of the reply: by default {PAGE_CHARS}, or {FOCUS_CHARS} with a query", None, 1, 50_000
)
OFFSET = number("offset", "Where to start, from an earlier reply", 0, 0)
LIVE = flag("live", "Skip cached copies.")
READER = choice("reader", "remote sends the URL to a third party that runs scripts.", "auto", "auto", "local", "remote")

QUESTION = text("query", "The question.", MAX_QUERY_CHARS, required=True)
SUB_QUERIES = listing("sub_queries", "Other searches to run as well.", 8, lambda entry: [QUERY(entry)])
MAX_SOURCES = number("max_sources", "Pages to quote", 5, 1, 10)
RESEARCH_CHARS = number("max_chars", "Size of the reply", 12_000, 1000, 50_000)

LONG_QUESTION = text("query", "The question.", MAX_QUESTION_CHARS, required=True)
DEPTH = choice("depth", "deep splits the question and takes minutes.", "standard", "fast", "standard", "deep")
HOURS = number("hours", "How far back", 24, 1, 720)
