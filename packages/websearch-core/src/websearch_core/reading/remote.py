"""Reading through a third party, and which URLs one may be told."""

from dataclasses import replace
from html import escape

from websearch_core.concurrency import in_thread
from websearch_core.errors import Fault, ProviderError
from websearch_core.http import URL
from websearch_core.models import Document
from websearch_core.provider import Can, Spec
from websearch_core.reading.guard import Reach
from websearch_core.reading.kinds import MAX_TEXT_BYTES
from websearch_core.reading.urls import has_credentials, has_token, web_url, without_secrets
from websearch_core.roster import Route
from websearch_core.text.clean import clean, one_line
from websearch_core.text.dates import iso_date

_LONGEST_WALL = 3000


def why_withheld(url: URL, reach: Reach, *, no_secret: bool) -> str | None:
    """Why no remote reader may be told `url`, or None if one may.

    `no_secret` means that a search returned the URL, or that the caller asked for a remote reader.
    """
    if reach is Reach.PRIVATE:
        return "A private host is never sent to a remote reader: only the local reader or a browser can open it."
    if url.userinfo:
        return "A URL with a login is never sent to a remote reader. If the page is public, leave the login out."
    if no_secret:
        return None
    if has_credentials(url) or has_token(url):
        doubt = "the URL may hold a secret"
    elif reach is Reach.UNKNOWN:
        doubt = "the host may be on an intranet"
    else:
        return None
    return f'No remote reader was asked, since {doubt}. If a third party may see it, repeat with reader="remote".'


async def read_through(route: Route, *, url: URL, live: bool) -> Document:
    """What a provider makes of `url`, cleaned and capped. Raises ProviderError if that is not the page."""
    return await in_thread(_vetted, await route.provider.read(str(url), live=live), url, route.spec)


def _vetted(document: Document, url: URL, reader: Spec) -> Document:
    title, markdown = one_line(document.title), clean(document.markdown[:MAX_TEXT_BYTES])
    if not markdown.strip():
        raise ProviderError(Fault.BAD_PAGE, "found no text")
    if Can.READ in reader.can and len(markdown) < _LONGEST_WALL and _is_obstacle(title, markdown):
        raise ProviderError(Fault.BAD_PAGE, "got a bot check or a call for JavaScript in place of the page")
    cut = [f"Only the first {MAX_TEXT_BYTES:,} characters were kept."] * (len(document.markdown) > MAX_TEXT_BYTES)
    return replace(
        document,
        url=without_secrets(web_url(document.url) or url),
        title=title,
        markdown=markdown,
        published_at=iso_date(document.published_at),
        reader=reader.name,
        notes=[*document.notes, *cut],
    )


def _is_obstacle(title: str, markdown: str) -> bool:
    from websearch_core.reading.html import extract

    return bool(extract(f"<title>{escape(title)}</title><p>{escape(markdown)}</p>").obstacle)
