"""Every title that the wiki has or links to, numbered."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import accumulate, batched, groupby

import numpy as np
from marisa_trie import Trie

from stubwise.corpus.store import Corpus
from stubwise.recommend import disk
from stubwise.recommend.arrays import MISSING, Array, locate, pick
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.text.spelling import script_conversion
from stubwise.wikitext.article import Article
from stubwise.wikitext.conventions import Conventions

TRIE_TITLES = 1_000_000  # building a trie takes over 200 bytes for each title, and keeping it under 10
TITLES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Titles:
    """Tries that each hold a stretch of the sorted titles. A title's number among them is its page id."""

    tries: list[Trie]
    openers: list[str]  # the first title of each
    starts: list[int]  # the lowest id in each, and then the number of titles

    @classmethod
    def of(cls, ordered: Iterable[str]) -> Titles:
        """A title may be repeated."""
        tries, openers = [], []
        for batch in batched((title for title, _ in groupby(ordered)), TRIE_TITLES, strict=False):
            tries.append(Trie(batch))
            openers.append(batch[0])
        return cls(tries or [Trie()], ["", *openers[1:]], [0, *accumulate(map(len, tries))])

    def __len__(self) -> int:
        return self.starts[-1]

    def __getitem__(self, page: int) -> str:
        index = bisect_right(self.starts, page) - 1
        return self.tries[index].restore_key(page - self.starts[index])

    def id(self, title: str) -> int:
        index = bisect_right(self.openers, title) - 1
        number = self.tries[index].get(title)
        return MISSING if number is None else self.starts[index] + number

    def known(self, titles: Iterable[str]) -> Array:
        """The ids of those that have one."""
        ids = np.fromiter(map(self.id, titles), np.int32)
        return ids[ids != MISSING]


@dataclass(frozen=True)
class Variants:
    """Where a language has two scripts, MediaWiki takes a title that has no page for the same in the other script."""

    language: str
    forms: Array  # the sorted digests of the titles, brought to one script
    pages: Array  # by form

    @classmethod
    def of(cls, titles: Titles, exists: Array, language: str, sample: ArticleSample) -> Variants:
        """Of the titles that share a form, one whose page is known to exist stands for all."""

        def read(pages: Sequence[int]) -> disk.Block:
            return _forms((titles[page] for page in pages), language), np.array(pages)

        def best_of_each() -> Iterator[disk.Block]:
            listed = range(len(titles) if script_conversion(language) else 0)
            chunks = sample.workers.chunks("Converting titles", read, listed, TITLES_AT_ONCE)
            for forms, pages in disk.by_key(sample.data, chunks, types):
                order = np.lexsort((pages, ~exists[pages], forms))
                yield (once := np.unique(forms[order], return_index=True))[0], pages[order[once[1]]]

        types = np.uint64, np.int32
        return cls(language, *disk.columns(sample.data, best_of_each(), types))

    def page(self, title: str) -> int:
        if not len(self.pages):
            return MISSING
        return int(pick(self.pages, locate(self.forms, _forms([title], self.language)), MISSING)[0])


@dataclass(frozen=True)
class Pages:
    titles: Titles
    final: Array  # where each page leads: to itself, unless it is a redirect or a variant
    harvested: Array
    linkable: Array  # exists, and is no redirect, disambiguation page or date
    lists: Array
    variants: Variants

    @classmethod
    def learn(cls, source: Learner) -> Pages:
        return cls.of(source.corpus, source.sample, source.conventions)

    @classmethod
    def of(cls, corpus: Corpus, sample: ArticleSample, conventions: Conventions) -> Pages:
        asked = list(corpus.targets())
        linked, ambiguous = _read_articles(sample, conventions)
        linked.update(corpus.dangling(), (target.title for target in asked if target.exists or target.redirect))
        titles = Titles.of(heapq.merge(corpus.all_titles(), sorted(linked)))
        del linked

        itself = np.arange(len(titles), dtype=np.int32)
        final = itself.copy()
        for batch in batched(corpus.each_redirect(), TITLES_AT_ONCE, strict=False):
            pairs = np.array([(titles.id(title), titles.id(target)) for title, target in batch])
            np.put(final, *pairs[(pairs != MISSING).all(axis=1)].T)
        stored, missing = np.zeros((2, len(titles)), bool)
        stored[titles.known(corpus.each_title())] = True
        missing[titles.known(target.title for target in asked if not target.exists)] = True
        known = stored | (final != itself)
        known[titles.known(target.title for target in asked if target.exists)] = True

        variants = Variants.of(titles, known, corpus.dialect.language, sample)
        if len(variants.pages):
            reached = itself.copy()
            reached[~known] = [variants.page(titles[page]) for page in np.flatnonzero(~known)]
            final = reached[final[reached]]
        is_closed, lists = _by_title(titles, sample, conventions)
        linkable = (known | (corpus.excerpt & ~missing)) & (final == itself) & ~is_closed
        linkable[titles.known([*ambiguous, *(target.title for target in asked if target.disambiguation)])] = False
        return cls(titles, final, stored, linkable, lists, variants)

    @property
    def language(self) -> str:
        return self.variants.language

    def __len__(self) -> int:
        return len(self.final)

    def id(self, title: str) -> int:
        """The page of this title, in either script, or MISSING. A redirect is not followed."""
        page = self._number(title)
        return self.variants.page(title) if page == MISSING else page

    def reached(self, title: str) -> int:
        """The page that a title leads to, or MISSING."""
        page = self.id(title)
        return MISSING if page == MISSING else self.final.item(page)

    def ids(self, titles: Iterable[str]) -> Array:
        """The same for many."""
        return np.fromiter(map(self.reached, titles), np.int32)

    def title(self, page: int) -> str:
        return self._spelling(int(page))

    @cached_property
    def _spelling(self) -> Callable[[int], str]:
        """A trie is slow beside a dictionary, and the same pages come up again and again."""
        return lru_cache(TITLES_AT_ONCE)(self.titles.__getitem__)

    @cached_property
    def _number(self) -> Callable[[str], int]:
        return lru_cache(TITLES_AT_ONCE)(self.titles.id)

    def resolve(self, title: str) -> str:
        page = self.id(title)
        return title if page == MISSING else self.title(self.final.item(page))


def _forms(titles: Iterable[str], language: str) -> Array:
    table = script_conversion(language)
    encoded = (title.translate(table).encode(errors="replace") for title in titles)
    return np.frombuffer(b"".join(blake2b(form, digest_size=8).digest() for form in encoded), np.uint64)


def _read_articles(sample: ArticleSample, conventions: Conventions) -> tuple[set[str], list[str]]:
    """The titles that the sample links, and all disambiguation pages. Other red links would never be suggested."""
    sampled = frozenset(sample.titles)

    def read(articles: list[Article]) -> tuple[set[str], list[str]]:
        targets = {link.target for article in articles if article.title in sampled for link in article.links}
        return targets, [article.title for article in articles if conventions.is_disambiguation(article)]

    linked, ambiguous = set(), []
    for targets, found in sample.scan_all("Listing titles", read):
        linked |= targets
        ambiguous += found
    return linked, ambiguous


def _by_title(titles: Titles, sample: ArticleSample, conventions: Conventions) -> Array:
    """For each page, whether its title shows it to be a date or a disambiguation page; and whether a list."""

    def read(pages: Sequence[int]) -> Array:
        names = [titles[page] for page in pages]
        closed = [conventions.is_date(name) or conventions.is_disambiguation_title(name) for name in names]
        return np.array([closed, [*map(conventions.is_list, names)]])

    chunks = sample.workers.chunks("Sorting titles", read, range(len(titles)), TITLES_AT_ONCE)
    return np.hstack([np.zeros((2, 0), bool), *chunks])
