"""The server's own settings. All others are the client's."""

import re

from websearch_core.settings import Setting, one_of

TOOLSET_NAMES = ("default", "balanced", "deepseek")


def _token(text: str) -> str:
    if re.fullmatch(r"[!-~]+", text):
        return text
    raise ValueError("ASCII without spaces, since it travels in a header")


TOOLSET = Setting("WEB_SEARCH_TOOLSET", "default", one_of(*TOOLSET_NAMES))
HTTP_TOKEN = Setting[str | None]("WEB_SEARCH_HTTP_TOKEN", None, _token, secret=True)
