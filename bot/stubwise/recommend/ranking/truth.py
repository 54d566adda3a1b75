"""The truth check: a ranker says whether editors would add a candidate, and this whether it is true of the subject.

A wiki's history cannot teach that, since what editors never added may be false or only forgotten. So the models ship
with Stubwise, one for each pipeline. They were fitted to labelled suggestions (`scripts/truth/`), and no feature
of theirs depends on the language.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np

from stubwise.recommend.arrays import Array, logistic
from stubwise.recommend.ranking.features import FeatureTable, log_odds
from stubwise.recommend.ranking.pipeline import Pipeline
from stubwise.recommend.ranking.scored import Ranked, Scored
from stubwise.recommend.ranking.stack import Candidates, Stack
from stubwise.recommend.ranking.trees import BoostedTrees, Tree

CHECKED = 40  # of the best candidates; the others are not shown
VOUCHED = 0.65  # the truth that is enough where the wiki vouches for a candidate
FOLDER = files(__package__) / "truth_models"


class Bar(NamedTuple):
    """What a candidate must reach to be shown."""

    truth: float
    useful: float


class Stored(msgspec.Struct):
    """A truth model's file."""

    features: tuple[str, ...]
    bar: Bar
    true: list[Tree]
    useful: list[Tree]


@dataclass(frozen=True)
class TruthModel:
    features: tuple[str, ...]
    bar: Bar
    true: BoostedTrees  # the log odds that an editor would not call the suggestion wrong
    useful: BoostedTrees  # that a good article on this very subject would have it

    @classmethod
    def of(cls, stored: Stored) -> TruthModel:
        return cls(stored.features, stored.bar, BoostedTrees.of(stored.true), BoostedTrees.of(stored.useful))

    def __call__(self, table: FeatureTable) -> tuple[Array, Array]:
        """Each candidate's chance of being true, and whether it passes."""
        values = table.columns(self.features)
        truth = logistic(self.true(values))
        passes = truth >= self.bar.truth
        passes[passes] = logistic(self.useful(values[passes])) >= self.bar.useful
        return truth, passes


@cache
def truth_model(name: str) -> TruthModel:
    return TruthModel.of(msgspec.json.decode((FOLDER / f"{name}.json").read_bytes(), type=Stored))


def check(pipeline: Pipeline, batch: Sequence[Ranked]) -> list[Scored]:
    """For each query, those that pass, with their chances of being true."""
    if not batch:
        return []
    stack, table = truth_table(pipeline, batch)
    verdicts, checked = map(stack.split, truth_model(pipeline.name)(table)), []
    for (query, scored, *_), truths, passes in zip(batch, *verdicts, strict=True):
        if pipeline.vouched_for:
            passes |= pipeline.vouched_for(query, scored.ids) & (truths >= VOUCHED)
        checked.append(replace(scored, truths=truths)[passes])
    return checked


def truth_table(pipeline: Pipeline, batch: Sequence[Ranked]) -> tuple[Stack, FeatureTable]:
    """The ranker's features and score, and the further features that are too costly to work out for all candidates."""
    stack = Stack.of([Candidates(one.query, one.scored.ids) for one in batch])
    score = {"score: log odds": log_odds(np.concatenate([one.scored.scores for one in batch]))}
    known = batch[0].table[np.concatenate([one.rows for one in batch])]
    return stack, known.beside(FeatureTable.of(pipeline.truth_features, stack, score))
