"""Every stretch of a batch's prose that could name a page, with what the wiki has done with that phrase elsewhere."""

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
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.anchors.search import Occurrences
from stubwise.recommend.arrays import MISSING, Array, entries, highest, numbered
from stubwise.recommend.index.batch import Batch, all_at_once, per_batch
from stubwise.recommend.text.tokens import Sets

SENSES = 5  # pages considered for one phrase
EVERYDAY = 0.008  # a phrase linked less often than this, where it could be, is an everyday word
NEVER_LINKED = 20  # and so is one in lower case that this many articles use and none links


@dataclass(frozen=True)
class Matches:
    """Pairs of a span and a page, in reading order."""

    owners: Array
    first: Array  # tokens
    last: Array
    starts: Array  # in the batch's prose; within those tokens if an affix is left out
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


@per_batch
def matches(batch: Batch) -> Matches:
    dictionary, tokens = batch.tables[AnchorDictionary], prose(batch)
    found, inflection = _phrases(batch)
    capital = tokens.is_capital(found.starts).astype(int)
    # Most words are ruled out by far, whatever the query may see of the counts.
    seen, linked = dictionary.counts.reshape(-1).take(8 * found.phrases + 4 * capital + [[SEEN], [LINKED]])
    possible = (2 * linked + 1 >= EVERYDAY * seen).nonzero()[0]
    first, last, starts, ends, bases = found.only(possible)
    owners, inflection, capital = tokens.owners(starts), inflection[possible], capital[possible]
    cases = np.stack([capital, 1 - capital], axis=1)
    surfaces = dictionary.keys.locate(tokens.between(starts, ends))
    counts, base_counts = _counts(batch, owners, surfaces, cases), _counts(batch, owners, bases, cases)
    kept = np.flatnonzero(~_is_everyday(counts, capital) & ~_is_everyday(base_counts, capital))

    which, senses = entries(dictionary.senses, bases[kept], SENSES)
    which = kept[which]
    pages, flags = dictionary.senses.indices[senses], dictionary.senses.data[senses]
    asked = use_keys(dictionary.keys.keys[bases[which], None], pages[:, None], cases[which])
    own = Sets.of_each([dictionary.own_uses[query.whole_row] for query in batch.queries])
    uses = dictionary.uses[senses[:, None], cases[which]] - own.have(owners[which, None], asked)
    uses = batch.observed(np.maximum(uses, 0))
    all_uses = np.bincount(which, uses.sum(axis=1), len(first))[which]
    is_name = (flags > 0) | ((uses.sum(axis=1) > 0) & (inflection[which] == 0))
    known = np.flatnonzero(batch.knows(owners[which], pages) & is_name)

    # A span may reach one page both as it stands and through inflections: the first way found stands for all.
    pairs = numbered(starts * (len(tokens.text) + 1) + ends)[1][which] * len(batch.wiki.pages) + pages
    _, once, same = np.unique(pairs[known], return_index=True, return_inverse=True)
    strongest, chosen = highest(same, inflection[which[known]], len(once)), known[once]
    which = which[chosen]
    return Matches(
        owners[which], first[which], last[which], starts[which], ends[which], bases[which], pages[chosen],
        capital[which] > 0, flags[chosen], strongest, inflection[which] == 0,
        counts[which], base_counts[which], uses[chosen], all_uses[chosen],
    )  # fmt: skip


@all_at_once
def own_matches(batch: Batch) -> list[slice]:
    """Which of its batch's matches are a query's."""
    return batch.slices(matches(batch).owners)


def _phrases(batch: Batch) -> tuple[Occurrences, Array]:
    """Those that stand in the dictionary as they are, then the inflected ones, likeliest first; and their weights."""
    dictionary, tokens = batch.tables[AnchorDictionary], prose(batch)
    stretches = dictionary.stretches(tokens)
    exact = dictionary.whole(tokens, stretches)
    inflected, weights = batch.tables[Inflections].find(tokens, dictionary, stretches)
    found = Occurrences(*map(np.append, exact, inflected, strict=True))
    return found, np.append(np.zeros(len(exact.first), int), weights)


def _counts(batch: Batch, owners: Array, phrases: Array, cases: Array) -> Array:
    """Phrases by cases by SEEN, LINKED..., without what the index's copy of the article added."""
    dictionary, known = batch.tables[AnchorDictionary], np.flatnonzero(phrases != MISSING)
    cells = (8 * phrases[known, None] + 4 * cases[known])[:, :, None] + np.arange(4)
    counts = np.zeros((len(phrases), 2, 4))
    counts[known] = dictionary.counts.reshape(-1).take(cells) - _own_cells(batch).have(owners[known, None, None], cells)
    seen, linked = counts[..., [SEEN, SEEN_IN_LEAD]], counts[..., [LINKED, LINKED_IN_LEAD]]
    plain, observed = batch.observed(np.maximum(seen - linked, 0)), batch.observed(linked)
    counts[..., [SEEN, SEEN_IN_LEAD]] = plain + observed * np.minimum(seen / np.maximum(linked, 1), 1)
    counts[..., [LINKED, LINKED_IN_LEAD]] = observed
    return counts


@per_batch
def _own_cells(batch: Batch) -> Sets:
    return Sets.of_each([batch.tables[AnchorDictionary].own_cells[query.whole_row] for query in batch.queries])


def _is_everyday(counts: Array, capital: Array) -> Array:
    seen, linked = counts[:, 0, SEEN], counts[:, 0, LINKED]
    return (linked + 0.5 < EVERYDAY * seen) | ((linked == 0) & (seen >= NEVER_LINKED) & (capital == 0))
