"""Articles and the links between them: of the sample, and of the whole wiki."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stubwise.corpus.store import Corpus
from stubwise.recommend import disk
from stubwise.recommend.arrays import MISSING, Array, Ragged, Strings, from_rows, lengths
from stubwise.recommend.index import gists
from stubwise.recommend.index.pages import Pages
from stubwise.recommend.index.sample import ArticleSample
from stubwise.recommend.index.tfidf import Bags, Idf
from stubwise.recommend.text.fields import Fields, terms
from stubwise.recommend.text.tokens import first_sentence
from stubwise.wikitext.article import LEAD, Article, Place
from stubwise.wikitext.conventions import Conventions
from stubwise.wikitext.excerpts import excerpt

IN_LEAD, IN_BODY, ELSEWHERE = 1, 2, 4
"""Bits for where an article links a page: in the lead's prose, in a section's, or in a template, table or caption."""


@dataclass(frozen=True)
class LinkGraph:
    pages: Pages
    rows: Array  # for each page, its article's row, or MISSING

    page_ids: Array  # the arrays from here to `recency` have one value for each article, by row
    sizes: Array  # of the prose
    finished: Array  # neither a stub nor a disambiguation page
    recency: Array  # from 0 for the article edited longest ago to 1 for the latest

    links: csr_array  # articles by pages, in reading order; a value says where. Links in references are left out
    backlinks: csr_array  # pages by articles, in order

    def __len__(self) -> int:
        return len(self.page_ids)

    def title(self, row: int) -> str:
        return self.pages.title(self.page_ids[row])

    def inlinks(self, pages: Array) -> Array:
        """How many of these articles link each page."""
        return lengths(self.backlinks, pages)


class Digest(NamedTuple):
    """What is read of a chunk of articles."""

    page_ids: Array  # the arrays from here to `link_counts` have one value for each article
    sizes: Array
    finished: Array
    descriptions: Strings
    link_counts: Array
    links: Array  # each article's pages, end to end
    places: Array
    sections: Array  # the position of the heading above each link, or LEAD

    @classmethod
    def of(
        cls, pages: Pages, idfs: Fields[Idf], conventions: Conventions, articles: Sequence[Article]
    ) -> tuple[Digest, Fields[Bags]]:
        """With the articles' vectors."""
        found = [_link_places(article, pages) for article in articles]
        counts = np.array([len(places) for places, _ in found])
        links = np.fromiter(chain.from_iterable(places for places, _ in found), np.int32)
        owners = np.arange(len(articles)).repeat(counts)
        fields = terms(articles, (owners, links), pages.language)
        digest = cls(
            np.array([pages.id(article.title) for article in articles]),
            np.array([len(article.prose) for article in articles]),
            np.array([not conventions.is_stub(one) and not conventions.is_disambiguation(one) for one in articles]),
            Strings.of([*map(_description, articles)]),
            counts,
            links,
            np.fromiter(chain.from_iterable(places.values() for places, _ in found), np.int8),
            np.fromiter(chain.from_iterable(sections.values() for _, sections in found), np.int32),
        )
        return digest, Fields(*(idf.weigh(*field) for idf, field in zip(idfs, fields, strict=True)))


@dataclass(frozen=True)
class WholeWiki(LinkGraph):
    """Every article. Those of the sample come first, so they have the same rows here as in the wiki index."""

    descriptions: Strings
    gists: csr_array  # articles by their weightiest terms. Empty for the sample, whose whole vectors are kept

    @classmethod
    def of(cls, sample: ArticleSample, pages: Pages, digests: Iterable[tuple[Digest, disk.Block]]) -> WholeWiki:
        """From each chunk's digest, and its gists as `gists.of` gives them."""

        def blocks() -> Iterator[disk.Block]:
            for one, gist in digests:
                text = one.descriptions.encoded
                yield *one[:3], np.diff(text.edges), text.data, one.link_counts, one.links, one.places, *gist

        types = np.int32, np.int32, bool, np.int32, np.uint8, *(np.int32, np.int32, np.int8) * 2
        page_ids, sizes, finished, letters, text, *matrices = disk.columns(sample.data, blocks(), types)
        link_counts, targets, places, term_counts, columns, weights = matrices
        links = from_rows(link_counts, targets, places, len(pages))
        return cls(
            pages, rows_of(page_ids, pages), page_ids, sizes, finished, _recency(sample),
            links, disk.transposed(sample.data, links),
            Strings(Ragged.cut(text, letters)), from_rows(term_counts, columns, weights, gists.TERMS),
        )  # fmt: skip


def rows_of(page_ids: Array, pages: Pages) -> Array:
    rows = np.full(len(pages), MISSING, np.int32)
    rows[page_ids] = np.arange(len(page_ids))
    return rows


def _link_places(article: Article, pages: Pages) -> tuple[dict[int, int], dict[int, int]]:
    """For each linked page, the bits for where it is linked, and the first section below the lead that links it."""
    places: dict[int, int] = defaultdict(int)
    sections: dict[int, int] = {}
    for link in article.links:
        if link.place is not Place.REFERENCE and (page := pages.reached(link.target)) != MISSING:
            places[page] |= ELSEWHERE if link.place is not Place.PROSE else IN_LEAD if link.section == LEAD else IN_BODY
            if sections.get(page, LEAD) == LEAD:
                sections[page] = link.section
    return places, sections


def _description(article: Article) -> str:
    start, end = first_sentence(article.lead, 240)
    return excerpt(article.prose[start:end])


def _recency(sample: ArticleSample) -> Array:
    def read(titles: Sequence[str]) -> Array:
        with Corpus(sample.data) as corpus:
            stamps = corpus.timestamps(titles)
        return np.array([stamps[title][-1] for title in titles], "S20")

    parts = (sample.workers.chunks("Reading dates", read, part, 20_000) for part in (sample.titles, sample.outside))
    return recency_of(np.concatenate([*chain.from_iterable(parts)]))


def recency_of(edited: Array) -> Array:
    """From each article's last timestamp."""
    return (np.sort(edited).searchsorted(edited, "right") / len(edited)).astype(np.float32)
