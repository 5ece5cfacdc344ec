"""Fitting the weights that `websearch_core.reading.html.model` loads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from extractor_training.examples import Example
from websearch_core.reading.html import cues
from websearch_core.reading.html.features import Features
from websearch_core.reading.html.forest import UNIT, Tree
from websearch_core.reading.html.model import page_row

Tables = dict[str, dict[str, float]]

# For each table of cues: the fewest sites that a cue must be seen on, and how freely its weight may grow.
_CUE_TABLES = {"around": (8, 1), "inner": (8, 1), "text": (20, 1.5), "heading": (20, 0.5), "shape": (8, 3)}
_KINDS = {"forum": {"forum"}, "article": {"article"}, "product": {"product"}, "list": {"listing", "collection"}}
_TREES = 120
_BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": 16,
    "learning_rate": 0.11,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 200,
    "lambda_l2": 100,
    "max_bin": 63,
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit(examples: Sequence[Example]) -> dict[str, Any]:
    """The whole model. The trees learn from the linear models' scores for sites that those have not seen."""
    linear = _LinearModels(examples)
    rows, targets, weights = [], [], []
    for fold in sorted({example.fold for example in examples}):
        seen = np.array([example.fold != fold for example in examples])
        cue_model, kinds = cues.CueModel(**linear.fit_cues(seen)), linear.fit_kinds(seen)
        for example, weight in zip(examples, _block_weights(examples, 0.85), strict=True):
            if example.fold == fold:
                features = Features(example.page, cue_model.odds(example.page))
                shared = page_row(example.page, kinds, features)
                for index, group_row, row in features.of_blocks():
                    rows.append(np.array([*shared, *group_row, *row], np.float32))
                    targets.append(example.targets[index])
                    weights.append(weight[index])
    booster = lightgbm.train(_BOOSTING, lightgbm.Dataset(np.array(rows), np.array(targets), weight=weights), _TREES)
    everything = np.ones(len(examples), bool)
    return {
        "cues": linear.fit_cues(everything),
        "kinds": linear.fit_kinds(everything),
        "trees": [_tree(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]],
    }


class _LinearModels:
    """The cues of `examples`, counted once. Each `fit_` method learns from the pages where `seen` is true."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._page_of_block = np.repeat(range(len(examples)), [len(example.targets) for example in examples])
        self._sites = np.unique([example.site for example in examples], return_inverse=True)[1]
        self._cues, self._cue_names = _count(row for example in examples for row in _block_cues(example.page))
        self._words, self._word_names = _count(example.page.vocabulary() for example in examples)

    def fit_cues(self, seen: np.ndarray) -> Tables:
        rows = seen[self._page_of_block]
        counts = self._cues[rows]
        names = [name.split(":", 1) for name in self._cue_names]
        fewest, freedom = np.array([_CUE_TABLES[table] for table, _ in names]).T
        scale = freedom * (_sites_with(counts, self._sites[self._page_of_block[rows]]) >= fewest)
        targets = np.concatenate([example.targets for example in self._examples])[rows] > 0.5
        weights = np.concatenate(_block_weights(self._examples, 0.7))[rows]
        regression = LogisticRegression(alpha=300, fit_intercept=False, max_iter=1000)
        regression.fit(counts @ sparse.diags(scale), targets, weights)
        tables: Tables = {table: {} for table in _CUE_TABLES}
        for (table, cue), weight in zip(names, regression.coef_[0] * scale, strict=True):
            if abs(weight) >= 0.02:
                tables[table][cue] = round(float(weight), 2)
        return tables

    def fit_kinds(self, seen: np.ndarray) -> Tables:
        counts = self._words[seen]
        common = _sites_with(counts, self._sites[seen]) >= 15
        scaled = sparse.diags((counts.sum(axis=1) + 1) ** -0.5) @ counts[:, common]
        tables: Tables = {}
        for kind, types in _KINDS.items():
            targets = np.array([example.label["page_type"] in types for example in self._examples])[seen]
            regression = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=1000)
            weights = zip(self._word_names[common], regression.fit(scaled, targets).coef_[0], strict=True)
            tables[kind] = {word: round(float(weight), 1) for word, weight in weights if abs(weight) >= 0.3}
        return tables


def _block_cues(page: cues.Page) -> Iterator[list[str]]:
    """The cues that `CueModel.odds` weighs for each block, as `table:cue`."""
    around: dict[object, list[str]] = {None: []}
    for box, own in page.box_cues():
        around[box] = around[box.parent] + [f"around:{cue}" for cue in own]
    heading: list[str] = []
    for block, size in zip(page.blocks, page.sizes, strict=True):
        words = cues.text_cues(block)
        if block.box.heading:
            heading = words
        shape, inner = cues.shape_cues(block, size), cues.name_cues(block.label)
        found = {"text": words, "heading": heading, "shape": shape, "inner": inner}
        yield around[block.box] + [f"{table}:{cue}" for table, listed in found.items() for cue in listed]


def _count(rows: Iterator[Any]) -> tuple[sparse.csr_array, np.ndarray]:
    vectorizer = CountVectorizer(analyzer=sorted, min_df=8, dtype=np.float64)
    return sparse.csr_array(vectorizer.fit_transform(rows)), vectorizer.get_feature_names_out()


def _sites_with(counts: sparse.csr_array, sites: np.ndarray) -> np.ndarray:
    """For each column of `counts`, on how many sites it occurs. `sites` has the site of each row."""
    membership = sparse.csr_array((np.ones(len(sites)), (sites, range(len(sites)))))
    return (membership @ counts > 0).sum(axis=0)


def _block_weights(examples: Sequence[Example], power: float) -> list[np.ndarray]:
    """Each block's share of its page, since F1 is averaged over pages. A site with many pages is damped."""
    pages = Counter(example.site for example in examples)
    weights = []
    for example in examples:
        sizes = (example.lengths + 1) ** power
        whole = 0.7 * sizes[example.targets > 0.5].sum() + 0.3 * sizes.sum()
        weights.append(sizes / whole / pages[example.site] ** 0.3)
    mean = np.concatenate(weights).mean()
    return [weight / mean for weight in weights]


def _tree(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(node["leaf_value"] / UNIT)
    threshold = float(f"{node['threshold']:.4g}")
    return node["split_feature"], threshold, _tree(node["left_child"]), _tree(node["right_child"])
