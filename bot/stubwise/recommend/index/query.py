"""A query: one article, set against the wiki index. What several steps need is worked out once, when first asked."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, among, by_run, entries, row
from stubwise.recommend.index import gists
from stubwise.recommend.index.batch import Batch, per_batch, read_terms
from stubwise.recommend.index.neighbours import Ranking, Rankings
from stubwise.recommend.index.tables import Tables
from stubwise.recommend.index.texts import Texts
from stubwise.recommend.index.tfidf import SparseVector
from stubwise.recommend.index.wiki import WikiIndex, linked_pages
from stubwise.recommend.text.fields import SUBJECT, TYPE, Fields, blend
from stubwise.wikitext.article import Article
from stubwise.wikitext.script import latin_length

BACKLINKS_READ = 60
LINKERS_READ = 1000  # of the query itself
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
        return read_terms(self)[0]

    @cached_property
    def vectors(self) -> Fields[SparseVector]:
        return Fields(*(index.known(bag) for index, bag in zip(self.wiki.indexes, read_terms(self)[1], strict=True)))

    @cached_property
    def similarities(self) -> Fields[Array]:
        """In each field, the cosine with every article of the sample."""
        return Fields(*self._cosines)

    @cached_property
    def _cosines(self) -> Array:
        cosines = np.zeros((len(self.vectors), len(self.wiki)), np.float32)
        for index, vector, own in zip(self.wiki.indexes, self.vectors, cosines, strict=True):
            self.visible(index.similarities(vector, own))
        return cosines

    @cached_property
    def same_type(self) -> Array:
        """For every article, how far it is about the same type of thing: a river, a film."""
        return blend(TYPE, self._cosines)

    @cached_property
    def same_subject(self) -> Array:
        """For every article, how near its subject is."""
        return blend(SUBJECT, self._cosines)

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

    def similarities_to(self, rows: Array) -> Array:
        """Fields by any rows of the whole wiki, as in `similarities`. MISSING gives 0."""
        is_other = (rows != MISSING) & (rows != self.whole_row)
        found = self._cosines.take(rows, axis=1, mode="clip") * is_other
        if len(self.whole) > len(self.wiki) and (outside := is_other & (rows >= len(self.wiki))).any():
            found[:, outside] = gists.cosines(self.whole.gists, rows[outside], read_terms(self)[1])
        return found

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
        values = np.array([rows != self.row, *(one.take(rows) for one in similarities.values())], np.float32)
        sums, highest = by_run(np.add, owners, values, len(pages)), by_run(np.maximum, owners, values[1:], len(pages))
        means = sums[1:] / (sums[0] + 0.5)
        return {
            f"linkers' {kind} {name}": own[index]
            for index, name in enumerate(similarities)
            for kind, own in (("mean", means), ("best", highest))
        }


per_query = per_batch
"""Marks a function of a query whose result is kept with it."""
