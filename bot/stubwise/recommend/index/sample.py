"""The article sample: the articles that serve as neighbours and examples. On a small wiki, that is every one."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np

from stubwise.corpus.pages import skim_article
from stubwise.corpus.store import Corpus
from stubwise.errors import StubwiseError
from stubwise.recommend import disk
from stubwise.recommend.arrays import Array, runs
from stubwise.recommend.workers import Workers
from stubwise.settings import Settings
from stubwise.wikitext.article import Article

BATCH = 100_000  # characters

type Priorities = Callable[[ArticleSample], Array]
"""For each of these articles, how much it is wanted in a sample."""


def at_random(everything: ArticleSample) -> Array:
    return np.random.default_rng(0).random(len(everything.titles))


@dataclass(frozen=True)
class ArticleSample:
    """Articles in a fixed order, readable from any process. An article's position is its row."""

    data: Path
    titles: Sequence[str]
    workers: Workers
    outside: Sequence[str] = field(default=(), kw_only=True)  # the other articles, whose rows follow

    @classmethod
    def of(
        cls, corpus: Corpus, workers: Workers, most: int = Settings().sample_size, priorities: Priorities = at_random
    ) -> ArticleSample:
        titles = disk.strings(corpus.data, corpus.each_title())
        chosen = np.ones(len(titles), bool)
        if len(titles) > most:
            chosen[np.argsort(-priorities(cls(corpus.data, titles, workers)), kind="stable")[most:]] = False
        outside = disk.strings(corpus.data, compress(titles, ~chosen))
        return cls(corpus.data, list(compress(titles, chosen)), workers, outside=outside)

    @property
    def total(self) -> int:
        """How many articles the wiki has."""
        return len(self.titles) + len(self.outside)

    def articles(self, titles: Sequence[str]) -> Iterator[Article]:
        with Corpus(self.data) as corpus:
            yield from corpus.articles(titles, skim_article)

    def scan[T](
        self, description: str, work: Callable[[list[Article]], T], titles: Sequence[str] | None = None
    ) -> Iterator[T]:
        """The result of `work` for each chunk of the sample, or of these titles, in order."""

        def read(chunk: Sequence[str]) -> T:
            articles = list(self.articles(chunk))
            if len(articles) < len(chunk):  # every later row would be wrong
                raise StubwiseError(
                    f"The corpus in {self.data} changed during training. Train when no harvest is running."
                )
            return work(articles)

        return self.workers.chunks(description, read, self.titles if titles is None else titles)

    def scan_all[T](self, description: str, work: Callable[[list[Article]], T]) -> Iterator[T]:
        """The same for the whole wiki."""
        yield from self.scan(description, work)
        if len(self.outside):
            yield from self.scan(f"{description} outside the sample", work, self.outside)


def in_batches(work: Callable[[Sequence[Article]], disk.Block]) -> Callable[[Sequence[Article]], disk.Block]:
    """For work on joined texts, which is quickest while their arrays fit the processor's cache."""

    def batched(articles: Sequence[Article]) -> disk.Block:
        batches = np.cumsum([len(article.prose) for article in articles]) // BATCH
        results = (work(articles[start : start + count]) for start, count in zip(*runs(batches), strict=True))
        return [*map(np.concatenate, zip(*results, strict=True))]

    return batched


def subsample[T](items: Sequence[T], most: int, seed: str = "") -> list[T]:
    """At most so many of the items, in their order, and the same ones each time."""
    chosen = random.Random(seed).sample(range(len(items)), min(most, len(items)))
    return [items[index] for index in sorted(chosen)]
