"""A query: one article, set against the wiki index. What several steps need is worked out once, when first asked."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, among, best, entries, highest, mean_of_best, row
from stubwise.recommend.index.tables import Tables
from stubwise.recommend.index.texts import Texts
from stubwise.recommend.index.tfidf import SparseVector
from stubwise.recommend.index.wiki import WikiIndex, linked_pages
from stubwise.recommend.text.fields import Fields, terms
from stubwise.recommend.text.tokens import Tokens
from stubwise.wikitext.article import Article
from stubwise.wikitext.script import latin_length

# How much each field counts when the question is what type of thing an article is about, and what subject.
# Chosen by the nDCG of a plain vote in the backtest.
TYPE = Fields(infobox=0.1, opening=0.2, categories=0.2, text=0.4, links=0.1)
SUBJECT = Fields(infobox=0.03, opening=0.07, categories=0.15, text=0.5, links=0.25)

BACKLINKS_READ = 60
SEARCHED = 200_000  # characters of prose in which phrases are sought, at about 300 bytes each; some 32,000 words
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
        self.language = self.wiki.dialect.language
        self.page = self.wiki.pages.id(self.wiki.dialect.title(article.title))
        self.row = MISSING if self.page == MISSING else int(self.wiki.pages.rows[self.page])
        self.results: dict[Callable, Any] = {}  # of the functions marked `per_query`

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

    def observed(self, counts: Array) -> Array:
        """Wiki-wide counts as the query may see them."""
        return counts

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.article.prose[:SEARCHED], self.language)

    @cached_property
    def linked(self) -> Array:
        """The pages that the article links outside its references, sorted."""
        return linked_pages(self.article, self.wiki.pages)

    @cached_property
    def headings(self) -> Array:
        """The ids of the article's headings, of any level."""
        ids = {self.wiki.headings.id(heading.text) for heading in self.article.headings}
        return np.array(sorted(ids - {MISSING}), int)

    @cached_property
    def terms(self) -> Fields[Array]:
        return terms(self.article, self.linked, self.language)

    @cached_property
    def vectors(self) -> Fields[SparseVector]:
        return Fields(*(index.vector(keys) for index, keys in zip(self.wiki.indexes, self.terms, strict=True)))

    @cached_property
    def similarities(self) -> Fields[Array]:
        """In each field, the cosine with every article."""
        pairs = zip(self.wiki.indexes, self.vectors, strict=True)
        return Fields(*(self.visible(index.similarities(vector)) for index, vector in pairs))

    @cached_property
    def same_type(self) -> Array:
        """For every article, how far it is about the same type of thing: a river, a film."""
        return self._blend(TYPE)

    @cached_property
    def same_subject(self) -> Array:
        """For every article, how near its subject is."""
        return self._blend(SUBJECT)

    @cached_property
    def closeness(self) -> float:
        """How near the five nearest articles are in their text. It is low for a stranger to the wiki."""
        return mean_of_best(self.similarities.text, 5)

    def _blend(self, weights: Fields[float]) -> Array:
        return sum(weight * found for weight, found in zip(weights, self.similarities, strict=True))

    def peers(self, similarity: Array, count: int) -> Array:
        """The rows of the most similar finished articles."""
        return best(similarity * self.wiki.finished, count)

    @cached_property
    def linkers(self) -> Array:
        """The rows of the articles that link here."""
        rows = self.wiki.backlinks.indices[row(self.wiki.backlinks, self.page)]
        return rows[rows != self.row]

    @cached_property
    def _stored_links(self) -> Array:
        return np.sort(self.wiki.links.indices[row(self.wiki.links, self.row)])

    def inlinks(self, pages: Array) -> Array:
        """How many other articles link each page."""
        return self.wiki.inlinks(pages) - among(pages, self._stored_links)

    def knows(self, pages: Array) -> Array:
        """Whether each page would be known without this article."""
        return (self.inlinks(pages) > 0) | self.wiki.pages.harvested[pages]

    def backlink_similarity(self, pages: Array, **similarities: Array) -> dict[str, Array]:
        """For each page, the mean and the highest of each similarity among the other articles that link it."""
        owners, found = entries(self.wiki.backlinks, pages, BACKLINKS_READ)
        rows = self.wiki.backlinks.indices[found]
        others = np.bincount(owners, rows != self.row, len(pages)) + 0.5
        measures = {}
        for name, similarity in similarities.items():
            values = similarity.take(rows)
            measures[f"linkers' mean {name}"] = np.bincount(owners, values, len(pages)) / others
            measures[f"linkers' best {name}"] = highest(owners, values, len(pages))
        return measures


def per_query[T](compute: Callable[[Query], T]) -> Callable[[Query], T]:
    """Marks a function whose result is kept with the query, for the generators and feature groups that share it."""

    @wraps(compute)
    def cached(query: Query) -> T:
        if compute not in query.results:
            query.results[compute] = compute(query)
        return query.results[compute]

    return cached
