"""What stands around each match: whether it is a whole name, and which other matches compete for its words."""

from functools import cached_property

import numpy as np

from stubwise.recommend.anchors.dictionary import LINKED, SEEN, AnchorDictionary
from stubwise.recommend.anchors.habits import HABITS, WordHabits
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.arrays import Array, among, highest, ranges
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.text.spelling import APOSTROPHES
from stubwise.recommend.text.tokens import LETTER, SIGN, UNSPACED, Tokens
from stubwise.wikitext.quotations import quotations

_JOINERS, _APOSTROPHES = (np.array(sorted(map(ord, signs)), np.uint32) for signs in ("-‐‑־_/&@.", APOSTROPHES))


class Spans:
    """A text's tokens with their neighbours. Arrays by token have two more values, for beyond either end."""

    def __init__(self, tokens: Tokens, habits: Array) -> None:
        def padded(values: Array) -> Array:
            return np.append(values, np.zeros(2, values.dtype))

        self.habits = habits
        self.codes = padded(tokens.codes[tokens.starts])
        self.capitals, self.digits, self.classes = map(padded, (tokens.capitals, tokens.digits, tokens.classes))
        self.touches = padded(tokens.starts == np.append(-1, tokens.ends)[:-1])  # the token before it
        self.opens_line, self.opens = padded(tokens.opens_line), padded(tokens.opens_sentence)

    def habit(self, name: str, places: Array | slice = slice(None)) -> Array:
        return self.habits[places, HABITS.index(name)]

    @cached_property
    def names(self) -> Array:
        """Words whose capital is not just that of a sentence's start."""
        is_usual = (self.habit("capital") > 0.7) & (self.habit("capital within sentence") > 0.05)
        return self.capitals & (~self.opens | is_usual | (self.habits[:, -1] == 0))

    def joined(self, places: Array, step: int) -> Array:
        """Whether a hyphen or the like ties each token to the next word (`step` 1) or the one before it (-1)."""
        sign = places + step
        tied = self.touches[sign] & self.touches[sign + 1] & among(self.codes[sign], _JOINERS)
        return tied & (self.classes[sign + step] == LETTER)


@per_query
def spans(query: Query) -> Spans:
    return Spans(query.tokens, query.tables[WordHabits].of(query.tokens))


@per_query
def is_partial(query: Query) -> Array:
    """For each match, whether it is part of a word, of a longer name, or of a quoted title."""
    found, context = matches(query), spans(query)
    first, last, names, capitals = found.first, found.last, context.names, context.capitals
    single = first == last
    goes_on = capitals[last] & names[last + 1] & ~context.opens[last + 1]
    # "President" or "American" may stand before a whole name, but "New" before "York" makes another.
    apart = context.habit("before link", first - 1) + context.habit("ends link", first - 1) > 0.2
    came_before = capitals[first] & names[first - 1] & ~context.opens[first] & (single | ~apart)

    rate = found.counts[:, 0, LINKED] / (found.counts[:, 0, SEEN] + 1)
    named = capitals[first] & capitals[last] & names[first] | (context.classes[first] == UNSPACED)
    whole = named & ~single & found.exact & ((found.flags > 0) | (rate > 0.3))
    inside = enclosing(query, whole.astype(float)) > 0
    return goes_on | came_before | inside | _in_compound(query) | _in_quoted_title(query)


@per_query
def in_link(query: Query) -> Array:
    """For each match, whether some of its words are a link's already."""
    found, tokens = matches(query), query.tokens
    linked = np.zeros(len(tokens.text) + 1, bool)
    for link in query.article.links:
        if link.at >= 0:
            linked[link.at : link.at + len(link.anchor)] = True
    before = np.append(0, np.cumsum(linked))
    return before[found.ends] > before[found.starts]


def enclosing(query: Query, values: Array) -> Array:
    """For each match, the highest value among the longer ones that hold it."""
    found = matches(query)
    lengths = found.last - found.first
    table = np.zeros((len(query.tokens), lengths.max(initial=0) + 1))
    np.maximum.at(table, (found.first, lengths), values)
    above = np.zeros_like(table)
    for length in range(table.shape[1] - 2, -1, -1):
        longer = np.maximum(table[:, length + 1], above[:, length + 1])
        above[:, length] = np.maximum(longer, np.append(0, longer[:-1]))
    return above[found.first, lengths]


def overlapping(query: Query, values: Array) -> Array:
    """For each match, the highest value among all that share a token with it, itself too."""
    owners, places = _tokens_taken(query)
    return highest(owners, highest(places, values[owners], len(query.tokens))[places], len(values))


@per_query
def best_overlapping(query: Query) -> Array:
    """The same for the matches' priors."""
    return overlapping(query, matches(query).prior)


@per_query
def _tokens_taken(query: Query) -> tuple[Array, Array]:
    found = matches(query)
    return ranges(found.first, found.last - found.first + 1)


def _in_compound(query: Query) -> Array:
    """As in "Smith-Acme" or "O'Brien". "Acme-like" leaves the name whole, as do "il-Belt" and "L'Argentine"."""
    context, first, last = spans(query), matches(query).first, matches(query).last
    before = context.joined(first, -1) & (context.capitals[first] | (first == last))
    after = context.joined(last, 1) & (context.capitals[last + 2] | (context.codes[last + 1] != ord("-")))
    apostrophe = context.touches[first] & context.touches[first - 1] & among(context.codes[first - 1], _APOSTROPHES)
    affixes, tokens = query.tables[AnchorDictionary].affixes, query.tokens
    may_be_particle = ~context.capitals[first - 2] | context.opens[first - 2]
    is_tied = among(tokens.between(tokens.starts[np.maximum(first - 2, 0)], tokens.starts[first]), affixes.tied)
    is_particle = may_be_particle & (is_tied | (apostrophe & affixes.elides))
    return after | (~is_particle & (before | (apostrophe & context.names[first - 2] & context.capitals[first])))


def _in_quoted_title(query: Query) -> Array:
    """A few words in quotation marks are mostly one name, which is linked whole or not at all."""
    found, tokens = matches(query), query.tokens
    words = np.append(0, np.cumsum(tokens.classes != SIGN))
    opening, closing = tokens.starts.searchsorted(np.array([(-1, -1), *quotations(tokens.text)]).T)
    around = opening.searchsorted(found.first, "right") - 1
    fewer = words[found.last + 1] - words[found.first] < words[closing[around]] - words[opening[around]]
    return (found.first < closing[around]) & fewer
