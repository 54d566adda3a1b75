"""Boosted trees as arrays, so that suggesting does not import LightGBM, which takes over a second.

The layout is QuickScorer's (Lucchese et al., 2015). A tree's leaves are the bits of a word, from left to right. Each
test that sends a candidate to the right rules out the leaves to its left, and the lowest bit that remains is the leaf.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from stubwise.recommend.arrays import Array, Ragged

MAX_LEAVES = 32
_BATCH = 384  # candidates at a time, so that the words stay in the processor's cache

type Tree = Any
"""A leaf's value, or a list of a column, a threshold, the tree for values up to it, and the tree for the rest."""


@dataclass(frozen=True)
class BoostedTrees:
    features: Array  # the columns that some tree tests
    thresholds: Ragged  # of each of those, sorted. The last is above any value
    remaining: Array  # all thresholds by trees: the leaves that a value just up to the threshold can reach
    leaves: Array  # trees by leaves

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> BoostedTrees:
        leaves, most = np.zeros((len(trees), MAX_LEAVES), np.float32), 1
        tests: list[tuple[int, int, float, int]] = []
        for index, tree in enumerate(trees):
            values: list[float] = []
            tests += [(index, *test) for test in _tests(tree, values)]
            leaves[index, : len(values)], most = values, max(most, len(values))
        owners, columns, bars, lefts = np.array(tests, float).reshape(-1, 4).T
        features, rounded = np.unique(columns).astype(int), bars.astype(np.float32)
        bars, word = np.where(rounded > bars, np.nextafter(rounded, -np.inf), rounded), np.min_scalar_type(2**most - 1)
        thresholds, remaining = [], [np.zeros((0, len(trees)), word)]
        for own in (columns == feature for feature in features):
            thresholds.append(np.union1d(bars[own], [np.inf]))
            closed = np.zeros((len(thresholds[-1]), len(trees)), word)
            places = thresholds[-1].searchsorted(bars[own]) + 1, owners[own].astype(int)
            np.bitwise_or.at(closed, places, lefts[own].astype(word))
            remaining.append(~np.bitwise_or.accumulate(closed))
        return cls(features, Ragged.of(thresholds, np.float32), np.concatenate(remaining), leaves)

    def __call__(self, table: Array) -> Array:
        """For each row of features, the sum of the leaves that it reaches."""
        sums, offsets = np.zeros(len(table), np.float32), MAX_LEAVES * np.arange(len(self.leaves), dtype=np.int32)
        spans = [*starmap(slice, pairwise(self.thresholds.edges.tolist()))]
        tests = [(self.thresholds.data[span], self.remaining[span]) for span in spans]
        for start in range(0, len(table), _BATCH):
            columns = table[start : start + _BATCH].T[self.features]
            reached = ~np.zeros((columns.shape[1], len(self.leaves)), self.remaining.dtype)
            for values, (thresholds, remaining) in zip(columns, tests, strict=True):
                reached &= remaining.take(thresholds.searchsorted(values), axis=0, mode="clip")
            lowest = np.bitwise_count(~reached & (reached - 1))
            sums[start : start + _BATCH] = self.leaves.take(lowest + offsets).sum(axis=1)
        return sums


def trees_of(booster: Any) -> list[Tree]:
    """From a LightGBM model."""

    def tree(node: dict) -> Tree:
        if "leaf_value" in node:
            return node["leaf_value"]
        return [node["split_feature"], node["threshold"], tree(node["left_child"]), tree(node["right_child"])]

    return [tree(info["tree_structure"]) for info in booster.dump_model()["tree_info"]]


def _tests(node: Tree, values: list[float]) -> Iterator[tuple[int, float, int]]:
    """Each column and threshold under a node, with the bits of the leaves to its left. The leaves go into `values`."""
    if not isinstance(node, list):
        values.append(node)
        return
    (column, threshold, left, right), first = node, len(values)
    yield from _tests(left, values)
    yield column, threshold, (1 << len(values)) - (1 << first)
    yield from _tests(right, values)
