"""Sections: which headings is this article missing?"""

import numpy as np

from stubwise.recommend.arrays import Array
from stubwise.recommend.index.anatomy import Anatomy
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Tables
from stubwise.recommend.index.word_vectors import WordVectors
from stubwise.recommend.languages.evidence import headed_elsewhere, headings_in_other_languages
from stubwise.recommend.languages.table import Languages
from stubwise.recommend.ranking.examples import Example, ExampleType
from stubwise.recommend.ranking.features import article
from stubwise.recommend.ranking.pipeline import Pipeline, Training
from stubwise.recommend.ranking.ranker import MAX_TREES, Boosting
from stubwise.recommend.ranking.trees import MAX_LEAVES
from stubwise.recommend.sections import candidates, features, filters, truth
from stubwise.recommend.sections.exemplars import Exemplars
from stubwise.recommend.sections.explain import explain
from stubwise.recommend.sections.outline import HeadingOrder
from stubwise.recommend.sections.regression import HeadingRegression
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.sections.vetoes import Vetoes, not_vetoed
from stubwise.recommend.sections.words import HeadingWords
from stubwise.recommend.suggestions import Kind

# By the nDCG of backtests on history, a finished article shows better than real growth what a stub's sections will be.
GROWN_WEIGHT = 0.1
# A small wiki has few common headings. Large trees learn them by heart, and do worse on what editors add later.
EXEMPLARS, TREES, LEAVES = (2000, 8000), (50, MAX_TREES), (5, MAX_LEAVES)


def added_headings(query: Query, example: Example) -> Array | None:
    """A draft that gained none is left out: a score is the chance given that editors do add sections."""
    return np.array([*map(query.wiki.headings.id, example.headings)]) if example.headings else None


def _boosting(tables: Tables) -> Boosting:
    trees, leaves = (int(np.interp(tables[Exemplars].by_row.sum(), EXEMPLARS, most)) for most in (TREES, LEAVES))
    return Boosting(trees, leaves)


SECTIONS = Pipeline(
    name="sections",
    kind=Kind.SECTIONS,
    tables=(
        WordVectors,
        Exemplars,
        HeadingWords,
        Synonyms,
        Vetoes,
        HeadingOrder,
        HeadingRegression,
        Languages,
        Anatomy,
        *truth.TABLES,
    ),
    generators=(candidates.from_neighbours, candidates.from_whole_wiki, headings_in_other_languages),
    filters=(filters.shared_by_others, filters.not_covered, not_vetoed),
    name_of=lambda query, heading: query.wiki.headings.names[heading],
    most=40,
    prior=features.prior,
    features=(
        features.votes,
        features.regression,
        features.holders,
        features.cooccurrence,
        features.neighbourhood,
        headed_elsewhere,
        truth.compatibility,
        article,
    ),
    training=Training(added_headings, weights=lambda counts: {ExampleType.GROWN: GROWN_WEIGHT}, boosting=_boosting),
    truth_features=(truth.witnesses, truth.hallmarks, truth.content, truth.overlap),
    display_filters=(truth.of_its_type, filters.not_private, filters.one_of_near_synonyms),
    min_score=0.05,
    explain=explain,
)
