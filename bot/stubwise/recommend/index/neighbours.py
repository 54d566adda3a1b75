"""Nearest-neighbour votes: each similar article gives its weight to the headings or links that it has."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import (
    MISSING,
    Array,
    best,
    distinct,
    entries,
    from_rows,
    locate,
    pick,
    runs,
    stable_order,
)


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


class Ranking:
    """Articles by their similarity. To search them all is costly, so the best are kept for the next question."""

    def __init__(self, similarity: Array, factors: Array | None = None, sought: int = 0) -> None:
        """The first search finds at least `sought` of them."""
        self._similarity, self._factors, self._least, self._sought = similarity, factors, sought, -1

    def rows(self, count: int) -> Array:
        """Best first, and none whose similarity is 0."""
        if count > self._sought:
            scores = self._similarity if self._factors is None else self._similarity * self._factors
            self._sought = max(count, self._least)
            self._rows = best(scores, self._sought)
            self._scores = scores[self._rows]
        return self._rows[:count]

    def nearest(self, count: int, sharpness: float = 2) -> Neighbours:
        """With weights that add up to one."""
        rows, weights = self.rows(count), self._scores[:count] ** sharpness
        return Neighbours(rows, weights / max(weights.sum(), 1e-30))

    def mean(self, count: int) -> float:
        """The mean similarity of the best. Those that are lacking count as zero."""
        self.rows(count)
        return float(self._scores[:count].sum()) / count


class Rankings(NamedTuple):
    """By each field, and by the two blends of them."""

    infobox: Ranking
    opening: Ranking
    categories: Ranking
    text: Ranking
    links: Ranking
    type: Ranking
    subject: Ranking


def nearest(similarity: Array, count: int, sharpness: float = 2) -> Neighbours:
    """The most similar articles, with weights that add up to one."""
    return Ranking(similarity).nearest(count, sharpness)


class NeighbourVote:
    """Several groups of neighbours, counted in one sparse product over the few columns that any of them has."""

    def __init__(self, matrix: csr_array, groups: dict[str, Neighbours], most: int | None = None) -> None:
        """`matrix` is articles by headings or pages. Only the first `most` entries of a neighbour count."""
        self.groups = groups
        self.rows = rows = distinct(np.concatenate([neighbours.rows for neighbours in groups.values()]))
        self._weights = np.zeros((len(rows), len(groups)), np.float32)
        for index, neighbours in enumerate(groups.values()):
            self._weights[rows.searchsorted(neighbours.rows), index] = neighbours.weights
        owners, found = entries(matrix, rows, most)
        order = stable_order(named := matrix.indices.take(found))
        self._values, self._entries, named = matrix.data, found.take(order), named.take(order)
        starts, self.counts = runs(named)  # how many neighbours have each column
        self.columns = named[starts].astype(np.intp)  # sorted
        self._voters = from_rows(self.counts, owners.take(order), np.ones(len(named), np.float32), len(rows))

    @cached_property
    def totals(self) -> Array:
        """`columns` by groups: the weight of the neighbours that have the column."""
        return self._voters @ self._weights

    @property
    def support(self) -> Array:
        """For each of `columns`, the votes of all groups together."""
        return self._voters @ self._weights.sum(axis=1)

    def table(self, ids: Array) -> Array:
        """These columns by groups."""
        return pick(self.totals, locate(self.columns, ids))

    def shares(self, ids: Array) -> dict[str, Array]:
        """Each group's vote for these columns."""
        return dict(zip(self.groups, self.table(ids).T, strict=True))

    def shares_where(self, ids: Array, *marks: int) -> list[dict[str, Array]]:
        """The same for each mark, where only the matrix's entries count whose value has that bit."""
        known = np.flatnonzero((columns := locate(self.columns, ids)) != MISSING)
        (owners, found), votes = entries(self._voters, columns[known]), []
        voters, values = self._voters.indices.take(found), self._values.take(self._entries.take(found))
        for mark in marks:
            marked = np.zeros((len(ids), len(self.rows)), np.float32)
            marked[known[owners], voters] = values & mark > 0
            votes.append(dict(zip(self.groups, (marked @ self._weights).T, strict=True)))
        return votes
