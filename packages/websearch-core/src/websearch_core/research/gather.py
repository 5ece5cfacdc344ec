"""Doing many slow things at once without waiting for the stragglers."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from itertools import islice
from math import inf
from typing import TypeVar

from websearch_core.errors import WebsearchError

T = TypeVar("T")
R = TypeVar("R")

# Nothing is started later than this, so that a search and a round of reads end before a client gives up at 60 s.
_LAST_START_S = 8


class Straggler(WebsearchError):
    """Work that was abandoned because enough had come without it."""


async def gather_enough(
    items: Sequence[T],
    work: Callable[[T], Awaitable[R]],
    *,
    wanted: int,
    at_once: int,
    useful: Callable[[R], bool],
    patience: Mapping[float, float],
) -> list[tuple[T, R | WebsearchError]]:
    """Work on the first `at_once` of `items`; whenever one fails or is not `useful`, the next takes its place.

    `patience` maps a share of what is `wanted` to the seconds that the rest are given once that much has come.
    Returns each item that was started, in order, with its result or its error.
    """

    async def attempt(item: T) -> R | WebsearchError:
        try:
            return await work(item)
        except WebsearchError as error:
            return error

    clock = asyncio.get_running_loop().time
    waiting = iter(items)
    tasks: list[asyncio.Task[R | WebsearchError]] = []
    last_start, deadline = clock() + _LAST_START_S, inf
    try:
        while True:
            results = [task.result() for task in tasks if task.done()]
            have = sum(not isinstance(result, WebsearchError) and useful(result) for result in results)
            if have < wanted and clock() < min(last_start, deadline):
                free = at_once - have - (len(tasks) - len(results))
                tasks += [asyncio.create_task(attempt(item)) for item in islice(waiting, free)]
            running = [task for task in tasks if not task.done()]
            if have:
                share = have / min(wanted, have + len(running))
                deadline = min(deadline, clock() + min(wait for least, wait in patience.items() if share >= least))
            if not running or clock() >= deadline:
                late = Straggler("too slow; the others were enough")
                return [
                    (item, task.result() if task.done() else late) for item, task in zip(items, tasks, strict=False)
                ]
            await asyncio.wait(running, timeout=deadline - clock() if have else None, return_when="FIRST_COMPLETED")
    finally:
        for task in tasks:
            task.cancel()
