"""The declaration of a kind of suggestion. Training, suggesting and the backtest all work from it.

generators -> filters -> features -> ranker -> truth check -> explain

Each function of a kind takes one query, unless it is marked `stacked`. A batch of queries is taken through them side by
side, one function at a time, which keeps the function's code and tables in the processor's cache.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, among, best, distinct, joined, locate, numbered, pick
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Learner, Table, Tables
from stubwise.recommend.ranking.examples import Example, ExampleType, OwnExamples
from stubwise.recommend.ranking.features import PRIOR, FeatureTable, log_odds
from stubwise.recommend.ranking.ranker import Boosting
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.ranking.stack import Candidates, FeatureGroup, Stack
from stubwise.recommend.suggestions import Kind, Suggestions


class Proposal(NamedTuple):
    """A generator's candidates. Those with the most support, summed over all generators, get features."""

    ids: Array  # of headings, pages or whatever the kind suggests; one may be repeated
    support: Array

    @classmethod
    def of(cls, ids: Array, support: float = 1) -> Proposal:
        return cls(ids, np.full(len(ids), support))

    def support_for(self, wanted: Array) -> Array:
        """For use as a feature, if the ids are sorted and distinct. An id that was not proposed has 0."""
        return pick(self.support, locate(self.ids, wanted))


type Generator = Callable[[Query], Proposal]

type Filter = Callable[[Query, Array], Array]
"""For each of these ids, whether it may stay."""


@dataclass(frozen=True)
class FeaturePrior:
    """A prior that is made of the pipeline's own features, which are then worked out once for both."""

    groups: tuple[FeatureGroup, ...]
    chances: Callable[[Stack, FeatureTable], Array]

    def __call__(self, query: Query, ids: Array) -> Array:
        stack = Stack.of([Candidates(query, ids)])
        return self.chances(stack, FeatureTable.of(self.groups, stack, {}))


@dataclass(frozen=True)
class Training:
    answers: Callable[[Query, Example], Array | None] = lambda query, example: None
    """The ids whose label is true, or None if the example teaches this kind nothing."""
    preferred: Callable[[Query, Example, Array], Array] = lambda query, example, ids: ids
    """Of the candidates that are answers, those that keep the label."""
    weights: Callable[[Counter[ExampleType]], Mapping[ExampleType, float]] = lambda counts: {}
    """From how many examples of each type there are to how far each type is believed. The default is 1."""
    boosting: Callable[[Tables], Boosting] = lambda tables: Boosting()
    own_examples: Callable[[Learner], OwnExamples] | None = None

    def labels(self, query: Query, example: Example, answers: Array, ids: Array) -> Array:
        return among(ids, np.sort(self.preferred(query, example, ids[among(ids, np.sort(answers))])))


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    name: str  # the field of `Suggestions` that it fills
    kind: Kind  # it runs when this kind is asked for
    tables: tuple[type[Table], ...]  # all that its functions read, beside the wiki index
    generators: tuple[Generator, ...]
    filters: tuple[Filter, ...]  # hard rules, which hold at any score and for every method
    name_of: Callable[[Query, int], str]  # a candidate's heading, title or host
    most: int | None = None  # candidates
    prior: Callable[[Query, Array], Array]  # a chance that needs no training: all that a wiki with no examples gets
    features: tuple[FeatureGroup, ...]
    training: Training | None = None  # without it, the prior is the score
    truth_features: tuple[FeatureGroup, ...] = ()  # for the truth check alone, which sees only the best candidates
    vouched_for: Filter | None = None  # by the wiki's own practice, so that the truth check's bar is lower
    display_filters: tuple[Filter, ...] = ()  # applied with the truth check, to ids that come best first
    min_score: float
    explain: Callable[[Query, Scored, Suggestions], Suggestions]
    """Adds the scored candidates, with their reasons, to the answer that earlier pipelines have begun."""

    def candidates(self, query: Query) -> Array:
        return self.candidates_of([query])[0].ids

    def feature_table(self, query: Query, ids: Array) -> FeatureTable:
        return self.features_of(Stack.of([Candidates(query, ids)]))

    def candidates_of(self, queries: Sequence[Query]) -> list[Candidates]:
        proposals = [[generate(query) for query in queries] for generate in self.generators]
        pooled = [Candidates(query, self._pooled(own)) for query, *own in zip(queries, *proposals, strict=True)]
        kept = passing_each(self.filters, pooled)
        return [Candidates(query, ids[own[: self.most]]) for (query, ids), own in zip(pooled, kept, strict=True)]

    def features_of(self, stack: Stack) -> FeatureTable:
        table = FeatureTable.of(self.features, stack, {PRIOR: 0})
        table.values[:, 0] = log_odds(self.priors(stack, table))
        return table

    def priors(self, stack: Stack, features: FeatureTable) -> Array:
        return self.prior.chances(stack, features) if isinstance(self.prior, FeaturePrior) else stack.values(self.prior)

    def _pooled(self, proposals: Sequence[Proposal]) -> Array:
        proposed = joined([one.ids for one in proposals], int)
        if self.most is None:
            return distinct(proposed)
        ids, which = numbered(proposed)
        support = np.bincount(which, joined([one.support for one in proposals], float), len(ids))
        return ids[best(support, 4 * self.most)]  # filters take out far fewer than three in four


def passing(filters: tuple[Filter, ...], query: Query, ids: Array) -> Array:
    """The positions of the ids that pass. Each filter sees only what the earlier ones have left."""
    return passing_each(filters, [Candidates(query, ids)])[0]


def passing_each(filters: tuple[Filter, ...], batch: Sequence[Candidates]) -> list[Array]:
    kept = [np.arange(len(ids)) for _, ids in batch]
    for allows in filters:
        kept = [
            own[allows(query, ids[own])] if len(own) else own for (query, ids), own in zip(batch, kept, strict=True)
        ]
    return kept
