"""What speaks for and against a candidate heading."""

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, entries, from_rows, lengths
from stubwise.recommend.index.query import Query
from stubwise.recommend.languages.evidence import headings_in_other_languages, raised
from stubwise.recommend.ranking.features import all_logged, logged
from stubwise.recommend.ranking.stack import Features, Stack, stacked
from stubwise.recommend.sections.candidates import stored_headings, usage, vote
from stubwise.recommend.sections.exemplars import Exemplars, exemplar_similarity, title_similarity
from stubwise.recommend.sections.regression import predictions
from stubwise.recommend.sections.synonyms import Synonyms

SMOOTHING = 0.5  # the weight of a heading's share on the whole wiki, against the neighbours' summed similarity
REGRESSION = 0.4  # its share in the prior, beside the votes
HOLDERS_READ = 300


@stacked
def prior(stack: Stack) -> Array:
    voted, trust = _smoothed_vote(stack), stack.spread(lambda query: 0 if query.is_bare else REGRESSION)
    return raised(voted + trust * (_predicted(stack, voted) - voted), stack, headings_in_other_languages)


@stacked
def votes(stack: Stack) -> Features:
    """The share of each group of neighbours that has the heading, or a synonym."""
    synonyms = stack.batch.tables[Synonyms].same
    owners, found = entries(synonyms, stack.ids)
    counts = [int(own.sum()) for own in stack.split(lengths(synonyms, stack.ids))]
    wide = Stack(stack.queries, counts, synonyms.indices[found]).shares(vote)["wide"]
    return all_logged(stack.shares(vote) | {"synonyms": np.bincount(owners, wide, len(stack.ids))})


@stacked
def regression(stack: Stack) -> Features:
    return {"prediction": logged(_predicted(stack, _smoothed_vote(stack)))}


def holders(query: Query, ids: Array) -> Features:
    """How many articles have the heading, and how like the query they are on average."""
    exemplars = query.tables[Exemplars]
    rows = exemplars.sample.take(exemplars.holders.indices.take(entries(exemplars.holders, ids, HOLDERS_READ)[1]))
    counts = np.minimum(lengths(exemplars.holders, ids), HOLDERS_READ)
    held = from_rows(counts, rows, (rows != query.row).astype(np.float32), len(query.wiki))
    others = np.maximum(held @ np.ones(len(query.wiki), np.float32), 1)

    def mean(similarity: Array) -> Array:
        return held @ similarity / others

    return {"articles": np.log(usage(query)[ids]), "title": mean(title_similarity(query))} | {
        name: logged(mean(field)) for name, field in query.similarities._asdict().items()
    }


def cooccurrence(query: Query, ids: Array) -> Features:
    """How often the heading goes with those that the article has."""
    together, counts, stored = query.wiki.headings.together, usage(query), stored_headings(query)
    had = query.headings[counts[query.headings] > 0][:30]
    if not len(had):
        return dict.fromkeys(("mean lift", "least lift", "given own", "given candidate"), 0)
    slots = np.full(len(counts), MISSING)
    slots[ids] = np.arange(len(ids))
    source, found = entries(together, had)
    both = np.zeros((len(had), len(ids) + 1))
    both[source, slots[together.indices[found]]] = together.data[found]
    both = query.observed(np.maximum(both[:, :-1] - np.outer(stored[had], stored[ids]), 0))
    expected = np.outer(counts[had], counts[ids] / query.tables[Exemplars].by_row.sum())
    lift = np.log((both + 0.5) / (expected + 0.5))
    return {
        "mean lift": lift.mean(axis=0),
        "least lift": lift.min(axis=0),
        "given own": np.sqrt((both / (counts[had, None] + 3)).max(axis=0)),
        "given candidate": np.sqrt((both / (counts[ids] + 3)).max(axis=0)),
    }


def neighbourhood(query: Query, ids: Array) -> Features:
    """How near the neighbours are, how developed, and how far they agree. The same for every candidate."""
    groups, wiki = vote(query).groups, query.wiki
    wide, fields = groups["wide"], query.similarities._asdict() | {"title": title_similarity(query)}
    return {f"best {name}": field[groups[name].rows[:5]].sum() / 5 for name, field in fields.items()} | {
        "headings": wide.weights @ lengths(wiki.headings.outlines, wide.rows),
        "size": wide.weights @ np.log1p(wiki.sizes[wide.rows]),
        "agreement": vote(query).shares(ids[:5])["near"].sum() / 5,
    }


def _smoothed_vote(stack: Stack) -> Array:
    shares = stack.shares(vote)
    evidence = stack.spread(lambda query: exemplar_similarity(query)[vote(query).groups["near"].rows].sum())
    overall = stack.values(lambda query, ids: usage(query)[ids]) / (stack.batch.tables[Exemplars].by_row.sum() + 2)
    voted = (shares["near"] + shares["wide"] + shares["alike"]) / 3
    return (evidence * voted + SMOOTHING * overall) / (evidence + SMOOTHING)


def _predicted(stack: Stack, otherwise: Array) -> Array:
    """The regression knows only the common headings."""
    known = stack.ids < len(predictions(stack.queries[0]))
    predicted = stack.look_up(lambda query: (np.arange(len(found := predictions(query))), found))
    return np.where(known, predicted, otherwise)
