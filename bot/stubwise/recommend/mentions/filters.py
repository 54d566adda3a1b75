"""Which stretches of prose may take a link, and to which pages, without harm to the article."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from stubwise.recommend.anchors.dictionary import LINKED, SEEN, TITLE
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.prose import SEARCHED, prose
from stubwise.recommend.anchors.spans import is_partial, spans
from stubwise.recommend.arrays import Array, among, distinct
from stubwise.recommend.index.batch import Batch, per_batch
from stubwise.recommend.index.query import Query
from stubwise.recommend.links.filters import excluded_pages
from stubwise.recommend.text.tokens import LETTER, SIGN, Sets, paired
from stubwise.wikitext.article import GAP, Article, Place, heading_key
from stubwise.wikitext.dialect import MAX_TITLE

_MARKUP = np.array(sorted(map(ord, "[]{}|<>")), np.uint32)
_NO_LEVEL = 7


def linkable(query: Query, ids: Array) -> Array:
    pages = matches(query.batch).pages[ids]
    return query.wiki.pages.linkable[pages] & ~query.wiki.pages.lists[pages]


def not_linked_yet(query: Query, ids: Array) -> Array:
    """A link in the infobox does not rule out one in the prose."""
    return _not_linked_yet(query.batch)[ids]


def can_take_link(query: Query, ids: Array) -> Array:
    """The words are a whole name in running prose, and no unit."""
    return _can_take_link(query.batch)[ids]


def first_use(query: Query, ids: Array) -> Array:
    """Of each phrase for each page."""
    kept = np.zeros(len(ids), bool)
    kept[np.unique(phrase_keys(query.batch)[ids], return_index=True)[1]] = True
    return kept


def nearly_always_linked(query: Query, ids: Array) -> Array:
    """The phrase is the page's title, has hardly another sense, and editors link it wherever they can."""
    found = matches(query.batch)
    seen, linked = found.base_counts[ids].sum(axis=1).T[[SEEN, LINKED]]
    return (found.flags[ids] & TITLE > 0) & (found.commonness[ids] >= 0.85) & (linked >= 4) & (linked >= 0.8 * seen)


@per_batch
def phrase_keys(batch: Batch) -> Array:
    """For each match, a key that those of one query with the same words and page share."""
    found = matches(batch)
    return paired(paired(prose(batch).between(found.starts, found.ends), found.pages), found.owners)


@per_batch
def _not_linked_yet(batch: Batch) -> Array:
    def closed_pages(query: Query) -> Array:
        in_prose = (link.target for link in query.article.links if link.place is Place.PROSE)
        return np.append(excluded_pages(query), query.wiki.pages.ids(in_prose))

    found = matches(batch)
    closed = Sets.of_each([*map(closed_pages, batch.queries)]).have(found.owners, found.pages)
    # Where "Microsoft" is linked already, its second use still means the company and not one of its studios.
    # "French" may mean the language even so, although it mostly leads to a hub.
    places = found.first * len(prose(batch)) + found.last
    settled = closed & (found.commonness > 0.5) & found.exact & ~among(found.pages, np.sort(batch.wiki.hubs))
    return ~closed & ~among(places, distinct(places[settled]))


@per_batch
def _can_take_link(batch: Batch) -> Array:
    return _in_running_prose(batch) & ~is_partial(batch) & ~_is_unit(batch)


def _in_running_prose(batch: Batch) -> Array:
    tokens, context, found = prose(batch), spans(batch), matches(batch)
    first, last, starts, ends, codes = found.first, found.last, found.starts, found.ends, tokens.codes
    inside = ends <= tokens.around(lambda article: ((run.at, run.at + run.length) for run in article.runs), starts)[1]
    markup = np.append(0, np.cumsum(among(context.codes, _MARKUP)))
    closed = tokens.touch(partial(_closed, batch), starts, ends) | (markup[last + 1] > markup[first])
    # A bracket would run into the link's own, and a template that touches a word may be its other half.
    edged = (codes[starts - 1] == ord("[")) | (codes[ends] == ord("]"))
    halved = (codes[starts - 1] == ord(GAP)) & (context.classes[first] == LETTER) & ~context.opens_line[first - 1]
    halved |= (codes[ends] == ord(GAP)) & _goes_on(batch, last + 2)
    return inside & ~closed & ~edged & ~halved


def _is_unit(batch: Batch) -> Array:
    """A short word straight after a number, as in "5 km", is one."""
    found, context = matches(batch), spans(batch)
    short = found.ends - found.starts <= np.where(found.capital, 3, 10)
    word = (found.first == found.last) & (context.classes[found.first] != SIGN)
    return context.digits[found.first - 1] & short & word


def _goes_on(batch: Batch, places: Array) -> Array:
    """Whether each token is the rest of a word, as in "Burg{{shy}}graben". The "s" of "Acme{{'}}s" is not."""
    tokens, context = prose(batch), spans(batch)
    is_long = tokens.ends[places] - tokens.starts[places] > 2
    return context.touches[places] & is_long & np.strings.islower(context.codes[places].view("U1"))


def _closed(batch: Batch, article: Article) -> Iterator[tuple[int, int]]:
    """Bold text, appendices, and the sections that the operator has excluded for all queries."""
    skipped = set(map(heading_key, batch.queries[0].exclusions.sections))
    if len(article.prose) > SEARCHED:
        yield SEARCHED - MAX_TITLE, SEARCHED  # a word or a name may be cut in two there
    yield from article.bold
    above = _NO_LEVEL  # the level of the closed section that we are in
    for index, heading in enumerate(article.headings):
        if heading.level <= above:
            is_closed = batch.wiki.conventions.is_appendix(heading.text) or heading_key(heading.text) in skipped
            above = heading.level if is_closed else _NO_LEVEL
        if above < _NO_LEVEL:
            yield heading.at, heading.at + len(article.section_prose(index))
