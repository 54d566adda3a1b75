"""Headings that mean the same: they hardly ever share an article, and are alike in spelling or in content."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import MISSING, Array, entries, row, strongest
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import Headings, WikiIndex
from stubwise.recommend.sections.contents import SectionContents
from stubwise.recommend.sections.words import SAME_SPELLING, HeadingWords

# Set by reading the pairs that they give on English and Veps Wikipedia.
SHARED_BY_MISTAKE = 0.04  # of the rarer heading's articles: up to this many may have both and they still be synonyms
SAME_CONTENT = 0.42  # a cosine between what is written under each
NEAREST_CONTENT = 0.3  # enough if no commoner heading is nearer
RELATED_CONTENT = 0.25  # enough if one heading's words are all in the other
SAME_PLACE = 0.25  # the gap between their usual positions in an article
WITHIN_SPELLING = 0.75  # the share of a heading's letter trigrams that one which holds its words must have
NEAR_SPELLING = 0.55  # a cosine between trigrams: "Honours" and "Honors" have 0.62
SELDOM_SHARED = 0.1  # as SHARED_BY_MISTAKE, for near-synonyms
RELATED_KEPT = 100


@dataclass(frozen=True)
class Synonyms:
    """Each matrix is headings by headings."""

    same: csr_array  # each heading is its own synonym
    near: csr_array  # either may be right for an article, but not both: "Club career" and "Professional career"
    related: csr_array  # how far what is written under one would fit under the other

    @classmethod
    def learn(cls, source: Learner) -> Synonyms:
        pairs = _Pairs(source[WikiIndex].headings, source[HeadingWords], source[SectionContents])
        same = pairs.synonyms()
        related = strongest(csr_array(np.maximum(pairs.content**2, same), dtype=np.float32), RELATED_KEPT)
        return cls(csr_array(same), csr_array(same | pairs.near_synonyms()), related)

    def same_as(self, heading: int) -> Array:
        return self.same.indices[row(self.same, heading)]


def covered_by(query: Query, text: str) -> Array:
    """The headings that mean what this one does, even if no other article has it."""
    headings, same = query.wiki.headings, query.tables[Synonyms].same
    heading = headings.id(text)
    if heading != MISSING and headings.counts[heading] > 0:
        return query.tables[Synonyms].same_as(heading)
    return same.indices[entries(same, query.tables[HeadingWords].resembling(text))[1]]


class _Pairs:
    """Dense measures for every pair of headings."""

    def __init__(self, headings: Headings, words: HeadingWords, contents: SectionContents) -> None:
        self.counts = counts = headings.counts
        self.rarer, self.together = np.minimum.outer(counts, counts), headings.together.toarray()
        self.content = (contents.profiles @ contents.profiles.T).toarray()
        # Tables and a few short sections say too little to tell two headings apart by their content.
        read = (np.diff(contents.profiles.indptr) >= 40) & (counts >= 8)
        self.read = np.outer(read, read)
        positions = headings.outlines.sum(axis=0) / np.maximum(counts, 1)
        self.placed = abs(positions[:, None] - positions) <= SAME_PLACE
        letters, shared = ((matrix @ matrix.T).toarray() for matrix in (words.spellings.T, words.words))
        sizes = np.maximum(letters.diagonal(), 1)
        self.spelling, self.share_a_word = letters / np.sqrt(np.outer(sizes, sizes)), shared > 0
        self.within = shared == np.maximum(np.minimum.outer(shared.diagonal(), shared.diagonal()), 1)
        self.within &= letters >= WITHIN_SPELLING * np.minimum.outer(sizes, sizes)
        nested = np.zeros_like(letters)
        np.add.at(nested, (headings.subsections.indices, headings.subsections.data), 1)
        self.nested = nested + nested.T
        numbered = np.array([any(map(str.isdigit, name)) for name in headings.names], bool)
        self.numbered = np.outer(numbered, numbered)

    def synonyms(self) -> Array:
        content, placed = self.content, self.placed & self.read
        apart = self.together <= SHARED_BY_MISTAKE * self.rarer + 0.4
        commoner = np.where((self.counts > self.counts[:, None]) & apart & placed, content, 0)
        nearest = commoner >= commoner.max(axis=1, initial=NEAREST_CONTENT)[:, None]
        # "Early life" stands under "Biography" and so is not the same, though they are never side by side.
        apart &= self.within | (self.nested <= SHARED_BY_MISTAKE * self.rarer + 1)
        by_content = ((content >= SAME_CONTENT) & placed) | ((content >= 0.6) & (self.rarer >= 15))
        by_words = self.within & ((content >= RELATED_CONTENT) | ~self.read)
        by_letters = (self.spelling >= SAME_SPELLING) & self.share_a_word
        alike = by_content | nearest | nearest.T | by_words | by_letters
        return alike & apart & ~self.numbered | np.eye(len(self.counts), dtype=bool)

    def near_synonyms(self) -> Array:
        by_words = self.share_a_word & ((self.content >= RELATED_CONTENT) | ~self.read)
        alike = by_words | (self.spelling >= NEAR_SPELLING) | (self.content >= SAME_CONTENT)
        return alike & self.placed & (self.together <= SELDOM_SHARED * self.rarer) & ~self.numbered
