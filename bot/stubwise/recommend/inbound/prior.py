"""The chance of an inbound link before anything is learned from this wiki."""

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.ranking.features import FeatureTable

# One wiki's history is a few campaigns by a few editors, and the next will differ. So the ranker starts from what held
# in many: a softmax regression on Veps Wikipedia and the IndieWeb wiki. Its examples were the links that came after
# eight dates, and each source counted the same, however many links it added.
WEIGHTS = {
    "named: any": 0.4,
    "named: rarity": 3.1,
    "named: and linked": -1.46,
    "similarity: subject": 4.47,
    "similarity: text": 2.43,
    "similarity: text rank": -0.18,
    "similarity: categories": -1.67,
    "similarity: categories rank": -0.43,
    "similarity: and linked": -4.92,
    "similarity: and size": -1.0,
    "similarity: and links": 0.75,
    "votes: subject": 3.41,
    "votes: text": 3.04,
    "votes: seldom linked": 3.24,
    "votes: and linked": -3.95,
    "votes: and has linkers": -2.15,
    "graph: linked": 6.37,
    "graph: linked by many": -0.45,
    "graph: linked and has linkers": -0.79,
    "graph: sibling": 0.4,
    "titles: shared": 0.44,
    "titles: main article": 0.98,
    "source: size": 0.46,
    "source: links": -0.45,
    "source: recency": 0.33,
}
NEW_LINKS = 1.3  # that a page gets from the candidates, if it gets any


def chances(features: FeatureTable) -> Array:
    """The new links are shared out among the candidates, and each has the chance of getting at least one."""
    merits = features.columns([*WEIGHTS]) @ np.array([*WEIGHTS.values()])
    odds = np.exp(merits - merits.max(initial=0))
    return 1 - np.exp(-NEW_LINKS * odds / odds.sum())
