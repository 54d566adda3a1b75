"""Other languages as candidate generators and feature groups, for links and for sections."""

from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, row
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.languages.table import Languages
from stubwise.recommend.ranking.pipeline import Generator, Proposal
from stubwise.recommend.ranking.stack import Features, Stack, stacked

BELIEVED = 0.3  # the prior chance of what every version has: as much as for a page that the text plainly names


@per_query
def links_in_other_languages(query: Query) -> Proposal:
    return _proposal(query, query.tables[Languages].links)


@per_query
def headings_in_other_languages(query: Query) -> Proposal:
    return _proposal(query, query.tables[Languages].headings)


@stacked
def linked_elsewhere(stack: Stack) -> Features:
    """Whether the article links the page in other languages."""
    return _features(stack, links_in_other_languages)


@stacked
def headed_elsewhere(stack: Stack) -> Features:
    """Whether the article has such a section in other languages."""
    return _features(stack, headings_in_other_languages)


def raised(prior: Array, stack: Stack, found: Generator) -> Array:
    """A prior with this evidence added. Few training examples have other versions, so a ranker may not learn it."""
    return prior + (1 - prior) * BELIEVED * stack.look_up(found)


def _proposal(query: Query, matrix: csr_array) -> Proposal:
    span = row(matrix, query.tables[Languages].row_of(query.page))
    return Proposal(matrix.indices[span], matrix.data[span])


def _features(stack: Stack, found: Generator) -> Features:
    """To be lacking there counts only where something is known."""
    shares, known = stack.look_up(found), stack.spread(lambda query: min(len(found(query).ids) / 10, 1))
    return {"share": shares, "lacking": (shares == 0) * known}
