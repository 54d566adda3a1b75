"""An article's gist: its weightiest terms. It tells how near an article outside the sample is to a query."""

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import MISSING, SHORT_BITS, Array, are_strongest, entries, locate, shortened
from stubwise.recommend.index.tfidf import Bags
from stubwise.recommend.text.fields import SUBJECT, Fields

KEPT = 64
_FIELD_BITS = 3
_SCALE = 127  # a weight is kept in one byte
TERMS = 1 << SHORT_BITS


def of(bags: Fields[Bags], count: int) -> tuple[Array, Array, Array]:
    """How many terms each of so many articles keeps, and then those terms and their weights."""
    owners, columns, weights = _joined(bags)
    order = owners.argsort(kind="stable")
    owners, columns, weights = owners[order], columns[order], weights[order]
    kept = are_strongest(np.bincount(owners), weights**2 * np.take(SUBJECT, columns % (1 << _FIELD_BITS)), KEPT)
    return np.bincount(owners[kept], minlength=count), columns[kept], np.rint(weights[kept] * _SCALE)


def cosines(gists: csr_array, rows: Array, query: Fields[Bags]) -> Array:
    """Fields by rows. They fall a little short of the cosines with whole vectors."""
    _, columns, weights = _joined(query)
    order = columns.argsort()
    owners, found = entries(gists, rows)
    shared = locate(columns[order], gists.indices[found])
    owners, found, shared = owners[shared != MISSING], found[shared != MISSING], order[shared[shared != MISSING]]
    cells = columns[shared] % (1 << _FIELD_BITS) * len(rows) + owners
    sums = np.bincount(cells, weights[shared] * gists.data[found] / _SCALE, len(query) * len(rows))
    return sums.reshape(len(query), len(rows))


def _joined(bags: Fields[Bags]) -> tuple[Array, Array, Array]:
    """The lowest bits of a term's column say which field it is of."""
    columns = [shortened(bag.keys) >> _FIELD_BITS << _FIELD_BITS | field for field, bag in enumerate(bags)]
    owners, _, weights = map(np.concatenate, zip(*bags, strict=True))
    return owners, np.concatenate(columns), weights
