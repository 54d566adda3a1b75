"""Sources: on which sites would an editor find references for this article? They come with the sections."""

from dataclasses import replace

import numpy as np

from stubwise.recommend.arrays import Array, best, entries, highest, means
from stubwise.recommend.citations import hosts
from stubwise.recommend.citations.sites import Sites
from stubwise.recommend.index.hallmarks import stated_terms
from stubwise.recommend.index.neighbours import NeighbourVote
from stubwise.recommend.index.query import Query, per_query
from stubwise.recommend.ranking.features import logged
from stubwise.recommend.ranking.pipeline import Pipeline, Proposal
from stubwise.recommend.ranking.scored import Scored
from stubwise.recommend.ranking.stack import Features, Stack, stacked
from stubwise.recommend.suggestions import IN_OUTLINE, Kind, Suggestions
from stubwise.recommend.text.tokens import stems_by_string

PEERS = 40  # whose citations count for the article as a whole
SECTION_PEERS = 150  # more, since few of them have any one section
LEAST_CITING = 3  # peers; two are often a pair of articles by one editor
LEAST_SHARE = 0.13  # of the weight of the peers that cite anything under a heading
FOR_ARTICLE, FOR_SECTION = 5, 3


def cited_by_peers(query: Query) -> Proposal:
    found = _vote(query)
    return Proposal(found.columns, prior(query, found.columns) * (found.counts >= LEAST_CITING))


def wanted(query: Query, sites: Array) -> Array:
    unwanted, names = hosts.listed_domains(query.exclusions.sites), query.tables[Sites].names
    return np.array([unwanted.isdisjoint(hosts.domains(names.restore_key(site))) for site in sites], bool)


def prior(query: Query, sites: Array) -> Array:
    """A site's share of the peers' vote, lowered if the rest of the wiki cites it as much."""
    shares = _vote(query).shares(sites)["subject"]
    return shares * np.minimum(np.log1p(shares / query.tables[Sites].citing[sites]) / 4, 1)


def votes(query: Query, sites: Array) -> Features:
    return {name: logged(shares) for name, shares in _vote(query).shares(sites).items()}


def citers(query: Query, sites: Array) -> Features:
    """How many articles cite the site, and how near the query's subject they are."""
    table = query.tables[Sites]
    owners, found = entries(table.citers, sites, 300)
    rows, closeness = table.citers.indices[found], query.near.subject.mean(5)
    features = {"share": np.log(table.citing[sites]), "closeness": closeness}
    for name, similarity in (("subject", query.same_subject), ("links", query.similarities.links)):
        features[f"mean {name}"] = means(owners, similarity[rows], len(sites))
        features[f"best {name}"] = highest(owners, similarity[rows], len(sites))
    return features | {"best against nearest": features["best subject"] / (closeness + 0.01)}


def site(query: Query, sites: Array) -> Features:
    """Whether it is of one country or field, and of the query's."""
    table = query.tables[Sites]
    names = [table.names.restore_key(site) for site in sites]
    cited = {url.host for citation in query.article.citations if (url := hosts.parse_url(citation.url))}
    domains = {domain for host in cited for domain in hosts.domains(host)}
    owners, stems = stems_by_string(names, query.language)
    is_said = stated_terms(query.batch).have(query.place, stems)
    endings = [name.rpartition(".")[2] for name in names]
    return {
        "national": np.array([len(ending) == 2 for ending in endings], bool),
        "same country": np.array([len(ending) == 2 and ending in domains for ending in endings], bool),
        "cited": np.array([name in domains for name in names], bool),
        "named": highest(owners, query.wiki.text.idf(stems) * is_said, len(sites)),
    }


@stacked
def hallmarks(stack: Stack) -> Features:
    return stack.batch.tables[Sites].hallmarks.against(stack.batch, stack.owners, stack.ids)


def explain(query: Query, scored: Scored, answer: Suggestions) -> Suggestions:
    """Each suggested section gets those of the sites that the peers cite under its heading."""
    table, peers = query.tables[Sites], query.near_finished.subject.rows(SECTION_PEERS)
    owners, found = entries(table.cited_under, peers)
    sites, above = table.cited_under.indices[found], table.cited_under.data[found]
    weights = query.same_subject[peers]
    sections = list(answer.sections)
    for index, section in enumerate(sections[:IN_OUTLINE]):
        here = above == query.wiki.headings.id(section.heading)
        cites = sites[here] == scored.ids[:, None]
        shares = cites @ weights[owners[here]] / (weights[np.unique(owners[here])].sum() + 1e-9)
        chosen = best(shares * (shares >= LEAST_SHARE) * (cites.sum(axis=1) >= LEAST_CITING), FOR_SECTION)
        sections[index] = replace(section, sources=tuple(map(table.names.restore_key, scored.ids[chosen])))
    names = map(table.names.restore_key, scored.ids[:FOR_ARTICLE])
    return replace(answer, sections=tuple(sections), sources=tuple(names))


@per_query
def _vote(query: Query) -> NeighbourVote:
    near = query.near_finished
    groups = {
        "subject": near.subject.nearest(PEERS, 1),
        "nearest": near.subject.nearest(5),
        "links": near.links.nearest(20),
        "categories": near.categories.nearest(20),
    }
    return NeighbourVote(query.tables[Sites].cited, groups)


SOURCES = Pipeline(
    name="sources",
    kind=Kind.SECTIONS,
    tables=(Sites,),
    generators=(cited_by_peers,),
    filters=(wanted,),
    name_of=lambda query, site: query.tables[Sites].names.restore_key(site),
    most=15,
    prior=prior,
    features=(),
    truth_features=(votes, citers, site, hallmarks),
    min_score=0.02,
    explain=explain,
)
