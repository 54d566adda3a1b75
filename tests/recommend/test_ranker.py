import lightgbm
import numpy as np
import pytest

from stubwise.recommend.ranking.features import PRIOR, FeatureTable, log_odds
from stubwise.recommend.ranking.ranker import FOLDS, Ranker, TrainingSet
from stubwise.recommend.ranking.trees import MAX_LEAVES, BoostedTrees, trees_of


@pytest.mark.parametrize("seed", range(3))
def test_the_trees_add_up_what_lightgbm_does(seed):
    chance = np.random.default_rng(seed)
    table = np.hstack([chance.normal(size=(900, 4)), chance.integers(-2, 3, (900, 3))]).astype(np.float32)
    labels = table[:, 0] * table[:, 4] + table[:, 5] + chance.normal(size=900) > 0
    parameters = {"objective": "binary", "num_leaves": MAX_LEAVES, "min_data_in_leaf": 3, "use_missing": False}
    booster = lightgbm.train(parameters | {"num_threads": 1, "verbosity": -1}, lightgbm.Dataset(table, labels), 20)
    ensemble = BoostedTrees.of(trees_of(booster))
    unseen = np.vstack([table, 3 * table[::-1]])
    assert ensemble(unseen) == pytest.approx(booster.predict(unseen, raw_score=True, num_threads=1), abs=1e-4)


def candidates(chance, count):
    """A useless prior, a feature that is the true chance, and one that is noise."""
    truth = chance.random(count)
    features = {PRIOR: log_odds(np.full(count, 0.1)), "sure: chance": truth, "noise: value": chance.random(count)}
    return FeatureTable(tuple(features), np.array([*features.values()], np.float32).T), truth


def examples(chance, count):
    table, truth = candidates(chance, count)
    return TrainingSet(
        table.names, table.values, chance.random(count) < truth, np.ones(count), np.arange(count) % FOLDS
    )


@pytest.fixture(scope="module")
def ranker():
    return Ranker.fit(examples(np.random.default_rng(0), 8000))


def test_scores_come_out_as_the_true_chances(ranker):
    table, truth = candidates(np.random.default_rng(1), 500)
    assert abs(ranker(table) - truth).mean() < 0.04


def test_features_are_read_by_name_and_not_by_position(ranker):
    table = candidates(np.random.default_rng(1), 50)[0]
    assert ranker(FeatureTable(table.names[::-1], table.values[:, ::-1])) == pytest.approx(ranker(table))


def test_effects_name_the_group_that_raised_or_lowered_a_score(ranker):
    table, truth = candidates(np.random.default_rng(1), 50)
    high, low = (ranker.effects(table[[index]]) for index in (truth.argmax(), truth.argmin()))
    assert high["sure"] > 1 > abs(high["noise"])
    assert low["sure"] < -1


def test_a_ranker_without_a_group_cannot_use_it():
    chance = np.random.default_rng(0)
    blind, (table, _) = Ranker.fit(examples(chance, 4000).without({"sure"})), candidates(chance, 100)
    assert blind(table) == pytest.approx(np.full(100, 0.5), abs=0.1)


def test_with_next_to_no_examples_the_prior_stands():
    chance = np.random.default_rng(0)
    assert Ranker.fit(examples(chance, 20))(candidates(chance, 5)[0]) == pytest.approx([0.1] * 5, abs=0.03)
