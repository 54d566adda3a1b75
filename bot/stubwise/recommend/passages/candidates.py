"""Candidate passages: the sentences of a few other articles that link or name the subject."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, among, best
from stubwise.recommend.arrays import row as row_of
from stubwise.recommend.inbound.candidates import is_article, name_rarity
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.graph import ELSEWHERE
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.texts import StoredPage
from stubwise.recommend.links.candidates import strongest_for_each
from stubwise.recommend.naming.occurrences import (
    Occurrence,
    Source,
    in_appendix,
    links_to_subject,
    plain_names,
    read_pages,
)
from stubwise.recommend.naming.senses import means_subject, proper_names
from stubwise.recommend.passages.aboutness import NEAR, RELATED, Statement, is_about_subject
from stubwise.recommend.passages.sentences import Sentence, bounds, cut_out
from stubwise.recommend.ranking.pipeline import Proposal
from stubwise.wikitext.article import Article

WEIGHED = 40  # of the articles that link the subject, and of those that name it
READ = 6  # articles


class Passage(NamedTuple):
    page: StoredPage
    sentence: Sentence
    references: tuple[str, ...]


def from_other_articles(query: Query) -> Proposal:
    return Proposal.of(np.arange(len(passages(query))))


@per_query
def passages(query: Query) -> list[Passage]:
    """A passage's position here is its id."""
    found = []
    for _, page, nearness in _pages(query):
        for at, stop in _sentences(query, page.article, nearness):
            if sentence := cut_out(page, at, stop, query.wiki.dialect):
                found.append(Passage(page, sentence, page.references.self_contained(sentence.footnotes)))
    return found


@all_at_once
def _pages(batch: Batch) -> list[list[Source]]:
    return read_pages(batch.queries, [*map(_worth_reading, batch.queries)])


def _sentences(query: Query, article: Article, nearness: float) -> Iterator[tuple[int, int]]:
    """Where the article's prose says something of the subject."""
    links, spans = links_to_subject(query, article), dict[tuple[int, int], Occurrence]()
    names = plain_names(query, article) if nearness >= NEAR and proper_names(query) else []
    for one in sorted([*links, *(one for one in names if links or means_subject(query, nearness, article, one))]):
        if (span := bounds(article, one.at, one.stop)) and not in_appendix(article, one.at, query.wiki.conventions):
            spans.setdefault(span, one)
    for (at, stop), one in spans.items():
        before, after = article.prose[at : one.at], article.prose[one.stop : stop]
        if is_about_subject(query, Statement(article, nearness, before, one, after)):
            yield at, stop


def _worth_reading(query: Query) -> Array:
    """The nearest of the articles whose prose links or names the subject."""
    wiki, named = query.whole, name_rarity(query)
    found = row_of(wiki.backlinks, query.page)
    linkers = wiki.backlinks.indices[found][:WEIGHED][wiki.backlinks.data[found][:WEIGHED] != ELSEWHERE]
    chosen = best(named.support * bool(len(named.ids) and proper_names(query)), WEIGHED)
    if not len(linkers) + len(chosen):
        return chosen
    rows, promise = strongest_for_each(
        np.append(linkers, named.ids[chosen]), np.append(np.ones(len(linkers)), named.support[chosen])
    )
    is_fit = query.sees(rows) & is_article(query, rows) & ~wiki.pages.lists[wiki.page_ids[rows]]
    is_near = (nearness := query.nearness(rows)) >= np.where(among(rows, linkers), RELATED, NEAR)
    return rows[best(is_fit * is_near * promise * (0.05 + nearness), READ)]
