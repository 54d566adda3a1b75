"""Training examples for inbound links: short articles, and the articles that came to link them.

The answer lies in the other articles: in their links, their words and their length. Leaving the example itself out of
the index would hide none of that. So the examples get a small index of their own, of the wiki before the links came.

A corpus without history gives no examples. Links that are taken out of today's text are no stand-in: their sources are
long and well linked, which those of new links often are not, and in the backtest they teach less than nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from stubwise.corpus.history import date_after
from stubwise.corpus.pages import as_it_stood, unpack_article
from stubwise.corpus.store import Corpus
from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.arrays import MISSING, Array, row
from stubwise.recommend.index.graph import recency_of
from stubwise.recommend.index.pages import Pages
from stubwise.recommend.index.sample import ArticleSample, subsample
from stubwise.recommend.index.tables import Learner, Table
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.naming.index import NameIndex
from stubwise.recommend.ranking.examples import OwnExamples
from stubwise.wikitext.article import Article

MOST_ARTICLES = 3000  # in the examples' index, however large the wiki
MOST_EXAMPLES = 600
EDITS_BEFORE, ARTICLES_BEFORE = 0.5, 0.9  # the least shares in the examples' index: late is most like the future
FEW_LINKERS = 12  # an article with more today is no example
OF_ONE_SOURCE = 3  # examples. A list that was filled in one edit is one decision, however long


@dataclass(frozen=True)
class _Versions(ArticleSample):
    """Articles in another state than the corpus has."""

    packed: dict[str, bytes]

    def articles(self, titles: Sequence[str]) -> Iterator[Article]:
        return (unpack_article(self.packed[title]) for title in titles)


def later_links(source: Learner) -> OwnExamples:
    sample = source.sample
    stamps = source.corpus.timestamps(sample.titles)
    cutoff = date_after(stamps, EDITS_BEFORE, ARTICLES_BEFORE) or ""
    older = {title: dates for title, dates in stamps.items() if dates[0] <= cutoff}
    edited = {title for title, dates in older.items() if dates[-1] > cutoff}
    subjects, around = _neighbourhood(source[WikiIndex], set(older), edited)
    if not subjects:
        return OwnExamples(source, sample, {})
    chunks = sample.workers.chunks("Winding links back", partial(_at, source, cutoff), around)
    packed = dict(one for chunk in chunks for one in chunk)
    versions = _Versions(sample.data, list(packed), sample.workers, packed)
    past = _tables(source, versions, [max(date for date in older[title] if date <= cutoff) for title in packed])
    answers = islice(_gains(past[WikiIndex], source[WikiIndex], subjects), MOST_EXAMPLES)
    return OwnExamples(past, versions, dict(answers))


def new_linkers(then: WikiIndex, now: WikiIndex, title: str) -> list[int]:
    """The rows, as they were, of the articles that have come to link a page."""
    new = sorted(set(_linkers(now, title)) - {title, *_linkers(then, title)})
    return [found for linker in new if (found := _row(then, linker)) != MISSING]


def _row(wiki: WikiIndex, title: str) -> int:
    return MISSING if (page := wiki.pages.id(title)) == MISSING else int(wiki.rows[page])


def _linkers(wiki: WikiIndex, title: str) -> list[str]:
    return [*map(wiki.title, wiki.backlinks.indices[row(wiki.backlinks, wiki.pages.id(title))])]


def _neighbourhood(wiki: WikiIndex, older: set[str], edited: set[str]) -> tuple[list[str], list[str]]:
    """Of the older articles, those that may have gained a link; and those to index, which include their linkers."""
    inlinks = wiki.whole.inlinks(wiki.page_ids)
    suitable = wiki.pages.linkable[wiki.page_ids] & (inlinks > 0) & (inlinks <= FEW_LINKERS) & bool(edited)
    subjects, around = [], set[str]()
    for title in map(wiki.title, np.random.default_rng(0).permutation(np.flatnonzero(suitable))):
        if len(around) > 0.8 * MOST_ARTICLES:
            break
        if title in older and edited.intersection(linkers := _linkers(wiki, title)):
            subjects.append(title)
            around |= older.intersection([title, *linkers])
    return subjects, sorted([*around, *subsample(sorted(older - around), MOST_ARTICLES - len(around))])


def _at(source: Learner, cutoff: str, titles: Sequence[str]) -> list[tuple[str, bytes]]:
    with Corpus(source.sample.data) as corpus:
        pages = (as_it_stood(page, cutoff, source[WikiIndex].dialect) for page in corpus.packed(titles))
        return [(page.title, page.article) for page in pages if page and page.article]


def _tables(source: Learner, versions: _Versions, dates: list[str]) -> Learner:
    """Today's titles, endings and particles serve, since they say nothing of who links whom."""
    shared: list[Table] = [source[Inflections], source[AnchorDictionary], source[Pages], source[TitleWords]]
    wiki = Learner(source.corpus, versions, source.conventions, shared)[WikiIndex]
    recency = recency_of(np.array(dates))  # the corpus's own dates would show which articles were edited later
    wiki = replace(wiki, recency=recency, whole=replace(wiki.whole, recency=recency))
    past = Learner(source.corpus, versions, source.conventions, [*shared, wiki])
    past[NameIndex]  # now, so that the processes that label the examples share it
    return past


def _gains(then: WikiIndex, now: WikiIndex, subjects: list[str]) -> Iterator[tuple[str, Array]]:
    """A subject that gained no link is left out: a score is the chance given that editors do link it."""
    used = Counter[int]()
    for title in subjects:
        own = _row(then, title)
        if own != MISSING and not then.finished[own]:
            rows = new_linkers(then, now, title)
            if any(used[found] < OF_ONE_SOURCE for found in rows):
                used.update(rows)
                yield title, np.array(rows)
