"""Hallmarks: the terms that most articles with some link, heading or source have in common.

Nearly every article that links the United States Census Bureau says "United States" and "county" near its top. A
village that says neither is not such an article, however like those it is in other ways.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from stubwise.recommend.arrays import Array, end_to_end, entries, from_rows, highest, lengths, strongest
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.tfidf import counted
from stubwise.recommend.text.fields import lead_terms, years
from stubwise.recommend.text.tokens import Sets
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

        def read(articles: list[Article]) -> tuple[Array, Array, Array]:
            owners, keys, _ = counted(*lead_terms(articles, language))
            return np.bincount(owners, minlength=len(articles)), keys, np.array([*map(years, articles)], np.int16)

        found, stated, spans = map(np.concatenate, zip(*source.sample.scan("Reading leads", read), strict=True))
        keys, columns, counts = np.unique(stated, return_inverse=True, return_counts=True)
        terms = from_rows(found, columns, np.ones(len(columns), np.float32), len(keys))
        kept = np.flatnonzero((counts >= LEAST_HOLDERS) & (counts <= max(COMMON * len(found), HOLDERS)))
        return cls(keys[kept], (counts[kept] / len(found)).astype(np.float32), terms[:, kept], spans)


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

    def against(self, batch: Batch, askers: Array, ids: Array) -> dict[str, Array]:
        """How far each item's query, given by its place in the batch, has its hallmarks."""
        owners, found = entries(self.terms, ids)
        columns, weights = self.terms.indices[found], self.terms.data[found]
        has = stated_terms(batch).have(askers[owners], self.keys[columns])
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


@per_batch
def stated_terms(batch: Batch) -> Sets:
    """All that each query says anywhere."""
    said = end_to_end([np.concatenate([query.terms.text, query.terms.categories]) for query in batch.queries])
    return Sets.of(*map(np.append, said, lead_terms(batch.articles, batch.language), strict=True))


def _weighed(sample: csr_array, signatures: Signatures) -> csr_array:
    """A term weighs more the surer a holder is to have it, and the fewer other articles do."""
    found = sample @ signatures.terms
    shares = (found.data - 1) / np.diff(sample.indptr).repeat(np.diff(found.indptr))
    lift = np.log(np.maximum(shares / signatures.shares[found.indices], 1))
    found.data = ((shares >= LEAST_SHARE) * shares**2 * np.sqrt(lift)).astype(np.float32)
    found.eliminate_zeros()
    return strongest(found, KEPT)
