"""Candidate mentions. An id is a position among the matches of the query's batch."""

import numpy as np

from stubwise.recommend.anchors.matches import own_matches
from stubwise.recommend.index.query import Query
from stubwise.recommend.ranking.pipeline import Proposal


def from_anchor_dictionary(query: Query) -> Proposal:
    return Proposal.of(np.arange(own_matches(query).start, own_matches(query).stop))
