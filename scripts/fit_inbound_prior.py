"""Fits the weights of `recommend/inbound/prior.py` to the histories of some wikis, and prints them.

    python -m scripts.fit_inbound_prior DATA:YYYY-MM,YYYY-MM... [DATA:...]

Each wiki is wound back to the start of each month. Its short pages that had few linkers then are the examples, and the
links that they have gained since are the answers. Each wiki is also scored by the weights that the others give.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from stubwise.corpus.store import Corpus
from stubwise.corpus.survey import survey
from stubwise.recommend.arrays import Array
from stubwise.recommend.inbound.kind import INBOUND
from stubwise.recommend.inbound.past import new_linkers
from stubwise.recommend.inbound.prior import WEIGHTS
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.workers import Workers
from stubwise.settings import Settings

FEW_LINKERS = 3
PENALTY = 0.3  # on the standardised weights. It gives the lowest log loss on a wiki that was left out


class Example(NamedTuple):
    features: Array  # candidates by WEIGHTS
    labels: Array  # how much each candidate counts as an answer. Those of one date add up to 1


def learner(corpus: Corpus) -> Learner:
    return Learner(corpus, ArticleSample.of(corpus, Workers()), survey(corpus, Settings().conventions))


def examples_at(month: str, today: Learner) -> list[Example]:
    """Each source counts the same, however many links it added. Years and hubs link anything, and do not count."""
    with TemporaryDirectory() as folder, today.corpus.copy_to(Path(folder), until=f"{month}-01T00:00:00Z") as corpus:
        past, found = learner(corpus), []
        wiki = past[WikiIndex]
        is_subject = wiki.pages.linkable[wiki.page_ids] & ~np.isin(wiki.page_ids, wiki.hubs)
        is_subject &= np.array([not any(map(str.isdigit, title)) for title in past.sample.titles])
        orphans = np.flatnonzero(is_subject & ~wiki.finished & (wiki.inlinks(wiki.page_ids) <= FEW_LINKERS))
        for article in corpus.articles(map(wiki.title, orphans)):
            if gained := new_linkers(wiki, today[WikiIndex], article.title):
                query = Query(article, past)
                rows = (rows := INBOUND.candidates(query))[is_subject[rows]]
                if (labels := np.isin(rows, gained)).any():
                    found.append((INBOUND.feature_table(query, rows).columns([*WEIGHTS]), rows, labels))
    added = Counter(row for _, rows, labels in found for row in rows[labels].tolist())
    shares = [labels / [max(added[row], 1) for row in rows.tolist()] / labels.sum() ** 0.7 for _, rows, labels in found]
    total = sum(map(np.sum, shares))
    return [Example(features, own / total) for (features, _, _), own in zip(found, shares, strict=True)]


def fit(examples: Sequence[Example]) -> Array:
    """A softmax regression."""
    features, labels = map(np.concatenate, zip(*examples, strict=True))
    counts, spreads = [len(example.labels) for example in examples], features.std(axis=0) + 1e-6
    table, labels, starts = features / spreads, labels / labels.sum(), np.cumsum([0, *counts[:-1]])
    totals = np.add.reduceat(labels, starts).repeat(counts)

    def loss(weights: Array) -> tuple[float, Array]:
        merits = table @ weights
        logs = merits - np.logaddexp.reduceat(merits, starts).repeat(counts)
        return PENALTY * weights @ weights - labels @ logs, (
            np.exp(logs) * totals - labels
        ) @ table + 2 * PENALTY * weights

    return minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B").x / spreads


def log_loss(weights: Array, examples: Sequence[Example]) -> float:
    total = sum(example.labels.sum() for example in examples)
    return -sum(example.labels @ log_softmax(example.features @ weights) for example in examples) / total


def read(wiki: str) -> Iterator[Example]:
    data, _, months = wiki.rpartition(":")
    with Corpus(Path(data)) as corpus:
        today = learner(corpus)
        for month in months.split(","):
            yield from examples_at(month, today)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wikis", nargs="+", metavar="DATA:MONTHS")
    by_wiki = {wiki: list(read(wiki)) for wiki in parser.parse_args().wikis}
    weights = fit([example for examples in by_wiki.values() for example in examples])
    for name, weight in zip(WEIGHTS, weights, strict=True):
        print(f'    "{name}": {weight:.2f},')
    for wiki, own in by_wiki.items():
        others = [example for name, examples in by_wiki.items() if name != wiki for example in examples]
        unseen = f", {log_loss(fit(others), own):.2f} by the others' weights" if others else ""
        print(f"{wiki}: {len(own):,} examples, log loss {log_loss(weights, own):.2f}{unseen}")


if __name__ == "__main__":
    main()
