"""A search for many phrases at once, in a text whose words may bear affixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stubwise.recommend.anchors.affixes import Affixes
from stubwise.recommend.arrays import MISSING, Array, KeyTable, distinct, ranges
from stubwise.recommend.text.tokens import SIGN, Joined, Tokens
from stubwise.wikitext.script import TIBETAN, UNSPACED_SCRIPTS

LONGEST = 10  # tokens in a phrase
LETTERS_IN_WORD = 4  # where each letter or syllable is a token, as in Thai, so many count as one


class Occurrences(NamedTuple):
    first: Array  # tokens
    last: Array
    starts: Array  # offsets in the text; they lie within those tokens if an affix is left out
    ends: Array
    phrases: Array

    def only(self, chosen: Array) -> Occurrences:
        return Occurrences(*[column[chosen] for column in self])


@dataclass(frozen=True)
class PhraseSearch:
    keys: KeyTable  # of the phrases and of their beginnings
    continues: Array  # for each key, whether a longer phrase begins so
    affixes: Affixes
    language: str

    def stretches(self, tokens: Tokens) -> Occurrences:
        """Every phrase or beginning of one. All of one length are looked up at once."""
        first, starts = self.affixes.openings(tokens)
        (suffixed, early_ends), last, found = self.affixes.early_ends(tokens), first, []
        for _ in range(LONGEST * LETTERS_IN_WORD):
            if len(suffixed):
                lowest = suffixed.searchsorted(last)
                which, early = ranges(lowest, suffixed.searchsorted(last, "right") - lowest)
                which, early = which[starts[which] < early_ends[early]], early[starts[which] < early_ends[early]]
                found.append(self._known(tokens, first[which], last[which], starts[which], early_ends[early]))
            found.append(known := self._known(tokens, first, last, starts, tokens.ends[last]))
            going_on = self.continues[known.phrases] & (known.last + 1 < len(tokens))
            first, last, starts = known.first[going_on], known.last[going_on] + 1, known.starts[going_on]
            if not len(first):
                break
        return Occurrences(*map(np.concatenate, zip(*found, strict=True)))

    def _known(self, tokens: Tokens, first: Array, last: Array, starts: Array, ends: Array) -> Occurrences:
        phrases = self.keys.locate(tokens.between(starts, ends))
        return Occurrences(first, last, starts, ends, phrases).only((phrases != MISSING).nonzero()[0])


def enclosing(first: Array, last: Array, values: Array) -> Array:
    """For each run of tokens, the highest value among the longer ones that hold it."""
    lengths, found = last - first, np.zeros(len(first))
    longer = np.zeros(last.max(initial=0) + 1)  # by first token, among the runs that hold one of the length at hand
    for length in range(lengths.max(initial=0), -1, -1):
        longer[1:] = np.maximum(longer[1:], longer[:-1])
        own = np.flatnonzero(lengths == length)
        found[own] = longer[first[own]]
        np.maximum.at(longer, first[own], values[own])
    return found


def beginnings_of(texts: Sequence[str], language: str) -> tuple[Array, Array]:
    """Which texts can serve as phrases, and the keys of the beginnings of those."""
    tokens = Joined(texts, language)
    owners = tokens.owners(tokens.starts)
    words = np.bincount(owners, (tokens.classes != SIGN) & ~tokens.digits, len(texts))
    sizes = np.where(tokens.is_in(UNSPACED_SCRIPTS + TIBETAN, tokens.starts), 1 / LETTERS_IN_WORD, 1)
    usable = (words > 0) & (np.bincount(owners, sizes, len(texts)) <= LONGEST)
    inner = usable[owners] & (tokens.ends < tokens.edges[owners + 1] - 2)
    return usable, distinct(tokens.between(tokens.edges[owners[inner]], tokens.ends[inner]))
