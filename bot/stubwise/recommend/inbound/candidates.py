"""Candidate sources of an inbound link, by their rows in the wiki index."""

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, among, best, distinct, entries
from stubwise.recommend.index.neighbours import Neighbours, NeighbourVote, nearest
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.links.candidates import naming
from stubwise.recommend.naming.index import users
from stubwise.recommend.ranking.pipeline import Proposal

LINKERS_OF_A_NEIGHBOUR = 100
LINKERS_READ = 20  # of the query's own


def namers(query: Query) -> Proposal:
    """Articles that use the subject's name, or at least the words of its title."""
    found, worded = users(query), best(naming(query), 10)
    support = 0.1 + 0.5 * found.rarity + query.same_subject[found.rows]
    return Proposal(np.append(found.rows, worded), np.append(support, naming(query)[worded]))


def similar(query: Query) -> Proposal:
    rows = np.concatenate([best(query.same_subject, 60), best(query.similarities.links, 15)])
    return Proposal(rows, query.same_subject[rows] / (query.same_subject.max(initial=0) + 1e-6) / 2)


def linked(query: Query) -> Proposal:
    """The articles that the query links, which may link back."""
    return Proposal.of(linked_rows(query), 0.4)


def linking_neighbours(query: Query) -> Proposal:
    """Articles that link others like this one."""
    return Proposal(vote(query).columns, vote(query).totals.sum(axis=1) / 2)


def near_linkers(query: Query) -> Proposal:
    """What the articles that link here link too."""
    rows, counts = np.unique(siblings(query), return_counts=True)
    return Proposal(rows, np.minimum(counts, 3) * (0.05 + query.same_subject[rows]))


def is_article(query: Query, rows: Array) -> Array:
    """Not a disambiguation page or a date, and none that editors have ruled out."""
    wiki, pages = query.wiki, query.wiki.page_ids[rows]
    return wiki.pages.linkable[pages] & ~among(pages, distinct(wiki.pages.ids(query.exclusions.targets)))


def not_linking_yet(query: Query, rows: Array) -> Array:
    return ~among(rows, np.sort(query.linkers)) & (rows != query.row)


@per_query
def linked_rows(query: Query) -> Array:
    rows = query.wiki.rows[query.linked]
    return np.sort(rows[rows != MISSING])


@per_query
def siblings(query: Query) -> Array:
    """The row of each article that a linker of the query links, once for each such linker."""
    links = query.wiki.links
    rows = query.wiki.rows[links.indices[entries(links, query.linkers[:LINKERS_READ], 300)[1]]]
    return rows[rows != MISSING]


@per_query
def vote(query: Query) -> NeighbourVote:
    """Each neighbour votes for the articles that link it."""
    wiki, subject = query.wiki, query.same_subject
    beside = query.visible(np.bincount(siblings(query), minlength=len(wiki)) * (0.02 + subject))
    own = np.zeros(len(wiki))
    own[linked_rows(query)] = 1 / np.log(wiki.inlinks(wiki.page_ids[linked_rows(query)]) + 2) ** 2
    groups = {
        "nearest": nearest(subject, 5, 3),
        "subject": nearest(subject, 30),
        "categories": nearest(query.similarities.categories, 20),
        "siblings": nearest(beside, 15, 1),
        "linked": nearest(query.visible(own), 10, 1),
    }
    by_page = {name: Neighbours(wiki.page_ids[rows], weights) for name, (rows, weights) in groups.items()}
    return NeighbourVote(wiki.backlinks, by_page, LINKERS_OF_A_NEIGHBOUR)
