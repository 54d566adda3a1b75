"""Evidence on whether a heading suits this type of thing at all.

Where nearly all finished articles are towns, a river's nearest ones are towns too, and they agree on "Inhabitants".
But those towns are like one another in their infoboxes and first sentences, and the river is like none of them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from stubwise.recommend.arrays import Array, by_run, entries, highest, row, strongest
from stubwise.recommend.index.hallmarks import Hallmarks, Signatures, stated_terms
from stubwise.recommend.index.neighbours import NeighbourVote
from stubwise.recommend.index.query import Query
from stubwise.recommend.index.tables import Learner
from stubwise.recommend.index.wiki import WikiIndex
from stubwise.recommend.ranking.stack import Features, Stack, stacked
from stubwise.recommend.sections.contents import SectionContents
from stubwise.recommend.sections.synonyms import Synonyms

HEADINGS = 400  # the most common ones; the others score too little to be shown
HOLDERS, TRIED = 600, 24
UNUSUAL = 0.33  # the quantile of a heading's own articles that counts as usual
SLACK, ENOUGH = 0.03, 0.4  # a cosine that chance gives, and one that shows the same type however alike the others are
STRANGER = 0.2  # of the usual cosine; this bar costs under 1% of the useful labelled sections
COMPARED = ("infobox", "opening", "categories")


@dataclass(frozen=True)
class HeadingProfiles:
    holders: csr_array  # headings by their longest articles
    usual: Array  # COMPARED by headings: the cosine that most of a heading's articles have with the nearest other one
    hallmarks: Hallmarks

    @classmethod
    def learn(cls, source: Learner) -> HeadingProfiles:
        wiki = source[WikiIndex]
        holders = strongest(wiki.headings.holders.sign().multiply(wiki.sizes).tocsr(), HOLDERS)
        usual = np.zeros((len(COMPARED), holders.shape[0]), np.float32)
        for heading in np.flatnonzero(np.diff(holders.indptr)[:HEADINGS] > 3).tolist():
            rows = holders.indices[row(holders, heading)]
            tried = np.unique(np.linspace(0, len(rows) - 1, TRIED).astype(int))
            for field, name in enumerate(COMPARED):
                vectors = getattr(wiki, name).vectors
                cosines = (vectors[rows[tried]] @ vectors[rows].T).toarray()
                cosines[np.arange(len(tried)), tried] = 0
                usual[field, heading] = np.quantile(cosines.max(axis=1), UNUSUAL)
        return cls(holders, np.minimum(usual, ENOUGH), Hallmarks.of(holders, source[Signatures]))


TABLES = (HeadingProfiles, SectionContents)


def compatibility(query: Query, ids: Array) -> Features:
    """How near the nearest article with the heading is, against how near such articles are to one another."""
    profiles = query.tables[HeadingProfiles]
    owners, found = entries(profiles.holders, ids)
    rows = profiles.holders.indices.take(found).astype(np.intp)
    cosines = [getattr(query.similarities, name).take(rows) for name in COMPARED]
    nearest = by_run(np.maximum, owners, np.array(cosines), len(ids))
    ratios = (nearest + SLACK) / (profiles.usual[:, ids] + SLACK)
    either = np.log(np.minimum(ratios[:2].max(axis=0), 1))  # one is enough, since many stubs have no infobox
    return dict(zip(COMPARED, np.log(ratios), strict=True)) | {"either": either, "nearest": nearest.max(axis=0)}


def of_its_type(query: Query, ids: Array) -> Array:
    """A guard for wikis unlike those that the truth model knows: the query must share something with the holders."""
    marks = hallmarks(query, ids)
    is_stranger = (compatibility(query, ids)["either"] < np.log(STRANGER)) & (marks["present"] == 0)
    return np.logical_not(is_stranger & (marks["missing"] > 0) & bool(query.article.size))


def witnesses(query: Query, ids: Array) -> Features:
    """Whether the articles of the query's own type have the heading, if stubs count too."""
    outlines, similarity = query.wiki.headings.outlines, query.same_type
    rows = query.near.type.rows(300)
    groups = {name: getattr(query.near, name).nearest(40) for name in COMPARED} | {"type": query.near.type.nearest(100)}
    owners, found = entries(outlines, rows)
    closest = highest(outlines.indices[found], similarity[rows[owners]], outlines.shape[1])[ids]
    outlined = query.wiki.headings.outlined
    shares = NeighbourVote(outlines, groups).shares(ids)
    return shares | {
        "among outlined": shares["type"] / (groups["type"].weights @ outlined[groups["type"].rows] + 0.02),
        "closest": closest,
        "closest against best": closest / (query.near.type.mean(10) + 0.01),
        "closeness": query.closeness,
    }


@stacked
def hallmarks(stack: Stack) -> Features:
    return stack.batch.tables[HeadingProfiles].hallmarks.against(stack.batch, stack.owners, stack.ids)


@stacked
def content(stack: Stack) -> Features:
    """Whether the query has the words that editors write under the heading: "chart" and "peaked" under "Charts"."""
    contents, ids = stack.batch.tables[SectionContents], stack.ids
    owners, found = entries(contents.profiles, ids)
    weights, stems = contents.profiles.data[found], contents.stems[contents.profiles.indices[found]]
    has = stated_terms(stack.batch).have(stack.owners[owners], stems)
    share = np.bincount(owners, weights**2 * has, len(ids))
    present, missing = (highest(owners, weights * which, len(ids)) for which in (has, ~has))
    return {
        "share": share,
        "against best": share / (highest(stack.owners, share, len(stack.batch))[stack.owners] + 1e-3),
        "margin": present - missing,
    }


def overlap(query: Query, ids: Array) -> Features:
    """Whether the article's own sections cover the same ground."""
    related = query.tables[Synonyms].related
    found = entries(related, query.headings)[1]
    return {"content": highest(related.indices[found], related.data[found], related.shape[1])[ids]}
