"""A wiki that is larger than the sample, than a block on disk and than a trie. Each bound is lowered to make it so."""

import random
from functools import partial

import numpy as np
import pytest

from stubwise.corpus.store import Corpus, Revision, pack
from stubwise.errors import StubwiseError
from stubwise.recommend import disk, training
from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.arrays import entries
from stubwise.recommend.index import pages as numbering
from stubwise.recommend.index.coverage import coverage
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.naming.index import users
from stubwise.recommend.recommender import Recommender
from stubwise.recommend.workers import Workers
from stubwise.settings import Settings
from stubwise.wikitext.parser import parse
from tests.recommend.asking import ask, everything, store
from tests.sample_wiki import invent, paragraph

SAMPLE = 18
COVE = "'''Ellery Cove''' is an inlet of [[Norland]], where seals breed."
FACT = "Seal Rock was given a lighthouse after the wreck of 1802."
DRAFT = "'''Seal Rock''' is a skerry off Ellery Cove and the Grey Firth, in [[Norland]], where seals breed."


def article(chance, title, noun, sections):
    body = "".join(
        f"\n== {name} ==\n{paragraph(chance, name, [], 9)}" for name in ("History", "Uses", "Law")[:sections]
    )
    return f"'''{title}''' is a {noun}.{body}\n[[Category:{noun}s]]"


@pytest.fixture(scope="module")
def pages():
    chance, found = random.Random(3), {}
    for noun, outlines in {"town": [3] * 30 + [0] * 10, "moth": [2, 1, 0, 0, 0, 0], "comet": [2, 0, 0, 0]}.items():
        for sections in outlines:
            title = f"{invent(chance).title()} {noun} {sections}"
            found[title] = article(chance, title, noun, sections)
    short = {
        f"Skerry {letter}": "It lies off [[Ellery Cove]] and the [[Grey Firth]], by Seal Rock." for letter in "ABC"
    }
    short["Skerry D"] = f"A skerry where seals breed. {FACT}"
    return found | short | {"Ellery Cove": COVE, "Norland": "A country.", "Seal Rock": DRAFT, "Firth of Grey": "A bay."}


@pytest.fixture(scope="module")
def large(tmp_path_factory, pages):
    data, settings = tmp_path_factory.mktemp("large"), Settings(sample_size=SAMPLE)
    store(data, pages)
    with Corpus(data) as corpus, pytest.MonkeyPatch.context() as patch:
        corpus.put([pack("Grey Firth", Revision(1, "2020-01-01T00:00:00Z", "#REDIRECT"), "Firth of Grey")])
        patch.setattr(disk, "BLOCK", 50)
        patch.setattr(disk, "FENCES", 5)
        patch.setattr(numbering, "TRIE_TITLES", 7)
        training.train(corpus, data, settings, jobs=1)
    return Recommender.load(data, settings)


@pytest.fixture(scope="module")
def unbounded(large):
    with Corpus(large.context.data) as corpus:
        yield Learner(corpus, ArticleSample.of(corpus, Workers(jobs=1)), large.conventions)


def test_the_sample_holds_the_best_articles_of_every_subject(large, pages):
    sampled = set(map(large.wiki.title, range(len(large.wiki))))
    assert (len(sampled), len(large.wiki.whole)) == (SAMPLE, len(pages))
    assert {title for title in pages if title.endswith(("moth 2", "comet 2"))} <= sampled
    assert not any(title.endswith(("town 0", "moth 0")) for title in sampled)


def test_the_links_of_the_whole_wiki_are_those_found_without_bounds(large, unbounded):
    def links(matrix, source, target):
        owners, found = entries(matrix, np.arange(matrix.shape[0]))
        return sorted(zip(map(source, owners), map(target, matrix.indices[found]), matrix.data[found], strict=True))

    ours, theirs = large.wiki.whole, unbounded[WikiIndex]
    assert len(ours.pages.titles.tries) > 5
    assert ours.inlinks(ours.pages.ids(["Ellery Cove", "Grey Firth", "Norland"])).tolist() == [3, 3, 2]
    assert links(ours.backlinks, ours.pages.title, ours.title) == links(
        theirs.backlinks, theirs.pages.title, theirs.title
    )


def test_phrases_are_counted_as_without_bounds(large, unbounded):
    ours, theirs = large.tables[AnchorDictionary], unbounded[AnchorDictionary]
    assert ours.counts.sum() > 20
    assert (ours.keys.keys.tolist(), ours.counts.tolist()) == (theirs.keys.keys.tolist(), theirs.counts.tolist())


def test_pages_outside_the_sample_are_linked_described_and_searched_for_names(large):
    wiki, found = large.wiki, everything(large, "Seal Rock", DRAFT)
    assert wiki.rows[wiki.pages.ids(["Ellery Cove", "Firth of Grey", "Skerry B"])].tolist() == [-1] * 3
    assert {one.target: one.description for one in found.mentions} == {
        "Ellery Cove": "Ellery Cove is an inlet of Norland, where seals breed.",
        "Firth of Grey": "A bay.",
    }
    naming = users(large.query(parse("Seal Rock", DRAFT, large.dialect))).rows
    assert sorted(map(wiki.whole.title, naming)) == ["Skerry A", "Skerry B", "Skerry C", "Skerry D"]


def test_an_article_outside_the_sample_gives_a_passage_and_an_inbound_link(large):
    found = ask(large, "Seal Rock", DRAFT)
    assert large.wiki.rows[large.wiki.pages.id("Skerry D")] == -1
    assert [(one.page, one.text) for one in found.passages] == [("Skerry D", FACT)]
    assert ("Skerry D", "Seal Rock") in [(one.source, one.text) for one in found.inbound]


def test_nearness_outside_the_sample_is_about_what_it_would_be_inside(large, unbounded, pages):
    draft = parse("Seal Rock", DRAFT, large.dialect)
    queries = large.query(draft), Query(draft, unbounded)
    ours, theirs = (query.nearness(query.whole.rows[query.wiki.pages.ids(pages)]) for query in queries)
    assert list(pages)[ours.argmax()] == list(pages)[theirs.argmax()] == "Ellery Cove"
    assert ours == pytest.approx(theirs, abs=0.12)
    assert ours[list(pages).index("Seal Rock")] == 0


def test_an_article_that_vanishes_during_a_pass_is_a_clear_error(tmp_path, pages, large):
    store(tmp_path, pages)
    with Corpus(tmp_path) as corpus:
        sample = ArticleSample.of(corpus, Workers(jobs=1), SAMPLE, partial(coverage, large.conventions))
        corpus.remove(["Norland"])
        with pytest.raises(StubwiseError, match="changed during training"):
            list(sample.scan_all("Reading", len))
