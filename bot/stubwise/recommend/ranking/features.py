"""A feature table: the candidates of one query, by named features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array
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
class FeatureTable:
    names: tuple[str, ...]  # each is "group: feature"
    values: Array  # candidates by names

    @classmethod
    def of(cls, count: int, names: tuple[str, ...], columns: Sequence[Array | float]) -> FeatureTable:
        values = np.empty((len(names), count), np.float32)
        for index, column in enumerate(columns):
            values[index] = column
        return cls(names, values.T)

    @classmethod
    def stacked(cls, tables: Sequence[FeatureTable]) -> FeatureTable:
        """Several queries' tables as one, to be scored at once."""
        return cls(tables[0].names, np.concatenate([table.values for table in tables]))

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


def compute(groups: Iterable[FeatureGroup], query: Query, ids: Array) -> dict[str, Array | float]:
    return {f"{group.__name__}: {name}": values for group in groups for name, values in group(query, ids).items()}


def tabulate(
    groups: Iterable[FeatureGroup], batch: Sequence[Candidates], first: Sequence[Features]
) -> list[FeatureTable]:
    """A table for each query, which starts with the features that are given for it."""
    names = [*chain.from_iterable(first[:1])]
    columns = [[*features.values()] for features in first]
    for group in groups:
        found = [group(*one) for one in batch]
        names += [f"{group.__name__}: {name}" for features in found[:1] for name in features]
        for own, features in zip(columns, found, strict=True):
            own += features.values()
    return [FeatureTable.of(len(ids), tuple(names), own) for (_, ids), own in zip(batch, columns, strict=True)]


def unstacked(values: Array, tables: Sequence[FeatureTable]) -> list[Array]:
    """What was worked out for stacked tables, for each of them."""
    return [values[start:stop] for start, stop in pairwise([0, *accumulate(map(len, tables))])]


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
