"""A batch: queries that are asked together.

A call to NumPy costs as much as a few hundred values do, so small steps are taken for a whole batch at once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, wraps
from itertools import pairwise, starmap
from typing import TYPE_CHECKING, Any
from weakref import proxy

import numpy as np

from stubwise.recommend.arrays import Array, by_owner, end_to_end, row
from stubwise.recommend.index.tfidf import Bags
from stubwise.recommend.text.fields import Fields, terms
from stubwise.recommend.text.tokens import Sets

if TYPE_CHECKING:
    from stubwise.recommend.index.query import Query

BATCH, BATCH_SIZE = 40, 200_000  # queries, and characters of wikitext


class Batch:
    """An *owner* is a query's place in it. All of its queries have the same tables and exclusions."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self.queries: list[Query] = [*map(proxy, queries)]  # they hold the batch, and all is freed with them
        self.articles = [query.article for query in queries]
        self.tables, self.wiki, self.language = queries[0].tables, queries[0].wiki, queries[0].language
        self.results: dict[Callable, Any] = {}  # of the functions marked `per_batch`

    def __len__(self) -> int:
        return len(self.queries)

    def observed(self, counts: Array) -> Array:
        """A batch holds training examples or real drafts, and never both."""
        return self.queries[0].observed(counts)

    def inlinks(self, owners: Array | int, pages: Array) -> Array:
        return self.wiki.whole.inlinks(pages) - self._stored_links.have(owners, pages)

    def knows(self, owners: Array | int, pages: Array) -> Array:
        return (self.inlinks(owners, pages) > 0) | self.wiki.pages.harvested[pages]

    def split(self, owners: Array, values: Array) -> list[Array]:
        """Values whose owners are sorted, for each query."""
        return [values[own] for own in self.slices(owners)]

    def slices(self, owners: Array) -> list[slice]:
        return [*starmap(slice, pairwise(owners.searchsorted(np.arange(len(self) + 1)).tolist()))]

    @cached_property
    def _stored_links(self) -> Sets:
        links = self.wiki.whole.links
        return Sets.of_each([links.indices[row(links, query.whole_row)] for query in self.queries])


def batches[T](items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """As many at a time as gain from being asked together. The sizes are of their wikitext."""
    batch, size = list[T](), 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == BATCH or size >= BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_together(queries: Sequence[Query]) -> None:
    """Makes a batch of new queries, and works out what every pipeline starts from."""
    batch = Batch(queries)
    for place, query in enumerate(queries):
        query.batch, query.place = batch, place
    for part in "vectors", "similarities":
        for query in queries:
            getattr(query, part)


def per_batch[Asked: (Query, Batch), T](compute: Callable[[Asked], T]) -> Callable[[Asked], T]:
    """Marks a function whose result is kept with its argument, for the generators and feature groups that share it."""

    @wraps(compute)
    def cached(asked: Asked) -> T:
        if compute not in asked.results:
            asked.results[compute] = compute(asked)
        return asked.results[compute]

    return cached


def all_at_once[T](compute: Callable[[Batch], Sequence[T]]) -> Callable[[Query], T]:
    """Makes a function of one query out of one that gives a result for each query of a batch."""
    cached = per_batch(compute)
    return wraps(compute)(lambda query: cached(query.batch)[query.place])


@all_at_once
def read_terms(batch: Batch) -> list[tuple[Fields[Array], Fields[Bags]]]:
    """A query's terms, and their weights."""
    fields = terms(batch.articles, end_to_end([query.linked for query in batch.queries]), batch.language)
    bags = [index.idf.weigh(*field) for index, field in zip(batch.wiki.indexes, fields, strict=True)]
    keys = [batch.split(*by_owner(*field)) for field in fields]
    weighed = [[Bags(*(part[own] for part in bag)) for own in batch.slices(bag.owners)] for bag in bags]
    return [*zip(map(Fields, *keys, strict=True), map(Fields, *weighed, strict=True), strict=True)]
