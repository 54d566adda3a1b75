"""What speaks for and against linking a phrase to a page."""

from dataclasses import replace

import numpy as np

from stubwise.recommend.anchors.dictionary import (
    LINKED,
    LINKED_IN_LEAD,
    REDIRECT,
    SEEN,
    SEEN_IN_LEAD,
    SHORT_TITLE,
    TITLE,
)
from stubwise.recommend.anchors.habits import HABITS
from stubwise.recommend.anchors.matches import matches, own_matches
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.anchors.search import enclosing
from stubwise.recommend.anchors.spans import best_overlapping, overlapping, spans
from stubwise.recommend.arrays import Array, distinct, highest, numbered
from stubwise.recommend.index.graph import IN_LEAD
from stubwise.recommend.index.neighbours import NeighbourVote, nearest
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.links.features import articles_of
from stubwise.recommend.mentions.filters import phrase_keys
from stubwise.recommend.ranking.features import all_logged, logged
from stubwise.recommend.ranking.stack import FeatureGroup, Features, Stack, stacked
from stubwise.recommend.text.fields import SUBJECT, blend
from stubwise.recommend.text.tokens import SIGN, first_sentence

LINKS_OF_A_NEIGHBOUR = 120  # its first ones; they are the ones about its subject


@stacked
def prior(stack: Stack) -> Array:
    return matches(stack.batch).prior[stack.ids]


def of_target(group: FeatureGroup) -> FeatureGroup:
    """A feature group for pages, applied to the page that each mention leads to."""

    def applied(stack: Stack) -> Features:
        return replace(stack, ids=matches(stack.batch).pages[stack.ids]).features(group)

    applied.__name__ = group.__name__
    return stacked(applied)


@stacked
def link_rates(stack: Stack) -> Features:
    """How often the wiki links the phrase where it could: as it stands, in the other case, and in its base form."""
    found, ids = matches(stack.batch), stack.ids
    counts = np.hstack([found.counts[ids], found.base_counts[ids].sum(axis=1, keepdims=True)]).T
    rate = (counts[LINKED] + 0.3) / (np.maximum(counts[SEEN], counts[LINKED]) + 1)
    in_lead = (counts[LINKED_IN_LEAD] + rate) / (np.maximum(counts[SEEN_IN_LEAD], counts[LINKED_IN_LEAD]) + 1)
    measures = {"seen": np.log1p(counts[SEEN]), "linked": np.log1p(counts[LINKED]), "rate": rate, "lead rate": in_lead}
    forms = enumerate(("phrase", "other case", "base"))
    return {f"{form} {name}": values[index] for index, form in forms for name, values in measures.items()}


@stacked
def sense(stack: Stack) -> Features:
    """How surely the phrase stands for this page."""
    found, ids = matches(stack.batch), stack.ids
    flags, uses = found.flags[ids], np.log1p(found.uses[ids])
    return {
        "commonness": found.commonness[ids],
        "uses": uses[:, 0],
        "other case uses": uses[:, 1],
        "title": flags & TITLE > 0,
        "redirect": flags & REDIRECT > 0,
        "short title": flags & SHORT_TITLE > 0,
        "exact": found.exact[ids],
        "inflection": np.log1p(found.inflection[ids]),
    }


@stacked
def shape(stack: Stack) -> Features:
    first, last, starts, ends = _places(stack)
    context, tokens = spans(stack.batch), prose(stack.batch)
    capitals = np.append(0, np.cumsum(context.capitals))
    italic = tokens.around(lambda article: article.italic, starts)
    titles = [article.title for article in stack.batch.articles]
    places = zip(starts.tolist(), ends.tolist(), stack.owners.tolist(), strict=True)
    return {
        "tokens": np.log(last - first + 1),
        "letters": np.log(ends - starts),
        "capital": context.capitals[first],
        "capitals": (capitals[last + 1] - capitals[first]) / (last - first + 1),
        "ends in capital": context.capitals[last],
        "all italic": (italic[0] == starts) & (italic[1] == ends),
        "in italic": italic[1] > starts,
        "in title": np.array([tokens.text[at:end] in titles[owner] for at, end, owner in places]),
    }


@stacked
def surroundings(stack: Stack) -> Features:
    """Whether the words on either side suggest a longer name."""
    (first, last, _, _), context = _places(stack), spans(stack.batch)
    return {
        "opens sentence": context.opens[first],
        "name before": context.names[first - 1] & ~context.opens[first],
        "name after": context.names[last + 1],
        "name after next": context.names[last + 2],
        "name before last": context.names[first - 2],
        "sign before": context.classes[first - 1] == SIGN,
        "sign after": context.classes[last + 1] == SIGN,
        "joined before": context.joined(first, -1),
        "joined after": context.joined(last, 1),
    }


@stacked
def affixes(stack: Stack) -> Features:
    """How much of its first and last word the link would leave out."""
    _, _, starts, ends = _places(stack)
    before, after = prose(stack.batch).words_around(starts, ends)
    return {"prefix": np.log1p(starts - before), "suffix": np.log1p(after - ends)}


@stacked
def word_habits(stack: Stack) -> Features:
    """Whether its first and last words, and those beside it, usually stand at the edge of a link."""
    (first, last, _, _), context, features = _places(stack), spans(stack.batch), dict[str, Array]()
    for name, places, habits in (
        ("word before", first - 1, ("in link", "ends link", "before link")),
        ("first word", first, ("capital", "in link", "starts link")),
        ("last word", last, ("capital", "in link", "ends link")),
        ("word after", last + 1, ("in link", "starts link", "after link")),
    ):
        found = context.habits.take(places, axis=0).T
        features |= {f"{name} {habit}": np.sqrt(found[HABITS.index(habit)]) for habit in habits}
        features[f"{name} uses"] = found[-1]
    return features


@stacked
def position(stack: Stack) -> Features:
    (first, _, starts, _), tokens, found = _places(stack), prose(stack.batch), matches(stack.batch)
    owners, phrases = stack.owners, numbered(phrase_keys(stack.batch))[1]
    starts, openers = starts - tokens.edges[owners], tokens.starts.searchsorted(tokens.edges)
    priors = np.bincount(found.owners, found.prior, len(stack.batch))
    return {
        "token": np.log1p(first - openers[owners]),
        "in lead": starts < stack.spread(lambda query: len(query.article.lead)),
        "in first sentence": starts < stack.spread(lambda query: first_sentence(query.article.prose)[1]),
        "repeats": np.log(np.bincount(phrases)[phrases[stack.ids]]),
        "prose": np.log1p(stack.spread(lambda query: len(query.article.prose))),
        "density": (priors / (np.diff(openers) + 8))[owners],
    }


@stacked
def rivals(stack: Stack) -> Features:
    """How strong the other matches are that want the same words, or the same page."""
    batch, ids, found = stack.batch, stack.ids, matches(stack.batch)
    by_page = numbered(found.owners << 32 | found.pages)[1]
    features = {
        "enclosing": logged(enclosing(found.first, found.last, found.prior)[ids]),
        "overlapping": logged(best_overlapping(batch)[ids]),
        "same page": logged(highest(by_page, found.prior, len(found))[by_page[ids]]),
    }
    shares = replace(stack, ids=found.pages[ids]).shares(_vote)
    for name in ("subject", "company"):
        support = np.zeros(len(found))
        support[ids] = (shares[name] + 0.003) * found.commonness[ids]
        features[f"{name} vote"] = np.log(support[ids] / overlapping(batch, support)[ids])
    return features


@stacked
def votes(stack: Stack) -> Features:
    """Whether similar articles link the page: this is what tells the planet from the element."""
    in_lead = stack.features(lambda query, pages: _vote(query).shares_where(pages, IN_LEAD)[0])
    return all_logged(stack.shares(_vote) | {f"{name} lead": values for name, values in in_lead.items()})


@stacked
def topic(stack: Stack) -> Features:
    """How near the page, and the articles that link it, are to the query's subject."""

    def linkers(query: Query, pages: Array) -> Features:
        return query.backlink_similarity(pages, similarity=query.same_subject + _company(query) / 2)

    near = {"similarity": blend(SUBJECT, articles_of(stack).similarities())}
    return {**all_logged({**stack.features(linkers), **near}), "in infobox": stack.among(lambda query: query.linked)}


def _places(stack: Stack) -> tuple[Array, Array, Array, Array]:
    """The first and last token of each match, and where it starts and ends in the prose."""
    found, ids = matches(stack.batch), stack.ids
    return found.first[ids], found.last[ids], found.starts[ids], found.ends[ids]


@per_query
def _company(query: Query) -> Array:
    """For every article, how far it links the pages that the query links or probably names."""
    found, own, index = matches(query.batch), own_matches(query), query.wiki.linked
    pages = np.append(distinct(found.pages[own][found.prior[own] > 0.2]), query.linked)
    return query.visible(index.similarities(index.vector(pages.astype(np.uint64))))


@per_query
def _vote(query: Query) -> NeighbourVote:
    groups = {
        "subject": query.near.subject.nearest(40),
        "type": query.near.type.nearest(15),
        "company": nearest(_company(query), 30),
    }
    return NeighbourVote(query.wiki.links, groups, LINKS_OF_A_NEIGHBOUR)
