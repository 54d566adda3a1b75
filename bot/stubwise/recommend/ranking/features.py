"""A feature table: candidates by named features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.batch import Batch
from stubwise.recommend.index.query import Query

type Features = Mapping[str, Array | float]
"""By name, a value for each candidate. One number describes the query, and holds for all."""

type FeatureGroup = Callable[[Query, Array], Features]
"""From a query and its candidates' ids to some related features. The function's name is the group's."""

PRIOR = "prior: log odds"


class Candidates(NamedTuple):
    query: Query
    ids: Array


@dataclass(frozen=True)
class Stack:
    """The candidates of some queries of one batch, end to end."""

    queries: Sequence[Query]
    counts: Sequence[int]
    ids: Array

    @classmethod
    def of(cls, candidates: Sequence[Candidates]) -> Stack:
        queries, ids = zip(*candidates, strict=True)
        if any(query.batch is not queries[0].batch for query in queries):
            raise ValueError("These queries were not read together.")
        return cls(queries, [*map(len, ids)], np.concatenate(ids))

    @property
    def batch(self) -> Batch:
        return self.queries[0].batch

    @cached_property
    def owners(self) -> Array:
        return self.spread(lambda query: query.place)

    def spread(self, of_query: Callable[[Query], object]) -> Array:
        """For each candidate, its query's value."""
        return np.array([*map(of_query, self.queries)]).repeat(self.counts, axis=0)

    def split(self, values: Array) -> list[Array]:
        """The candidates' values, for each query."""
        return [values[start:stop] for start, stop in pairwise([0, *accumulate(self.counts)])]

    def features(self, group: FeatureGroup) -> Features:
        if isinstance(group, stacked):
            return group.compute(self)
        found = [*map(group, self.queries, self.split(self.ids), strict=True)]
        return {
            name: np.concatenate([*map(_for_each, (own[name] for own in found), self.counts, strict=True)])
            for name in found[0]
        }


class stacked[T]:
    """Marks a feature group that takes a whole stack, and so is quicker. It can still be asked about one query."""

    def __init__(self, compute: Callable[[Stack], T]) -> None:
        self.compute, self.__name__, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __call__(self, query: Query, ids: Array) -> T:
        return self.compute(Stack([query], [len(ids)], ids))


def _for_each(value: Array | float, count: int) -> Array:
    return value if isinstance(value, np.ndarray) else np.full(count, value)


@dataclass(frozen=True)
class FeatureTable:
    names: tuple[str, ...]  # each is "group: feature"
    values: Array  # candidates by names

    @classmethod
    def of(cls, groups: Iterable[FeatureGroup], stack: Stack, first: Features) -> FeatureTable:
        """It starts with the features that are given."""
        features = dict(first)
        for group in groups:
            features |= {f"{group.__name__}: {name}": values for name, values in stack.features(group).items()}
        values = np.empty((len(features), len(stack.ids)), np.float32)
        for index, column in enumerate(features.values()):
            values[index] = column
        return cls(tuple(features), values.T)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, candidates: Array | slice) -> FeatureTable:
        return FeatureTable(self.names, self.values[candidates])

    def beside(self, other: FeatureTable) -> FeatureTable:
        return FeatureTable(self.names + other.names, np.hstack([self.values, other.values]))

    def columns(self, names: Sequence[str]) -> Array:
        """The values of these features, in this order."""
        return self.values if names == self.names else self.values[:, [self._positions[name] for name in names]]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}


def group_of(feature: str) -> str:
    return feature.partition(":")[0]


def logged(shares: Array) -> Array:
    """A vote on the scale on which it adds to log odds."""
    return np.log(shares + 0.003)


def log_odds(chances: Array) -> Array:
    bounded = np.minimum(np.maximum(chances, 0.002), 0.9)
    return np.log(bounded / (1 - bounded))


def article(query: Query, ids: Array) -> Features:
    """How far along the article is. Any kind of suggestion can use this group."""
    return {
        "real": query.is_real,
        "prose": np.log1p(len(query.article.prose)),
        "markup": np.log1p(query.article.size),
        "templates": np.log1p(len(query.article.templates)),
        "links": np.log1p(len(query.linked)),
        "headings": np.log1p(len(query.article.headings)),
        "known headings": np.log1p(len(query.headings)),
        "linkers": np.log1p(len(query.linkers)),
    }
