"""From scored spans to edits that an editor can make."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any

import numpy as np

from stubwise.recommend.anchors.matches import matches, own_matches
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.anchors.spans import best_overlapping, spans
from stubwise.recommend.arrays import MISSING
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
    found, own, done = matches(query.batch), own_matches(query), set()
    pages, first, last = (column[own].tolist() for column in (found.pages, found.first, found.last))
    scores, taken = dict(zip((scored.ids - own.start).tolist(), scored.scores.tolist(), strict=True)), set[int]()

    def words(match: int) -> range:
        return range(first[match], last[match] + 1)

    def is_as_good(match: int, best: int) -> bool:
        score = scores.get(match, 0)
        return (0 < score >= AS_GOOD * scores[best]) or _is_plain_form(query, own.start + match, own.start + best)

    for position, best in enumerate(scores):
        if (page := pages[best]) not in done and taken.isdisjoint(words(best)):
            same = (match for match in range(pages.index(page), best) if pages[match] == page)
            earlier = (match for match in same if last[match] < first[best] and taken.isdisjoint(words(match)))
            span = next((match for match in earlier if is_as_good(match, best)), best)
            done.add(page)
            taken.update(words(span))
            yield position, own.start + span


def _is_plain_form(query: Query, match: int, best: int) -> bool:
    """The same words in any inflection, "compilers" for "compiler" but not "Windows" for "window", that may take a
    link and have no likelier use.
    """
    batch, found = query.batch, matches(query.batch)
    opens_sentence = found.capital[match] and not spans(batch).names[found.first[match]]
    if found.bases[match] != found.bases[best] or not (found.capital[match] == found.capital[best] or opens_sentence):
        return False
    return bool(can_take_link(query, np.array(match)) and found.prior[match] >= best_overlapping(batch)[match])


def _mention(query: Query, match: int, fields: dict[str, Any]) -> MentionSuggestion:
    article, wiki, found = query.article, query.wiki, matches(query.batch)
    edge = prose(query.batch).edges[query.place]
    at, stop, page = int(found.starts[match] - edge), int(found.ends[match] - edge), found.pages[match]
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
