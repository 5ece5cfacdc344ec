"""How likely each block is to be main content, from the trained weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from websearch_core.reading.html.cues import CueModel, Page, Weights, page_odds
from websearch_core.reading.html.features import CERTAIN, Features, Row, probability
from websearch_core.reading.html.forest import Forest

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Model:
    """The cue model, a guess at the kind of page, and the trees that weigh both in context."""

    cues: CueModel
    kinds: Mapping[str, Weights]
    forest: Forest

    @classmethod
    def from_json(cls, weights: Mapping[str, Any]) -> Self:
        """The model in `weights`, as the training script writes them."""
        return cls(CueModel(**weights["cues"]), weights["kinds"], Forest(weights["trees"]))

    def probabilities(self, page: Page) -> list[float]:
        """The probability that each block of `page` is main content."""
        odds = self.cues.odds(page)
        features = Features(page, odds)
        shared = page_row(page, self.kinds, features)
        forest = self.forest
        page_leaves = forest.narrow(forest.leaves, 0, shared)
        group_leaves = lru_cache(lambda row: forest.narrow(page_leaves, len(shared), row))
        probabilities = [probability(z) if z >= CERTAIN else 0.0 for z in odds.total]
        for index, group_row, row in features.of_blocks():
            leaves = forest.narrow(group_leaves(group_row), len(shared) + len(group_row), row)
            probabilities[index] = probability(forest.odds(leaves))
        return probabilities


def page_row(page: Page, kinds: Mapping[str, Weights], features: Features) -> Row:
    """The features that all of a page's blocks share."""
    vocabulary = page.vocabulary()
    return *(page_odds(weights, vocabulary) for weights in kinds.values()), *features.of_page()


@cache
def shipped_model() -> Model:
    """The model that comes with the package."""
    return Model.from_json(json.loads(WEIGHTS_FILE.read_bytes()))
