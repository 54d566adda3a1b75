"""Candidate headings: those of similar articles, and the wiki's commonest."""

import numpy as np

from stubwise.recommend.arrays import Array, best, entries, row
from stubwise.recommend.index.neighbours import Neighbours, NeighbourVote, Ranking, nearest
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.ranking.pipeline import Proposal
from stubwise.recommend.sections.exemplars import Exemplars, exemplar_similarity, near_exemplars, title_similarity
from stubwise.recommend.sections.synonyms import Synonyms


def from_neighbours(query: Query) -> Proposal:
    found = vote(query)
    alike = found.totals[:, list(found.groups).index("alike")]
    return Proposal(found.columns, found.support + 2 * alike)


def from_whole_wiki(query: Query) -> Proposal:
    ids = best(usage(query), 10)
    return Proposal(ids, 1e-3 * np.log1p(usage(query)[ids]))


@per_query
def stored_headings(query: Query) -> Array:
    """For each heading, 1 if the index's copy of the article has it."""
    outlines = query.wiki.headings.outlines
    found = np.zeros(outlines.shape[1], np.float32)
    found[outlines.indices[row(outlines, query.row)]] = 1
    return found


@per_query
def usage(query: Query) -> Array:
    """For each heading, how many other articles have it."""
    return query.observed(query.wiki.headings.counts - stored_headings(query))


@per_query
def vote(query: Query) -> NeighbourVote:
    wiki, outlines, exemplars = query.wiki, query.wiki.headings.outlines, query.tables[Exemplars].by_row
    similarity, near, by_title = (
        exemplar_similarity(query),
        near_exemplars(query),
        Ranking(title_similarity(query), sought=200),
    )
    wide, linkers = near.nearest(200), query.linkers[query.linkers < len(wiki)]
    groups = {name: nearest(field * exemplars, 50) for name, field in query.similarities._asdict().items()} | {
        "nearest": near.nearest(8, 4),
        "near": near.nearest(40),
        "wide": wide,
        "alike": wide.reweighted((_shared_headings(query, wide) + 0.1) ** 2),
        "long": wide.reweighted(wiki.sizes[wide.rows]),
        "recent": nearest(similarity * wiki.recency, 30),
        "short": nearest(query.same_type * wiki.headings.outlined, 30),
        "title": by_title.nearest(30, 4),
        "titles": by_title.nearest(200, 4),
        "linkers": nearest((0.05 + similarity[linkers]) * exemplars[linkers], 30, 1).among(linkers),
    }
    return NeighbourVote(outlines, groups)


def _shared_headings(query: Query, neighbours: Neighbours) -> Array:
    """For each neighbour, the summed IDF of the headings that it shares with the query. A synonym counts a little."""
    outlines, synonyms = query.wiki.headings.outlines, query.tables[Synonyms].same
    if not len(query.headings):
        return np.zeros(len(neighbours.rows))
    weights = np.zeros(outlines.shape[1])
    weights[synonyms.indices[entries(synonyms, query.headings)[1]]] = 0.3
    weights[query.headings] = 1
    weights *= np.log((query.tables[Exemplars].by_row.sum() + 2) / (usage(query) + 1))
    owners, found = entries(outlines, neighbours.rows)
    return np.bincount(owners, weights[outlines.indices[found]], len(neighbours.rows))
