"""A feature table: candidates by named features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.ranking.stack import FeatureGroup, Features, Stack, stacked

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


@stacked
def article(stack: Stack) -> Features:
    """How far along the article is. Any kind of suggestion can use this group."""

    def counts(query: Query) -> tuple[int, ...]:
        own, known = query.article, (query.linked, query.article.headings, query.headings, query.linkers)
        return len(own.prose), own.size, len(own.templates), *map(len, known)

    names = "prose", "markup", "templates", "links", "headings", "known headings", "linkers"
    logs = stack.spread(lambda query: np.log1p(counts(query))).T
    return {"real": stack.spread(lambda query: query.is_real)} | dict(zip(names, logs, strict=True))
