"""From scored sentences to passages, each under a heading of the outline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import MISSING, among, row
from stubwise.recommend.index.query import Query
from stubwise.recommend.naming.occurrences import headings_above
from stubwise.recommend.passages.candidates import passages
from stubwise.recommend.passages.filters import no_repeats, stems
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.sections.contents import SectionContents
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.suggestions import PassageSuggestion, Suggestions

SAME_HEADING = 0.3  # what it counts that a sentence stands under a heading, beside the cosine of their words
LEAST_FIT = 0.08  # under which it goes to the lead


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    if not len(scored):
        return answer
    scored, found = scored[no_repeats(query, scored.ids)][: scored.limit], []
    body = [heading for heading in answer.outline if heading not in answer.appendices]
    for rank, index in enumerate(scored.ids.tolist()):
        page, sentence, references = passages(query)[index]
        found.append(
            PassageSuggestion(
                page.article.title,
                text=sentence.text,
                references=references,
                section=_section(query, index, body),
                revision=page.revision,
                start=sentence.start,
                end=sentence.end,
                **scored.fields(rank),
            )
        )
    return replace(answer, passages=tuple(found))


def _section(query: Query, index: int, outline: Sequence[str]) -> str | None:
    """By the heading that the sentence has in its own article, and by the words usual under each heading."""
    passage, headings = passages(query)[index], query.wiki.headings
    contents, related = query.tables[SectionContents], query.tables[Synonyms].related
    above = np.sort([*map(headings.id, headings_above(passage.page.article, passage.sentence.at))])
    fits: dict[str | None, float] = {None: LEAST_FIT}
    for text in outline[:50]:
        if (heading := headings.id(text)) != MISSING:
            words, kin = row(contents.profiles, heading), row(related, heading)
            used = among(contents.stems[contents.profiles.indices[words]], stems(query)[index])
            worded = contents.profiles.data[words] @ used / np.sqrt(len(stems(query)[index]) + 1)
            fits[text] = worded + SAME_HEADING * related.data[kin][among(related.indices[kin], above)].max(initial=0)
    return max(fits, key=fits.__getitem__)
