"""The places in another article's prose that link or name the query's subject."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.arrays import Array
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.texts import StoredPage
from stubwise.recommend.naming.index import own_names, redirects
from stubwise.recommend.naming.names import NameFinder, names_of
from stubwise.recommend.text.tokens import Tokens
from stubwise.wikitext.article import Article
from stubwise.wikitext.conventions import Conventions

MOST = 8  # places read in one article
REACH = 40  # characters read on either side of one
ENDING = 2  # letters of a name that an inflection may replace

_WORD_BEFORE = re.compile(r"[^\s.!?:*\ufffc] +(\w+)\.?[ -]\Z|(\w+)[-'’./_]\Z")
_WORD_AFTER = re.compile(r" (\w+)|[-./_](\w+)")


class Occurrence(NamedTuple):
    at: int  # in the prose
    stop: int
    name: str  # the subject's name that stands there; empty for a link
    is_inflected: bool = False


class Source(NamedTuple):
    """An article that may speak of the subject."""

    row: int
    page: StoredPage
    nearness: float


def read_pages(queries: Sequence[Query], wanted: Sequence[Array]) -> list[list[Source]]:
    """For each query, those of its rows that are stored, in the order given. The corpus is opened once."""
    titles = {row: queries[0].whole.title(row) for rows in wanted for row in rows.tolist()}
    pages = queries[0].texts.read(list(titles.values()))

    def sources(query: Query, rows: Array) -> list[Source]:
        found = zip(rows.tolist(), query.nearness(rows).tolist(), strict=True) if len(rows) else ()
        return [Source(row, pages[titles[row]], nearness) for row, nearness in found if titles[row] in pages]

    return [*map(sources, queries, wanted, strict=True)]


def links_to_subject(query: Query, article: Article) -> list[Occurrence]:
    titles = {query.wiki.dialect.title(query.article.title), *redirects(query)}
    links = [link for link in article.links if link.target in titles and link.at >= 0]
    return [Occurrence(link.at, link.at + len(link.anchor), "") for link in links[:MOST]]


def plain_names(query: Query, article: Article) -> list[Occurrence]:
    """Where a name of the subject stands whole, outside links and appendices."""
    if not own_names(query):
        return []
    windows = _windows(query, article.prose)
    if not windows:
        return []
    edges = np.cumsum([0, *(stop - at + 1 for at, stop in windows)]).tolist()
    text = "\n".join(article.prose[at:stop] for at, stop in windows)
    finder, names = _finder(query)
    found = []
    for start, end, name, inflected in zip(
        *finder.find(Tokens(text, query.language), query.tables[Inflections]), strict=True
    ):
        which = bisect_right(edges, start) - 1
        shift = windows[which][0] - edges[which]
        at, stop = int(start) + shift, int(end) + shift
        if {at, stop} & set(windows[which]) <= {0, len(article.prose)}:  # a window may cut a word in two
            found.append(Occurrence(at, stop, names[name], bool(inflected)))
    taken = _taken(article)
    return [
        one
        for one in found
        if not any(at < one.stop and one.at < stop for at, stop in taken)
        and _is_whole(article, one)
        and not in_appendix(article, one.at, query.wiki.conventions)
    ]


def headings_above(article: Article, at: int) -> Iterator[str]:
    """Of a place in the prose, the nearest first."""
    level = 7
    for heading in reversed(article.headings[: bisect_right(article.headings, at, key=attrgetter("at"))]):
        if heading.level < level:
            level = heading.level
            yield heading.text


def in_appendix(article: Article, at: int, conventions: Conventions) -> bool:
    return any(map(conventions.is_appendix, headings_above(article, at)))


@per_query
def _finder(query: Query) -> tuple[NameFinder, dict[int, str]]:
    names = list(own_names(query))
    finder = NameFinder.of(names, query.tables[AnchorDictionary].affixes, query.language)
    return finder, dict(zip(finder.ids(names).tolist(), names, strict=True))


def _windows(query: Query, prose: str) -> list[tuple[int, int]]:
    """The stretches in which a name may stand. A plain search spares cutting a long article into tokens."""
    spans = []
    for name in own_names(query):
        root = name[:-ENDING] if len(name) > 2 * ENDING + 1 else name
        for spelling in {root, root.lower(), root[0].upper() + root[1:]}:
            at = -1
            for _ in range(MOST):
                if (at := prose.find(spelling, at + 1)) < 0:
                    break
                spans.append((max(at - REACH, 0), min(at + len(name) + REACH, len(prose))))
    merged: list[tuple[int, int]] = []
    for at, stop in sorted(spans):
        if merged and at <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        else:
            merged.append((at, stop))
    return merged


def _taken(article: Article) -> list[tuple[int, int]]:
    return [*article.bold[:3], *((link.at, link.at + len(link.anchor)) for link in article.links if link.at >= 0)]


def _is_whole(article: Article, found: Occurrence) -> bool:
    """Not within the article's own name, tied to another word, or next to a capital that may go on the name."""
    prose = article.prose
    before, after = prose[max(found.at - REACH, 0) : found.at], prose[found.stop : found.stop + REACH]
    around = prose[max(found.at - REACH, 0) : found.stop + REACH].lower()
    if any(found.name.lower() in name and name in around for name in map(str.lower, names_of(article))):
        return False
    for word in filter(None, (_WORD_BEFORE.search(before), _WORD_AFTER.match(after))):
        if word[2] or (word[1][0].isupper() and (" " not in found.name or word.re is _WORD_AFTER)):
            return False
    return True
