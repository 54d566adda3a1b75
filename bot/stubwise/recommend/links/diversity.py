"""Keeps a list of links from being ten of a kind, such as every town of one district."""

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, entries, unit
from stubwise.recommend.index.query import BACKLINKS_READ, Query
from stubwise.recommend.index.titles import TitleWords

SIMILAR_SHOWN = 2  # of pages that are all alike
SAME_LINKERS = 0.8  # a cosine: pages that are linked together and hardly ever apart come from a list
SIMILAR_TITLE = 0.5
SAME_TITLE = 0.9  # "Commune in France" and "Communes of France"


def varied(query: Query, pages: Array) -> Array:
    """`pages` come best first."""
    several = query.whole.inlinks(pages) > 2
    by_linkers = (_cosines(query.whole.backlinks, pages) >= SAME_LINKERS) & several & several[:, None]
    by_title = _cosines(query.tables[TitleWords].words, pages, weighted=True)
    similar = np.tril(by_linkers | (by_title >= SIMILAR_TITLE), -1).sum(axis=1)
    return (similar < SIMILAR_SHOWN) & ~np.tril(by_title >= SAME_TITLE, -1).any(axis=1)


def _cosines(matrix: csr_array, rows: Array, *, weighted: bool = False) -> Array:
    """Between these rows, each cut to its first entries. Unless `weighted`, every entry counts as 1."""
    owners, found = entries(matrix, rows, BACKLINKS_READ)
    columns, which = np.unique(matrix.indices[found], return_inverse=True)
    dense = np.zeros((len(rows), len(columns)), np.float32)
    dense[owners, which] = matrix.data[found] if weighted else 1
    return unit(dense) @ unit(dense).T
