"""Which headings an article must not be given, whatever they score."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, entries, row
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.sections.candidates import stored_headings
from stubwise.recommend.sections.privacy import PRIVATE_HEADINGS, may_be_living
from stubwise.recommend.sections.synonyms import Synonyms, covered_by


def shared_by_others(query: Query, ids: Array) -> Array:
    return query.wiki.headings.counts[ids] - stored_headings(query)[ids] > 1


def not_covered(query: Query, ids: Array) -> Array:
    """The article has no such heading yet, and nobody has turned one down."""
    return ~_covered(query)[ids]


def not_private(query: Query, ids: Array) -> Array:
    """A bot should not ask strangers to look into a living person's private life."""
    if not may_be_living(query.article):
        return np.ones(len(ids), bool)
    return ~_private(query.batch)[ids]


def one_of_near_synonyms(query: Query, ids: Array) -> Array:
    near = query.tables[Synonyms].near
    closed = np.zeros(near.shape[0], bool)
    closed[near.indices[entries(near, query.headings)[1]]] = True
    return first_of_each(near, ids, closed)


def first_of_each(alike: csr_array, ids: Array, closed: Array) -> Array:
    """Whether each heading is neither closed nor like an earlier one. What each rules out is added to `closed`."""
    kept = np.zeros(len(ids), bool)
    for index, heading in enumerate(ids.tolist()):
        if not closed[heading]:
            kept[index] = closed[alike.indices[row(alike, heading)]] = True
    return kept


@per_batch
def _private(batch: Batch) -> Array:
    return _meaning(batch.queries[0], PRIVATE_HEADINGS & batch.wiki.headings.ids.keys())


@per_query
def _covered(query: Query) -> Array:
    own = [heading.text for heading in query.article.headings]
    texts = {*own, *query.exclusions.headings, *query.exclusions.sections}
    return _meaning(query, (text for text in texts if not query.wiki.conventions.is_appendix(text)))


def _meaning(query: Query, texts: Iterable[str]) -> Array:
    """For each heading, whether it means what one of these texts does."""
    found = np.zeros(len(query.wiki.headings.names), bool)
    for text in texts:
        found[covered_by(query, text)] = True
    return found
