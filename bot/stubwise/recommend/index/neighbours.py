"""Nearest-neighbour votes: each similar article gives its weight to the headings or links that it has."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from stubwise.recommend.arrays import MISSING, Array, best, distinct, entries, pick


class Neighbours(NamedTuple):
    rows: Array
    weights: Array

    def among(self, rows: Array) -> Neighbours:
        """For neighbours that were chosen from only these rows, and so are positions in them."""
        return Neighbours(rows[self.rows], self.weights)

    def reweighted(self, factors: Array) -> Neighbours:
        """The same articles with their weights multiplied, and again adding up to one."""
        weights = self.weights * factors
        return Neighbours(self.rows, weights / max(weights.sum(), 1e-30))


def nearest(similarity: Array, count: int, sharpness: float = 2) -> Neighbours:
    """The most similar articles, with weights that add up to one."""
    rows = best(similarity, count)
    return Neighbours(rows, similarity[rows] ** sharpness).reweighted(np.float32(1))


class NeighbourVote:
    """Several groups of neighbours, counted in one sparse product over the few columns that any of them has."""

    def __init__(self, matrix: csr_array, groups: dict[str, Neighbours], most: int | None = None) -> None:
        """`matrix` is articles by headings or pages. Only the first `most` entries of a neighbour count."""
        self.groups = groups
        self.rows = rows = distinct(np.concatenate([neighbours.rows for neighbours in groups.values()]))
        self._weights = np.zeros((len(rows), len(groups)), np.float32)
        for index, neighbours in enumerate(groups.values()):
            self._weights[rows.searchsorted(neighbours.rows), index] = neighbours.weights
        owners, self.entries = entries(matrix, rows, most)
        self._edges = np.append(0, np.bincount(owners, minlength=len(rows)).cumsum()).astype(np.int32)
        named = matrix.indices[self.entries].astype(np.intp)
        # Number the distinct columns without sorting: the last write to each slot wins.
        self._slots = np.empty(matrix.shape[1], np.int32)
        self._slots[named] = places = np.arange(len(named), dtype=np.int32)
        self.columns = named[self._slots[named] == places]
        self._slots[self.columns] = places[: len(self.columns)]
        self._numbers = self._slots[named]

    @cached_property
    def totals(self) -> Array:
        """`columns` by groups: the weight of the neighbours that have the column."""
        return self._count(np.ones(len(self.entries)))

    def shares(self, ids: Array, values: Array | None = None) -> dict[str, Array]:
        """Each group's vote for these columns. `values` has a factor for each of `entries`."""
        slots = self._slots[ids].clip(0, max(len(self.columns) - 1, 0))
        slots = np.where(pick(self.columns, slots, MISSING) == ids, slots, MISSING)
        totals = self.totals if values is None else self._count(values)
        return dict(zip(self.groups, pick(totals, slots).T, strict=True))

    def _count(self, values: Array) -> Array:
        shape = len(self.columns), len(self.rows)
        return csc_array((values.astype(np.float32), self._numbers, self._edges), shape) @ self._weights
