"""The second model: boosted decision trees, all evaluated at once with integer bit operations.

Every leaf of every tree is one bit. A feature's value rules out the leaves on the far side of its splits, so the AND
of one mask per feature leaves a single bit in each tree. This is several times faster than walking trees in Python.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, getitem, or_
from typing import TypeAlias

Tree: TypeAlias = "int | tuple[int, float, Tree, Tree]"
"""A leaf's log-odds in `UNIT`s, or a feature's number, a threshold, and the trees for `<=` and for `>`."""

UNIT = 1 / 64


class Forest:
    """Start from all the `leaves` of `trees`, `narrow` them by each feature, then take their `odds`."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._values: list[int] = []
        self._splits: defaultdict[int, list[tuple[float, int, int]]] = defaultdict(list)
        self.leaves = sum(map(self._add, trees))
        self._thresholds: list[list[float]] = []
        self._masks: list[list[int]] = []
        for feature in range(max(self._splits) + 1):
            splits = sorted(self._splits[feature])
            passed = accumulate((low for _, low, _ in splits), or_, initial=0)
            ahead = list(accumulate((high for _, _, high in reversed(splits)), or_, initial=0))[::-1]
            self._thresholds.append([threshold for threshold, _, _ in splits])
            self._masks.append([self.leaves ^ (low | high) for low, high in zip(passed, ahead, strict=True)])
        # A plane has the leaves whose value has a given bit set, so a sum of values is a few bit counts.
        lowest = min(self._values)
        self._offset = lowest * len(trees)
        self._planes = [
            int("".join(str((leaf - lowest) >> bit & 1) for leaf in reversed(self._values)), 2)
            for bit in reversed(range((max(self._values) - lowest).bit_length()))
        ]

    def narrow(self, leaves: int, first: int, values: Sequence[float]) -> int:
        """Those of `leaves` that can be reached when the features numbered from `first` have these `values`."""
        bins = map(bisect_left, self._thresholds[first:], values)
        return reduce(and_, map(getitem, self._masks[first:], bins), leaves)

    def odds(self, leaves: int) -> float:
        """The log-odds for `leaves`, which has been narrowed by every feature."""
        total = 0
        for plane in self._planes:
            total += total + (leaves & plane).bit_count()
        return (total + self._offset) * UNIT

    def _add(self, tree: Tree) -> int:
        """Give each leaf of `tree` a bit, and return those bits."""
        if isinstance(tree, int):
            self._values.append(tree)
            return 1 << len(self._values) - 1
        feature, threshold, low, high = tree
        low_bits, high_bits = self._add(low), self._add(high)
        self._splits[feature].append((threshold, low_bits, high_bits))
        return low_bits | high_bits
