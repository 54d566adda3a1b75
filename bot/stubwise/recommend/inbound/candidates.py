"""Candidate sources of an inbound link, by their rows in the whole wiki."""

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, among, best, distinct, entries, pick
from stubwise.recommend.index.neighbours import Neighbours, NeighbourVote
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.links.candidates import naming, strongest_for_each
from stubwise.recommend.naming.index import users
from stubwise.recommend.ranking.pipeline import Proposal

NEIGHBOURS = 60
LINKERS_OF_A_NEIGHBOUR = 50
LINKERS_READ = 20  # of the query's own
LINKS_READ = 150  # of each of those
NAMES_READ = 10  # of categories, and of templates


def namers(query: Query) -> Proposal:
    """Articles that use the subject's name."""
    return Proposal(name_rarity(query).ids, 0.2 + name_rarity(query).support)


@per_query
def name_rarity(query: Query) -> Proposal:
    """For each article that uses a name of the subject, the rarity of the rarest such name."""
    return strongest_for_each(users(query).rows, users(query).rarity)


@per_query
def worded(query: Query) -> Proposal:
    """The name index lacks a new page's names. These articles have at least the words of its title."""
    return Proposal.of(best(naming(query), 10) if query.whole_row == MISSING else np.empty(0, int), 0.3)


def similar(query: Query) -> Proposal:
    found = neighbours(query).rows, neighbours_by_text(query).rows
    return Proposal(np.concatenate(found), np.concatenate([1 / (np.arange(len(rows)) + 3) for rows in found]))


def linked(query: Query) -> Proposal:
    """The articles that the query links, which may link back."""
    return Proposal.of(linked_rows(query), 0.5)


def linking_neighbours(query: Query) -> Proposal:
    """Articles that link others like this one."""
    return Proposal(vote(query).columns, vote(query).support / 2)


@per_query
def siblings(query: Query) -> Proposal:
    """What the articles that link here link too. A link counts the more, the fewer its article has."""
    wiki = query.whole
    owners, found = entries(wiki.links, query.linkers[:LINKERS_READ], LINKS_READ)
    rows, which = np.unique(wiki.rows[wiki.links.indices[found]], return_inverse=True)
    support = np.bincount(which, 1 / (np.bincount(owners)[owners] + 5), len(rows))
    return Proposal(rows[rows != MISSING], support[rows != MISSING])


@per_query
def main_articles(query: Query) -> Proposal:
    """Those named as one of the query's categories or templates, as a list of its kind often is."""
    article, wiki = query.article, query.whole
    names = [*article.categories[:NAMES_READ], *(template.name for template in article.templates[-NAMES_READ:])]
    rows = distinct(pick(wiki.rows, wiki.pages.ids(names), MISSING))
    return Proposal.of(rows[rows != MISSING], 0.5)


def is_article(query: Query, rows: Array) -> Array:
    """Not a disambiguation page or a date, and none that editors have ruled out."""
    pages = query.whole.page_ids[rows]
    return query.whole.pages.linkable[pages] & ~among(pages, _ruled_out(query))


@per_query
def _ruled_out(query: Query) -> Array:
    return distinct(query.wiki.pages.ids(query.exclusions.targets))


def not_linking_yet(query: Query, rows: Array) -> Array:
    return ~query.is_linked_from(rows) & (rows != query.whole_row)


@per_query
def linked_rows(query: Query) -> Array:
    rows = query.whole.rows[query.linked]
    return np.sort(rows[rows != MISSING])


@per_query
def neighbours(query: Query) -> Neighbours:
    return query.near.subject.nearest(NEIGHBOURS, 1)


@per_query
def neighbours_by_text(query: Query) -> Neighbours:
    return query.near.text.nearest(NEIGHBOURS, 1)


@per_query
def vote(query: Query) -> NeighbourVote:
    """Each neighbour votes for the articles that link it."""
    wiki, subject = query.whole, neighbours(query)
    inlinks = wiki.inlinks(wiki.page_ids[subject.rows])
    known = subject.reweighted(subject.weights * (inlinks > 0))
    groups = {
        "subject": subject,
        "text": neighbours_by_text(query),
        # The one article that links a neighbour is where such pages are listed; one among fifty may be anything.
        "seldom linked": Neighbours(known.rows, known.weights / (inlinks + 1)),
    }
    by_page = {name: Neighbours(wiki.page_ids[rows], weights) for name, (rows, weights) in groups.items()}
    return NeighbourVote(wiki.backlinks, by_page, LINKERS_OF_A_NEIGHBOUR)
