"""Why a page could not be read, in words that name the cause and the next step."""

from http.client import responses

from websearch_core.errors import FetchError
from websearch_core.http import Reply
from websearch_core.text.dates import duration

ANOTHER_SOURCE = "Search for another source."
# Bot defences answer with these. 202 is the challenge of AWS's firewall, and 999 is LinkedIn's.
_REFUSALS = {202, 401, 402, 403, 405, 406, 412, 418, 429, 451, 503, 521, 999}


class RefusalError(FetchError):
    """The page may well exist, but not for us: a remote reader might do better. The reader adds the next step."""


def unreadable(where: object, cause: str, step: str = ANOTHER_SOURCE, *, status: int | None = None) -> FetchError:
    return FetchError(f"Could not read {where}: {cause}. {step}", status=status)


def refusal(where: object, cause: str, *, status: int | None = None) -> RefusalError:
    return RefusalError(f"Could not read {where}: {cause}.", status=status)


def too_large(where: object, limit: int) -> FetchError:
    return unreadable(where, f"it is larger than the limit of {limit / 1e6:g} MB", "Look for a smaller part of it.")


def bad_status(where: object, reply: Reply) -> FetchError:
    status = reply.status
    cause = f"the site answered HTTP {status} {responses.get(status, '')}".rstrip()
    if reply.retry_after:
        cause += f" and asks to wait {duration(reply.retry_after)}"
    if status in _REFUSALS:
        return refusal(where, cause, status=status)
    step = (
        "Try again later, or search for another source." if status >= 500 else "Check the URL, or search for the page."
    )
    return unreadable(where, cause, step, status=status)
