"""What speaks for and against a candidate heading."""

import numpy as np

from stubwise.recommend.arrays import MISSING, Array, entries, from_rows, lengths
from stubwise.recommend.index.query import Query
from stubwise.recommend.languages.evidence import headings_in_other_languages, raised
from stubwise.recommend.ranking.features import Features, logged
from stubwise.recommend.sections.candidates import stored_headings, usage, vote
from stubwise.recommend.sections.exemplars import Exemplars, exemplar_similarity, title_similarity
from stubwise.recommend.sections.regression import predictions
from stubwise.recommend.sections.synonyms import Synonyms

SMOOTHING = 0.5  # the weight of a heading's share on the whole wiki, against the neighbours' summed similarity
REGRESSION = 0.4  # its share in the prior, beside the votes
HOLDERS_READ = 300


def prior(query: Query, ids: Array) -> Array:
    voted = _smoothed_vote(query, ids)
    here = voted if query.is_bare else voted + REGRESSION * (_predicted(query, ids, voted) - voted)
    return raised(here, headings_in_other_languages(query), ids)


def votes(query: Query, ids: Array) -> Features:
    """The share of each group of neighbours that has the heading, or a synonym."""
    synonyms = query.tables[Synonyms].same
    owners, found = entries(synonyms, ids)
    for_synonyms = np.bincount(owners, vote(query).shares(synonyms.indices[found])["wide"], len(ids))
    return {name: logged(shares) for name, shares in (vote(query).shares(ids) | {"synonyms": for_synonyms}).items()}


def regression(query: Query, ids: Array) -> Features:
    return {"prediction": logged(_predicted(query, ids, _smoothed_vote(query, ids)))}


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


def _smoothed_vote(query: Query, ids: Array) -> Array:
    shares = vote(query).shares(ids)
    evidence = exemplar_similarity(query)[vote(query).groups["near"].rows].sum()
    overall = usage(query)[ids] / (query.tables[Exemplars].by_row.sum() + 2)
    voted = (shares["near"] + shares["wide"] + shares["alike"]) / 3
    return (evidence * voted + SMOOTHING * overall) / (evidence + SMOOTHING)


def _predicted(query: Query, ids: Array, otherwise: Array) -> Array:
    """The regression knows only the common headings."""
    predicted = predictions(query)
    return np.where(ids < len(predicted), np.append(predicted, np.float32(0)).take(ids, mode="clip"), otherwise)
