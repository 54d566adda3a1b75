"""From scored spans to edits that an editor can make."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.spans import best_overlapping, spans
from stubwise.recommend.arrays import MISSING, Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.mentions.filters import can_take_link
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.suggestions import MentionSuggestion, Suggestions
from stubwise.recommend.text.tokens import sentence_around
from stubwise.wikitext.dialect import Dialect
from stubwise.wikitext.excerpts import around

CONTEXT = 120  # characters on either side
AS_GOOD = 0.5  # an earlier phrase for the same page takes the link if it has this share of the best one's score


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    if not len(scored):
        return replace(answer, mentions=())
    chosen = islice(_choose(query, scored), scored.limit)
    return replace(answer, mentions=tuple(_mention(query, span, scored.fields(best)) for best, span in chosen))


def _choose(query: Query, scored: Scored) -> Iterator[tuple[int, int]]:
    """For each page, the position of its best match, and the id of the one that takes the link. No two share a word."""
    found, taken, done = matches(query), np.zeros(len(query.tokens), bool), set()
    scores = np.zeros(len(found))
    scores[scored.ids] = scored.scores

    def is_free(match: int) -> bool:
        return not taken[found.first[match] : found.last[match] + 1].any()

    for position, best in enumerate(scored.ids.tolist()):
        if (page := found.pages[best]) not in done and is_free(best):
            earlier = ((found.pages == page) & (found.last < found.first[best])).nonzero()[0]
            if len(earlier):
                is_as_good = (scores[earlier] > 0) & (scores[earlier] >= AS_GOOD * scores[best])
                earlier = earlier[is_as_good | (_is_plain_use(query, earlier) & _is_form_of(query, best)[earlier])]
            span = min(filter(is_free, earlier.tolist()), key=found.first.__getitem__, default=best)
            done.add(page)
            taken[found.first[span] : found.last[span] + 1] = True
            yield position, span


def _is_plain_use(query: Query, ids: Array) -> Array:
    """Whether each match may take a link, and its words have no likelier use."""
    return can_take_link(query, ids) & (matches(query).prior[ids] >= best_overlapping(query)[ids])


def _is_form_of(query: Query, match: int) -> Array:
    """The same words in any inflection: "compilers" for "compiler", but not "Windows" for "window"."""
    found = matches(query)
    same_case = (found.capital == found.capital[match]) | (found.capital & ~spans(query).names[found.first])
    return (found.bases == found.bases[match]) & same_case


def _mention(query: Query, match: int, fields: dict[str, Any]) -> MentionSuggestion:
    article, wiki, found = query.article, query.wiki, matches(query)
    at, stop, page = int(found.starts[match]), int(found.ends[match]), found.pages[match]
    run = article.runs[bisect_right(article.runs, at, key=attrgetter("at")) - 1]
    text, target, start = article.prose[at:stop], wiki.pages.title(page), run.start + at - run.at
    first, last = sentence_around(article.prose, at, stop, CONTEXT)
    before, after = around(article.prose[first:at], article.prose[stop:last])
    row = wiki.whole.rows[page]
    return MentionSuggestion(
        text,
        target,
        start,
        start + len(text),
        wikitext=as_link(text, target, wiki.dialect),
        before=before,
        after=after,
        description="" if row == MISSING else wiki.whole.descriptions[row],
        **fields,
    )


def as_link(text: str, target: str, dialect: Dialect) -> str:
    """The shortest wikitext that shows `text` as a link to `target`."""
    name, trail = text[: len(target)], text[len(target) :]
    if dialect.title(name) == target and re.fullmatch(f"(?:{dialect.link_trail})*", trail):
        return f"[[{name}]]{trail}"
    return f"[[{target}|{text}]]"
