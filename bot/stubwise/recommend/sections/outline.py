"""Where suggested headings go among an article's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import MISSING, Array, entries, locate, logistic, pick, ranges, row
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.sections.exemplars import near_exemplars
from stubwise.recommend.sections.words import HeadingWords
from stubwise.recommend.text.tokens import stems_by_string

# Chosen by Kendall's tau in the backtest.
STEEPNESS = 7.0  # how fast a gap between two usual positions becomes certainty about their order
PEERS = 40
PEER_WEIGHT = 4.0  # a similar article's order counts as that of so many others


@dataclass(frozen=True)
class HeadingOrder:
    before: csr_array  # how many articles put one heading before another
    positions: Array  # each heading's usual position, from 0 to 1
    word_positions: Array  # the same for each word of a heading, for headings that are not known

    @classmethod
    def learn(cls, source: Learner) -> HeadingOrder:
        wiki, words = source[WikiIndex], source[HeadingWords].words
        outlines, counts = wiki.headings.outlines, wiki.headings.counts
        first, second = _pairs(outlines, np.arange(len(wiki)))
        before = csr_array((np.ones(len(first), np.float32), (first, second)), (len(counts), len(counts)))
        sums, damping = outlines.sum(axis=0), np.sqrt(counts + 1)
        by_word = (words.T @ (sums / damping) + 0.5) / (words.T @ (counts / damping) + 1)
        by_words = words @ by_word / np.maximum(words.sum(axis=1), 1)
        return cls(before, (sums + by_words) / (counts + 1), by_word)


def arrange(query: Query, own: Sequence[str], new: Sequence[str]) -> list[str]:
    """`own` in its order, with each of `new`, best first, put where it agrees with most articles."""
    texts = [*own, *new]
    precedes = _precedes(query, texts)
    order = list(range(len(own)))
    for heading in [*range(len(own), len(texts))] * 2:  # the second round sees the headings placed later
        order = [other for other in order if other != heading]
        gains = np.cumsum([0, *(precedes[order, heading] - 0.5)])
        order.insert(int(np.argmax(gains)), heading)
    return [texts[index] for index in order]


def _precedes(query: Query, texts: list[str]) -> Array:
    """The chance that one of these headings stands before another."""
    order, outlines = query.tables[HeadingOrder], query.wiki.headings.outlines
    ids = np.array([query.wiki.headings.id(text) for text in texts], int)
    known, peers = np.flatnonzero(ids != MISSING), near_exemplars(query).rows(PEERS)
    slots = np.full(len(order.positions) + 1, len(ids))  # headings that are not here share a spare slot
    slots[ids[known]] = known
    seen = np.zeros((len(ids) + 1, len(ids) + 1))
    for place in known.tolist():
        later = row(order.before, ids[place])
        seen[place, slots.take(order.before.indices[later])] = order.before.data[later]
    first, second = _pairs(outlines, peers)
    np.add.at(seen, (slots[first], slots[second]), PEER_WEIGHT)

    found = entries(outlines, peers)[1]
    there = slots[outlines.indices[found]]
    sums, counts = (np.bincount(there, weights, len(seen))[:-1] for weights in (outlines.data[found], None))
    positions = (sums + 3 * _usual_positions(query, texts, ids)) / (counts + 3)
    seen = seen[:-1, :-1] + 2 * logistic(STEEPNESS * (positions[None, :] - positions[:, None]))
    return seen / (seen + seen.T)


def _usual_positions(query: Query, texts: list[str], ids: Array) -> Array:
    """An unknown heading's position is guessed from its words."""
    order = query.tables[HeadingOrder]
    if MISSING not in ids:
        return order.positions[ids]
    owners, stems = stems_by_string(texts)
    by_word = pick(order.word_positions, locate(query.tables[HeadingWords].stems, stems), 0.5)
    guessed = (np.bincount(owners, by_word, len(ids)) + 0.05) / (np.bincount(owners, minlength=len(ids)) + 0.1)
    return np.where(ids == MISSING, guessed, pick(order.positions, ids))


def _pairs(outlines: csr_array, rows: Array) -> tuple[Array, Array]:
    """Every heading of these articles with each that follows it."""
    owners, found = entries(outlines, rows)
    headings = outlines.indices[found[np.lexsort((outlines.data[found], owners))]]
    following = np.arange(1, len(owners) + 1)
    earlier, later = ranges(following, owners.searchsorted(owners, "right") - following)
    return headings[earlier], headings[later]
