"""From scored pages to what an editor is told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, best, entries, occurrences, row
from stubwise.recommend.index.query import Query
from stubwise.recommend.languages.evidence import links_in_other_languages
from stubwise.recommend.links.features import named_whole
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.suggestions import UNEXPLAINED, Evidence, LinkSuggestion, Suggestions

PEERS = 12
LINKERS_READ = 400
NAMED = 0.1  # the chance that a phrase in the text means the page, from which it counts as named there


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    pages = scored.ids[: scored.limit]
    if not len(pages):
        return answer
    titles = map(query.wiki.pages.title, pages)
    reasons = [UNEXPLAINED] * len(pages) if scored.bare else _evidence(query, pages)
    sections = [None] * len(pages) if scored.bare else _sections(query, pages, answer.outline)
    found = zip(titles, reasons, sections, strict=True)
    links = (
        LinkSuggestion(title, reason=evidence.sentence, evidence=evidence, section=section, **scored.fields(index))
        for index, (title, evidence, section) in enumerate(found)
    )
    return replace(answer, links=tuple(links))


def _evidence(query: Query, pages: Array) -> Iterator[Evidence]:
    """For each page, the reason that an editor can check most easily."""
    wiki = query.wiki
    groups = query.near.subject.rows(PEERS), query.near_finished.type.rows(PEERS)
    linked = (wiki.links.indices[entries(wiki.links, peers)[1]] for peers in groups)
    counts = np.array([occurrences(pages, found) for found in linked])
    votes = zip(counts.max(axis=0).tolist(), (len(groups[which]) for which in counts.argmax(axis=0)), strict=True)
    links_here, named = query.is_linked_from(query.whole.rows[pages]), named_whole(query).support_for(pages) >= NAMED
    elsewhere = links_in_other_languages(query).support_for(pages) > 0
    facts = zip(pages, votes, links_here, named, elsewhere, strict=True)
    for page, (count, total), here, is_named, is_linked_elsewhere in facts:
        if is_named:
            yield Evidence("named")
        elif is_linked_elsewhere:
            yield Evidence("other-languages")
        elif here and count < total / 2:
            yield Evidence("links-here")
        elif count > 1:
            yield Evidence("peers-link", count, total)
        else:
            yield _linked_by(query, page)


def _linked_by(query: Query, page: int) -> Evidence:
    """The most similar other article that links the page."""
    wiki = query.wiki
    rows = wiki.backlinks.indices[row(wiki.backlinks, page)][:LINKERS_READ]
    nearest = rows[best(query.same_subject[rows] * (wiki.page_ids[rows] != page), 1)]
    return Evidence("linked-by", page=wiki.title(nearest[0])) if len(nearest) else Evidence("related")


def _sections(query: Query, pages: Array, outline: Sequence[str]) -> list[str | None]:
    """Where other articles link each page, carried over to the headings of this outline that cover the same ground."""
    wiki, related = query.wiki, query.tables[Synonyms].related
    known = [(text, heading) for text in outline if (heading := wiki.headings.id(text)) != MISSING][:50]
    affinity = np.zeros((len(known), related.shape[0] + 1), np.float32)  # the last is for links under no known heading
    which, found = entries(related, np.array([heading for _, heading in known], int))
    affinity[which, related.indices[found]] = related.data[found]
    owners, found = entries(wiki.backlinks, pages, LINKERS_READ)
    weights = (query.same_type[wiki.backlinks.indices[found]] + 0.02) ** 2
    above, votes = wiki.link_sections[found], np.zeros((len(known) + 1, len(pages)))  # the last is for the lead
    for index, fits in enumerate(affinity):
        votes[index] = np.bincount(owners, fits.take(above) * weights, len(pages))
    votes[-1] = 0.005 * np.bincount(owners, weights, len(pages)) + 1e-9
    places = [*(text for text, _ in known), None]
    return [places[index] for index in votes.argmax(axis=0)]
