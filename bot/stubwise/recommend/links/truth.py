"""Evidence on whether a page has to do with this very subject, and not only with others like it."""

from dataclasses import dataclass

import numpy as np

from stubwise.recommend import disk
from stubwise.recommend.anchors.dictionary import AnchorDictionary, short_title
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.arrays import Array, entries, highest, means, pick
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.index.hallmarks import Hallmarks, Signatures, stated_terms
from stubwise.recommend.index.query import BACKLINKS_READ
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.ranking.stack import Features, Stack, stacked
from stubwise.recommend.text.fields import LONGEST_TEXT, YEAR, years
from stubwise.recommend.text.tokens import Joined, Sets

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


@stacked
def hallmarks(stack: Stack) -> Features:
    """Whether the query says what the articles that link the page say, and how near it is to any article at all."""
    found = stack.batch.tables[PageProfiles].hallmarks.against(stack.batch, stack.owners, stack.ids)
    return found | {"closeness": stack.spread(lambda query: query.closeness)}


@stacked
def title(stack: Stack) -> Features:
    """Which of the title's words the query has. They are compared whole too, so "Barris" is not "Barrister"."""
    batch, pages, count = stack.batch, stack.ids, len(stack.ids)
    names = [*map(batch.wiki.pages.title, pages.tolist())]
    tokens = Joined(names, batch.language)
    (starts, ends), stems = tokens.words(), tokens.stems()[1]
    owners = tokens.owners(starts)
    idf = batch.wiki.text.idf(stems) / batch.wiki.text.idf.rarest
    whole = _words(batch).have(stack.owners[owners], tokens.between(starts, ends))
    stemmed = stated_terms(batch).have(stack.owners[owners], stems) | whole
    qualifier = starts - tokens.edges[owners] >= np.array([len(short_title(name)) for name in names], int)[owners]
    first, last = np.diff(owners, prepend=-1) > 0, np.diff(owners, append=count) > 0
    return {
        "proper": batch.tables[PageProfiles].proper[pages],
        "capitals": means(owners[~first], tokens.is_capital(starts[~first]), count),
        "number": np.bincount(tokens.owners(np.flatnonzero(np.strings.isdigit(tokens.codes.view("U1")))), None, count)
        > 0,
        "whole words": np.bincount(owners, idf * whole, count) / (np.bincount(owners, idf, count) + 1e-6),
        "first word": np.bincount(owners, first * (1.0 * whole + stemmed), count),
        "last word": np.bincount(owners, last * (1.0 * whole + stemmed), count),
        "rarest present": highest(owners, idf * whole, count),
        "rarest missing": highest(owners, idf * ~stemmed, count),
        "name missing": highest(owners, idf * ~stemmed * ~qualifier * tokens.is_capital(starts), count),
        "look-alike": highest(owners, idf * stemmed * ~whole, count),
        "qualifier": means(owners[qualifier], 2.0 * stemmed[qualifier] - 1, count),
    }


@stacked
def era(stack: Stack) -> Features:
    """By how many centuries the page, or the articles that link it, come after the query's time."""
    wiki, pages, spans = stack.batch.wiki, stack.ids, stack.batch.tables[Signatures].years
    first, last = stack.spread(lambda query: years(query.article)).T
    owners, found = entries(wiki.backlinks, pages, BACKLINKS_READ)
    theirs = spans.take(wiki.backlinks.indices.take(found), axis=0)
    owners, (earliest, latest) = owners[theirs[:, 0] > 0], theirs[theirs[:, 0] > 0].T
    apart = (earliest > last[owners] + 10) | (latest < first[owners] - 10)
    named = np.array([int((YEAR.findall(wiki.pages.title(page)) or [0])[0]) for page in pages.tolist()], int)
    own, dated = pick(spans, wiki.rows[pages])[:, 0], first > 0
    return {
        "linkers apart": dated * means(owners, apart, len(pages)),
        "page later": dated * (own > 0) * (own - last) / 100,
        "title later": dated * (named > 0) * (named - last) / 100,
    }


@per_batch
def _words(batch: Batch) -> Sets:
    """Of each query's title, categories and text. A word that bears an affix counts without it too."""
    found, text = matches(batch), prose(batch)
    labels = [[article.title, *article.categories] for article in batch.articles]
    for match in np.flatnonzero((found.starts > text.starts[found.first]) | (found.ends < text.ends[found.last])):
        labels[found.owners[match]].append(text.text[found.starts[match] : found.ends[match]])
    owners, keys = [], []
    for tokens in text, Joined([*map("\n".join, labels)], batch.language):
        starts, ends = tokens.words()
        is_read = starts - tokens.edges[tokens.owners(starts)] < LONGEST_TEXT
        owners.append(tokens.owners(starts[is_read]))
        keys.append(tokens.between(starts, ends)[is_read])
    return Sets.of(np.concatenate(owners), np.concatenate(keys))
