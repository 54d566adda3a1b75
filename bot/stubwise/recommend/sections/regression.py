"""Ridge regression from an article's terms to the common headings.

A vote weighs a term by its IDF. This learns which terms foretell a heading, and so makes other mistakes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from stubwise.recommend.arrays import MISSING, Array, best, locate
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.sections.exemplars import Exemplars
from stubwise.recommend.text.fields import TYPE

HEADINGS = 256  # the most common ones, whose ids come first
TERMS = 40_000
PENALTY = 0.7
STEPS = 10  # of conjugate gradients
STEPS_IN_ONE = 4096  # a weight is stored as a whole number of these: float16 is slow to read
BLOCK = 2000  # terms at a time, so that their weights stay in the processor's cache


@dataclass(frozen=True)
class HeadingRegression:
    """Fitted twice, on even and on odd rows, so that an article of the index gets the fit that never saw it."""

    terms: Array  # sorted columns of the five fields, side by side
    weights: Array  # fits by terms by headings
    means: Array  # fits by headings

    @classmethod
    def learn(cls, source: Learner) -> HeadingRegression:
        wiki, rows = source[WikiIndex], source[Exemplars].sample
        fields = [index.vectors[rows] * np.sqrt(weight) for index, weight in zip(wiki.indexes, TYPE, strict=True)]
        table = hstack(fields, format="csr", dtype=np.float32)
        uses = np.bincount(table.indices, minlength=table.shape[1])
        terms = np.sort(best(uses * (uses > 2), TERMS))
        table, has = table[:, terms], wiki.headings.outlines[rows][:, :HEADINGS].sign().toarray()
        fits = [_fit(table[rows % 2 != unseen], has[rows % 2 != unseen]) for unseen in (0, 1)]
        return cls(terms, *map(np.stack, zip(*fits, strict=True)))


@per_query
def predictions(query: Query) -> Array:
    """For each common heading, roughly the chance that an article like this has it."""
    model, vectors = query.tables[HeadingRegression], query.vectors
    offsets = np.cumsum([0, *(len(index.keys) for index in query.wiki.indexes[:-1])])
    found = locate(model.terms, np.concatenate([one.keys + at for one, at in zip(vectors, offsets, strict=True)]))
    values = np.concatenate([one.weights * weight**0.5 for one, weight in zip(vectors, TYPE, strict=True)])
    known, fits = found != MISSING, (0, 1) if query.row == MISSING else (query.row % 2,)
    values, found = values[known] / STEPS_IN_ONE, found[known]
    chances = [values @ model.weights[fit, found].astype(np.float32) + model.means[fit] for fit in fits]
    return np.mean(chances, axis=0).clip(0, 1)


def _fit(table: csr_array, has: Array) -> tuple[Array, Array]:
    """All headings are solved as one system: scikit-learn's `Ridge` reads the table anew for each."""
    from scipy.sparse.linalg import LinearOperator, cg

    def kernel(flat: Array) -> Array:
        products = (block @ (turned @ flat.reshape(has.shape)) for block, turned in blocks)
        return np.ravel(sum(products)) + PENALTY * flat

    parts = (table[:, start : start + BLOCK] for start in range(0, table.shape[1] + 1, BLOCK))
    blocks = [(part, part.T.tocsr()) for part in parts]
    means = has.sum(axis=0) / max(len(has), 1)
    dual = cg(LinearOperator((has.size, has.size), kernel, dtype=np.float32), (has - means).ravel(), maxiter=STEPS)[0]
    return np.rint(STEPS_IN_ONE * (table.T @ dual.reshape(has.shape)).clip(-7, 7)).astype(np.int16), means
