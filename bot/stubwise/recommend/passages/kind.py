"""Passages: what does the wiki already say about this subject?"""

import numpy as np

from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.arrays import Array
from stubwise.recommend.index.query import Query
from stubwise.recommend.naming.index import NameIndex
from stubwise.recommend.passages import filters
from stubwise.recommend.passages.candidates import from_other_articles, passages
from stubwise.recommend.passages.explain import explain
from stubwise.recommend.ranking.pipeline import Pipeline
from stubwise.recommend.sections.contents import SectionContents
from stubwise.recommend.sections.synonyms import Synonyms
from stubwise.recommend.suggestions import Kind


def merit(query: Query, ids: Array) -> Array:
    """Over a half for a sentence with a reference. No history shows which ones editors would use: it is no chance."""
    sourced = np.array([bool(passages(query)[index].references) for index in ids], bool)
    return 0.5 * sourced + 0.45 * filters.novelty(query, ids)


PASSAGES = Pipeline(
    name="passages",
    kind=Kind.PASSAGES,
    tables=(NameIndex, Inflections, AnchorDictionary, SectionContents, Synonyms),
    generators=(from_other_articles,),
    filters=(filters.is_new,),
    name_of=lambda query, index: passages(query)[index].page.article.title,
    prior=merit,
    features=(),
    min_score=0.05,
    explain=explain,
)
