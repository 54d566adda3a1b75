"""Headings that would be false of an article: "Death" for a living person, "Career at Arsenal" for another's player."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from stubwise.recommend.arrays import MISSING, Array, among, by_owner, entries, locate
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.sections.contents import SectionContents
from stubwise.recommend.sections.words import HeadingWords
from stubwise.recommend.text.fields import defining_terms
from stubwise.recommend.text.tokens import keys_of, paired

EXPECTED = 6  # uses of a word that a category's articles would have, were they like others of their type
OBSERVED = 0.06  # the share of that number which they may really have


@dataclass(frozen=True)
class Vetoes:
    names: Array  # for each entry of `HeadingWords.words`, whether it is a proper name
    terms: Array  # keys of terms such as the category "Living people", sorted
    avoided: csr_array  # terms by the stems that their articles' headings never hold, such as "death"

    @classmethod
    def learn(cls, source: Learner) -> Vetoes:
        wiki, words = source[WikiIndex], source[HeadingWords]
        has = wiki.headings.outlines.sign()
        return cls(_names(wiki, source[SectionContents], has, words), *_avoided(wiki, has, words.words))


def not_vetoed(query: Query, ids: Array) -> Array:
    vetoes, table, (avoided, said) = query.tables[Vetoes], query.tables[HeadingWords], _avoided_and_said(query)
    owners, found = entries(table.words, ids)
    words = table.words.indices[found]
    false = among(words, avoided) | (vetoes.names[found] & ~among(table.stems[words], said))
    return np.bincount(owners, false, len(ids)) == 0


@per_query
def _avoided_and_said(query: Query) -> tuple[Array, Array]:
    """The words of headings that such articles avoid, and the stems of the query's text. Both are sorted."""
    vetoes = query.tables[Vetoes]
    terms = locate(vetoes.terms, _defining_terms(query))
    avoided = vetoes.avoided.indices[entries(vetoes.avoided, terms[terms != MISSING])[1]]
    return np.sort(avoided), np.sort(query.terms.text)


@all_at_once
def _defining_terms(batch: Batch) -> list[Array]:
    return batch.split(*by_owner(*defining_terms(batch.articles)))


def _names(wiki: WikiIndex, contents: SectionContents, has: csr_array, table: HeadingWords) -> Array:
    """A word is a name if it is a number, or has a capital and is a main term of the articles with that heading."""
    stems, words = table.stems, table.words.indices
    columns = locate(wiki.text.keys, stems)
    known = np.flatnonzero(columns != MISSING)
    holders = (has.T @ wiki.text.vectors[:, columns[known]].sign()).tocoo()
    about = holders.data >= 0.5 * wiki.headings.counts[holders.row]
    pairs = paired(table.owners.astype(np.uint64), words)
    topical = np.isin(pairs, paired(holders.row[about].astype(np.uint64), known[holders.col[about]]))
    numbers = keys_of([number for name in wiki.headings.names for number in re.findall(r"\d{2,}", name)])
    return (topical & contents.is_name(stems)[words]) | np.isin(stems, numbers)[words]


def _avoided(wiki: WikiIndex, has: csr_array, words: csr_array) -> tuple[Array, csr_array]:
    """Words that a defining term's articles avoid, though their other headings go with them elsewhere."""
    uses = (has @ words).sign()
    common = np.flatnonzero(uses.sum(axis=0) >= EXPECTED)
    uses, own = uses[:, common], words[:, common].toarray() > 0
    given = (has.T @ uses).toarray() / np.maximum(wiki.headings.counts, 1)[:, None] * ~own
    shares = csr_array(has / np.maximum(has.sum(axis=1), 1)[:, None])
    keys, members = [], []
    for index in (wiki.categories, wiki.opening):
        frequent = np.flatnonzero(np.diff(index.postings.indptr) >= 2 * EXPECTED)
        keys.append(index.keys[frequent])
        members.append(index.vectors[:, frequent].T.sign())
    terms, first = np.unique(np.concatenate(keys), return_index=True)
    holders = vstack(members, format="csr")[first]
    expected = (holders @ shares) @ given.astype(np.float32)
    term, word = np.nonzero((expected >= EXPECTED) & ((holders @ uses).toarray() <= OBSERVED * expected))
    return terms, csr_array((np.ones(len(term), bool), (term, common[word])), (len(terms), words.shape[1]))
