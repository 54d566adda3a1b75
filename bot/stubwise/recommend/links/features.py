"""What speaks for and against a candidate link."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.spans import in_link, is_partial
from stubwise.recommend.arrays import MISSING, Array, lengths, pick
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.graph import IN_BODY, IN_LEAD
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.languages.evidence import links_in_other_languages, raised
from stubwise.recommend.links.candidates import (
    linked_beside,
    named_in_labels,
    named_in_text,
    naming,
    strongest_by_query,
    title_stems,
    vote,
)
from stubwise.recommend.ranking.features import all_logged, logged
from stubwise.recommend.ranking.pipeline import Proposal
from stubwise.recommend.ranking.stack import Features, Stack, stacked

SMOOTHING = 0.5  # neighbours whose similarities add up to this are half believed


@stacked
def prior(stack: Stack) -> Array:
    evidence = stack.spread(lambda query: query.same_subject[vote(query).groups["subject"].rows].sum())
    voted = sum((shares := stack.shares(vote)).values()) / len(shares)
    here = 0.6 * voted * evidence / (evidence + SMOOTHING) + 0.3 * stack.look_up(named_in_text)
    return raised(here, stack, links_in_other_languages)


@stacked
def votes(stack: Stack) -> Features:
    """The share of each group of neighbours that links the page."""
    return all_logged(stack.shares(vote))


@stacked
def placed_votes(stack: Stack) -> Features:
    """The same for links in the lead alone, and in the body alone."""

    def shares(query: Query, pages: Array) -> Features:
        places = zip(("lead", "body"), vote(query).shares_where(pages, IN_LEAD, IN_BODY), strict=True)
        return {f"{group} {place}": own[group] for place, own in places for group in ("subject", "type", "linked")}

    return all_logged(stack.features(shares))


@stacked
def named(stack: Stack) -> Features:
    """Whether the query names the page, or others name the two together."""
    return {
        "in text": logged(stack.look_up(named_in_text)),
        "whole": logged(stack.look_up(named_whole)),
        "in labels": np.log1p(20 * stack.look_up(named_in_labels)),
        "beside": logged(stack.look_up(linked_beside)),
    }


@stacked
def target(stack: Stack) -> Features:
    """The page itself."""
    batch, articles = stack.batch, articles_of(stack)
    return {
        "inlinks": np.log1p(batch.observed(batch.inlinks(stack.owners, stack.ids))),
        "harvested": articles.ids != MISSING,
        "size": np.log1p(pick(batch.wiki.whole.sizes, articles.ids)),
        "list": batch.wiki.pages.lists[stack.ids],
        "links here": articles.values(Query.is_linked_from),
    }


@stacked
def similarity(stack: Stack) -> Features:
    """How like the query the page's own article is."""
    names_this = stack.values(lambda query, pages: pick(naming(query), query.wiki.rows[pages]))
    return all_logged(articles_of(stack).similarities()._asdict() | {"names this": names_this})


@stacked
def linkers(stack: Stack) -> Features:
    """How like the query the articles are that link the page."""

    def measures(query: Query, pages: Array) -> Features:
        fit = query.backlink_similarity(
            pages,
            subject=query.same_subject,
            type=query.same_type,
            links=query.similarities.links,
            naming=naming(query),
        )
        # A village in Iran lies among other stubs, and only articles far behind those link the US Census Bureau.
        return fit | {"against nearest": fit["linkers' best subject"] / (query.near.subject.mean(3) + 0.01)}

    return all_logged(stack.features(measures))


def articles_of(pages: Stack) -> Stack:
    """The same candidates, by their rows in the whole wiki."""
    return replace(pages, ids=pages.batch.wiki.whole.rows[pages.ids])


@stacked
def title_words(stack: Stack) -> Features:
    """How much of the page's title is in the query's text, title and categories."""
    in_text, in_title = shared_with(stack, lambda query: query.terms.text), shared_with(stack, title_stems)
    return {
        "amount in text": np.sqrt(in_text[0]),
        "share in text": in_text[1],
        "amount in title": np.sqrt(in_title[0]),
        "share in title": in_title[1],
        "share in categories": shared_with(stack, lambda query: query.terms.categories)[1],
        "count": np.log1p(lengths(stack.batch.tables[TitleWords].words, stack.ids)),
    }


def shared_with(stack: Stack, stems_of: Callable[[Query], Array]) -> tuple[Array, Array]:
    """How much of each page's title is among some stems of its query: as an amount, and as a share."""
    return stack.batch.tables[TitleWords].shared(stack.ids, stack.owners, [*map(stems_of, stack.batch.queries)])


def neighbourhood(query: Query, pages: Array) -> Features:
    """How near the neighbours are, how developed, and how far they agree."""
    wiki, same_type = query.wiki, vote(query).groups["type"]
    return {
        "rank": np.log1p(np.arange(len(pages))),
        "links": same_type.weights @ np.log1p(lengths(wiki.links, same_type.rows)),
        "best subject": query.near_finished.subject.mean(3),
        "best type": query.same_type[same_type.rows[:10]].sum() / 10,
        "agreement": vote(query).shares(pages[:10])["subject"].sum() / 10,
    }


@all_at_once
def named_whole(batch: Batch) -> list[Proposal]:
    """As `named_in_text`, but not within a longer name or another link."""
    found = matches(batch)
    return strongest_by_query(batch, found.owners, found.pages, found.prior * ~(is_partial(batch) | in_link(batch)))
