"""What a section usually holds: how long it is in articles like the query, and which of those to learn from."""

from typing import NamedTuple

import numpy as np

from stubwise.recommend.arrays import Array, among, best, row
from stubwise.recommend.index.anatomy import Anatomy
from stubwise.recommend.index.batch import Batch, all_at_once
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.sections.exemplars import title_similarity
from stubwise.recommend.text.fields import LEAD_READ
from stubwise.recommend.text.tokens import Joined

MEASURED = 15  # of the nearest articles that have the section
EXAMPLES = 3
AS_NEAR = 0.6  # a further example has at least this share of the best one's merit
REST = 0.3  # how much names and the rest of the text count, beside the words that say what the subject is
CAPITAL_NOUNS = {"de", "als", "bar", "frr", "gsw", "ksh", "lb", "nds", "pdc", "pfl", "stq"}  # a capital marks no name


class Usual(NamedTuple):
    length: int  # the median, in characters of prose; 0 for a section of tables
    examples: Array  # rows, the best first


def usual_section(query: Query, heading: int) -> Usual:
    table = query.tables[Anatomy].lengths
    holders, lengths = table.indices[row(table, heading)], table.data[row(table, heading)]
    nearest = best(_same_kind(query).take(holders), MEASURED)
    if not len(nearest):
        return Usual(0, nearest)
    holders, lengths = holders[nearest], lengths[nearest]
    length = int(np.sort(lengths)[len(lengths) // 2])
    # A section of one line teaches little, but to be longer than usual is no merit.
    fullness = np.minimum((lengths + 50) / (length + 50), 1) ** 0.3
    merit = _same_kind(query)[holders] * fullness * (0.8 + 0.2 * query.wiki.finished[holders])
    return Usual(length, holders[best(merit * (merit >= AS_NEAR * merit.max()), EXAMPLES)])


@per_query
def _same_kind(query: Query) -> Array:
    """What a thing is shows in its first sentence and its categories. The rest of its text says where and when."""
    wiki, found, words = query.wiki, query.similarities, _common_nouns(query)
    fields = ((wiki.opening, query.terms.opening), (wiki.categories, query.terms.categories))
    said = sum(index.similarities(index.vector(terms[among(terms, words)])) for index, terms in fields)
    rest = found.opening + found.categories + 0.2 * found.infobox + 0.5 * found.text
    return query.visible(said + REST * rest + 0.5 * title_similarity(query) ** 2 + 1e-4)


@all_at_once
def _common_nouns(batch: Batch) -> list[Array]:
    """The stems of the lead and the categories, less names and numbers: "politician", but not "Belgian"."""
    tokens = Joined(["\n".join([one.lead[:LEAD_READ], *one.categories]) for one in batch.articles], batch.language)
    starts, stems = tokens.stems()
    is_name = tokens.is_capital(starts) & (batch.language.partition("-")[0] not in CAPITAL_NOUNS)
    is_noun = ~is_name & ~tokens.digits[tokens.starts.searchsorted(starts)]
    return [*map(np.sort, batch.split(tokens.owners(starts[is_noun]), stems[is_noun]))]
