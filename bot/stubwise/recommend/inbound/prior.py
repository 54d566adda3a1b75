"""The chance of an inbound link before anything is learned from this wiki."""

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.ranking.features import FeatureTable
from stubwise.recommend.ranking.stack import Stack

# One wiki's history is a few campaigns by a few editors, and the next will differ. So the ranker starts from what held
# in many: a softmax regression on three wikis, by `scripts/fit_inbound_prior.py`.
WEIGHTS = {
    "named: any": 0.92,
    "named: rarity": 2.80,
    "named: and linked": -2.20,
    "similarity: subject": 0.68,
    "similarity: text": 1.51,
    "similarity: text rank": -0.33,
    "similarity: categories": -0.11,
    "similarity: categories rank": -0.19,
    "similarity: and linked": 1.19,
    "similarity: and size": 0.08,
    "similarity: and links": 0.15,
    "votes: subject": 0.88,
    "votes: text": 1.42,
    "votes: seldom linked": 3.44,
    "votes: and linked": -3.57,
    "votes: and has linkers": 0.00,
    "graph: linked": 2.33,
    "graph: linked by many": 0.16,
    "graph: linked and has linkers": -0.26,
    "graph: sibling": 0.35,
    "titles: shared": 0.35,
    "titles: main article": -0.20,
    "source: size": 0.01,
    "source: links": -0.06,
    "source: recency": 0.09,
}
NEW_LINKS = 1.3  # that a page gets from the candidates, if it gets any


def chances(stack: Stack, features: FeatureTable) -> Array:
    """A query's new links are shared out among its candidates, and each has the chance of getting at least one."""
    odds = np.exp(np.einsum("ij,j->i", features.columns([*WEIGHTS]), [*WEIGHTS.values()]))
    return 1 - np.exp(-NEW_LINKS * odds / np.bincount(stack.owners, odds)[stack.owners])
