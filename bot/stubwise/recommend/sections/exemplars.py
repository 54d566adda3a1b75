"""The articles whose outlines are worth following, and how like a query each of them is."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, unit
from stubwise.recommend.index.neighbours import Ranking
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.sample import subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.tfidf import TfidfIndex
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.index.word_vectors import DIMENSIONS, WordVectors
from stubwise.recommend.text.fields import title_terms

MAX_SAMPLE = 30_000
SPELLING = 0.3  # how much a title's letters count beside its words' meaning


@dataclass(frozen=True)
class Exemplars:
    by_row: Array  # whether each article is one
    sample: Array  # the rows of a sample of them
    titles: Array  # the word vectors of the sample's titles
    spellings: TfidfIndex  # the words and shapes of those titles
    holders: csr_array  # headings by the sample's articles

    @classmethod
    def learn(cls, source: Learner) -> Exemplars:
        wiki, vectors = source[WikiIndex], source[WordVectors]
        outlined = wiki.headings.outlined
        by_row = outlined & wiki.finished
        if by_row.sum() < outlined.sum() / 4:  # on a wiki of short pages, those are the examples there are
            by_row = outlined
        sample = np.array(subsample(np.flatnonzero(by_row).tolist(), MAX_SAMPLE), int)
        names = [wiki.title(index) for index in sample]
        titles = np.array([_title_vector(name, vectors) for name in names], np.float32).reshape(-1, 3 * DIMENSIONS)
        spellings = TfidfIndex.of_terms([title_terms(name) for name in names])
        return cls(by_row, sample, titles, spellings, wiki.headings.outlines[sample].sign().T.tocsr())


@per_query
def title_similarity(query: Query) -> Array:
    """For every article, how like the query's its title is. All zeros unless the query has little else."""
    exemplars, title = query.tables[Exemplars], query.article.title
    found = np.zeros(len(query.wiki), np.float32)
    if query.is_bare:
        meaning = np.maximum(exemplars.titles @ _title_vector(title, query.tables[WordVectors]), 0)
        spelling = exemplars.spellings.similarities(exemplars.spellings.vector(title_terms(title)))
        found[exemplars.sample] = (1 - SPELLING) * meaning + SPELLING * spelling
    return query.visible(found)


@per_query
def exemplar_similarity(query: Query) -> Array:
    """For every article, how good a pattern its outline is for the query. Zero unless it is an exemplar."""
    return (query.same_type + 0.2 * title_similarity(query) ** 2) * query.tables[Exemplars].by_row


@per_query
def near_exemplars(query: Query) -> Ranking:
    return Ranking(exemplar_similarity(query))


def _title_vector(title: str, vectors: WordVectors) -> Array:
    """A title's first and last words say most about its type: "Battle of...", "... River"."""
    words = vectors.words(title)
    if not len(words):
        return np.zeros(3 * DIMENSIONS, np.float32)
    return unit(np.concatenate([1.5 * unit(words.mean(axis=0)), words[0], words[-1]]))
