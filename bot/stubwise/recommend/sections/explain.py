"""From scored headings to what an editor is told."""

from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import Array, among, best, entries, row
from stubwise.recommend.index.query import Query
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.sections.examples import usual_section
from stubwise.recommend.sections.exemplars import exemplar_similarity, near_exemplars
from stubwise.recommend.sections.filters import first_of_each, not_covered, not_private
from stubwise.recommend.sections.outline import arrange
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.sections.vetoes import not_vetoed
from stubwise.recommend.suggestions import IN_OUTLINE, UNEXPLAINED, Evidence, SectionSuggestion, Suggestions

PEERS = 20
SUBSECTION_PEERS = 15
SUBSECTION_SHARE = 1 / 3  # of the nearest articles that have the section


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    """Of synonyms, only the best is kept."""
    same, headings = query.tables[Synonyms].same, query.wiki.headings
    scored = scored[first_of_each(same, scored.ids, np.zeros(same.shape[0], bool))][: scored.limit]
    if not len(scored):
        return answer
    if scored.bare:
        names = enumerate(headings.names[heading] for heading in scored.ids.tolist())
        bare = (SectionSuggestion(name, reason="", evidence=UNEXPLAINED, **scored.fields(at)) for at, name in names)
        return replace(answer, sections=tuple(bare))
    taken = np.zeros(same.shape[0], bool)
    taken[same.indices[entries(same, scored.ids)[1]]] = True
    peers = near_exemplars(query).rows(PEERS).astype(headings.holders.indices.dtype)
    # Subsections are learned from articles that are like the query, and well developed.
    merit = query.visible((exemplar_similarity(query) + 1e-4) * query.wiki.development)
    sections = []
    for rank, heading in enumerate(scored.ids.tolist()):
        holders = headings.holders.indices[row(headings.holders, heading)]
        count = int(among(peers, holders).sum())
        evidence = Evidence("peers-have", count, len(peers)) if count > 1 else Evidence("wiki-has", len(holders))
        usual = usual_section(query, heading)
        sections.append(
            SectionSuggestion(
                headings.names[heading],
                reason=evidence.sentence,
                evidence=evidence,
                examples=tuple(map(query.wiki.title, usual.examples)),
                length=usual.length,
                subsections=_subsections(query, heading, holders[best(merit.take(holders), SUBSECTION_PEERS)], taken)
                if rank < IN_OUTLINE
                else (),
                **scored.fields(rank),
            )
        )
    return replace(answer, sections=tuple(sections)).arranged(lambda own, new: arrange(query, own, new))


def _subsections(query: Query, heading: int, holders: Array, taken: Array) -> tuple[str, ...]:
    """Those that the nearest holders agree on, in their usual order. They are added to `taken`."""
    headings = query.wiki.headings
    found = entries(headings.subsections, holders)
    owners, found = (part[headings.subsections.data[found[1]] == heading] for part in found)
    least = max(SUBSECTION_SHARE * len(holders), 3)
    if len(found) < least:
        return ()
    ids, which, counts = np.unique(headings.subsections.indices[found], return_inverse=True, return_counts=True)
    places = np.bincount(which, np.arange(len(owners)) - owners.searchsorted(owners)) / counts
    allowed = not_covered(query, ids) & not_vetoed(query, ids) & not_private(query, ids)
    agreed = best(counts * (counts >= least) * allowed, len(ids))
    kept = agreed[first_of_each(query.tables[Synonyms].same, ids[agreed], taken)]
    return tuple(headings.names[ids[index]] for index in sorted(kept, key=places.__getitem__))
