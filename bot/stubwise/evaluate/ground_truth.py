"""Which spellings count as the same heading or page, and which are not scored at all."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from stubwise.corpus.store import Corpus
from stubwise.recommend.arrays import MISSING, Array, joined
from stubwise.recommend.index.pages import Pages
from stubwise.recommend.index.sample import ArticleSample, subsample
from stubwise.recommend.index.wiki import hubs, linked_pages
from stubwise.wikitext.article import Article, heading_key
from stubwise.wikitext.conventions import Conventions
from stubwise.wikitext.pasted import read_title

ARTICLES_COUNTED = 20_000


@dataclass(frozen=True)
class GroundTruth:
    """It knows the whole corpus as it is today, and nothing of the model."""

    conventions: Conventions
    pages: Pages
    ignored: frozenset[str]  # the most linked pages, and those that the operator never wants linked
    absent: frozenset[str] = frozenset()  # articles that the model's wiki lacks, so that it may not name them

    @classmethod
    def of(
        cls, corpus: Corpus, sample: ArticleSample, conventions: Conventions, never_link: Iterable[str]
    ) -> GroundTruth:
        pages = Pages.of(corpus, sample, conventions)
        titles = subsample(sample.titles, ARTICLES_COUNTED)
        top = hubs(corpus.most_linked, pages, _inlinks(sample, pages, titles), len(titles))
        ignored = [*map(pages.title, top), *(read_title(title, corpus.dialect) for title in never_link)]
        return cls(conventions, pages, frozenset(map(pages.resolve, ignored)))

    def heading_key(self, name: str) -> str | None:
        """What a heading is matched by, or None if it is not scored."""
        return None if self.conventions.is_appendix(name) else heading_key(name)

    def page_key(self, name: str) -> str | None:
        """The same for a title."""
        title = self.pages.resolve(name)
        page = self.pages.titles.id(title)
        unlinkable = page != MISSING and not self.pages.linkable[page]
        return None if unlinkable or title in self.ignored or any(map(str.isdecimal, title)) else title

    def model_has(self, title: str) -> bool:
        return title not in self.absent

    def outline(self, headings: Iterable[str]) -> list[str]:
        """The keys of those that are scored, each once."""
        return list(dict.fromkeys(filter(None, map(self.heading_key, headings))))


def _inlinks(sample: ArticleSample, pages: Pages, titles: list[str]) -> Array:
    def read(articles: list[Article]) -> Array:
        return joined([linked_pages(article, pages) for article in articles], int)

    return np.bincount(joined([*sample.scan("Counting links", read, titles)], int), minlength=len(pages))
