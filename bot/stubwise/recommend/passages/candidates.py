"""Candidate passages: the sentences of a few other articles that link or name the subject."""

from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, best
from stubwise.recommend.arrays import row as row_of
from stubwise.recommend.inbound.candidates import is_article, name_rarity
from stubwise.recommend.index.graph import ELSEWHERE
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.texts import StoredPage
from stubwise.recommend.links.candidates import strongest_for_each
from stubwise.recommend.naming.occurrences import (
    Occurrence,
    in_appendix,
    links_to_subject,
    plain_names,
    read_pages,
)
from stubwise.recommend.naming.senses import means_subject
from stubwise.recommend.passages.sentences import Sentence, bounds, cut_out
from stubwise.recommend.ranking.pipeline import Proposal

WEIGHED = 40  # of the articles that link the subject, and of those that name it
READ = 6  # articles


class Passage(NamedTuple):
    nearness: float  # of its article
    page: StoredPage
    sentence: Sentence
    subject: Occurrence
    references: tuple[str, ...]


def from_other_articles(query: Query) -> Proposal:
    return Proposal.of(np.arange(len(passages(query))))


@per_query
def passages(query: Query) -> list[Passage]:
    """A passage's position here is its id."""
    found = []
    for _, page, nearness in read_pages(query, _worth_reading(query)):
        article, spans = page.article, dict[tuple[int, int], Occurrence]()
        links = links_to_subject(query, article)
        names = [one for one in plain_names(query, article) if links or means_subject(query, nearness, article, one)]
        for one in sorted([*links, *names]):
            if (span := bounds(article, one.at, one.stop)) and not in_appendix(article, one.at, query.wiki.conventions):
                spans.setdefault(span, one)
        for span, one in spans.items():
            if sentence := cut_out(page, *span, query.wiki.dialect):
                found.append(Passage(nearness, page, sentence, one, page.references.self_contained(sentence.footnotes)))
    return found


def _worth_reading(query: Query) -> Array:
    """The nearest of the articles whose prose links or names the subject."""
    wiki, named = query.whole, name_rarity(query)
    found = row_of(wiki.backlinks, query.page)
    linkers = wiki.backlinks.indices[found][:WEIGHED][wiki.backlinks.data[found][:WEIGHED] != ELSEWHERE]
    chosen = best(named.support, WEIGHED)
    rows, promise = strongest_for_each(
        np.append(linkers, named.ids[chosen]), np.append(np.ones(len(linkers)), named.support[chosen])
    )
    is_fit = query.sees(rows) & is_article(query, rows) & ~wiki.pages.lists[wiki.page_ids[rows]]
    return rows[best(is_fit * promise * (0.05 + query.nearness(rows)), READ)]
