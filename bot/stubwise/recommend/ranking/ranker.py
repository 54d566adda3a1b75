"""Features in, one calibrated probability out. Each kind of suggestion trains a ranker on the wiki's own examples."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stubwise.errors import StubwiseError
from stubwise.recommend.arrays import Array, logistic
from stubwise.recommend.ranking.features import PRIOR, FeatureTable, group_of
from stubwise.recommend.ranking.linear import Linear
from stubwise.recommend.ranking.trees import MAX_LEAVES, BoostedTrees, Tree, trees_of

# Chosen by the backtest, on wikis of 2,000 to 17,000 articles.
MAX_TREES = 260
PATIENCE = 20  # trees without a gain on the held-out fold
FOLDS = 8  # of the articles; one is held out, and decides when to stop
ENOUGH_STEPS = 13  # trees times their rate: a smaller ensemble turns on which fold that was, so several are averaged
LEAST_POSITIVES = 20  # under which there is nothing to learn from
_LIGHTGBM = {
    "objective": "binary",
    "min_data_in_leaf": 40,
    "lambda_l2": 10,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "use_missing": False,
    "force_col_wise": True,
    "num_threads": 1,  # the rankers are fitted side by side, and OpenMP's threads do not survive a fork
    "verbosity": -1,
}


@dataclass(frozen=True)
class Boosting:
    """`trees` and `leaves` are upper bounds: a small training set gets fewer."""

    trees: int = MAX_TREES
    leaves: int = MAX_LEAVES
    rate: float = 0.08


QUICK = Boosting(trees=130, leaves=16, rate=0.2)  # its log loss is within 1% of the default's, at a quarter of the cost


@dataclass(frozen=True)
class TrainingSet:
    """The labelled candidates of all examples of one kind."""

    names: tuple[str, ...]
    features: Array  # candidates by names
    labels: Array
    weights: Array
    folds: Array  # the same for all examples that were made of one article

    def without(self, groups: Collection[str]) -> TrainingSet:
        """For an ablation. The prior always stays."""
        kept = [index for index, name in enumerate(self.names) if name == PRIOR or group_of(name) not in groups]
        return replace(self, names=tuple(self.names[index] for index in kept), features=self.features.take(kept, 1))


@dataclass(frozen=True)
class Ranker:
    """A linear model corrects the prior, and boosted trees correct that. Both minimise log loss, and so calibrate."""

    names: tuple[str, ...]  # of its features, the prior first
    means: Array  # of the features in training
    linear: Linear
    trees: BoostedTrees

    @classmethod
    def fit(cls, examples: TrainingSet, boosting: Boosting = Boosting()) -> Ranker:
        means = examples.features.sum(axis=0) / max(len(examples.features), 1)
        if examples.labels.sum() < LEAST_POSITIVES:
            return cls(examples.names, means, Linear(np.ones(1, np.float32), 0), BoostedTrees.of([]))
        linear = Linear.fit(examples.features, examples.labels, examples.weights)
        return cls(examples.names, means, linear, _boost(examples, linear(examples.features), boosting))

    def __call__(self, table: FeatureTable) -> Array:
        return logistic(self._log_odds(table.columns(self.names)))

    def effects(self, candidate: FeatureTable) -> dict[str, float]:
        """For each feature group, how far one candidate's log odds would fall if the group had its mean values."""
        values, groups = candidate.columns(self.names), np.array([*map(group_of, self.names)])
        distinct = np.unique(groups)
        blanked = np.where(groups == distinct[:, None], self.means, values).astype(np.float32)
        return dict(zip(distinct.tolist(), (self._log_odds(values) - self._log_odds(blanked)).tolist(), strict=True))

    def _log_odds(self, values: Array) -> Array:
        return self.linear(values) + self.trees(values)


def load_lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise StubwiseError(f"Training needs OpenMP: install libgomp1, or libomp on macOS ({error}).") from error
    return lightgbm


def _boost(examples: TrainingSet, start: Array, boosting: Boosting) -> BoostedTrees:
    """The mean of one or more ensembles, each stopped early by another fold."""
    lightgbm = load_lightgbm()
    leaves = int(np.clip(np.sqrt(examples.labels.sum()) / 3, 4, boosting.leaves))
    parameters = _LIGHTGBM | {"learning_rate": boosting.rate, "num_leaves": leaves}
    table = lightgbm.Dataset(
        examples.features, examples.labels, weight=examples.weights, init_score=start, params=parameters
    )
    ensembles: list[list[Tree]] = []
    for fold in range(FOLDS):
        held_out = examples.folds == fold
        if held_out.all() or not held_out.any():
            continue
        training, checking = (table.subset(np.flatnonzero(rows).tolist()) for rows in (~held_out, held_out))
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        booster = lightgbm.train(parameters, training, boosting.trees, [checking], callbacks=[stop])
        ensembles.append(trees_of(booster))
        if boosting.rate * sum(map(len, ensembles)) >= ENOUGH_STEPS:
            break
    trees = BoostedTrees.of([tree for ensemble in ensembles for tree in ensemble])
    return replace(trees, leaves=trees.leaves / max(len(ensembles), 1))
