"""Which sources are sure enough to be shown by default. The bars were chosen by reading lists for three wikis' stubs.

Likeness alone is no ground: on a large wiki, the nearest article to a village is another village, far away.
"""

import numpy as np

from stubwise.recommend.arrays import Array, among, distinct
from stubwise.recommend.inbound.candidates import linked_rows, main_articles
from stubwise.recommend.inbound.explain import namings, peers_linked
from stubwise.recommend.index.query import Query
from stubwise.wikitext.article import LEAD

RELATED = 0.08  # the least similarity of a source that does not name the subject
TIED = 0.15  # of one that links none of its peers either, as a birthplace seldom does
CLOSE = 0.2  # and of one that is linked below the lead, where a town links its twin towns
SELDOM = 30  # linkers. A page with more, such as a language or a country, does not link them all back
SOME_PEERS, MOST_PEERS = 2, 8


def has_grounds(query: Query, rows: Array) -> Array:
    """It names the subject; or the subject links it, and it is one to link back; or it lists the subject's peers."""
    wiki, near, peers = query.whole, query.nearness(rows), peers_linked(query, rows)[0]
    pages, is_main = wiki.page_ids[rows], among(rows, main_articles(query).ids)
    lead = distinct(wiki.pages.ids(link.target for link in query.article.links if link.section == LEAD))
    is_tied = among(pages, lead) | (among(rows, linked_rows(query)) & (near >= CLOSE))
    links_back = is_tied & ((peers >= SOME_PEERS) | is_main | ((wiki.inlinks(pages) <= SELDOM) & (near >= TIED)))
    lists_peers = peers >= np.where(is_main, SOME_PEERS, MOST_PEERS)
    return ((links_back | lists_peers) & (near >= RELATED)) | among(rows, np.sort([*namings(query, rows)]))
