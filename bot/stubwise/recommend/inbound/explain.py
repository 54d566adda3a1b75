"""From scored sources to the edit that an editor can make in each."""

from bisect import bisect_right
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, among, entries, occurrences
from stubwise.recommend.inbound.candidates import linked_rows, neighbours, worded
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.index.texts import StoredPage
from stubwise.recommend.mentions.explain import CONTEXT, as_link
from stubwise.recommend.naming.index import users
from stubwise.recommend.naming.occurrences import Occurrence, links_to_subject, plain_names, read_pages
from stubwise.recommend.naming.senses import FOR_PHRASE, means_subject
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.suggestions import Evidence, InboundSuggestion, Suggestions
from stubwise.recommend.text.tokens import sentence_around
from stubwise.wikitext.excerpts import around

READ = 5  # articles, of those that may name the subject
PEERS = 12
LINKERS_READ = 500  # of each


class Naming(NamedTuple):
    page: StoredPage
    found: Occurrence
    start: int  # in the wikitext


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    rows = scored.ids[: scored.limit]
    if not len(rows):
        return answer
    named, titles = namings(query, rows), [*map(query.whole.title, rows)]
    revisions, inbound = query.texts.revisions(titles), []
    for index, (row, title, evidence) in enumerate(zip(rows.tolist(), titles, _evidence(query, rows), strict=True)):
        words = _words(query, named[row]) if row in named else {"revision": revisions.get(title, 0)}
        why = Evidence("names-it") if row in named else evidence
        inbound.append(InboundSuggestion(title, reason=why.sentence, evidence=why, **words, **scored.fields(index)))
    return replace(answer, inbound=tuple(inbound))


def namings(query: Query, rows: Array) -> dict[int, Naming]:
    """For the best few sources, the first words that surely name the subject and can take a link."""
    done = _namings_so_far(query)
    may_name = rows[among(rows, np.sort(np.append(users(query).rows, worded(query).ids)))]
    if len(may_name):
        may_name = may_name[query.nearness(may_name) >= FOR_PHRASE]
    unread = np.array([row for row in may_name.tolist() if row not in done][: READ - len(done)], int)
    for row, page, nearness in read_pages([query], [unread])[0]:
        places = (one for one in plain_names(query, page.article) if means_subject(query, nearness, page.article, one))
        first = next(filter(None, (_in_wikitext(page, one) for one in places)), None)
        done[row] = None if links_to_subject(query, page.article) else first  # it may have, since training
    return {row: found for row, found in done.items() if found}


@per_query
def _namings_so_far(query: Query) -> dict[int, Naming | None]:
    return {}


def _in_wikitext(page: StoredPage, found: Occurrence) -> Naming | None:
    runs = page.article.runs
    index = bisect_right(runs, found.at, key=attrgetter("at")) - 1
    if index < 0 or found.stop > runs[index].at + runs[index].length:
        return None
    return Naming(page, found, runs[index].start + found.at - runs[index].at)


def _words(query: Query, named: Naming) -> dict[str, Any]:
    prose, at, stop = named.page.article.prose, named.found.at, named.found.stop
    first, last = sentence_around(prose, at, stop, CONTEXT)
    dialect, (before, after) = query.wiki.dialect, around(prose[first:at], prose[stop:last])
    return {
        "revision": named.page.revision,
        "text": prose[at:stop],
        "start": named.start,
        "end": named.start + stop - at,
        "wikitext": as_link(prose[at:stop], dialect.title(query.article.title), dialect),
        "before": before,
        "after": after,
    }


def peers_linked(query: Query, rows: Array) -> tuple[Array, int]:
    """How many of the most similar articles each source links, and of how many."""
    wiki, peers = query.whole, neighbours(query).rows[:PEERS]
    linkers = wiki.backlinks.indices[entries(wiki.backlinks, wiki.page_ids[peers], LINKERS_READ)[1]]
    return occurrences(rows, linkers), len(peers)


def _evidence(query: Query, rows: Array) -> list[Evidence]:
    counts, total = peers_linked(query, rows)
    return [
        Evidence("links-peers", count, total) if count > 1 else Evidence("linked-here" if is_linked else "related")
        for count, is_linked in zip(counts.tolist(), among(rows, linked_rows(query)), strict=True)
    ]
