"""A stack: the candidates of several queries end to end, so that one call to NumPy serves them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, end_to_end, locate, pick
from stubwise.recommend.index.batch import Batch
from stubwise.recommend.index.neighbours import NeighbourVote
from stubwise.recommend.index.query import Query
from stubwise.recommend.text.fields import Fields
from stubwise.recommend.text.tokens import Sets

type Features = Mapping[str, Array | float]
"""By name, a value for each candidate. One number describes the query, and holds for all."""

type FeatureGroup = Callable[[Query, Array], Features]
"""From a query and its candidates' ids to some related features. The function's name is the group's."""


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

    def values(self, compute: Callable[[Query, Array], Array]) -> Array:
        """What a function of a query and its candidates gives, end to end."""
        if isinstance(compute, stacked):
            return compute.compute(self)
        return np.concatenate([*map(compute, self.queries, self.split(self.ids), strict=True)])

    def features(self, group: FeatureGroup) -> Features:
        """The same for a feature group."""
        if isinstance(group, stacked):
            return group.compute(self)
        found = [*map(group, self.queries, self.split(self.ids), strict=True)]
        return {name: self._end_to_end([own[name] for own in found]) for name in found[0]}

    def _end_to_end(self, parts: list[Array | float]) -> Array:
        if not any(isinstance(part, np.ndarray) for part in parts):
            return np.repeat(parts, self.counts)
        pairs = zip(parts, self.counts, strict=True)
        return np.concatenate([part if isinstance(part, np.ndarray) else np.full(count, part) for part, count in pairs])

    def among(self, ids_of: Callable[[Query], Array]) -> Array:
        """Whether each candidate is among its query's ids."""
        return Sets.of_each([*map(ids_of, self.queries)]).have(self._askers, self.ids)

    def look_up(self, table_of: Callable[[Query], tuple[Array, Array]]) -> Array:
        """Each candidate's value, or 0. A query's table is sorted ids and their values, as a `Proposal` may be."""
        ids, values = zip(*map(table_of, self.queries), strict=True)
        holders, known = end_to_end(ids)
        return pick(np.concatenate(values), locate(holders << 32 | known, self._askers << 32 | self.ids))

    def shares(self, vote_of: Callable[[Query], NeighbourVote]) -> dict[str, Array]:
        """For each group of neighbours, its vote for each candidate."""
        if vote_of not in self._shares:
            table = self.values(lambda query, ids: vote_of(query).table(ids))
            self._shares[vote_of] = dict(zip(vote_of(self.queries[0]).groups, table.T.copy(), strict=True))
        return self._shares[vote_of]

    def similarities(self) -> Fields[Array]:
        """Where the ids are rows of the whole wiki: how like its query each article is."""
        return Fields(*self.values(lambda query, rows: query.similarities_to(rows).T).T)

    @cached_property
    def _askers(self) -> Array:
        """For each candidate, its query's position in the stack. `owners` has its place in the batch."""
        return np.arange(len(self.queries)).repeat(self.counts)

    @cached_property
    def _shares(self) -> dict[Callable, dict[str, Array]]:
        return {}


class stacked[T]:
    """Marks a feature group or prior that takes a whole stack, which is quicker. One query may still be put to it."""

    def __init__(self, compute: Callable[[Stack], T]) -> None:
        self.compute, self.__name__, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __call__(self, query: Query, ids: Array) -> T:
        return self.compute(Stack([query], [len(ids)], ids))
