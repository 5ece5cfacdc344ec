"""Reading a page from this machine: download it, and follow what it declares."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from websearch_core.errors import FetchError
from websearch_core.http import URL
from websearch_core.models import Document
from websearch_core.reading.download import Validators, Visit
from websearch_core.reading.failures import refusal
from websearch_core.reading.formats import Parsed, parse_aside
from websearch_core.reading.urls import linked_url, same_origin, shown, without_secrets

_ALTERNATE_S = 3.0
_PLAIN_INDEX = re.compile(r"https?://[\w.:-]{1,60}(/[\w.-]{1,24}){0,3}/llms\.txt")


async def read_locally(visit: Visit, url: URL) -> Document:
    """Raises FetchError, which is a RefusalError where a remote reader might do better."""
    url, parsed = await _load(visit, url)
    while parsed.page and parsed.page.refresh_url:
        if (target := visit.redirect(url, parsed.page.refresh_url)) == url:
            raise refusal(shown(url), "it only reloads itself, as a waiting room does")
        url, parsed = await _load(visit, target)
    document = await _markdown_alternate(visit, url, parsed)
    if not document and parsed.obstacle:
        raise refusal(shown(url), parsed.obstacle)
    document = document or parsed.document
    return replace(document, notes=[*document.notes, *_llms_txt_notes(url, parsed)])


def _llms_txt_notes(url: URL, parsed: Parsed) -> list[str]:
    link = parsed.page and parsed.page.llms_txt_url
    index = shown(target) if link and (target := linked_url(url, link)) else ""
    # A note is taken for our own words, so the page gets no room in it for a message.
    return [f"This site lists its pages for agents at {index}"] if _PLAIN_INDEX.fullmatch(index) else []


async def _load(visit: Visit, url: URL) -> tuple[URL, Parsed]:
    async with visit.download(url) as (final, body):
        return final, await parse_aside(body, without_secrets(final))


async def _markdown_alternate(visit: Visit, url: URL, parsed: Parsed) -> Document | None:
    """The Markdown that the page declares as its own, if that comes promptly and is plausibly the whole page."""
    link = parsed.page and parsed.page.markdown_url
    if not (link and (alternate := linked_url(url, link)) and same_origin(url, alternate)):
        return None
    validators, document = visit.validators, parsed.document
    with suppress(FetchError, TimeoutError):
        async with asyncio.timeout_at(visit.halfway(at_most_s=_ALTERNATE_S)):
            _, other = await _load(visit, alternate.copy_with(userinfo=url.userinfo))
        if not other.page and not other.obstacle and len(other.document.markdown) > len(document.markdown) / 3:
            visit.validators = Validators()  # Neither file's validators speak for the other.
            title = document.title or other.document.title
            return replace(other.document, url=document.url, title=title, published_at=document.published_at)
    visit.validators = validators
    return None
