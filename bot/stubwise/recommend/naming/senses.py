"""Whether a name of the subject means the subject where it stands, and not a namesake or an everyday word."""

from stubwise.recommend.anchors.dictionary import SEEN, AnchorDictionary, short_title
from stubwise.recommend.arrays import MISSING, Array, pick, row
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.naming.index import NameIndex, name_keys, own_names
from stubwise.recommend.naming.names import Origin
from stubwise.recommend.naming.occurrences import Occurrence
from stubwise.wikitext.article import Article

# Chosen by reading what they let through, for stubs of three wikis.
MOSTLY_LOWER = 0.2  # a name that this share of its users write in lower case is a common noun
COMMONEST = 0.7  # the share of a name's links that must lead to the subject
# The least similarity of the two articles: for a name of several words or a coined one, a surname or the like, and
# a common noun of one word.
FOR_PHRASE, FOR_PROPER, FOR_WORD = 0.06, 0.1, 0.18


def means_subject(query: Query, nearness: float, article: Article, found: Occurrence) -> bool:
    """The vaguer the name, the nearer the other article's subject must be."""
    name, words = found.name, article.prose[found.at : found.stop]
    if commonness(query)[name] < COMMONEST:
        return False
    is_spelled_so = not words.islower() or (name.islower() and not found.is_inflected)
    is_coined = words == name and any(letter.isupper() or letter.isdigit() for letter in name[1:]) and " " not in name
    if is_coined or (name in proper_names(query) and is_spelled_so):
        return nearness >= (FOR_PHRASE if is_coined or " " in name else FOR_PROPER)
    is_own = own_names(query)[name] is not Origin.REDIRECT  # a common noun often redirects to a broader page
    # A film called "A Stranger" is not what "a stranger" means.
    is_common = name not in proper_names(query) and not (words.islower() and any(map(str.isupper, name[1:])))
    return is_own and is_common and nearness >= (FOR_PHRASE if " " in name else FOR_WORD)


@per_query
def proper_names(query: Query) -> frozenset[str]:
    """Those of the subject's names that the wiki hardly ever writes in lower case."""
    lower, capital = pick(query.tables[AnchorDictionary].counts, _phrases(query))[:, :, SEEN].T
    is_proper = lower <= MOSTLY_LOWER * (lower + capital)
    return frozenset(name for name, proper in zip(own_names(query), is_proper, strict=True) if proper)


@per_query
def commonness(query: Query) -> dict[str, float]:
    """For each name, the subject's share of the links made with it. A page that bears it too counts as one."""
    index, anchors, names = query.tables[NameIndex], query.tables[AnchorDictionary], list(own_names(query))
    bearers = pick(index.bearers, index.finder.ids(names)) - (query.whole_row != MISSING)
    shortened = short_title(query.article.title)
    found = {}
    for name, rivals, phrase in zip(names, bearers.tolist(), _phrases(query).tolist(), strict=True):
        senses = row(anchors.senses, phrase)
        uses = anchors.uses[senses].sum(axis=1) + (anchors.senses.data[senses] > 0)
        is_own = anchors.senses.indices[senses] == query.page
        has_namesake = name == shortened != query.article.title  # or its title would need no qualifier
        own, others = max(uses[is_own].sum(), 1), max(uses[~is_own].sum(), rivals, has_namesake)
        found[name] = float(own / (own + others))
    return found


@per_query
def _phrases(query: Query) -> Array:
    """The names' places in the anchor dictionary."""
    return query.tables[AnchorDictionary].keys.locate(name_keys(query))
