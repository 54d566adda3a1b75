"""What speaks for and against an article coming to link the query.

Signs that overlap are also given as their product: either says much, and both say little more. The prior, being linear,
could not tell that otherwise.
"""

from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import Array, lengths
from stubwise.recommend.inbound.candidates import linked_rows, main_articles, name_rarity, siblings, vote
from stubwise.recommend.index.query import Query
from stubwise.recommend.links.candidates import title_stems
from stubwise.recommend.links.features import shared_with
from stubwise.recommend.ranking.features import logged
from stubwise.recommend.ranking.stack import Features, Stack, stacked
from stubwise.recommend.text.fields import SUBJECT, blend

SENTENCE = 100  # characters of prose


@stacked
def named(stack: Stack) -> Features:
    """Whether the source uses a name of the subject, and how rare the name is."""
    rarity = stack.look_up(name_rarity)
    return {"any": rarity > 0, "rarity": rarity, "and linked": (rarity > 0) & stack.among(linked_rows)}


@stacked
def similarity(stack: Stack) -> Features:
    fields, wiki, rows = stack.similarities(), stack.batch.wiki.whole, stack.ids
    near = np.sqrt(blend(SUBJECT, fields))
    return {
        "subject": near,
        "text": np.sqrt(fields.text),
        "text rank": _log_rank(stack, fields.text),
        "categories": fields.categories,
        "categories rank": _log_rank(stack, fields.categories),
        "and linked": near * stack.among(linked_rows),
        "and size": near * np.log1p(wiki.sizes[rows] / SENTENCE),
        "and links": near * np.log1p(lengths(wiki.links, rows)),
    }


@stacked
def votes(stack: Stack) -> Features:
    """The share of each group of neighbours that the source links."""
    shares = {name: np.sqrt(share) for name, share in stack.shares(vote).items()}
    return shares | {
        "and linked": shares["subject"] * stack.among(linked_rows),
        "and has linkers": shares["subject"] * _log_linkers(stack),
    }


@stacked
def graph(stack: Stack) -> Features:
    """Whether the query links the source, which may link back, and whether its linkers do."""
    is_linked, wiki = stack.among(linked_rows), stack.batch.wiki.whole
    return {
        "linked": is_linked,
        "linked by many": is_linked * np.log1p(wiki.inlinks(wiki.page_ids[stack.ids])),
        "linked and has linkers": is_linked * _log_linkers(stack),
        "sibling": logged(stack.look_up(siblings)),
    }


@stacked
def titles(stack: Stack) -> Features:
    """How much of the source's title is in the query's, and whether it names one of the query's categories."""
    shared = shared_with(replace(stack, ids=stack.batch.wiki.whole.page_ids[stack.ids]), title_stems)[1]
    return {"shared": shared, "main article": stack.among(lambda query: main_articles(query).ids)}


@stacked
def source(stack: Stack) -> Features:
    wiki, rows = stack.batch.wiki.whole, stack.ids
    return {
        "size": np.log1p(wiki.sizes[rows] / SENTENCE),
        "links": np.log1p(lengths(wiki.links, rows)),
        "recency": wiki.recency[rows],
        "list": wiki.pages.lists[wiki.page_ids[rows]],
    }


def subject(query: Query, rows: Array) -> Features:
    return {"linkers": np.log1p(len(query.linkers)), "links": np.log1p(len(query.linked))}


def _log_linkers(stack: Stack) -> Array:
    return np.log1p(stack.spread(lambda query: len(query.linkers)))


def _log_rank(stack: Stack, values: Array) -> Array:
    """Among the query's candidates. Those that tie share the worst of their ranks."""
    return np.log(np.concatenate([len(own) + 1 - np.sort(own).searchsorted(own) for own in stack.split(values)]))


GROUPS = (named, similarity, votes, graph, titles, source, subject)
