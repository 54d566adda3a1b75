"""The feature tables of the labelled stubs."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stubwise.corpus.store import Corpus
from stubwise.recommend.arrays import Array, best
from stubwise.recommend.kinds import PIPELINES
from stubwise.recommend.loading import fresh_recommender
from stubwise.recommend.ranking.features import FeatureTable
from stubwise.recommend.ranking.pipeline import Pipeline, passing
from stubwise.recommend.ranking.truth import CHECKED, truth_table
from stubwise.recommend.recommender import Recommender
from stubwise.settings import Settings
from stubwise.wikitext.article import Article

LABELS = Path(__file__).with_name("labels")
UNLABELLED, WRONG, WEAK, USEFUL = -1, 0, 1, 2
CRAWLED = 1000  # articles in each small corpus
SHARE = 5  # one stub in so many is put to each

type Labels = dict[str, dict[str, dict[str, int]]]  # by title, pipeline and item


@dataclass(frozen=True)
class Case:
    """One stub's best candidates for one pipeline, best first."""

    wiki: str
    corpus: str  # "whole", or the name of a small one
    title: str
    pipeline: str
    items: list[str]
    features: FeatureTable
    labels: Array
    shown: Array  # whether each passes the display filters on its own


def read_labels(wiki: str) -> Labels:
    lines = map(json.loads, (LABELS / f"{wiki}.jsonl").read_text(encoding="utf-8").splitlines())
    return {line.pop("title"): line for line in lines}


def cases(wiki: str, data: Path, scratch: Path, labels: Labels) -> Iterator[Case]:
    """Each stub is put to the whole wiki's model, and some to those of two small corpora, such as a crawl gives."""
    with Corpus(data) as corpus:
        stubs, whole = list(corpus.articles(labels)), fresh_recommender(corpus, Settings())
        models = {"whole": whole}
        for name, titles in _small_corpora(whole).items():
            folder = scratch / f"{wiki}-{name}"
            left_out = set(corpus.titles()) - titles
            with Corpus(folder) if folder.exists() else corpus.copy_to(folder, without=left_out) as small:
                models[name] = fresh_recommender(small, Settings())
    for name, recommender in models.items():
        asked = (one for one in stubs if name == "whole" or zlib.crc32(f"{one.title}{name}".encode()) % SHARE == 0)
        for stub in asked:
            for pipeline, items, features, shown in _candidates(recommender, stub):
                marks = np.array([labels[stub.title].get(pipeline.name, {}).get(item, UNLABELLED) for item in items])
                yield Case(wiki, name, stub.title, pipeline.name, items, features, marks, shown)


def _small_corpora(recommender: Recommender) -> dict[str, set[str]]:
    """Articles at random, and those nearest one finished article. To the second, most stubs are strangers."""
    wiki, chance = recommender.wiki, np.random.default_rng(0)
    centre = wiki.text.vectors[[chance.choice(np.flatnonzero(wiki.finished))]]
    rows = {"mixed": chance.permutation(len(wiki))[:CRAWLED]}
    rows["topic"] = best((wiki.text.vectors @ centre.T).toarray()[:, 0], CRAWLED)
    return {name: set(map(wiki.title, chosen)) for name, chosen in rows.items()}


def _candidates(recommender: Recommender, stub: Article) -> Iterator[tuple[Pipeline, list[str], FeatureTable, Array]]:
    query = recommender.query(stub)
    for pipeline in (pipeline for pipeline in PIPELINES if pipeline.truth_features):
        [ranked] = recommender.rank(pipeline, [query])
        ids, scores = ranked.scored.ids, ranked.scored.scores
        names = [pipeline.name_of(query, candidate) for candidate in ids[scores >= pipeline.min_score][:CHECKED]]
        if names:
            kept = np.sort(np.unique(names, return_index=True)[1])  # a label is for a page's best mention
            shown = np.array([len(passing(pipeline.display_filters, query, ids[[one]])) > 0 for one in kept])
            _, table = truth_table(pipeline, [ranked.only(kept)])
            yield pipeline, [names[index] for index in kept], table, shown
