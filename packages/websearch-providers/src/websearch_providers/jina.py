"""Jina Reader: renders a page in a browser, with a key or without."""

import re

from websearch_core import Document, Fault, Provider
from websearch_core.provider import Context
from websearch_providers.common.queries import given
from websearch_providers.common.replies import at, document, failure, page_failure, parsed, text_at

_ABOUT_THE_PAGE = {403, 413, 422, 451}


class Jina(Provider):
    def __init__(self, context: Context, key: str | None) -> None:
        super().__init__(context, key)
        self.per_second = (500 if key else 20) / 60

    async def read(self, url: str, *, live: bool) -> Document:
        headers = {
            "Accept": "application/json",  # Exactly this, or the reply is text.
            "Authorization": self.key and f"Bearer {self.key}",
            "X-No-Cache": "true" if live else None,
        }
        # In a GET's path the URL would be percent-decoded once, which can change its meaning.
        reply = await self.http.post("https://r.jina.ai/", headers=given(headers), json={"url": url})
        if reply.status != 200:
            name = text_at(parsed(reply.body), "name")
            if reply.status in _ABOUT_THE_PAGE and name:
                raise page_failure()
            fault = Fault.BAD_REQUEST if name == "TierFeatureConstraintError" else None
            raise failure(reply, self.key, fault, wait=("retryAfter",))

        # A site's error page comes as a success, with a warning beside it.
        page = at(reply.json(), "data")
        warning = text_at(page, "warning")
        if refusal := re.search(r"Target URL returned error (\d{3})|requiring CAPTCHA", warning):
            raise page_failure(int(refusal[1]) if refusal[1] else None)
        found = document(url, page, text="content")  # Its `publishedTime` may be only the time of the last change.
        if "not yet fully loaded" in warning:
            found.notes.append("The page had not finished loading when the remote reader read it.")
        return found
