"""An example is made of an article that the index holds whole, so its features could give its answer away.

The hamlets of this wiki differ only in their names and in the toss of a coin, which gives each all or none of a
heading, a link and a linked phrase. No honest feature can tell how a coin fell.
"""

import random
import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from stubwise.corpus.store import Corpus
from stubwise.recommend.anchors.dictionary import LINKED, RARE, SEEN
from stubwise.recommend.anchors.habits import WordHabits
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Tables
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.links.kind import LINKS
from stubwise.recommend.mentions.kind import MENTIONS
from stubwise.recommend.ranking.examples import Example, ExampleType
from stubwise.recommend.sections.candidates import usage
from stubwise.recommend.sections.kind import SECTIONS
from stubwise.recommend.text.tokens import Tokens
from stubwise.recommend.training import training_set
from stubwise.recommend.training.examples import Examples
from stubwise.recommend.training.fit import learn_tables
from stubwise.recommend.training.leave_one_out import TrainingQuery
from stubwise.recommend.workers import Workers
from stubwise.settings import ConventionSettings, Settings
from stubwise.wikitext.parser import parse
from tests import sample_wiki
from tests.recommend.asking import store

CHANCE = random.Random(0)
HAMLETS = [
    sample_wiki.invent(CHANCE).title() for _ in range(RARE)
]  # beyond that, thinning alone hides a phrase's own uses
OWN, *OTHERS = HAMLETS
LUCKY = CHANCE.sample(OTHERS, len(OTHERS) // 2)
# One of two twins must come first. A word's habits include the article's own uses, so only common words have any.
UNEQUAL = re.compile(r": rank$|^word_habits:")
FILLER = "Its people farm the low fields and mend the dykes in winter. " * 8


def lead(*phrases):
    return f"It is a hamlet in the fens, close to the [[sluice]] and to {' and to '.join(phrases)} as well."


def hamlet(opening, sections):
    body = "".join(f"\n== {heading} ==\n{FILLER} See {words} there.\n" for heading, words in sections.items())
    return f"{opening}\n{body}\n[[Category:Hamlets]]"


def pages():
    """Each lucky hamlet has all of three pairs of twins. OWN has only the first of each."""
    usual = {"Setting": "the [[causeway]]", "Trade": "a market"}
    twins = {"Legends": "the [[barrow]]", "Customs": "the [[maypole]]"}
    found = dict.fromkeys(("Sluice", "Causeway", "Barrow", "Maypole", "Windpump", "Tollgate"), "It is a thing.")
    found |= {f"Moth {name}": f"Wings and feelers, {name}." for name in "abcdefghijklmnopqrst"}
    found |= dict.fromkeys(OTHERS, hamlet(lead("the windpump", "the tollgate"), usual))
    found |= dict.fromkeys(LUCKY, hamlet(lead("the [[windpump]]", "the [[tollgate]]"), usual | twins))
    own = usual | {"Legends": f"the [[barrow]], the maypole, the customs, the [[bog oak]] and [[{OWN}]]"}
    return found | {OWN: hamlet(lead("the [[windpump]]", "the tollgate"), own)}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    data = tmp_path_factory.mktemp("hamlets")
    store(data, pages())
    with Corpus(data) as corpus:
        corpus.describe(corpus.dialect, excerpt=True)
        corpus.note("most_linked", ["Sluice"] * 100)  # or the twins would be taken for hubs
        yield corpus


@pytest.fixture(scope="module")
def tables(corpus):
    settings = Settings(conventions=ConventionSettings(stub_size=150))
    return Tables(vars(learn_tables(corpus, settings, Workers(jobs=1))).values())


def query_of(text, tables, title=OWN):
    return Query(parse(title, f"{text}\n[[Category:Hamlets]]", tables[WikiIndex].dialect), tables)


def features_of(pipeline, query, name):
    ids = pipeline.candidates(query)
    table = pipeline.feature_table(query, ids)
    [row] = [row for row, one in zip(table.values, ids, strict=True) if pipeline.name_of(query, one) == name]
    return {feature: value for feature, value in zip(table.names, row, strict=True) if not UNEQUAL.search(feature)}


@pytest.mark.parametrize(
    ("pipeline", "answer", "twin", "text"),
    [
        (SECTIONS, "Legends", "Customs", f"{lead('a mill')}\n== Setting ==\nFlat."),
        (LINKS, "Barrow", "Maypole", lead("a mill")),
        (MENTIONS, "Windpump", "Tollgate", lead("the {}", "the {}")),
    ],
    ids=["sections", "links", "mentions"],
)
def test_an_answer_has_the_features_of_a_twin_that_only_the_article_itself_lacks(tables, pipeline, answer, twin, text):
    found, expected = (
        features_of(pipeline, query_of(text.format(first.lower(), second.lower()), tables), first)
        for first, second in permutations([answer, twin])
    )
    assert found == pytest.approx(expected, abs=1e-3)


def test_a_word_that_few_articles_use_has_no_habits(tables):
    habits = tables[WordHabits].of(Tokens("oak windpump"))
    assert (habits[0].any(), habits[1].any()) == (False, True)


def test_a_page_that_only_the_article_itself_links_is_no_candidate(tables):
    def candidates(title):
        query = query_of(lead("the bog oak"), tables, title)
        return {one.name_of(query, found) for one in (LINKS, MENTIONS) for found in one.candidates(query)}

    assert "Bog oak" in candidates("Newby")
    assert "Bog oak" not in candidates(OWN)


@pytest.mark.parametrize(
    ("pipeline", "cut", "name", "body"),
    [
        (SECTIONS, ExampleType.STUB, "Legends", ""),
        (SECTIONS, ExampleType.STUB, "Legends", "== Setting =="),
        (LINKS, ExampleType.STUB, "Barrow", ""),
        (MENTIONS, ExampleType.UNLINKED, "Windpump", ""),
    ],
    ids=["sections", "sections beside another", "links", "mentions"],
)
def test_the_gap_that_an_example_leaves_does_not_tell_its_label(corpus, tables, monkeypatch, pipeline, cut, name, body):
    """Unless counts are thinned and neighbours hidden, each is exactly one short whenever the label is true."""

    def watched(query, ids):
        return {"candidate": np.array([pipeline.name_of(query, one) == name for one in ids], bool)}

    watching = replace(pipeline, features=(*pipeline.features, watched))
    monkeypatch.setattr(training_set, "TRAINED", [(watching, pipeline.training)])
    wiki = tables[WikiIndex]
    text = f"{lead('the windpump')}\n{body}\n[[Category:Hamlets]]"
    examples = (Examples(corpus, wiki.conventions, wiki.pages.resolve).cut(title, cut) for title in OTHERS)
    # The same draft for all, so that nothing but the index can tell them apart.
    alike = [replace(one, draft=parse(one.draft.title, text, wiki.dialect)) for one in examples]
    groups = list(training_set.label(alike, tables))
    rows, labels = np.concatenate([one.features for one in groups]), np.concatenate([one.labels for one in groups])
    rows, labels = rows[rows[:, -1] == 1], labels[rows[:, -1] == 1]
    assert (len(labels), labels.sum()) == (len(OTHERS), len(LUCKY))

    names = watching.feature_table(query_of("", tables), np.empty(0, int)).names
    areas = {name: roc_auc_score(labels, column.round(5)) for name, column in zip(names, rows.T, strict=True)}
    assert {name: area for name, area in areas.items() if not 0.05 < area < 0.95} == {}


def test_a_phrases_unlinked_uses_are_thinned_too(tables):
    """No feature holds their number, but trees could work it out from two that do."""
    draft = query_of(lead("the windpump"), tables).article
    example, unlinked = Example(ExampleType.UNLINKED, "", draft, draft, [], []), set()
    for seed in range(10):
        query = TrainingQuery(example, tables, np.random.default_rng(seed))
        found = matches(query.batch)
        [counts] = found.counts[found.pages == tables[WikiIndex].pages.ids(["Windpump"]), 0]
        unlinked.add(round(counts[SEEN] - counts[LINKED]))
    assert min(unlinked) < len(OTHERS) - len(LUCKY) < max(unlinked)


@pytest.mark.parametrize(
    "text",
    [
        lead("the windpump", "the tollgate"),
        lead("the windpump", "the [[tollgate]]") + "\n== Customs ==\nA [[maypole]].",
        lead("the [[windpump]]", "the tollgate") + "\n== Legends ==\nA [[barrow]].",
    ],
    ids=["cut", "edited", "nearly as stored"],
)
def test_counts_lose_the_stored_revision_however_the_draft_was_edited(tables, text):
    query, wiki = query_of(text, tables), tables[WikiIndex]
    assert query.inlinks(wiki.pages.ids(["Barrow", "Maypole", "Windpump", "Tollgate"])).tolist() == [len(LUCKY)] * 4
    assert [usage(query)[wiki.headings.id(name)] for name in ("Legends", "Customs")] == [len(LUCKY)] * 2
    found = matches(query.batch)
    own = np.isin(found.pages, wiki.pages.ids(["Windpump", "Tollgate"]))
    assert found.counts[own][:, 0, [SEEN, LINKED]].tolist() == [[len(OTHERS), len(LUCKY)]] * 2
    assert found.uses[own].sum(axis=1).tolist() == [len(LUCKY)] * 2
