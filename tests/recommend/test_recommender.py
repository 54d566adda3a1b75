"""What the recommender does alike for every pipeline."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from stubwise.recommend import storage
from stubwise.recommend.kinds import PIPELINES, TRAINED
from stubwise.recommend.loading import load_recommender
from stubwise.recommend.model import Model
from stubwise.recommend.ranking import truth
from stubwise.recommend.ranking.features import group_of
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.suggestions import Kind, Options
from stubwise.settings import Settings, load_settings
from stubwise.wikitext.parser import parse
from tests import sample_wiki
from tests.recommend.asking import ask, everything, learn, stub, targets

PAGE = stub("Physics", holding="cloud chamber")
CHECKED = {pipeline.name: pipeline for pipeline in PIPELINES if pipeline.truth_features}


@pytest.fixture
def data(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "data")


def suggest(data, *options):
    command = [sys.executable, "-m", "stubwise", "suggest", PAGE[0], "--data", data, *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_model_with_other_feature_names_is_trained_again(tmp_path, caplog):
    data, page = tmp_path, ("Pike", "It swims in the marsh.")
    recommender = learn(data, {"Eel": "It swims in the marsh by the [[peat]].", "Peat": "It is dug.", "Flax": "Spun."})
    model, _ = storage.open_current(Model, data)
    renamed = replace(model.rankers.links, names=(*model.rankers.links.names[:-1], "article: gone"))
    outdated = storage.publish(replace(model, rankers=replace(model.rankers, links=renamed)), data)
    with pytest.raises(storage.OutdatedModel, match="other features"):
        Recommender.load(data, Settings())
    retrained = load_recommender(data, Settings())
    assert retrained.version != outdated
    assert "Training it again" in caplog.text
    assert everything(retrained, *page).links == everything(recommender, *page).links != ()


def test_explain_names_the_groups_behind_each_score_largest_first_and_changes_nothing_else(trained, recommender):
    plain, explained = everything(recommender, *PAGE), everything(recommender, *PAGE, explain=True)
    for pipeline, _ in TRAINED:
        groups, found = {*map(group_of, recommender.rankers[pipeline.name].names)}, explained.of(pipeline.kind)
        assert tuple(replace(one, effects=()) for one in found) == plain.of(pipeline.kind)
        for one in found:
            sizes = [abs(effect.change) for effect in one.effects]
            assert sizes == sorted(sizes, reverse=True)
            assert {effect.group for effect in one.effects} <= groups
    best, worst = explained.sections[0], explained.sections[-1]
    assert best.effects[0].change > 0 > worst.effects[0].change

    shown = " ".join(suggest(trained, "--explain", "--min-score", "0").stdout.split())
    assert f"because of {best.effects[0].group} {best.effects[0].change:+.1f}" in shown
    first = json.loads(suggest(trained, "--explain", "--min-score", "0", "--json").stdout)["sections"][0]
    assert first["effects"] == [vars(effect) for effect in best.effects]


def test_a_table_of_min_scores_holds_for_the_kinds_that_it_names_and_an_option_overrules_it(data, recommender):
    (data / "stubwise.toml").write_text("[min_score]\nsections = 1\nlinks = 0\n")
    chosen = Recommender.load(data, load_settings(data))
    usual, found = ask(recommender, *PAGE), ask(chosen, *PAGE)
    assert usual.sections and not found.sections
    assert targets(found.links) == targets(ask(recommender, *PAGE, min_score=0).links) != targets(usual.links)
    assert found.mentions == usual.mentions != ()
    assert ask(chosen, *PAGE, min_score=0.1) == ask(recommender, *PAGE, min_score=0.1)


def test_a_mistyped_kind_in_min_score_is_refused_with_the_right_ones(data):
    (data / "stubwise.toml").write_text("min_score = {link = 0.5}")
    done = suggest(data)
    [error] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert all(word in error for word in ("min_score", "'link'", *Kind))


def test_a_truth_model_ships_for_each_checked_pipeline_and_no_other():
    assert {path.name for path in truth.FOLDER.iterdir()} == {f"{name}.json" for name in CHECKED}


@pytest.mark.parametrize("name", CHECKED)
def test_every_feature_of_a_shipped_truth_model_is_computed(recommender, name):
    query = recommender.query(parse(*PAGE, recommender.dialect))
    _, table = truth.truth_table(CHECKED[name], recommender.rank(CHECKED[name], [query]))
    assert len(table)
    assert set(truth.truth_model(name).features) - set(table.names) == set()
    assert len(set(table.names)) == len(table.names)
    assert np.isfinite(table.values).all()


@pytest.mark.parametrize("options", [Options(), Options(min_score=0, explain=True, limit=3)])
def test_a_batch_gets_the_answers_that_each_draft_gets_alone(recommender, options):
    drafts = [("Empty", ""), *sample_wiki.stubs("Physics").items(), ("Bare", "."), *sample_wiki.stubs("Film").items()]
    articles = [parse(title, text, recommender.dialect) for title, text in drafts[::2] + drafts[-1:]]
    alone = [recommender.suggest(article, options) for article in articles]
    assert any(answer.sections and answer.links for answer in alone)
    assert list(recommender.suggest_each(articles, options)) == alone
