"""Evidence on whether a page has to do with this very subject, and not only with others like it."""

from dataclasses import dataclass

import numpy as np

from stubwise.recommend import disk
from stubwise.recommend.anchors.dictionary import AnchorDictionary, short_title
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.arrays import Array, among, distinct, entries, highest, means, pick
from stubwise.recommend.index.hallmarks import Hallmarks, Signatures, stated_terms
from stubwise.recommend.index.query import BACKLINKS_READ, Query, per_query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.ranking.features import Features
from stubwise.recommend.text.fields import LONGEST_TEXT, YEAR, years
from stubwise.recommend.text.tokens import Tokens

UNKNOWN_CASE = 0.7  # how far a page counts as a proper name if its links do not tell, as in a script without capitals


@dataclass(frozen=True)
class PageProfiles:
    hallmarks: Hallmarks  # of the articles that link each page
    proper: Array  # for each page, the share of the links to it whose words start with a capital

    @classmethod
    def learn(cls, source: Learner) -> PageProfiles:
        wiki, anchors = source[WikiIndex], source[AnchorDictionary]
        lower, capital = counts = np.zeros((2, len(wiki.pages)), np.float32)
        for part in disk.slices(anchors.senses.nnz):
            for count, uses in zip(counts, anchors.uses[part].T, strict=True):
                np.add.at(count, anchors.senses.indices[part], uses.astype(np.float32))
        counts *= capital.sum() >= lower.sum() / 4
        proper = (capital + UNKNOWN_CASE / 2) / (lower + capital + 1 / 2)
        return cls(Hallmarks.of(wiki.backlinks, source[Signatures]), proper.astype(np.float16))


TABLES = (Signatures, PageProfiles)


def hallmarks(query: Query, pages: Array) -> Features:
    """Whether the query says what the articles that link the page say, and how near it is to any article at all."""
    return query.tables[PageProfiles].hallmarks.against(query, pages) | {"closeness": query.closeness}


def title(query: Query, pages: Array) -> Features:
    """Which of the title's words the query has. They are compared whole too, so "Barris" is not "Barrister"."""
    names = [query.wiki.pages.title(page) for page in pages]
    tokens, count = Tokens("\n".join(names), query.language), len(pages)
    starts, ends = tokens.words()
    edges = np.cumsum([0, *(len(name) + 1 for name in names)])
    owners = edges.searchsorted(starts, "right") - 1
    stems = tokens.stems()[1]
    idf = query.wiki.text.idf(stems) / query.wiki.text.idf.rarest
    whole, stemmed = among(tokens.between(starts, ends), _words(query)), among(stems, stated_terms(query))
    stemmed |= whole
    qualifier = starts - edges[owners] >= np.array([len(short_title(name)) for name in names], int)[owners]
    first, last = np.diff(owners, prepend=-1) > 0, np.diff(owners, append=count) > 0
    return {
        "proper": query.tables[PageProfiles].proper[pages],
        "capitals": means(owners[~first], tokens.is_capital(starts[~first]), count),
        "number": np.array([any(map(str.isdigit, name)) for name in names], bool),
        "whole words": np.bincount(owners, idf * whole, count) / (np.bincount(owners, idf, count) + 1e-6),
        "first word": np.bincount(owners, first * (1.0 * whole + stemmed), count),
        "last word": np.bincount(owners, last * (1.0 * whole + stemmed), count),
        "rarest present": highest(owners, idf * whole, count),
        "rarest missing": highest(owners, idf * ~stemmed, count),
        "name missing": highest(owners, idf * ~stemmed * ~qualifier * tokens.is_capital(starts), count),
        "look-alike": highest(owners, idf * stemmed * ~whole, count),
        "qualifier": means(owners[qualifier], 2.0 * stemmed[qualifier] - 1, count),
    }


def era(query: Query, pages: Array) -> Features:
    """By how many centuries the page, or the articles that link it, come after the query's time."""
    spans, (first, last) = query.tables[Signatures].years, years(query.article)
    owners, found = entries(query.wiki.backlinks, pages, BACKLINKS_READ)
    theirs = spans[query.wiki.backlinks.indices[found]]
    owners, theirs = owners[theirs[:, 0] > 0], theirs[theirs[:, 0] > 0]
    named = np.array([int((YEAR.findall(query.wiki.pages.title(page)) or [0])[0]) for page in pages], int)
    own = pick(spans, query.wiki.rows[pages])[:, 0]
    dated = bool(first)
    return {
        "linkers apart": dated * means(owners, (theirs[:, 0] > last + 10) | (theirs[:, 1] < first - 10), len(pages)),
        "page later": dated * (own > 0) * (own - last) / 100,
        "title later": dated * (named > 0) * (named - last) / 100,
    }


@per_query
def _words(query: Query) -> Array:
    """A word that bears an affix counts without it too."""
    article, found, own = query.article, matches(query), query.tokens
    cut = (found.starts > own.starts[found.first]) | (found.ends < own.ends[found.last])
    bare = [article.prose[start:end] for start, end in zip(found.starts[cut], found.ends[cut], strict=True)]
    tokens = Tokens(
        "\n".join([article.title, *article.categories, article.prose[:LONGEST_TEXT], *bare]), query.language
    )
    return distinct(tokens.between(*tokens.words()))
