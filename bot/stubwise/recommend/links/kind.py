"""Links: which pages should this article link to, whether or not it names them yet?"""

import zlib
from collections import Counter

import numpy as np

from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.habits import WordHabits
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.arrays import MISSING, Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.languages.evidence import linked_elsewhere, links_in_other_languages
from stubwise.recommend.languages.table import Languages
from stubwise.recommend.links import candidates, features, filters, truth
from stubwise.recommend.links.diversity import varied
from stubwise.recommend.links.explain import explain
from stubwise.recommend.ranking.examples import Example, ExampleType
from stubwise.recommend.ranking.features import article
from stubwise.recommend.ranking.pipeline import Pipeline, Training
from stubwise.recommend.ranking.ranker import QUICK
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.suggestions import Kind

TITLES_USED = 5  # one bare title in so many is enough to calibrate that case
# By the nDCG of backtests on history, real growth shows best what a stub's links will be, once there is enough of it.
GROWN_EXAMPLES, CUT_WEIGHT = (20, 200), (1, 0.1)


def added_links(query: Query, example: Example) -> Array | None:
    """A draft that gained only years and red links is left out: a score is the chance given that editors add links."""
    is_used = example.type is ExampleType.TITLE and zlib.crc32(example.draft.title.encode()) % TITLES_USED == 0
    if not is_used and example.type not in (ExampleType.GROWN, ExampleType.STUB):
        return None
    pages = query.wiki.pages.ids(example.links)
    pages = pages[pages != MISSING]
    return pages if (query.wiki.pages.linkable[pages] & filters.not_linked_yet(query, pages)).any() else None


def _weights(counts: Counter[ExampleType]) -> dict[ExampleType, float]:
    cut = float(np.interp(counts[ExampleType.GROWN], GROWN_EXAMPLES, CUT_WEIGHT))
    return {ExampleType.STUB: cut, ExampleType.TITLE: cut}


LINKS = Pipeline(
    name="links",
    kind=Kind.LINKS,
    tables=(TitleWords, AnchorDictionary, Inflections, WordHabits, Synonyms, Languages, *truth.TABLES),
    generators=(
        candidates.from_neighbours,
        candidates.near_articles,
        candidates.similar_titles,
        candidates.named_in_text,
        candidates.named_in_labels,
        candidates.linked_beside,
        links_in_other_languages,
    ),
    filters=(filters.linkable, filters.not_linked_yet),
    name_of=lambda query, page: query.wiki.pages.title(page),
    most=120,
    prior=features.prior,
    features=(
        features.votes,
        features.placed_votes,
        features.named,
        features.target,
        features.similarity,
        features.linkers,
        features.title_words,
        features.neighbourhood,
        linked_elsewhere,
        article,
    ),
    training=Training(added_links, weights=_weights, boosting=lambda tables: QUICK),
    truth_features=(truth.hallmarks, truth.title, truth.era),
    display_filters=(varied,),
    min_score=0.01,
    explain=explain,
)
