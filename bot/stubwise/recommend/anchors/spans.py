"""What stands around each match: whether it is a whole name, and which other matches compete for its words."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from stubwise.recommend.anchors.dictionary import LINKED, SEEN, AnchorDictionary
from stubwise.recommend.anchors.habits import HABITS, WordHabits
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.prose import SEARCHED, Prose, prose
from stubwise.recommend.anchors.search import enclosing
from stubwise.recommend.arrays import Array, among, highest, ranges
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.text.spelling import APOSTROPHES
from stubwise.recommend.text.tokens import LETTER, SIGN, UNSPACED
from stubwise.wikitext.article import Article
from stubwise.wikitext.quotations import quotations

_JOINERS, _APOSTROPHES = (np.array(sorted(map(ord, signs)), np.uint32) for signs in ("-‐‑־_/&@.", APOSTROPHES))


class Spans:
    """The tokens of a batch's prose. Those that end an article, and stand before the first, have zeros."""

    def __init__(self, tokens: Prose, habits: Array) -> None:
        self.habits, self.codes, is_text = habits, tokens.codes[tokens.starts], ~tokens.is_end
        self.capitals, self.digits, self.classes = tokens.capitals, tokens.digits, tokens.classes * is_text
        self.touches = (tokens.starts == np.append(-1, tokens.ends)[:-1]) & is_text  # the token before it
        self.opens_line, self.opens = tokens.opens_line & is_text, tokens.opens_sentence & is_text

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


@per_batch
def spans(batch: Batch) -> Spans:
    return Spans(prose(batch), batch.tables[WordHabits].of(prose(batch)))


@per_batch
def is_partial(batch: Batch) -> Array:
    """For each match, whether it is part of a word, of a longer name, or of a quoted title."""
    found, context = matches(batch), spans(batch)
    first, last, names, capitals = found.first, found.last, context.names, context.capitals
    single = first == last
    goes_on = capitals[last] & names[last + 1] & ~context.opens[last + 1]
    # "President" or "American" may stand before a whole name, but "New" before "York" makes another.
    apart = context.habit("before link", first - 1) + context.habit("ends link", first - 1) > 0.2
    came_before = capitals[first] & names[first - 1] & ~context.opens[first] & (single | ~apart)

    rate = found.counts[:, 0, LINKED] / (found.counts[:, 0, SEEN] + 1)
    named = capitals[first] & capitals[last] & names[first] | (context.classes[first] == UNSPACED)
    whole = named & ~single & found.exact & ((found.flags > 0) | (rate > 0.3))
    inside = enclosing(first, last, whole.astype(float)) > 0
    return goes_on | came_before | inside | _in_compound(batch) | _in_quoted_title(batch)


@per_batch
def in_link(batch: Batch) -> Array:
    """For each match, whether some of its words are a link's already."""
    return prose(batch).touch(_links, matches(batch).starts, matches(batch).ends)


def _links(article: Article) -> Iterator[tuple[int, int]]:
    return ((link.at, link.at + len(link.anchor)) for link in article.links if link.at >= 0)


def overlapping(batch: Batch, values: Array) -> Array:
    """For each match, the highest value among all that share a token with it, itself too."""
    owners, places = _tokens_taken(batch)
    return highest(owners, highest(places, values[owners], len(prose(batch)))[places], len(values))


@per_batch
def best_overlapping(batch: Batch) -> Array:
    """The same for the matches' priors."""
    return overlapping(batch, matches(batch).prior)


@per_batch
def _tokens_taken(batch: Batch) -> tuple[Array, Array]:
    found = matches(batch)
    return ranges(found.first, found.last - found.first + 1)


def _in_compound(batch: Batch) -> Array:
    """As in "Smith-Acme" or "O'Brien". "Acme-like" leaves the name whole, as do "il-Belt" and "L'Argentine"."""
    context, first, last = spans(batch), matches(batch).first, matches(batch).last
    words = np.cumsum(~context.touches | (context.classes == UNSPACED))
    before = context.joined(first, -1) & (context.capitals[first] | (words[first] == words[last]))
    after = context.joined(last, 1) & (context.capitals[last + 2] | (context.codes[last + 1] != ord("-")))
    apostrophe = context.touches[first] & context.touches[first - 1] & among(context.codes[first - 1], _APOSTROPHES)
    affixes, tokens = batch.tables[AnchorDictionary].affixes, prose(batch)
    may_be_particle = ~context.capitals[first - 2] | context.opens[first - 2]
    is_tied = among(tokens.between(tokens.starts[np.maximum(first - 2, 0)], tokens.starts[first]), affixes.tied)
    is_particle = may_be_particle & (is_tied | (apostrophe & affixes.elides))
    return after | (~is_particle & (before | (apostrophe & context.names[first - 2] & context.capitals[first])))


def _in_quoted_title(batch: Batch) -> Array:
    """A few words in quotation marks are mostly one name, which is linked whole or not at all."""
    found, tokens = matches(batch), prose(batch)
    words = np.append(0, np.cumsum(tokens.classes != SIGN))
    opening, closing = tokens.starts.searchsorted(tokens.stretches(lambda one: quotations(one.prose[:SEARCHED])).T)
    around = opening.searchsorted(found.first, "right") - 1
    fewer = words[found.last + 1] - words[found.first] < words[closing[around]] - words[opening[around]]
    return (found.first < closing[around]) & fewer
