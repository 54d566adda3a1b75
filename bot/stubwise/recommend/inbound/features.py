"""What speaks for and against an article coming to link the query.

Signs that overlap are also given as their product: either says much, and both say little more. The prior, being linear,
could not tell that otherwise.
"""

from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import Array, among, lengths
from stubwise.recommend.inbound.candidates import linked_rows, main_articles, name_rarity, siblings, vote
from stubwise.recommend.index.query import Query, blend
from stubwise.recommend.links.candidates import title_stems
from stubwise.recommend.links.features import shared_with
from stubwise.recommend.ranking.features import Features, Stack, logged, stacked
from stubwise.recommend.text.fields import SUBJECT
from stubwise.recommend.text.tokens import Sets

SENTENCE = 100  # characters of prose


def named(query: Query, rows: Array) -> Features:
    """Whether the source uses a name of the subject, and how rare the name is."""
    rarity = name_rarity(query).support_for(rows)
    return {"any": rarity > 0, "rarity": rarity, "and linked": (rarity > 0) & among(rows, linked_rows(query))}


def similarity(query: Query, rows: Array) -> Features:
    fields, wiki = query.similarities_to(rows), query.whole
    near = np.sqrt(blend(SUBJECT, fields))
    return {
        "subject": near,
        "text": np.sqrt(fields.text),
        "text rank": _log_rank(fields.text),
        "categories": fields.categories,
        "categories rank": _log_rank(fields.categories),
        "and linked": near * among(rows, linked_rows(query)),
        "and size": near * np.log1p(wiki.sizes[rows] / SENTENCE),
        "and links": near * np.log1p(lengths(wiki.links, rows)),
    }


def votes(query: Query, rows: Array) -> Features:
    """The share of each group of neighbours that the source links."""
    shares = {name: np.sqrt(share) for name, share in vote(query).shares(rows).items()}
    return shares | {
        "and linked": shares["subject"] * among(rows, linked_rows(query)),
        "and has linkers": shares["subject"] * np.log1p(len(query.linkers)),
    }


def graph(query: Query, rows: Array) -> Features:
    """Whether the query links the source, which may link back, and whether its linkers do."""
    is_linked = among(rows, linked_rows(query))
    return {
        "linked": is_linked,
        "linked by many": is_linked * np.log1p(query.whole.inlinks(query.whole.page_ids[rows])),
        "linked and has linkers": is_linked * np.log1p(len(query.linkers)),
        "sibling": logged(siblings(query).support_for(rows)),
    }


@stacked
def titles(stack: Stack) -> Features:
    """How much of the source's title is in the query's, and whether it names one of the query's categories."""
    shared = shared_with(replace(stack, ids=stack.batch.wiki.whole.page_ids[stack.ids]), title_stems)[1]
    main = Sets.of_each([main_articles(query).ids for query in stack.batch.queries])
    return {"shared": shared, "main article": main.have(stack.owners, stack.ids)}


def source(query: Query, rows: Array) -> Features:
    wiki = query.whole
    return {
        "size": np.log1p(wiki.sizes[rows] / SENTENCE),
        "links": np.log1p(lengths(wiki.links, rows)),
        "recency": wiki.recency[rows],
        "list": wiki.pages.lists[wiki.page_ids[rows]],
    }


def subject(query: Query, rows: Array) -> Features:
    return {"linkers": np.log1p(len(query.linkers)), "links": np.log1p(len(query.linked))}


def _log_rank(values: Array) -> Array:
    """Among the candidates. Those that tie share the worst of their ranks."""
    return np.log(len(values) + 1 - np.sort(values).searchsorted(values))


GROUPS = (named, similarity, votes, graph, titles, source, subject)
