"""Answers in the making. Identical calls share a job, and a job can outlast a caller who cannot wait."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from websearch_core.answers.models import Answer, Question
from websearch_core.errors import AnswerError
from websearch_core.models import Progress

MOST_JOBS = 16  # Of those that can be left running.
KEEP_S = 1800.0  # How long a job, running or finished, waits for its call to be repeated.
_REPEAT = (
    "This answer is unfinished, and the work goes on. Repeat the same call to get the rest; it is not billed twice."
)

Work = Callable[[Question], Coroutine[Any, Any, Answer]]


class _Job:
    def __init__(self, query: str, depth: str, work: Work) -> None:
        self.callers: list[Progress] = []
        self.last_step = ""
        self.is_promised = False  # A caller was told to come back for it.
        self.expiry: asyncio.TimerHandle | None = None
        self._so_far = Answer(query, depth)
        self._started = time.monotonic()
        self.task = asyncio.create_task(work(Question(query, depth, self._tell, self._publish)))
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())  # Nobody may come for it.

    def unfinished(self) -> Answer:
        elapsed_s = round(time.monotonic() - self._started, 2)
        return replace(self._so_far, status="running", elapsed_s=elapsed_s, notes=[*self._so_far.notes, _REPEAT])

    def _publish(self, answer: Answer) -> None:
        self._so_far = answer

    def _tell(self, step: str) -> None:
        self.last_step = step
        for progress in self.callers:
            with suppress(Exception):  # One caller's broken display must not waste what is being paid for.
                progress(step)


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._running: set[asyncio.Task[Answer]] = set()  # With those that were dropped and are still stopping.

    def __contains__(self, key: str) -> bool:
        # The end of an `asyncio.run` cancels its tasks, and the client may outlive it.
        return key in self._jobs and not self._jobs[key].task.cancelled()

    def start(self, key: str, query: str, depth: str, work: Work, *, may_be_left: bool) -> None:
        if may_be_left and len(self._running) >= MOST_JOBS:
            raise AnswerError(f"{MOST_JOBS} answers are being worked on already. Ask again when one has finished.")
        job = self._jobs[key] = _Job(query, depth, work)
        self._running.add(job.task)
        job.task.add_done_callback(self._running.discard)

    async def wait(self, key: str, progress: Progress, patience_s: float | None) -> Answer:
        """The job's answer, or what it has finished after `patience_s`. It stops when nobody wants it any more."""
        job = self._jobs[key]
        job.callers.append(progress)
        try:
            if not job.task.done():
                if job.last_step:
                    progress(job.last_step)
                await asyncio.wait([job.task], timeout=patience_s)
            job.is_promised = not job.task.done()
        finally:
            job.callers.remove(progress)
            if job.expiry:
                job.expiry.cancel()
            if job.is_promised:
                job.expiry = asyncio.get_running_loop().call_later(KEEP_S, self._drop, key, job)
            else:
                self._drop(key, job)
        if job.task.cancelled():
            raise AnswerError("The client was closed before the answer was finished.")
        return job.unfinished() if job.is_promised else job.task.result()

    async def aclose(self) -> None:
        for job in self._jobs.values():
            job.task.cancel()
        self._jobs.clear()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _drop(self, key: str, job: _Job) -> None:
        if not job.callers and self._jobs.get(key) is job:
            del self._jobs[key]
            job.task.cancel()
