"""EncyCatalogRec's relation graph (section 3.2.2), on which the paper's method and its baselines all work.

    G, the query q and its M nearest articles    `Relations.articles`; q comes first
    H, their headings' clusters                  `Relations.clusters`
    y, the edges between G and H                 `Relations.labels`

Negative cosines count as no edge. Where no word of a title is known, as is usual for a name on a small wiki, the
first sentence stands in for it.
"""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, among, distinct
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.word_vectors import WordVectors
from stubwise.recommend.methods.base import Context, Method, Ranking
from stubwise.recommend.methods.encycatalogrec.clusters import Clusters
from stubwise.recommend.methods.encycatalogrec.hashing import HashIndex
from stubwise.recommend.methods.encycatalogrec.vectors import paper_vectors
from stubwise.recommend.text.tokens import first_sentence

NEIGHBOURS = 100  # the paper's M


@dataclass(frozen=True)
class Relations:
    articles: Array  # cosines
    clusters: Array  # how many of the wiki's articles have both
    labels: Array  # articles by clusters. In the query's row, 0 is not known rather than absent


@dataclass(frozen=True)
class Titles:
    """The articles that have headings, by their titles' vectors."""

    rows: Array
    index: HashIndex

    @classmethod
    def learn(cls, context: Context) -> Titles:
        wiki = context.wiki
        rows = np.flatnonzero(np.diff(wiki.headings.outlines.indptr))
        titles = [wiki.title(row) for row in rows.tolist()]
        sentences = [wiki.whole.descriptions[row] for row in rows.tolist()]
        return cls(rows, HashIndex(_title_vectors(context.learned(paper_vectors), titles, sentences)))


def _title_vectors(vectors: WordVectors, titles: list[str], sentences: list[str]) -> Array:
    found = vectors.phrases(titles)
    unknown = np.flatnonzero(~found.any(axis=1))
    found[unknown] = vectors.phrases([sentences[index] for index in unknown])
    return found


class RelationMethod(Method):
    def __init__(self, context: Context, neighbours: int = NEIGHBOURS) -> None:
        self.context, self.neighbours = context, neighbours
        self.titles, self.clusters = context.learned(Titles.learn), context.learned(Clusters.learn)

    @abstractmethod
    def predict(self, graph: Relations) -> Array:
        """The weight of the edge from the query to each cluster."""

    def rank(self, query: Query) -> Ranking:
        clusters, graph = self.relations(query)
        missing = graph.labels[0] == 0
        scores = self.predict(graph) * missing if missing.any() else np.zeros(len(clusters))
        return Ranking.of(scores, self.clusters.representatives[clusters])

    def relations(self, query: Query) -> tuple[Array, Relations]:
        """The ids of the graph's clusters, and the graph."""
        article, index = query.article, self.titles.index
        sentence = article.lead[slice(*first_sentence(article.lead))]
        title = _title_vectors(self.context.learned(paper_vectors), [article.title], [sentence])[0]
        near = index.nearest(title, self.neighbours + 1)
        near = near[self.titles.rows[near] != query.row][: self.neighbours]
        vectors = np.vstack([title, index.vectors[near]]).astype(float)

        catalogs, own = (
            self.clusters.catalogs[self.titles.rows[near]],
            distinct(self.clusters.of_heading[query.headings]),
        )
        clusters = distinct(np.append(catalogs.indices, own))
        together = self.clusters.together[clusters][:, clusters].toarray().astype(float)
        if query.row != MISSING:
            stored = self.clusters.catalogs[[query.row]][:, clusters].toarray()
            together -= stored.T @ stored
        labels = np.vstack([among(clusters, own), catalogs[:, clusters].toarray()]).astype(float)
        return clusters, Relations(np.maximum(vectors @ vectors.T, 0), together, labels)


def normalised(weights: Array) -> Array:
    """Each edge over the root of the degrees at its ends, which puts the eigenvalues between -1 and 1."""
    roots = np.sqrt(np.maximum(weights.sum(axis=1), 1e-12))
    return weights / np.outer(roots, roots)
