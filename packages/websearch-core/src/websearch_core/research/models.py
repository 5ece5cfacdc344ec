"""What research returns."""

from dataclasses import dataclass, field

from websearch_core.models import Passage


@dataclass(frozen=True)
class Source:
    """A page that was read, and its exact words on the question, in page order."""

    title: str
    url: str
    passages: list[Passage]
    published_at: str | None = None
    reader: str = "local"


@dataclass(frozen=True)
class Unread:
    """A page that a search found but that could not be read."""

    url: str
    reason: str


@dataclass(frozen=True)
class Research:
    """The evidence on a question, best source first. With no `sources` there is none, and `notes` says why."""

    query: str
    sources: list[Source]
    unread: list[Unread] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
