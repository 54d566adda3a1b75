"""Mentions: which words that are already in the text should become links?"""

import numpy as np

from stubwise.recommend.anchors.matches import matches
from stubwise.recommend.anchors.prose import prose
from stubwise.recommend.arrays import Array, among
from stubwise.recommend.index.query import Query
from stubwise.recommend.links import truth
from stubwise.recommend.links.features import target
from stubwise.recommend.links.kind import LINKS
from stubwise.recommend.mentions import features, filters
from stubwise.recommend.mentions.candidates import from_anchor_dictionary
from stubwise.recommend.mentions.explain import explain
from stubwise.recommend.ranking.examples import Example, ExampleType
from stubwise.recommend.ranking.pipeline import Pipeline, Training
from stubwise.recommend.ranking.ranker import QUICK
from stubwise.recommend.suggestions import Kind


def removed_links(query: Query, example: Example) -> Array | None:
    """The matches for a page that was linked."""
    if example.type is not ExampleType.UNLINKED or not example.links:
        return None
    ids = from_anchor_dictionary(query).ids
    return ids[among(matches(query.batch).pages[ids], np.sort(query.wiki.pages.ids(example.links)))]


def own_words(query: Query, example: Example, ids: Array) -> Array:
    """Of several matches for one page, those with the editor's own words."""
    found, anchors = matches(query.batch), {link.anchor.strip().lower() for link in example.whole.links}
    spans = zip(found.starts[ids].tolist(), found.ends[ids].tolist(), strict=True)
    is_own = np.array([prose(query.batch).text[start:end].lower() in anchors for start, end in spans], bool)
    return ids[is_own | ~among(found.pages[ids], np.sort(found.pages[ids[is_own]]))]


MENTIONS = Pipeline(
    name="mentions",
    kind=Kind.MENTIONS,
    tables=LINKS.tables,
    generators=(from_anchor_dictionary,),
    filters=(
        filters.linkable,
        filters.not_linked_yet,
        filters.can_take_link,
        filters.first_use,
    ),
    name_of=lambda query, match: query.wiki.pages.title(matches(query.batch).pages[match]),
    prior=features.prior,
    features=(
        features.link_rates,
        features.sense,
        features.shape,
        features.surroundings,
        features.affixes,
        features.word_habits,
        features.position,
        features.rivals,
        *map(features.of_target, (features.votes, features.topic, target)),
    ),
    training=Training(removed_links, own_words, boosting=lambda tables: QUICK),
    truth_features=tuple(map(features.of_target, (truth.hallmarks, truth.title, truth.era))),
    vouched_for=filters.nearly_always_linked,
    min_score=0.05,
    explain=explain,
)
