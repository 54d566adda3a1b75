"""A query: one article, set against the wiki index. What several steps need is worked out once, when first asked."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import pairwise, starmap
from typing import Any
from weakref import proxy

import numpy as np

from stubwise.recommend.arrays import (
    MISSING,
    Array,
    among,
    by_owner,
    end_to_end,
    entries,
    highest,
    row,
)
from stubwise.recommend.index import gists
from stubwise.recommend.index.neighbours import Ranking, Rankings
from stubwise.recommend.index.tables import Tables
from stubwise.recommend.index.texts import Texts
from stubwise.recommend.index.tfidf import Bags, SparseVector
from stubwise.recommend.index.wiki import WikiIndex, linked_pages
from stubwise.recommend.text.fields import SUBJECT, TYPE, Fields, terms
from stubwise.recommend.text.tokens import Sets
from stubwise.wikitext.article import Article
from stubwise.wikitext.script import latin_length

BACKLINKS_READ = 60
LINKERS_READ = 1000  # of the query itself
BATCH, BATCH_SIZE = 40, 200_000  # queries, and characters of wikitext
RANKED = 60  # articles: as many as most steps ask for
BARE = 60  # characters of prose under which an article is little more than its title


@dataclass(frozen=True)
class Exclusions:
    """What the operator or the article's editors have ruled out."""

    targets: Collection[str] = ()  # titles never to link
    headings: Collection[str] = ()  # never to suggest, under any synonym
    sections: Collection[str] = ()  # headings that are not suggested, and under which nothing is linked
    sites: Collection[str] = ()


class Query:
    """The index's own copy of the article is left out of neighbours and counts: it is no evidence about itself."""

    def __init__(
        self, article: Article, tables: Tables, exclusions: Exclusions = Exclusions(), texts: Texts | None = None
    ) -> None:
        self.article, self.tables, self.exclusions = article, tables, exclusions
        self.texts = texts or Texts()
        self.wiki = tables[WikiIndex]
        self.whole = self.wiki.whole
        self.language = self.wiki.dialect.language
        self.page = self.wiki.pages.id(self.wiki.dialect.title(article.title))
        self.row = MISSING if self.page == MISSING else int(self.wiki.rows[self.page])  # in the sample
        self.whole_row = MISSING if self.page == MISSING else int(self.whole.rows[self.page])
        self.results: dict[Callable, Any] = {}  # of the functions marked `per_query`
        self.batch, self.place = Batch([self]), 0  # until `read_together` puts it with others

    @property
    def is_real(self) -> bool:
        """Whether editors left the text like this. A finished article that was cut down grows back differently."""
        return bool(self.article.prose.strip())

    @property
    def is_bare(self) -> bool:
        return latin_length(self.article.prose[: 10 * BARE].strip()) < BARE

    def visible(self, by_row: Array) -> Array:
        """These values, set to zero in place for the articles that the query may not see."""
        if self.row != MISSING:
            by_row[self.row] = 0
        return by_row

    def sees(self, rows: Array) -> Array:
        """The same for rows of the whole wiki: whether the query may see each."""
        return self._seen.take(rows, mode="clip") & (rows != self.whole_row)

    @cached_property
    def _seen(self) -> Array:
        return self.visible(np.ones(len(self.wiki) + 1, bool))

    def observed(self, counts: Array) -> Array:
        """Wiki-wide counts as the query may see them."""
        return counts

    @cached_property
    def linked(self) -> Array:
        """The pages that the article links outside its references, sorted."""
        return linked_pages(self.article, self.wiki.pages)

    @cached_property
    def headings(self) -> Array:
        """The ids of the article's headings, of any level."""
        ids = {self.wiki.headings.id(heading.text) for heading in self.article.headings}
        return np.array(sorted(ids - {MISSING}), int)

    @property
    def terms(self) -> Fields[Array]:
        return _read(self)[0]

    @cached_property
    def vectors(self) -> Fields[SparseVector]:
        return Fields(*(index.known(bag) for index, bag in zip(self.wiki.indexes, _read(self)[1], strict=True)))

    @cached_property
    def similarities(self) -> Fields[Array]:
        """In each field, the cosine with every article of the sample."""
        pairs = zip(self.wiki.indexes, self.vectors, strict=True)
        return Fields(*(self.visible(index.similarities(vector)) for index, vector in pairs))

    @cached_property
    def same_type(self) -> Array:
        """For every article, how far it is about the same type of thing: a river, a film."""
        return blend(TYPE, self.similarities)

    @cached_property
    def same_subject(self) -> Array:
        """For every article, how near its subject is."""
        return blend(SUBJECT, self.similarities)

    @cached_property
    def near(self) -> Rankings:
        """The articles of the sample, by each of these similarities."""
        return self._rankings(None)

    @cached_property
    def near_finished(self) -> Rankings:
        return self._rankings(self.wiki.finished)

    def _rankings(self, factors: Array | None) -> Rankings:
        return Rankings(
            *(Ranking(one, factors, RANKED) for one in (*self.similarities, self.same_type, self.same_subject))
        )

    @property
    def closeness(self) -> float:
        """How near the five nearest articles are in their text. It is low for a stranger to the wiki."""
        return self.near.text.mean(5)

    def similarities_to(self, rows: Array) -> Fields[Array]:
        """As `similarities`, for any rows of the whole wiki. MISSING gives 0."""
        found = np.array([field.take(rows, mode="clip") for field in self.similarities])
        found[:, (rows == MISSING) | (rows == self.whole_row)] = 0
        if (outside := (rows >= len(self.wiki)) & (rows != self.whole_row)).any():
            found[:, outside] = gists.cosines(self.whole.gists, rows[outside], _read(self)[1])
        return Fields(*found)

    def nearness(self, rows: Array) -> Array:
        """As `same_subject`, for any rows of the whole wiki."""
        return blend(SUBJECT, self.similarities_to(rows))

    @cached_property
    def linkers(self) -> Array:
        """The sorted rows in the whole wiki of the articles that link here; of very many, the first."""
        rows = self._backlinks[:LINKERS_READ]
        return rows[rows != self.whole_row]

    def is_linked_from(self, rows: Array) -> Array:
        return among(rows.astype(self._backlinks.dtype), self._backlinks) & (rows != self.whole_row)

    @cached_property
    def _backlinks(self) -> Array:
        return self.whole.backlinks.indices[row(self.whole.backlinks, self.page)]

    def inlinks(self, pages: Array) -> Array:
        """How many other articles link each page."""
        return self.batch.inlinks(self.place, pages)

    def knows(self, pages: Array) -> Array:
        """Whether each page would be known without this article."""
        return self.batch.knows(self.place, pages)

    def backlink_similarity(self, pages: Array, **similarities: Array) -> dict[str, Array]:
        """For each page, the mean and the highest of each similarity among the sample's articles that link it."""
        owners, found = entries(self.wiki.backlinks, pages, BACKLINKS_READ)
        rows = self.wiki.backlinks.indices.take(found).astype(np.intp)
        others = np.bincount(owners, rows != self.row, len(pages)) + 0.5
        measures = {}
        for name, similarity in similarities.items():
            values = similarity.take(rows)
            measures[f"linkers' mean {name}"] = np.bincount(owners, values, len(pages)) / others
            measures[f"linkers' best {name}"] = highest(owners, values, len(pages))
        return measures


class Batch:
    """Queries that are asked together. A call to NumPy costs as much as a few hundred values do, so small steps are
    taken for all of them at once. An *owner* is a query's place in its batch.
    """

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


def blend(weights: Fields[float], similarities: Fields[Array]) -> Array:
    return sum(weight * found for weight, found in zip(weights, similarities, strict=True))


def per_query[Asked: (Query, Batch), T](compute: Callable[[Asked], T]) -> Callable[[Asked], T]:
    """Marks a function whose result is kept with the query, for the generators and feature groups that share it."""

    @wraps(compute)
    def cached(asked: Asked) -> T:
        if compute not in asked.results:
            asked.results[compute] = compute(asked)
        return asked.results[compute]

    return cached


per_batch = per_query
"""The same for a function of a batch."""


def all_at_once[T](compute: Callable[[Batch], Sequence[T]]) -> Callable[[Query], T]:
    """Makes a function of one query out of one that gives a result for each query of a batch."""
    cached = per_batch(compute)
    return wraps(compute)(lambda query: cached(query.batch)[query.place])


@all_at_once
def _read(batch: Batch) -> list[tuple[Fields[Array], Fields[Bags]]]:
    """The terms, and their weights."""
    fields = terms(batch.articles, end_to_end([query.linked for query in batch.queries]), batch.language)
    bags = [index.idf.weigh(*field) for index, field in zip(batch.wiki.indexes, fields, strict=True)]
    keys = [batch.split(*by_owner(*field)) for field in fields]
    weighed = [[Bags(*(part[own] for part in bag)) for own in batch.slices(bag.owners)] for bag in bags]
    return [*zip(map(Fields, *keys, strict=True), map(Fields, *weighed, strict=True), strict=True)]
