"""DeepSeek's HTTP API: where it is, how a key is sent, and what its statuses mean."""

import re
import sys
from contextlib import AbstractAsyncContextManager
from typing import Any

from websearch_core.errors import Fault, ProviderError
from websearch_core.http import Reply, Stream
from websearch_core.provider import Context
from websearch_deepseek.spec import BASE_URL, DEBUG, MODEL

REFUSED_CONTENT = "the content review refused the question or its answer; try other words"
_NEXT_STEPS = {
    400: f"check {MODEL.name} and the output limits",
    402: "top up the account",
    422: f"check {MODEL.name} and the output limits",
    429: "try again in a minute",
}


class Api:
    def __init__(self, context: Context, key: str | None) -> None:
        self.settings = context.settings
        self._http = context.http
        self._headers = {"authorization": f"Bearer {key}"}

    @property
    def endpoint(self) -> str:
        """The base URL without any user name or password."""
        return re.sub(r"//[^/]*@", "//", self.settings[BASE_URL], count=1)

    def open(self, path: str, body: object = None) -> AbstractAsyncContextManager[Stream]:
        """POST `body`, or GET without one."""
        base = self.settings[BASE_URL]
        # OpenAI's clients are given a base URL that ends in /v1, which only the Responses API lies under.
        url = (base if path == "/responses" else base.removesuffix("/v1")) + path
        return self._http.stream("POST" if body else "GET", url, headers=self._headers, json=body)

    async def call(self, path: str, body: object = None) -> Reply:
        async with self.open(path, body) as stream:
            self.debug(f"{path}: HTTP {stream.status}")
            return await stream.read()

    def debug(self, line: str) -> None:
        """Never give this a header or an error's body: both hold the key, or a part of it."""
        if self.settings[DEBUG]:
            print(f"deepseek: {line}", file=sys.stderr, flush=True)


def failure(reply: Reply) -> ProviderError:
    """A reply with a status other than 200, as an error with the next step."""
    if reply.status == 400 and "Content Exists Risk" in reply.text:
        return ProviderError(Fault.BAD_REQUEST, REFUSED_CONTENT)
    error = reply.error()
    if error.fault is Fault.BAD_KEY:
        return error
    next_step = _NEXT_STEPS.get(reply.status, "try again later" if reply.status >= 500 else f"check {BASE_URL.name}")
    return reply.error(reason=f"{error}; {next_step}")


def part(parent: object, name: str) -> dict[str, Any]:
    """The JSON object in the field `name`, or an empty one. Gateways leave out fields, and send null for others."""
    value = parent.get(name) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def parts(parent: object, name: str) -> list[dict[str, Any]]:
    """The JSON objects in the list `name`."""
    value = parent.get(name) if isinstance(parent, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text(parent: dict[str, Any], name: str) -> str:
    return value if isinstance(value := parent.get(name), str) else ""


def count(parent: dict[str, Any], name: str) -> int:
    return max(0, value) if isinstance(value := parent.get(name), int) else 0
