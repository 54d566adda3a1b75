"""Nearest-neighbour votes: each similar article gives its weight to the headings or links that it has."""

from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, best, distinct, entries, from_rows, locate, pick, runs, stable_order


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
    weights = similarity[rows] ** sharpness
    return Neighbours(rows, weights / max(weights.sum(), 1e-30))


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
        self._order = stable_order(matrix.indices[self.entries])
        named = matrix.indices[self.entries[self._order]]
        starts, self.counts = runs(named)  # how many neighbours have each column
        self.columns = named[starts].astype(np.intp)  # sorted
        self._voters = from_rows(self.counts, owners[self._order], np.ones(len(named), np.float32), len(rows))

    @cached_property
    def totals(self) -> Array:
        """`columns` by groups: the weight of the neighbours that have the column."""
        return self._voters @ self._weights

    def shares(self, ids: Array, values: Array | None = None) -> dict[str, Array]:
        """Each group's vote for these columns. `values` has a factor for each of `entries`."""
        if values is not None:
            voters = copy(self._voters)
            voters.data = values[self._order].astype(np.float32)
        totals = self.totals if values is None else voters @ self._weights
        return dict(zip(self.groups, pick(totals, locate(self.columns, ids)).T, strict=True))
