"""Hallmarks: the terms that most articles with some link, heading or source have in common.

Nearly every article that links the United States Census Bureau says "United States" and "county" near its top. A
village that says neither is not such an article, however like those it is in other ways.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from stubwise.recommend.arrays import Array, among, distinct, entries, from_rows, highest, joined, lengths, strongest
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.fields import lead_terms, years
from stubwise.wikitext.article import Article

COMMON = 0.6  # of the articles: a term in more of them is a hallmark of nothing. On a small wiki half may be towns
HOLDERS = 40  # articles read for each link, heading or source
LEAST_HOLDERS = 3
LEAST_SHARE = 0.35  # of the holders, that have a hallmark
KEPT = 10
BLOCK = 5000  # rows multiplied at a time


@dataclass(frozen=True)
class Signatures:
    """What each article says of its subject at the top."""

    keys: Array  # of the terms, sorted
    shares: Array  # of the articles that have each term
    terms: csr_array  # articles by terms
    years: Array  # articles by the first and the last year named, or zeros

    @classmethod
    def learn(cls, source: Learner) -> Signatures:
        language = source.corpus.dialect.language

        def read(articles: list[Article]) -> list[tuple[Array, tuple[int, int]]]:
            return [(distinct(lead_terms(article, language)), years(article)) for article in articles]

        found, spans = zip(*(one for chunk in source.sample.scan("Reading leads", read) for one in chunk), strict=True)
        keys, columns, counts = np.unique(joined(found, np.uint64), return_inverse=True, return_counts=True)
        terms = from_rows(np.array([*map(len, found)]), columns, np.ones(len(columns), np.float32), len(keys))
        kept = np.flatnonzero((counts >= LEAST_HOLDERS) & (counts <= max(COMMON * len(found), HOLDERS)))
        return cls(
            keys[kept], (counts[kept] / len(found)).astype(np.float32), terms[:, kept], np.array(spans, np.int16)
        )


@dataclass(frozen=True)
class Hallmarks:
    keys: Array
    shares: Array  # as in `Signatures`
    terms: csr_array  # items by terms; a value is the term's weight, from `_weighed`

    @classmethod
    def of(cls, holders: csr_array, signatures: Signatures) -> Hallmarks:
        """`holders` is items by the articles that have them."""
        items = np.flatnonzero(np.diff(holders.indptr) >= LEAST_HOLDERS)
        counts = lengths(holders, items)
        read = np.minimum(counts, HOLDERS)
        owners = np.arange(len(read)).repeat(read)
        steps = np.arange(len(owners)) - (read.cumsum() - read)[owners]
        rows = holders.indices[holders.indptr[items[owners]] + steps * counts[owners] // read[owners]]  # evenly spread
        sample = from_rows(read, rows, np.ones(len(rows), np.float32), holders.shape[1])
        blocks = [_weighed(sample[at : at + BLOCK], signatures) for at in range(0, len(read) + 1, BLOCK)]
        terms, kept = vstack(blocks, format="csr"), np.zeros(holders.shape[0], np.int8)
        kept[items] = np.diff(terms.indptr)
        return cls(signatures.keys, signatures.shares, from_rows(kept, terms.indices, terms.data, terms.shape[1]))

    def against(self, query: Query, ids: Array) -> dict[str, Array]:
        """How far the query has each item's hallmarks."""
        owners, found = entries(self.terms, ids)
        columns, weights = self.terms.indices[found], self.terms.data[found]
        has = among(self.keys[columns], stated_terms(query))
        present, total = (np.bincount(owners, values, len(ids)) for values in (weights * has, weights))
        best_present, best_missing = (highest(owners, weights * which, len(ids)) for which in (has, ~has))
        return {
            "share": (present + 0.25) / (total + 0.5),
            "present": present,
            "missing": total - present,
            "best present": best_present,
            "best missing": best_missing,
            "margin": best_present - best_missing,
        }


@per_query
def stated_terms(query: Query) -> Array:
    """All that the query says anywhere, sorted."""
    return distinct(
        np.concatenate([query.terms.text, query.terms.categories, lead_terms(query.article, query.language)])
    )


def _weighed(sample: csr_array, signatures: Signatures) -> csr_array:
    """A term weighs more the surer a holder is to have it, and the fewer other articles do."""
    found = sample @ signatures.terms
    shares = (found.data - 1) / np.diff(sample.indptr).repeat(np.diff(found.indptr))
    lift = np.log(np.maximum(shares / signatures.shares[found.indices], 1))
    found.data = ((shares >= LEAST_SHARE) * shares**2 * np.sqrt(lift)).astype(np.float32)
    found.eliminate_zeros()
    return strongest(found, KEPT)
