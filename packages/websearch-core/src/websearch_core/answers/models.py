"""What a cited answer is made of. Only `notes`, `warnings` and `error` hold our own words."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from typing import Literal

from websearch_core.errors import Fault
from websearch_core.models import Progress

Status = Literal["complete", "partial", "running"]
KEY_FAULTS = frozenset({Fault.BAD_KEY, Fault.NO_CREDIT})  # These cost nothing, so another key may be tried.


@dataclass(frozen=True)
class Usage:
    """What model calls cost. `cached_tokens` are part of the input, and `reasoning_tokens` of the output."""

    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    model_calls: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Source:
    """The page that `[number]` in the text stands for. It is `searched` if a search is known to have returned it."""

    number: int
    url: str
    title: str = ""
    published_at: str | None = None
    searched: bool = True
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Citation:
    """A claim beside a page that it cites. `passage` is the closest one there, which need not agree with it."""

    source: int
    claim: str
    passage: str = ""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Segment:
    """What one sub-query of a deep answer found, or the `error` that ended it. Its numbers are the answer's."""

    query: str
    text: str = ""
    sources: list[Source] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # On the claims of `text`.
    error: str | None = None


@dataclass(frozen=True)
class Answer:
    """A model's answer. `text` cites `sources` as `[1]`, and `usage` is summed over all calls.

    `status` is "partial" when some of the work failed or was cut short, and "running" when the work goes on and the
    same call will pick up the rest. `notes` says which part is missing.
    """

    query: str
    depth: str
    text: str = ""
    sources: list[Source] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    sub_queries: list[str] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    status: Status = "complete"
    model: str = ""
    elapsed_s: float = 0.0
    usage: Usage = Usage()
    cached: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Question:
    """What a provider is asked. It calls `publish` with what is finished so far, for callers who cannot wait."""

    query: str
    depth: str
    progress: Progress
    publish: Callable[[Answer], None]


@dataclass(frozen=True)
class Health:
    """Whether answers work. `summary` is one line; `sample` is the start of a real answer."""

    ok: bool
    summary: str
    model: str = ""
    endpoint: str = ""
    search_works: bool = False
    balance: str | None = None
    sample: str = ""
