"""The examples that the ranker of inbound links learns from must not show their answers."""

import random

import pytest

from stubwise.corpus.store import Corpus, Revision, pack
from stubwise.recommend.inbound.kind import INBOUND
from stubwise.recommend.inbound.past import later_links
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.naming.index import users
from stubwise.recommend.ranking.ranker import Ranker
from stubwise.recommend.training.training_set import combine, label_own
from stubwise.recommend.workers import Workers
from stubwise.wikitext.conventions import Conventions
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.parser import parse
from tests.sample_wiki import invent

VILLAGES = 120


def villages(data, *, with_history):
    """Each village links a river and a lake. In the end its lake links it back, which no prior can know."""
    chance, pages = random.Random(2), {}
    for _ in range(VILLAGES):
        village, river, lake = (invent(chance, 4).title() for _ in range(3))
        pages[village] = [f"A village by [[{lake}]], near [[{river}]]."]
        pages[river] = ["A river.", "A long river.", "A very long river."]
        pages[lake] = ["A lake.", "A deep lake.", f"A deep lake, on which lies [[{village}]]."]
    with Corpus(data, create=True) as corpus:
        for title, texts in pages.items():
            *past, now = (Revision(n + 1, f"{2010 + n}-01-01T00:00:00Z", text) for n, text in enumerate(texts))
            corpus.put([pack(title, now, parse(title, now.text, Dialect()), past if with_history else ())])
    return Corpus(data)


def examples_of(corpus):
    with corpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr("stubwise.recommend.inbound.past.EDITS_BEFORE", 0.25)
        return later_links(Learner(corpus, ArticleSample.of(corpus, Workers(jobs=1)), Conventions()))


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return examples_of(villages(tmp_path_factory.mktemp("inbound"), with_history=True))


def queries(found):
    return [Query(draft, found.tables) for draft in found.drafts.articles(list(found.answers))]


def test_an_example_sees_neither_the_later_link_nor_the_words_that_came_with_it(found):
    asked = queries(found)
    assert len(asked) >= VILLAGES
    assert not any(set(found.answers[query.article.title]) & set(query.linkers) for query in asked)
    assert not any(len(users(query).rows) for query in asked)


def test_a_corpus_without_history_gives_no_examples(tmp_path):
    assert examples_of(villages(tmp_path, with_history=False)).answers == {}


def test_the_ranker_learns_who_links_back_and_is_calibrated(found):
    query = queries(found)[0]
    ids = INBOUND.candidates(query)
    table = INBOUND.feature_table(query, ids)
    labelled = combine(label_own(INBOUND, found), table.names, INBOUND.training)
    scores = Ranker.fit(labelled, INBOUND.training.boosting(found.tables))(table)
    assert ids[scores.argmax()] == found.answers[query.article.title][0]
    assert scores.max() > 0.7 and scores.sum() == pytest.approx(1, abs=0.3)
