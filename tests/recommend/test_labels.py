"""What each ranker is taught: which candidates are labelled true, and how much each counts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.links.kind import LINKS
from stubwise.recommend.mentions.kind import MENTIONS
from stubwise.recommend.ranking.examples import Example, ExampleType
from stubwise.recommend.ranking.features import PRIOR
from stubwise.recommend.ranking.pipeline import Proposal, Training
from stubwise.recommend.ranking.ranker import FOLDS, TrainingSet
from stubwise.recommend.sections.kind import SECTIONS
from stubwise.recommend.training import training_set
from stubwise.recommend.training.leave_one_out import TrainingQuery
from stubwise.recommend.training.training_set import QueryGroup, combine, label
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.parser import parse

GROWN, STUB, HALF, TITLE, UNLINKED = map(ExampleType, ("grown", "stub", "half", "title", "unlinked"))
TEXT = "It is a particle that was seen in a Wilson chamber, or cloud chamber, as a cosmic ray. It has [[isospin]]."


def example(made_as, headings=(), links=(), title="Muon", whole=TEXT):
    return Example(made_as, TEXT, parse(title, TEXT, Dialect()), parse(title, whole, Dialect()), headings, links)


@pytest.mark.parametrize(
    ("pipeline", "given", "expected"),
    [
        (SECTIONS, example(GROWN, ["DECAY", "Discovery"], ["Neutrino"]), {"Decay", "Discovery"}),
        (SECTIONS, example(HALF, ["Decay"]), {"Decay"}),
        (SECTIONS, example(STUB, ["Unheard of"]), set()),
        (SECTIONS, example(GROWN, [], ["Neutrino"]), None),
        (LINKS, example(GROWN, ["Decay"], ["Neutrino", "Wilson chamber", "Red link"]), {"Neutrino", "Cloud chamber"}),
        (LINKS, example(STUB, [], ["Neutrino"]), {"Neutrino"}),
        (LINKS, example(STUB, [], ["Red link", "Chamber", "Freedonia", "Isospin"]), None),
        (LINKS, example(HALF, [], ["Neutrino"]), None),
        (LINKS, example(UNLINKED, [], ["Neutrino"]), None),
        (MENTIONS, example(UNLINKED, [], ["Cosmic ray", "Neutrino"]), {"Cosmic ray"}),
        (MENTIONS, example(UNLINKED), None),
        (MENTIONS, example(GROWN, [], ["Cosmic ray"]), None),
    ],
)
def test_the_true_candidates_are_what_editors_wrote(recommender, pipeline, given, expected):
    query = recommender.query(given.draft)
    answers, ids = pipeline.training.answers(query, given), pipeline.candidates(query)
    true = None if answers is None else ids[pipeline.training.labels(query, given, answers, ids)]
    assert (None if true is None else {pipeline.name_of(query, one) for one in true}) == expected


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[[cloud chamber]]", ["cloud chamber"]),
        ("[[Cloud chamber|Wilson chamber]]", ["Wilson chamber"]),
        ("[[Cloud chamber|box]]", ["Wilson chamber", "cloud chamber"]),
    ],
)
def test_of_two_phrases_for_one_page_the_editors_own_is_true(recommender, link, expected):
    given = example(UNLINKED, [], ["Cloud chamber"], whole=link)
    query = recommender.query(given.draft)
    ids, training = MENTIONS.candidates(query), MENTIONS.training
    labels = training.labels(query, given, training.answers(query, given), ids)
    found, tokens = matches(query.batch), prose(query.batch)
    spans = zip(tokens.starts[found.first[ids[labels]]], tokens.ends[found.last[ids[labels]]], strict=True)
    assert [tokens.text[start:end] for start, end in spans] == expected


def test_links_learn_from_only_some_bare_titles(recommender):
    examples = [example(TITLE, [], ["Neutrino"], f"Muon {number}") for number in range(200)]
    assert 25 < sum(LINKS.training.answers(recommender.query(one.draft), one) is not None for one in examples) < 55


@pytest.mark.parametrize(
    ("pipeline", "grown", "expected"),
    [
        (SECTIONS, 300, {GROWN: 0.1, STUB: 1, TITLE: 1}),
        (LINKS, 5, {GROWN: 1, STUB: 1, TITLE: 1}),
        (LINKS, 110, {GROWN: 1, STUB: 0.55, TITLE: 0.55}),
        (LINKS, 300, {GROWN: 1, STUB: 0.1, TITLE: 0.1}),
        (MENTIONS, 300, {UNLINKED: 1}),
    ],
)
def test_a_candidates_weight_is_its_own_times_that_of_its_type_of_example(pipeline, grown, expected):
    types = [*expected, *[GROWN] * (grown - 1)]
    groups = [
        QueryGroup(pipeline.name, one, at % FOLDS, np.full((2, 1), at), np.array([True, False]), np.array([1, 3]))
        for at, one in enumerate(types)
    ]
    found = combine(groups, (PRIOR,), pipeline.training)
    assert found.weights[: 2 * len(expected)] == pytest.approx(np.outer([*expected.values()], [1, 3]).ravel())
    assert found.labels.tolist() == [True, False] * len(types)
    assert (found.folds == found.features[:, 0] % FOLDS).all()


@pytest.fixture
def numbers(monkeypatch):
    """The only pipeline. Of its 3,000 candidates the first 100 are likely, and every hundredth is true."""

    def identity(query, ids):
        return {"id": ids}

    pipeline = replace(
        LINKS,
        generators=(lambda query: Proposal.of(np.arange(3000)),),
        filters=(),
        most=None,
        prior=lambda query, ids: np.where(ids < 100, 0.2, 0.005),
        features=(identity,),
    )
    training = Training(lambda query, given: None if given.type is TITLE else np.arange(0, 3000, 100))
    monkeypatch.setattr(training_set, "TRAINED", [(pipeline, training)])


def test_a_weighted_sample_stands_for_the_unlikely_negatives_and_no_other_is_dropped(recommender, numbers):
    [group] = label([example(STUB)], recommender.tables)
    ids = group.features[:, 1]
    sure = (ids < 100) | group.labels
    assert ids[group.labels].tolist() == list(range(0, 3000, 100))
    assert group.weights[sure].tolist() == [1] * 129
    assert len(ids) < 1500
    assert group.weights[~sure].sum() == pytest.approx(3000 - 129, rel=0.1)
    assert not list(label([example(TITLE)], recommender.tables))


def test_all_examples_of_one_article_share_a_fold(recommender, numbers):
    def folds(made_as):
        examples = (example(made_as, title=f"Muon {number}") for number in range(40))
        return [group.fold for group in label(list(examples), recommender.tables)]

    assert folds(STUB) == folds(GROWN)
    assert Counter(folds(STUB)).keys() == set(range(FOLDS))


def test_only_a_stub_that_grew_passes_for_a_real_one(recommender):
    chance = np.random.default_rng(0)
    assert [one for one in ExampleType if TrainingQuery(example(one), recommender.tables, chance).is_real] == [GROWN]


def test_leaving_a_group_out_drops_its_columns_but_never_the_prior():
    names = PRIOR, "votes: near", "placed_votes: near", "votes: wide", "target: size"
    kept = TrainingSet(names, np.arange(5)[None], *np.ones((3, 1))).without(["votes", "prior"])
    assert (kept.names, kept.features.tolist()) == ((PRIOR, "placed_votes: near", "target: size"), [[0, 2, 4]])
