"""Which stretches of prose may take a link, and to which pages, without harm to the article."""

from itertools import takewhile

import numpy as np

from stubwise.recommend.anchors.dictionary import LINKED, SEEN, TITLE
from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.spans import is_partial, spans
from stubwise.recommend.arrays import Array, among, distinct
from stubwise.recommend.index.query import SEARCHED, Query, per_query
from stubwise.recommend.links.filters import excluded_pages
from stubwise.recommend.text.tokens import LETTER, SIGN, paired
from stubwise.wikitext.article import GAP, Place, heading_key
from stubwise.wikitext.dialect import MAX_TITLE

_MARKUP = np.array(sorted(map(ord, "[]{}|<>")), np.uint32)
_NO_LEVEL = 7


def linkable(query: Query, ids: Array) -> Array:
    pages = matches(query).pages[ids]
    return query.wiki.pages.linkable[pages] & ~query.wiki.pages.lists[pages]


def not_linked_yet(query: Query, ids: Array) -> Array:
    """A link in the infobox does not rule out one in the prose."""
    found, wiki = matches(query), query.wiki
    in_prose = wiki.pages.ids(link.target for link in query.article.links if link.place is Place.PROSE)
    closed = among(found.pages, distinct(np.append(excluded_pages(query), in_prose)))
    # Where "Microsoft" is linked already, its second use still means the company and not one of its studios.
    # "French" may mean the language even so, although it mostly leads to a hub.
    places = found.first * len(query.tokens) + found.last
    settled = closed & (found.commonness > 0.5) & found.exact & ~among(found.pages, np.sort(wiki.hubs))
    return ~closed[ids] & ~among(places[ids], distinct(places[settled]))


def can_take_link(query: Query, ids: Array) -> Array:
    """The words are a whole name in running prose, and no unit."""
    return _can_take_link(query)[ids]


@per_query
def _can_take_link(query: Query) -> Array:
    return _in_running_prose(query) & ~is_partial(query) & ~_is_unit(query)


def _in_running_prose(query: Query) -> Array:
    tokens, context, found = query.tokens, spans(query), matches(query)
    first, last, starts, ends = found.first, found.last, found.starts, found.ends
    searched = takewhile(lambda run: run.at < SEARCHED, query.article.runs)
    runs = np.array([(0, 0), *((run.at, run.at + run.length) for run in searched)])
    inside = ends <= runs[runs[:, 0].searchsorted(starts, "right") - 1, 1]
    codes = np.append(tokens.codes, np.uint32(0))
    closed = np.append(0, np.cumsum(_closed_characters(query) | among(codes, _MARKUP)))
    # A bracket would run into the link's own, and a template that touches a word may be its other half.
    edged = (codes[starts - 1] == ord("[")) | (codes[ends] == ord("]"))
    halved = (codes[starts - 1] == ord(GAP)) & (context.classes[first] == LETTER) & ~context.opens_line[first - 1]
    halved |= (codes[ends] == ord(GAP)) & _goes_on(query, last + 2)
    return inside & (closed[ends] == closed[starts]) & ~edged & ~halved


def _is_unit(query: Query) -> Array:
    """A short word straight after a number, as in "5 km", is one."""
    found, context = matches(query), spans(query)
    short = found.ends - found.starts <= np.where(found.capital, 3, 10)
    word = (found.first == found.last) & (context.classes[found.first] != SIGN)
    return context.digits[found.first - 1] & short & word


def first_use(query: Query, ids: Array) -> Array:
    """Of each phrase for each page."""
    kept = np.zeros(len(ids), bool)
    kept[np.unique(phrase_keys(query)[ids], return_index=True)[1]] = True
    return kept


def nearly_always_linked(query: Query, ids: Array) -> Array:
    """The phrase is the page's title, has hardly another sense, and editors link it wherever they can."""
    found = matches(query)
    seen, linked = found.base_counts[ids].sum(axis=1).T[[SEEN, LINKED]]
    return (found.flags[ids] & TITLE > 0) & (found.commonness[ids] >= 0.85) & (linked >= 4) & (linked >= 0.8 * seen)


@per_query
def phrase_keys(query: Query) -> Array:
    """For each match, a key that those with the same words and page share."""
    found, tokens = matches(query), query.tokens
    return paired(tokens.between(found.starts, found.ends), found.pages)


def _goes_on(query: Query, places: Array) -> Array:
    """Whether each token is the rest of a word, as in "Burg{{shy}}graben". The "s" of "Acme{{'}}s" is not."""
    tokens, context = query.tokens, spans(query)
    is_long = np.append(tokens.ends - tokens.starts > 2, [False, False])[places]
    return context.touches[places] & is_long & np.strings.islower(context.codes[places].view("U1"))


def _closed_characters(query: Query) -> Array:
    """Bold text, appendices, and the sections that the operator has excluded."""
    article, skipped = query.article, set(map(heading_key, query.exclusions.sections))
    closed = np.zeros(len(query.tokens.text) + 1, bool)
    closed[SEARCHED - MAX_TITLE :] = len(article.prose) > SEARCHED  # a word or a name may be cut in two there
    for start, end in article.bold:
        closed[start:end] = True
    above = _NO_LEVEL  # the level of the closed section that we are in
    for index, heading in enumerate(article.headings):
        if heading.level <= above:
            is_closed = query.wiki.conventions.is_appendix(heading.text) or heading_key(heading.text) in skipped
            above = heading.level if is_closed else _NO_LEVEL
        if above < _NO_LEVEL:
            closed[heading.at : heading.at + len(article.section_prose(index))] = True
    return closed
