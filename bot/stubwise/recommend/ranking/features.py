"""A feature table: candidates by named features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.ranking.stack import FeatureGroup, Features, Stack

PRIOR = "prior: log odds"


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


def all_logged(features: Features) -> Features:
    return {name: logged(shares) for name, shares in features.items()}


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
