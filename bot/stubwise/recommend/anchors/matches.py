"""Every stretch of a query's prose that could name a page, with what the wiki has done with that phrase elsewhere."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stubwise.recommend.anchors.dictionary import (
    LINKED,
    LINKED_IN_LEAD,
    REDIRECT,
    SEEN,
    SEEN_IN_LEAD,
    TITLE,
    AnchorDictionary,
    use_keys,
)
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.anchors.search import Occurrences
from stubwise.recommend.arrays import MISSING, Array, among, entries, highest, pick
from stubwise.recommend.index.query import Query, per_query

SENSES = 5  # pages considered for one phrase
EVERYDAY = 0.008  # a phrase linked less often than this, where it could be, is an everyday word
NEVER_LINKED = 20  # and so is one in lower case that this many articles use and none links


@dataclass(frozen=True)
class Matches:
    """Pairs of a span and a page, in reading order."""

    first: Array  # tokens
    last: Array
    starts: Array  # in the prose; within those tokens if an affix is left out
    ends: Array
    bases: Array  # the dictionary's phrase that the span is a form of
    pages: Array
    capital: Array
    flags: Array  # TITLE, REDIRECT, SHORT_TITLE
    inflection: Array  # the weight of the inflection that leads to the page's name, or 0
    exact: Array  # whether the phrase is known for this page as it stands
    counts: Array  # SEEN, LINKED... for the phrase as it stands, by own case and other case
    base_counts: Array  # the same for its base form
    uses: Array  # links to this page by the base form, by own case and other case
    all_uses: Array  # links to any page by the base form

    def __len__(self) -> int:
        return len(self.pages)

    @cached_property
    def commonness(self) -> Array:
        """The chance that the phrase means this page."""
        return (self.uses.sum(axis=1) + 0.1 + 0.6 * (self.flags & (TITLE | REDIRECT) > 0)) / (self.all_uses + 1)

    @cached_property
    def prior(self) -> Array:
        """The chance that an editor links the phrase to this page, whatever its context."""
        rate = (self.base_counts[:, 0, LINKED] + 0.3) / (self.base_counts[:, 0, SEEN] + 1.5)
        return np.minimum(rate, 1) * self.commonness * np.where(self.exact, 1, self.inflection / (self.inflection + 30))


@per_query
def matches(query: Query) -> Matches:
    dictionary, tokens = query.tables[AnchorDictionary], query.tokens
    found, inflection = _phrases(query)
    capital = tokens.is_capital(found.starts).astype(int)
    # Most words are ruled out by far, whatever the query may see of the counts.
    seen, linked = dictionary.counts.reshape(-1).take(8 * found.phrases + 4 * capital + [[SEEN], [LINKED]])
    possible = (2 * linked + 1 >= EVERYDAY * seen).nonzero()[0]
    (first, last, starts, ends, bases), inflection, capital = (
        found.only(possible),
        inflection[possible],
        capital[possible],
    )
    cases = np.stack([capital, 1 - capital], axis=1)
    surfaces = dictionary.keys.locate(tokens.between(starts, ends))
    counts, base_counts = _counts(query, surfaces, cases), _counts(query, bases, cases)
    kept = np.flatnonzero(~_is_everyday(counts, capital) & ~_is_everyday(base_counts, capital))

    which, senses = entries(dictionary.senses, bases[kept], SENSES)
    which = kept[which]
    pages, flags = dictionary.senses.indices[senses], dictionary.senses.data[senses]
    asked = use_keys(dictionary.keys.keys[bases[which], None], pages[:, None], cases[which])
    own = among(asked.ravel(), dictionary.own_uses[query.whole_row]).reshape(asked.shape)
    uses = query.observed(np.maximum(dictionary.uses[senses[:, None], cases[which]] - own, 0))
    all_uses = np.bincount(which, uses.sum(axis=1), len(first))[which]
    known = np.flatnonzero(query.knows(pages) & ((flags > 0) | ((uses.sum(axis=1) > 0) & (inflection[which] == 0))))

    # A span may reach one page both as it stands and through inflections: the first way found stands for all.
    pairs = (
        np.unique(starts * (len(tokens.text) + 1) + ends, return_inverse=True)[1][which] * len(query.wiki.pages) + pages
    )
    _, once, same = np.unique(pairs[known], return_index=True, return_inverse=True)
    strongest, chosen = highest(same, inflection[which[known]], len(once)), known[once]
    which = which[chosen]
    return Matches(
        first[which], last[which], starts[which], ends[which], bases[which], pages[chosen], capital[which] > 0,
        flags[chosen], strongest, inflection[which] == 0,
        counts[which], base_counts[which], uses[chosen], all_uses[chosen],
    )  # fmt: skip


def _phrases(query: Query) -> tuple[Occurrences, Array]:
    """Those that stand in the dictionary as they are, then the inflected ones, likeliest first; and their weights."""
    dictionary, tokens = query.tables[AnchorDictionary], query.tokens
    stretches = dictionary.stretches(tokens)
    exact = dictionary.whole(tokens, stretches)
    inflected, weights = query.tables[Inflections].find(tokens, dictionary, stretches)
    found = Occurrences(*map(np.append, exact, inflected, strict=True))
    return found, np.append(np.zeros(len(exact.first), int), weights)


def _counts(query: Query, phrases: Array, cases: Array) -> Array:
    """Phrases by cases by SEEN, LINKED..., without what the index's copy of the article added."""
    dictionary = query.tables[AnchorDictionary]
    cells = np.where(phrases == MISSING, -8, 8 * phrases)[:, None, None] + 4 * cases[:, :, None] + np.arange(4)
    flat = np.maximum(cells.ravel(), MISSING)
    counts = pick(dictionary.counts.reshape(-1), flat) - among(flat, dictionary.own_cells[query.whole_row])
    counts = counts.reshape(cells.shape).astype(float)
    seen, linked = counts[..., [SEEN, SEEN_IN_LEAD]], counts[..., [LINKED, LINKED_IN_LEAD]]
    plain, observed = query.observed(np.maximum(seen - linked, 0)), query.observed(linked)
    counts[..., [SEEN, SEEN_IN_LEAD]] = plain + observed * np.minimum(seen / np.maximum(linked, 1), 1)
    counts[..., [LINKED, LINKED_IN_LEAD]] = observed
    return counts


def _is_everyday(counts: Array, capital: Array) -> Array:
    seen, linked = counts[:, 0, SEEN], counts[:, 0, LINKED]
    return (linked + 0.5 < EVERYDAY * seen) | ((linked == 0) & (seen >= NEVER_LINKED) & (capital == 0))
