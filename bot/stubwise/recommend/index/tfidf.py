"""TF-IDF vectors of one field, and an inverted index that finds the nearest of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import (
    MISSING,
    Array,
    are_strongest,
    by_owner,
    from_rows,
    joined,
    locate,
    pick,
    runs,
    strongest,
)
from stubwise.recommend.text.tokens import paired

TERMS_KEPT = 120  # of each article; the rest hardly move a cosine
POSTINGS_KEPT = 1500  # for each term, so that a search costs the same on a wiki of any size


class SparseVector(NamedTuple):
    keys: Array
    weights: Array


class Bags(NamedTuple):
    """The vectors of several articles, end to end. Each has unit length, and its keys are sorted."""

    owners: Array
    keys: Array
    weights: Array


@dataclass(frozen=True)
class Idf:
    """Inverse document frequency, from a sample: a term that it lacks is as rare as can be told."""

    keys: Array
    idf: Array
    rarest: float

    @classmethod
    def of(cls, terms: Array, documents: int) -> Idf:
        """`terms` has each key once for each document that holds it."""
        keys, counts = np.unique(terms, return_counts=True)
        idf = np.log((documents + 2) / (counts + 1)).astype(np.float32)
        return cls(keys[counts > 1], idf[counts > 1], float(np.log((documents + 2) / 2)))

    def __call__(self, keys: Array) -> Array:
        return pick(self.idf, locate(self.keys, keys), self.rarest)

    def weigh(self, owners: Array, terms: Array) -> Bags:
        owners, keys, counts = counted(owners, terms)
        weights = (1 + np.log(counts, dtype=np.float32)) * self(keys)
        if len(keys) > TERMS_KEPT:
            kept = are_strongest(np.bincount(owners), weights, TERMS_KEPT)
            owners, keys, weights = owners[kept], keys[kept], weights[kept]
        norms = np.sqrt(np.bincount(owners, weights * weights) + 1e-18, dtype=np.float32)
        return Bags(owners, keys, weights / norms[owners])


def counted(owners: Array, terms: Array) -> tuple[Array, Array, Array]:
    """Each distinct pair of a document and a term, in order, and how often it occurs. For up to 65,536 documents."""
    order = terms.argsort()
    owners, terms = by_owner(owners[order], terms[order])
    starts, counts = runs(paired(terms, owners))
    return owners[starts], terms[starts], counts


@dataclass(frozen=True)
class TfidfIndex:
    idf: Idf
    keys: Array  # of the terms, sorted; a term's position is its column
    vectors: csr_array  # articles by terms
    postings: csr_array  # terms by articles

    @classmethod
    def of(cls, idf: Idf, counts: Array, bags: SparseVector) -> TfidfIndex:
        """From every article's vector, end to end, and the size of each."""
        keys, columns = np.unique(bags.keys, return_inverse=True)
        vectors = from_rows(counts, columns, bags.weights, len(keys))
        return cls(idf, keys, vectors, strongest(vectors.T.tocsr(), POSTINGS_KEPT))

    @classmethod
    def of_terms(cls, documents: Sequence[Array]) -> TfidfIndex:
        terms = np.arange(len(documents)).repeat([*map(len, documents)]), joined(documents, np.uint64)
        idf = Idf.of(counted(*terms)[1], len(documents))
        owners, *bags = idf.weigh(*terms)
        return cls.of(idf, np.bincount(owners, minlength=len(documents)), SparseVector(*bags))

    def vector(self, terms: Array) -> SparseVector:
        return self.known(self.idf.weigh(np.zeros(len(terms), int), terms))

    def known(self, bag: Bags) -> SparseVector:
        """The columns and weights of the known terms. Unknown ones count in the length, and so lower every cosine."""
        columns = locate(self.keys, bag.keys)
        return SparseVector(columns[columns != MISSING], bag.weights[columns != MISSING])

    def similarities(self, vector: SparseVector, zeros: Array | None = None) -> Array:
        """The cosine with every article. If `zeros` is given, they are written there."""
        postings, cosines = self.postings, np.zeros(self.postings.shape[1], np.float32) if zeros is None else zeros
        starts, stops = postings.indptr[vector.keys], postings.indptr[vector.keys + 1]
        spans = [slice(0), *map(slice, starts.tolist(), stops.tolist(), strict=True)]  # long, so quicker than `entries`
        products = np.concatenate([postings.data[span] for span in spans]) * vector.weights.repeat(stops - starts)
        np.add.at(cosines, np.concatenate([postings.indices[span] for span in spans], dtype=np.intp), products)
        return cosines
