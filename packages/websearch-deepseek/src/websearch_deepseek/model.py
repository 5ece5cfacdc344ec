"""Calling the model: the request, its deadline, the retries, and the sum of what the calls cost."""

import asyncio
import json
import time
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from websearch_core.answers.models import Usage
from websearch_core.answers.numbering import Span
from websearch_core.errors import AnswerError, Fault, NetworkError, ProviderError
from websearch_core.http import Stream
from websearch_core.models import Progress, SearchResult
from websearch_core.text.clean import clean
from websearch_deepseek import prompts
from websearch_deepseek.api import REFUSED_CONTENT, Api, failure
from websearch_deepseek.spec import BASE_URL, MAX_OUTPUT, MAX_OUTPUT_FAST, MODEL, TIMEOUT_S
from websearch_deepseek.transcript import Transcript

RETRY_WAITS_S = (0.5, 2.0)
_UNBILLED_STATUSES = {429, 500, 503}
_LONGEST_WAIT_S = 10
_MAX_STREAM_BYTES = 128_000_000  # Every token of thinking comes in an event of its own.


@dataclass(frozen=True)
class Completion:
    """What the model wrote. `cut_short` is why it is not all there, if it is not."""

    text: str
    spans: list[Span]
    results: list[SearchResult]
    cut_short: str | None


class Model:
    """The calls made for one answer."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._settings = api.settings
        self.name = api.settings[MODEL]
        self.usage = Usage()
        # Each model silently ignores the other's tool. The older tool does not list what its searches return.
        self.lists_results = "v4-pro" not in self.name.lower()
        self._tool = "deepseek_web_search" if self.lists_results else "web_search"

    async def write(self, instructions: str, prompt: str, progress: Progress, *, thinking: bool) -> Completion:
        """A reply without any search."""
        return _completion(*await self._call(self._request(instructions, prompt, thinking), progress))

    async def search(self, instructions: str, prompt: str, progress: Progress, *, thinking: bool) -> Completion:
        """A reply that rests on a search. Thinking lets the model search in rounds and open pages.

        Raises AnswerError when the searches found nothing.
        """
        # A search cannot be forced, and a tool that is ignored gives a normal reply, from memory.
        for insistence in ("", prompts.SEARCH_FIRST):
            request = self._request(instructions + insistence, prompt, thinking) | {"tools": [{"type": self._tool}]}
            transcript, fault = await self._call(request, progress)
            if transcript.searches and (transcript.results or not self.lists_results):
                return _completion(transcript, fault)
            if fault:
                raise fault
            if transcript.searches:
                raise AnswerError("The search found nothing, so there is no evidence to answer from. Try other words.")
            progress("The reply rests on no search")
        if transcript.tried_to_search:
            raise ProviderError(Fault.OUTAGE, "the model's searches failed, twice; try again later")
        raise ProviderError(
            Fault.BAD_REPLY,
            "the model did not search, twice, and an answer from memory is not used; "
            f"check that {MODEL.name} and {BASE_URL.name} offer web search",
        )

    def _request(self, instructions: str, prompt: str, thinking: bool) -> dict[str, Any]:
        return {
            "model": self._settings[MODEL],
            "instructions": instructions,
            "input": prompt,
            "reasoning": {"effort": "low" if thinking else "none"},
            "max_output_tokens": self._settings[MAX_OUTPUT if thinking else MAX_OUTPUT_FAST],
            "stream": True,
        }

    async def _call(self, request: dict[str, Any], progress: Progress) -> tuple[Transcript, ProviderError | None]:
        """As much of the reply as came, and what stopped it early."""
        transcript, started, limit = Transcript(), time.monotonic(), self._settings[TIMEOUT_S]
        shown = {name: value for name, value in request.items() if name not in {"instructions", "input"}}
        self._api.debug(f"POST {self._api.endpoint}/responses {json.dumps(shown)}")
        try:
            async with asyncio.timeout(limit):  # Keep-alives would reset a limit on each read for ever.
                await self._post(request, transcript, progress)
            fault = _fault_of(transcript.ending, thinking=request["reasoning"]["effort"] != "none")
        except TimeoutError:
            fault = ProviderError(Fault.SLOW, f"the reply did not end within {limit:g} s; raise {TIMEOUT_S.name}")
        except NetworkError as error:
            fault = NetworkError(f"{error}; check the network and {BASE_URL.name}, then try again")
        self.usage += transcript.usage
        self.name = transcript.model or self.name
        outcome = f"{fault or 'completed'}, {len(transcript.searches)} searches, {transcript.usage}"
        self._api.debug(f"after {time.monotonic() - started:.2f} s: {outcome}")
        if transcript.ending == "content_filter":  # What was streamed before the refusal must not be used.
            raise ProviderError(Fault.BAD_REQUEST, REFUSED_CONTENT)
        return transcript, fault

    async def _post(self, request: dict[str, Any], transcript: Transcript, progress: Progress) -> None:
        for usual_wait in (*RETRY_WAITS_S, None):
            async with self._api.open("/responses", request) as stream:
                self._api.debug(f"HTTP {stream.status}")
                if stream.status == 200:
                    return await _listen(stream, transcript, progress)
                error = failure(await stream.read())
            if usual_wait is None or stream.status not in _UNBILLED_STATUSES:
                raise error
            if (wait := error.retry_after or usual_wait) > _LONGEST_WAIT_S:
                raise error
            progress(f"The service is busy (HTTP {stream.status}); asking again")
            await asyncio.sleep(wait)
        return None


async def _listen(stream: Stream, transcript: Transcript, progress: Progress) -> None:
    if "json" in stream.headers.get("content-type", ""):  # Some gateways do not stream.
        transcript.finish(_json_object((await stream.read()).text))
        return
    async with aclosing(stream.events(_MAX_STREAM_BYTES)) as events:  # type: ignore[type-var]
        async for data in events:
            if step := transcript.add(_json_object(data)):
                progress(step)
            if transcript.ending:
                return


def _json_object(data: str) -> dict[str, Any]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        raise NetworkError("the reply is not that of the Responses API") from None


def _fault_of(ending: str, *, thinking: bool) -> ProviderError | None:
    if ending == "completed":
        return None
    if ending == "max_output_tokens":
        limit = MAX_OUTPUT if thinking else MAX_OUTPUT_FAST
        return ProviderError(Fault.BAD_REQUEST, f"the reply reached its limit of tokens; raise {limit.name}")
    if ending:
        return ProviderError(Fault.OUTAGE, "the service failed in mid-reply; try again")
    return NetworkError(f"the stream ended before the reply did; try again, or check {BASE_URL.name}")


def _completion(transcript: Transcript, fault: ProviderError | None) -> Completion:
    text, spans = transcript.answer()
    if not clean(text).strip():
        raise fault or ProviderError(Fault.BAD_REPLY, "the reply holds no text; try again")
    return Completion(text, spans, transcript.results, str(fault) if fault else None)
