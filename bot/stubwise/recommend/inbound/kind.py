"""Inbound links: which articles should link to this one?"""

from stubwise.recommend.anchors.dictionary import AnchorDictionary
from stubwise.recommend.anchors.inflections import Inflections
from stubwise.recommend.inbound import candidates, features, filters
from stubwise.recommend.inbound.explain import explain
from stubwise.recommend.inbound.past import later_links
from stubwise.recommend.inbound.prior import chances
from stubwise.recommend.index.titles import TitleWords
from stubwise.recommend.naming.index import NameIndex
from stubwise.recommend.ranking.pipeline import FeaturePrior, Pipeline, Training
from stubwise.recommend.ranking.ranker import Boosting
from stubwise.recommend.suggestions import Kind

# Links come in bursts, a whole list at a time, which more or larger trees learn by heart: in the backtest, three
# times as many rank no better, and their log loss is higher.
BOOSTING = Boosting(trees=20, leaves=6)

INBOUND = Pipeline(
    name="inbound",
    kind=Kind.INBOUND,
    tables=(NameIndex, TitleWords, Inflections, AnchorDictionary),
    generators=(
        candidates.namers,
        candidates.worded,
        candidates.similar,
        candidates.linked,
        candidates.linking_neighbours,
        candidates.siblings,
        candidates.main_articles,
    ),
    filters=(candidates.is_article, candidates.not_linking_yet),
    name_of=lambda query, row: query.whole.title(row),
    most=100,
    prior=FeaturePrior(features.GROUPS, chances),
    features=features.GROUPS,
    training=Training(own_examples=later_links, boosting=lambda tables: BOOSTING),
    display_filters=(filters.has_grounds,),
    min_score=0.05,
    explain=explain,
)
