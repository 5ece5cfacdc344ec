"""The second model: boosted decision trees, all evaluated at once with integer bit operations.

Every leaf of every tree is one bit. A feature's value rules out the leaves on the far side of its splits, so the AND
of one mask per feature leaves a single bit in each tree. This is several times faster than walking trees in Python.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, getitem, lshift, or_
from typing import TypeAlias

Tree: TypeAlias = "int | tuple[int, float, Tree, Tree]"
"""A leaf's log-odds in `UNIT`s, or a feature's number, a threshold, and the trees for `<=` and for `>`."""

UNIT = 1 / 128


class Forest:
    """Sums the leaves of `trees` for rows of features."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._leaves: list[int] = []
        self._splits: defaultdict[int, list[tuple[float, int, int]]] = defaultdict(list)
        self._all = sum(map(self._add, trees))
        self._thresholds: list[list[float]] = []
        self._masks: list[list[int]] = []
        for feature in range(max(self._splits) + 1):
            splits = sorted(self._splits[feature])
            passed = accumulate((low for _, low, _ in splits), or_, initial=0)
            ahead = list(accumulate((high for _, _, high in reversed(splits)), or_, initial=0))[::-1]
            self._thresholds.append([threshold for threshold, _, _ in splits])
            self._masks.append([self._all ^ (low | high) for low, high in zip(passed, ahead, strict=True)])
        # Plane k has the leaves whose value has bit k set, so a sum of values is a few bit counts.
        lowest = min(self._leaves)
        self._offset = lowest * len(trees)
        self._planes = [
            int("".join(str((leaf - lowest) >> bit & 1) for leaf in reversed(self._leaves)), 2)
            for bit in range((max(self._leaves) - lowest).bit_length())
        ]

    def odds(self, shared: Sequence[float], rows: Iterable[Sequence[float]]) -> Iterator[float]:
        """The log-odds for each of `rows`, whose features are numbered on from those in `shared`."""
        start = reduce(and_, map(getitem, self._masks, map(bisect_left, self._thresholds, shared)), self._all)
        masks, thresholds = self._masks[len(shared) :], self._thresholds[len(shared) :]
        bits = range(len(self._planes))
        for row in rows:
            reached = reduce(and_, map(getitem, masks, map(bisect_left, thresholds, row)), start)
            counts = map(int.bit_count, map(reached.__and__, self._planes))
            yield (sum(map(lshift, counts, bits)) + self._offset) * UNIT

    def _add(self, tree: Tree) -> int:
        """Give each leaf of `tree` a bit, and return those bits."""
        if isinstance(tree, int):
            self._leaves.append(tree)
            return 1 << len(self._leaves) - 1
        feature, threshold, low, high = tree
        low_bits, high_bits = self._add(low), self._add(high)
        self._splits[feature].append((threshold, low_bits, high_bits))
        return low_bits | high_bits
