import asyncio

import pytest

from tests.support.virtual_time import VirtualLoop, now
from websearch_core.errors import FetchError
from websearch_core.research.gather import gather_enough


async def work(seconds):
    """Takes that long, and then fails if the number is negative."""
    await asyncio.sleep(abs(seconds))
    if seconds < 0:
        raise FetchError("Gone.")
    return seconds


@pytest.mark.parametrize(
    ("items", "outcomes", "ends_at"),
    [
        pytest.param([1, 1, 1, 1, 1, 1, 1], "+++++", 1, id="all at once, and no more than asked"),
        pytest.param([99, 1, 1, 1, 1], "~++++", 1.5, id="a spare stands in for a straggler"),
        pytest.param([99, 1, -1, 1], "~+-+", 3, id="half will do"),
        pytest.param([99, 99, 99, 1], "~~~+", 7, id="one will do in the end"),
        pytest.param([-1, 30], "-+", 30, id="with nothing in hand it waits"),
        pytest.param([-1, -1, 1, 1, 1, 1, 1, 1], "--+++++", 2, id="failures are replaced"),
        pytest.param([-20] * 9, "-----", 20, id="but not after a long wait"),
    ],
)
def test_waiting_ends_when_there_is_enough(items, outcomes, ends_at):
    async def gather():
        patience = {1.0: 0.5, 0.5: 2, 0.0: 6}
        return await gather_enough(items, work, wanted=4, at_once=5, useful=bool, patience=patience), now()

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        gathered, ended = runner.run(gather())
    marks = {"int": "+", "FetchError": "-", "Straggler": "~"}
    assert "".join(marks[type(outcome).__name__] for _, outcome in gathered) == outcomes
    assert ended == pytest.approx(ends_at, abs=0.01)
