"""Every error that websearch raises on purpose. Each message names the cause and the next step.

WebsearchError
├── UsageError          an argument is wrong; nothing was sent
│   └── SettingsError   a setting is wrong
├── SearchError         no provider gave an answer
├── FetchError          a page could not be read
│   └── PrivateAddressError
├── ResearchError       no source could be read
├── AnswerError         no cited answer could be had
└── ProviderError       one attempt failed; providers raise it and the router acts on it
    ├── NetworkError
    └── TooLargeError
"""

from enum import StrEnum


class WebsearchError(Exception):
    """The base of the tree. The message is safe to show to a user or a model."""


class UsageError(WebsearchError, ValueError):
    """An argument is wrong."""


class SettingsError(UsageError):
    """A setting is wrong. The message names the variable."""


class SearchError(WebsearchError):
    """Every provider failed. The message gives each one's reason."""


class FetchError(WebsearchError):
    """A page could not be read. `status` is the site's HTTP status, where that is the cause."""

    def __init__(self, message: str, *, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class PrivateAddressError(FetchError):
    """The URL leads to a private address that `WEB_SEARCH_ALLOW_HOSTS` does not open."""


class ResearchError(WebsearchError):
    """The searches found pages, but none could be read."""


class AnswerError(WebsearchError):
    """No cited answer could be had."""


class Fault(StrEnum):
    """Why an attempt failed. The kind decides how long the route cools down; the value is the default wording."""

    BAD_KEY = "the key was refused"
    NO_CREDIT = "out of credit"
    RATE_LIMIT = "rate limited"
    BLOCKED = "blocked"
    OUTAGE = "unavailable"
    SLOW = "did not answer in time"
    BAD_REPLY = "sent a reply that could not be understood"
    # These two say nothing about the provider's health.
    BAD_REQUEST = "refused this request"
    BAD_PAGE = "could not read this page"


class ProviderError(WebsearchError):
    """One attempt failed.

    `reason` is in our words, never the vendor's: their prose can echo a key or tell an agent to pay.
    `retry_after` is the wait in seconds that the service asked for.
    """

    def __init__(self, fault: Fault, reason: str = "", *, retry_after: float | None = None) -> None:
        super().__init__(reason or fault.value)
        self.fault = fault
        self.retry_after = retry_after


class NetworkError(ProviderError):
    """No complete reply came: a failure of DNS, TLS, the proxy or the connection."""

    def __init__(self, reason: str) -> None:
        super().__init__(Fault.OUTAGE, reason)


class TooLargeError(ProviderError):
    """A reply's body passed its limit."""

    def __init__(self, max_bytes: int) -> None:
        super().__init__(Fault.BAD_REPLY, f"the reply is larger than {max_bytes / 1e6:g} MB")
