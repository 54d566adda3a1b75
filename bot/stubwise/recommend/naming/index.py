"""The name index: for each article's names, the other articles that use them without a link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend import disk
from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.anchors.search import beginnings_of
from stubwise.recommend.arrays import MISSING, Array, KeyTable, Ragged, are_strongest, entries, pick, runs
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.graph import WholeWiki
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.sample import in_batches
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.naming.names import NameFinder, Origin, names_of
from stubwise.recommend.text.tokens import Joined, keys_of
from stubwise.wikitext.article import Article

READ = 30_000  # characters of each article
USERS_KEPT = 300  # of a name; one that more articles use is an everyday word
AGAIN, INFLECTED, IN_LEAD, CAPITAL, USED = 1, 2, 4, 8, 16
"""Bits for how an article uses a name. INFLECTED is set only if it never stands there as it is."""


@dataclass(frozen=True)
class NameIndex:
    finder: NameFinder
    users: csr_array  # names by rows of the whole wiki; a value holds the bits above
    uses: Array  # for each name, how many articles use it without a link
    bearers: Array  # and how many have it as a name of their own
    redirects: Ragged  # by row in the whole wiki, the page ids of an article's redirects

    @classmethod
    def learn(cls, source: Learner) -> NameIndex:
        whole, sample, affixes = source[WikiIndex].whole, source.sample, source[AnchorDictionary].affixes
        folder, redirects = sample.data, _redirects(whole, sample.data)
        listed = sample.scan_all("Listing names", partial(_names, whole, redirects))
        keys, continues, bearers = disk.columns(
            folder,
            (_tally(*block) for block in disk.by_key(folder, listed, (np.uint64, bool))),
            (np.uint64, bool, np.int32),
        )
        finder = NameFinder(KeyTable.of(keys), continues, affixes, whole.pages.language, bearers > 0)
        uses = np.zeros(len(keys), np.int32)

        def best_users() -> Iterator[disk.Block]:
            chunks = sample.scan_all("Finding names", in_batches(partial(_uses, finder, inflections)))
            found = ((names, rows, bits) for rows, names, bits in disk.numbered(chunks))
            for names, rows, bits in disk.by_key(folder, found, (np.int32, np.int32, np.int8)):
                starts, counts = runs(names)
                uses[names[starts]], kept = counts, are_strongest(counts, bits, USERS_KEPT)
                yield names[kept], rows[kept], bits[kept]

        inflections = source[Inflections]
        return cls(
            finder, disk.matrix(folder, best_users(), (len(keys), len(whole)), np.int8), uses, bearers, redirects
        )


def _redirects(whole: WholeWiki, folder: Path) -> Ragged:
    def blocks() -> Iterator[disk.Block]:
        for part in disk.slices(len(whole.pages)):
            pages, targets = np.arange(part.start, part.stop), whole.pages.final[part]
            leads_on = (targets != pages) & (whole.rows[targets] != MISSING)
            yield whole.rows[targets[leads_on]], pages[leads_on]

    return disk.ragged(folder, disk.by_key(folder, blocks(), (np.int32, np.int32)), len(whole), np.int32)


def _names(whole: WholeWiki, redirects: Ragged, articles: list[Article]) -> disk.Block:
    """The keys of the articles' names and of their beginnings, and whether each is a whole name."""
    pages = whole.pages
    own = (redirects[whole.rows[pages.id(article.title)]].tolist() for article in articles)
    names = [name for one, ids in zip(articles, own, strict=True) for name in names_of(one, map(pages.title, ids))]
    keys = np.append(keys_of(names, pages.language), beginnings_of(names, pages.language)[1])
    return keys, np.arange(len(keys)) < len(names)


def _tally(keys: Array, is_name: Array) -> disk.Block:
    """Each key, whether a longer name begins so, and how many articles bear it."""
    starts, counts = runs(keys)
    bearers = np.add.reduceat(is_name, starts, dtype=int)
    return keys[starts], bearers < counts, bearers


def _uses(finder: NameFinder, inflections: Inflections, articles: Sequence[Article]) -> disk.Block:
    """How many names each article uses, and then all of those with their bits."""
    tokens = Joined([article.prose[:READ] for article in articles], finder.language)
    hits = finder.find(tokens, inflections)
    spans = [
        (edge + link.at, edge + min(link.at + len(link.anchor), READ))
        for article, edge in zip(articles, tokens.edges.tolist(), strict=False)
        for link in article.links
        if 0 <= link.at < READ
    ]
    links = np.array([(-1, -1), *spans])
    hits = hits.where(links[links[:, 0].searchsorted(hits.ends) - 1, 1] <= hits.starts)
    owners, leads = tokens.owners(hits.starts), tokens.edges[:-1] + [len(article.lead) for article in articles]
    used, which, counts = np.unique(owners << 32 | hits.names, return_inverse=True, return_counts=True)
    bits = USED + AGAIN * (counts > 1) + INFLECTED * (np.bincount(which, hits.inflected, len(used)) == counts)
    np.bitwise_or.at(bits, which, IN_LEAD * (hits.starts < leads[owners]) + CAPITAL * tokens.is_capital(hits.starts))
    return np.bincount(used >> 32, minlength=len(articles)), used.astype(np.int32), bits.astype(np.int8)


class Users(NamedTuple):
    """One entry for each pair of a name of the query's and another article that uses it."""

    rows: Array
    bits: Array
    origins: Array
    rarity: Array  # of the name: 1 if this article alone uses it and no other page bears it


@per_query
def redirects(query: Query) -> list[str]:
    return [*map(query.wiki.pages.title, query.tables[NameIndex].redirects[query.whole_row])]


@per_query
def own_names(query: Query) -> dict[str, Origin]:
    return names_of(query.article, redirects(query))


@all_at_once
def name_keys(batch: Batch) -> list[Array]:
    """Of a query's `own_names`."""
    names = [own_names(query) for query in batch.queries]
    keys = keys_of([*chain.from_iterable(names)], batch.language)
    return batch.split(np.arange(len(names)).repeat([*map(len, names)]), keys)


@per_query
def users(query: Query) -> Users:
    index, names = query.tables[NameIndex], own_names(query)
    ids = index.finder.keys.locate(name_keys(query))
    rarity = 1 / np.sqrt(np.maximum(pick(index.uses, ids) - 1, 1)) / np.maximum(pick(index.bearers, ids), 1)
    known = np.flatnonzero(ids != MISSING)
    owners, found = entries(index.users, ids[known])
    others = index.users.indices[found] != query.whole_row
    owners, found = known[owners[others]], found[others]
    origins = np.array(list(names.values()), int)
    return Users(index.users.indices[found], index.users.data[found], origins[owners], rarity[owners])
