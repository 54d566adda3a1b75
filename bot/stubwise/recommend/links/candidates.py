"""Candidate links: pages that the query names, that are near it, or that articles like it link."""

import numpy as np

from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.arrays import MISSING, Array, best, distinct, end_to_end, entries, highest, numbered, ranges
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.neighbours import NeighbourVote, nearest
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.ranking.pipeline import Proposal
from stubwise.recommend.text.tokens import stems_by_string

LINKS_OF_A_NEIGHBOUR = 250
VOTED_KEPT = 800
LABELS_READ = 1000  # characters of the title and the categories
BESIDE = 3  # links on either side of one to this article


def from_neighbours(query: Query) -> Proposal:
    """What the groups of neighbours link."""
    found = vote(query)
    support = found.support * query.wiki.pages.linkable[found.columns]
    kept = best(support, VOTED_KEPT)
    return Proposal(found.columns[kept], support[kept])


def near_articles(query: Query) -> Proposal:
    """The neighbours themselves, and the articles that link or name this one."""
    groups = vote(query).groups
    rows = np.concatenate([query.near.subject.rows(20), groups["naming"].rows, groups["linkers"].rows])
    return Proposal.of(query.whole.page_ids[distinct(rows)], 0.3)


@all_at_once
def similar_titles(batch: Batch) -> list[Proposal]:
    """Pages whose titles share a word with the query's."""
    titles = batch.tables[TitleWords]
    owners, pages = end_to_end([distinct(titles.pages_with(title_stems(query))) for query in batch.queries])
    support = 0.3 * titles.shared(pages, owners, [query.terms.text for query in batch.queries])[1] ** 2
    return [Proposal(pages[own], support[own]) for own in batch.slices(owners)]


@all_at_once
def named_in_text(batch: Batch) -> list[Proposal]:
    found = matches(batch)
    return strongest_by_query(batch, found.owners, found.pages, found.prior)


@all_at_once
def named_in_labels(batch: Batch) -> list[Proposal]:
    """Pages whose titles stand in the query's title or categories. A longer title has more support."""
    labels = ["\n".join([article.title, *article.categories])[:LABELS_READ] for article in batch.articles]
    owners, pages, lengths = batch.tables[AnchorDictionary].titles_in(labels)
    return strongest_by_query(batch, owners, pages, (lengths + 1) / 20)


@per_query
def linked_beside(query: Query) -> Proposal:
    """Pages that other articles link just before or after this one."""
    links, linkers = query.whole.links, vote(query).groups["linkers"]
    owners, found = entries(links, linkers.rows)
    here = links.indices[found] == query.page
    rows, weights, found = linkers.rows[owners[here]], linkers.weights[owners[here]], found[here]
    starts = np.maximum(found - BESIDE, links.indptr[rows])
    which, near = ranges(starts, np.minimum(found + BESIDE + 1, links.indptr[rows + 1]) - starts)
    pages, same = numbered(links.indices[near])
    return Proposal(pages, np.bincount(same, np.sqrt(weights[which]) / np.maximum(abs(near - found[which]), 1)) / 2)


def strongest_for_each(pages: Array, support: Array) -> Proposal:
    """Each page once, in order."""
    pages, which = numbered(pages)
    return Proposal(pages, highest(which, support, len(pages)))


def strongest_by_query(batch: Batch, owners: Array, pages: Array, support: Array) -> list[Proposal]:
    """The same for each query of a batch."""
    pairs, support = strongest_for_each(owners << 32 | pages, support)
    pages = pairs.astype(np.int32)
    return [Proposal(pages[own], support[own]) for own in batch.slices(pairs >> 32)]


@all_at_once
def title_stems(batch: Batch) -> list[Array]:
    return batch.split(*stems_by_string([article.title for article in batch.articles], batch.language))


@per_query
def naming(query: Query) -> Array:
    """For every article, how far its text holds the query's title."""
    index = query.wiki.text
    return query.visible(index.similarities(index.vector(title_stems(query))))


@per_query
def vote(query: Query) -> NeighbourVote:
    wiki, subject, found = query.wiki, query.same_subject, named_in_text(query)
    # The pages that the query links or names are neighbours too, the more so the fewer others link them.
    likely = distinct(np.append(query.linked, found.ids[found.support > 0.25]))
    rows = query.whole.rows[likely]
    rows = np.sort(rows[rows != MISSING])
    rarity = query.sees(rows) / np.log(query.inlinks(query.whole.page_ids[rows]) + 3)
    linked, linking = np.split(0.05 + query.nearness(np.append(rows, query.linkers)), [len(rows)])
    groups = {
        "nearest": query.near.subject.nearest(5, 3),
        "subject": nearest(subject * (np.float32(0.5) + wiki.finished), 40),
        "type": query.near_finished.type.nearest(50),
        "recent": nearest(query.same_type * wiki.finished * wiki.recency, 15),
        "text": query.near.text.nearest(20),
        "links": query.near.links.nearest(25),
        "categories": query.near_finished.categories.nearest(20),
        "naming": nearest(naming(query), 10),
        "linkers": nearest(linking, 25, 1).among(query.linkers),
        "linked": nearest(rarity * linked, 20, 1).among(rows),
    }
    return NeighbourVote(query.whole.links, groups, LINKS_OF_A_NEIGHBOUR)
