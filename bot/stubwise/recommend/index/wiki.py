"""The wiki index: the sample's articles as matrices of terms, links and headings. An article's position is its row."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend import disk
from stubwise.recommend.arrays import MISSING, Array, best, distinct, from_rows, joined, pick
from stubwise.recommend.index import gists
from stubwise.recommend.index.graph import Digest, LinkGraph, WholeWiki, rows_of
from stubwise.recommend.index.pages import Pages
from stubwise.recommend.index.sample import ArticleSample, subsample
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.tfidf import Idf, SparseVector, TfidfIndex, counted
from stubwise.recommend.text.fields import Fields, terms
from stubwise.wikitext.article import Article, Place, heading_key
from stubwise.wikitext.conventions import Conventions
from stubwise.wikitext.dialect import Dialect

IDF_SAMPLE = 4000
MAX_HEADINGS = 4000
HUBS = 30  # the most linked pages, which readers need no link to


@dataclass(frozen=True)
class Headings:
    """The headings that several articles share. Appendices are not among them."""

    names: list[str]  # the usual spelling of each; a heading's position here is its id
    outlines: csr_array  # articles by top-level headings; a value is the relative position, from 0 to 1
    subsections: csr_array  # articles by subsection headings; a value is the parent's id
    together: csr_array  # headings by headings: how many articles have both

    @cached_property
    def ids(self) -> dict[str, int]:
        return {heading_key(name): index for index, name in enumerate(self.names)}

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.outlines.indices, minlength=len(self.names))

    @cached_property
    def outlined(self) -> Array:
        """Whether each article has any of them."""
        return np.diff(self.outlines.indptr) > 0

    @cached_property
    def holders(self) -> csr_array:
        """Headings by the articles that have them."""
        return self.outlines.T.tocsr()

    def id(self, heading: str) -> int:
        return self.ids.get(heading_key(heading), MISSING)


@dataclass(frozen=True)
class WikiIndex(LinkGraph):
    whole: WholeWiki
    dialect: Dialect
    conventions: Conventions
    headings: Headings
    link_sections: Array  # for each entry of `backlinks`, the id of the top-level heading above the link, or MISSING
    hubs: Array  # page ids

    infobox: TfidfIndex
    opening: TfidfIndex
    categories: TfidfIndex
    text: TfidfIndex
    linked: TfidfIndex

    @classmethod
    def learn(cls, source: Learner) -> WikiIndex:
        corpus, sample, conventions, pages = source.corpus, source.sample, source.conventions, source[Pages]
        names, idfs = _read_sample(sample, pages, conventions)
        read = _Columns()
        whole = WholeWiki.of(sample, pages, read.digests(sample, pages, names, idfs, conventions))
        count, edges = len(sample.titles), whole.links.indptr[: len(sample.titles) + 1]
        structure = whole.links.indices[: edges[-1]], edges
        links = csr_array((whole.links.data[: edges[-1]], *structure), (count, len(pages)))
        link_sections = csr_array((read.column("sections", np.int16), *structure), links.shape)
        outlines = read.matrix("headings", "positions", np.float32, len(names))
        subsections = read.matrix("subsections", "parents", np.int16, len(names))
        return cls(
            pages, rows_of(whole.page_ids[:count], pages),
            whole.page_ids[:count], whole.sizes[:count], whole.finished[:count], whole.recency[:count],
            links, links.T.tocsr(), whole, corpus.dialect, conventions,
            Headings(names, outlines, subsections, csr_array(outlines.sign().T @ outlines.sign())),
            link_sections.T.tocsr().data, hubs(corpus.most_linked, pages, np.diff(whole.backlinks.indptr), len(whole)),
            *map(read.index, Fields._fields, idfs, strict=True),
        )  # fmt: skip

    @cached_property
    def development(self) -> Array:
        """For each article, how much there is to learn from it."""
        return np.log(self.sizes + 2, dtype=np.float32) * (np.float32(1) + self.finished)

    @property
    def indexes(self) -> Fields[TfidfIndex]:
        return Fields(self.infobox, self.opening, self.categories, self.text, self.linked)


class _Columns:
    """What only the sample keeps of its articles. Each column is given out once, and its memory freed."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Array]] = defaultdict(list)

    def digests(
        self, sample: ArticleSample, pages: Pages, headings: list[str], idfs: Fields[Idf], conventions: Conventions
    ) -> Iterator[tuple[Digest, disk.Block]]:
        """Reads the whole wiki, and fills the columns on the way."""
        ids, sampled = {heading_key(name): index for index, name in enumerate(headings)}, frozenset(sample.titles)

        def read(articles: list[Article]) -> tuple[Digest, disk.Block, dict[str, Array]]:
            digest, bags = Digest.of(pages, idfs, conventions, articles)
            if articles[0].title not in sampled:
                return digest, gists.of(bags, len(articles)), {}
            columns = _outlines(articles, digest, ids, conventions)
            for field, (owners, keys, weights) in bags._asdict().items():
                counts = np.bincount(owners, minlength=len(articles))
                columns |= {field: keys, f"{field} weights": weights, f"{field} count": counts}
            return digest, (np.zeros(len(articles)), np.zeros(0), np.zeros(0)), columns

        for digest, gist, columns in sample.scan_all("Indexing articles", read):
            for name, values in columns.items():
                self._parts[name].append(values)
            yield digest, gist

    def column(self, name: str, dtype: type) -> Array:
        return joined(self._parts.pop(name), dtype)

    def matrix(self, columns: str, values: str, dtype: type, width: int) -> csr_array:
        counts = self.column(f"{columns} count", int)
        return from_rows(counts, self.column(columns, np.int32), self.column(values, dtype), width)

    def index(self, field: str, idf: Idf) -> TfidfIndex:
        vectors = SparseVector(self.column(field, np.uint64), self.column(f"{field} weights", np.float32))
        return TfidfIndex.of(idf, self.column(f"{field} count", int), vectors)


def _read_sample(sample: ArticleSample, pages: Pages, conventions: Conventions) -> tuple[list[str], Fields[Idf]]:
    """The common headings, and how rare each term is."""
    weighed = set(subsample(sample.titles, IDF_SAMPLE))

    def read(articles: list[Article]) -> tuple[Counter[str], list[Array]]:
        spellings = Counter(text for article in articles for text in dict.fromkeys(h.text for h in article.headings))
        chosen = [article for article in articles if article.title in weighed]
        linked = [linked_pages(article, pages) for article in chosen]
        links = np.arange(len(chosen)).repeat([*map(len, linked)]), joined(linked, int)
        return spellings, [counted(*field)[1] for field in terms(chosen, links, pages.language)] if chosen else []

    spellings: Counter[str] = Counter()
    documents: list[list[Array]] = []
    for headings, read_terms in sample.scan("Counting headings", read, subsample(sample.titles, 10 * IDF_SAMPLE)):
        spellings.update(headings)
        documents += [read_terms] * bool(read_terms)
    usual: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in spellings.most_common():
        if any(map(str.isalpha, text)) and not conventions.is_appendix(text):
            counts[usual.setdefault(heading_key(text), text)] += count
    # Two articles may share a heading by chance, unless the wiki is so small that two are many.
    least = 3 if len(sample.titles) > 500 else 2
    names = [name for name, count in counts.most_common(MAX_HEADINGS) if count >= least]
    return names, Fields(*(Idf.of(np.concatenate(field), len(weighed)) for field in zip(*documents, strict=True)))


def linked_pages(article: Article, pages: Pages) -> Array:
    """The known pages that an article links outside its references."""
    found = distinct(pages.ids(link.target for link in article.links if link.place is not Place.REFERENCE))
    return found[found != MISSING]


def section_ids(article: Article, ids: dict[str, int]) -> Array:
    """For each of an article's headings, the id of its top-level heading. The last value, MISSING, serves for LEAD."""
    top = article.top_level
    own = np.array([*(ids.get(heading_key(article.headings[index].text), MISSING) for index in top), MISSING])
    return np.append(own[np.searchsorted(top, np.arange(len(article.headings)), "right") - 1], MISSING)


def _outlines(
    articles: list[Article], digest: Digest, ids: dict[str, int], conventions: Conventions
) -> dict[str, Array]:
    """The articles' headings and subsections, and the heading above each link."""
    columns: dict[str, list] = defaultdict(list)
    for article, sections in zip(articles, np.split(digest.sections, digest.link_counts.cumsum()[:-1]), strict=True):
        parents = section_ids(article, ids)
        above = parents.tolist()
        body = [index for index in article.top_level if not conventions.is_appendix(article.headings[index].text)]
        positions = {above[index]: (rank + 0.5) / len(body) for rank, index in enumerate(body)}
        positions.pop(MISSING, None)
        subsections = {
            (ids[key], above[index]): None
            for index, heading in enumerate(article.headings)
            if (key := heading_key(heading.text)) in ids and above[index] not in (MISSING, ids[key])
        }
        columns["sections"] += parents[sections].tolist()
        columns["headings"] += positions
        columns["positions"] += positions.values()
        columns["headings count"] += [len(positions)]
        columns["subsections"] += [child for child, _ in subsections]
        columns["parents"] += [parent for _, parent in subsections]
        columns["subsections count"] += [len(subsections)]
    return {name: np.array(values, np.float32) for name, values in columns.items()}


def hubs(most_linked: Sequence[str], pages: Pages, inlinks: Array, articles: int) -> Array:
    """The pages that nearly everything links. A crawl sees one topic, so there the wiki's own list is taken."""
    if len(most_linked) >= 100:
        named = pages.ids(most_linked)
        return named[pick(pages.linkable, named)][:HUBS]
    top = best(inlinks * pages.linkable, HUBS)
    # On a small wiki, to be among the most linked is not yet to be linked from everywhere.
    return top[inlinks[top] >= max(articles / 100, min(articles / 4, 40), 10)]
