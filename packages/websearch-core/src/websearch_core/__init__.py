"""Web search, page reading and research for AI agents."""

import importlib
from typing import TYPE_CHECKING

from websearch_core.errors import (
    AnswerError,
    Fault,
    FetchError,
    PrivateAddressError,
    ProviderError,
    ResearchError,
    SearchError,
    SettingsError,
    UsageError,
    WebsearchError,
)

if TYPE_CHECKING:
    from websearch_core.answers.models import Answer, Health
    from websearch_core.blocking import Client
    from websearch_core.client import AsyncClient
    from websearch_core.models import Document, Page, SearchResponse, SearchResult
    from websearch_core.provider import Can, Provider, SearchRequest, Spec, Tier
    from websearch_core.reading.html import extract
    from websearch_core.reading.passages import focus
    from websearch_core.research.models import Research
    from websearch_core.settings import Setting, api_key
    from websearch_core.text.language import detect_language
    from websearch_core.tools import Tool

__version__ = "0.1.0"

__all__ = [
    "Answer", "AnswerError", "AsyncClient", "Can", "Client", "Document", "Fault", "FetchError", "Health", "Page",
    "PrivateAddressError", "Provider", "ProviderError", "Research", "ResearchError", "SearchError", "SearchRequest",
    "SearchResponse", "SearchResult", "Setting", "SettingsError", "Spec", "Tier", "Tool", "UsageError",
    "WebsearchError", "api_key", "detect_language", "extract", "focus",
]  # fmt: skip

# Each name is imported on first use, so that a command pays only for what it needs.
_EXPORTS = {
    "answers.models": ("Answer", "Health"),
    "blocking": ("Client",),
    "client": ("AsyncClient",),
    "models": ("Document", "Page", "SearchResponse", "SearchResult"),
    "provider": ("Can", "Provider", "SearchRequest", "Spec", "Tier"),
    "reading.html": ("extract",),
    "reading.passages": ("focus",),
    "research.models": ("Research",),
    "settings": ("Setting", "api_key"),
    "text.language": ("detect_language",),
    "tools": ("Tool",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
