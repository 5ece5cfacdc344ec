"""What the site readers share."""

import asyncio
from collections.abc import Coroutine
from typing import Any


async def together(*requests: Coroutine[Any, Any, Any]) -> list[Any]:
    """The results of `requests`, made at once. The first failure calls off the rest."""
    tasks = [asyncio.create_task(request) for request in requests]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def facts(*items: object) -> str:
    """One line of those `items` that are not empty."""
    return " · ".join(str(item) for item in items if item)
